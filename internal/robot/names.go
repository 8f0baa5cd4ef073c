package robot

import (
	"strconv"
	"strings"
)

const reserved = "t pi deg ground kinetic potential energy der if none " +
	"sin cos tan asin acos atan atan2 sinh cosh tanh exp log sqrt abs sign min max"

// namespace counts how often each name has been asked for.
type namespace map[string]int

func newNamespace(taken string) namespace {
	names := namespace{}
	for name := range strings.FieldsSeq(taken) {
		names[name] = 1
	}
	return names
}

// claim returns name if it is free, and otherwise name_kind, name_kind2, name_kind3 and so on.
func (n namespace) claim(name, kind string) string {
	if name == "" {
		name = kind
	} else if n[name] > 0 {
		name += "_" + kind
	}
	free := name
	for n[free] > 0 {
		n[name]++
		free = name + strconv.Itoa(n[name])
	}
	n[free] = 1
	return free
}

// identifier returns a name that an expression can use.
func identifier(name string) string {
	name = strings.Map(func(c rune) rune {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' {
			return c
		}
		return '_'
	}, name)
	if name != "" && name[0] <= '9' {
		return "_" + name
	}
	return name
}
