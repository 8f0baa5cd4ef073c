package timing

import "strconv"

// claim takes a name, and reports whether it was free. For "" it finds a free one, from the kind of thing.
func claim(taken map[string]bool, kind, name string) (string, bool) {
	if name == "" {
		name = kind
		for n := len(taken) + 1; taken[name]; n++ {
			name = kind + " " + strconv.Itoa(n)
		}
	}
	fresh := !taken[name]
	taken[name] = true
	return name, fresh
}

func (w *World) claim(kind, name string) string {
	name, fresh := claim(w.named, kind, name)
	if !fresh {
		w.failf("%s %q: the name is taken", kind, name)
	}
	return name
}
