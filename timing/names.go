package timing

import "strconv"

// names counts how often each name was taken, itself or with a number.
type names map[string]int

// claim takes a name, and reports whether it was free. For "" it finds a free one: "kind", "kind 2" and so on.
func (taken names) claim(kind, name string) (string, bool) {
	if name == "" {
		for name = kind; taken[name] > 0; name = kind + " " + strconv.Itoa(taken[kind]) {
			taken[kind]++
		}
	}
	taken[name]++
	return name, taken[name] == 1
}

// NewGroup reserves the name of a group of tracks for a part of some kind, such as "network", and returns it.
// For "" that is the kind, with a number if needed. A name that is taken fails the world.
func (w *World) NewGroup(kind, name string) string {
	name, fresh := w.named.claim(kind, name)
	if !fresh {
		w.failf("%s %q: the name is taken; give each kernel, plant, battery and network its own", kind, name)
	}
	return name
}
