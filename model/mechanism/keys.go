package mechanism

import (
	"slices"
	"strings"

	"mbs/internal/suggest"
)

// A form lists the keys of a type of joint or force.
type form struct {
	name               string
	required, optional []string
}

func newForm(name, required, optional string) form {
	return form{name, strings.Fields(required), strings.Fields(optional)}
}

// A given says whether a key has a value.
type given struct {
	key     string
	present bool
}

// formOf returns the index of the form that a type names.
func (r *resolver) formOf(forms []form, name string) int {
	i := slices.IndexFunc(forms, func(f form) bool { return f.name == name })
	if i < 0 {
		var names []string
		for _, f := range forms {
			names = append(names, f.name)
		}
		if name == "" {
			r.fail(`the key "type" is missing%s`, suggest.Choices("", names))
		}
		r.fail("unknown type %.80q%s", name, suggest.Choices(name, names))
	}
	return i
}

// checkKeys refuses a key that is foreign to the form, or one that it lacks.
func (r *resolver) checkKeys(f *form, keys []given) {
	for _, k := range keys {
		if k.present && !slices.Contains(f.required, k.key) && !slices.Contains(f.optional, k.key) {
			r.fail("the type %s has no key %q; it takes %s", f.name, strings.Clone(k.key), strings.Join(slices.Concat(f.required, f.optional), ", "))
		}
	}
	for _, k := range keys {
		if !k.present && slices.Contains(f.required, k.key) {
			r.fail("the key %q is missing", strings.Clone(k.key))
		}
	}
}

// bodyPair returns the two bodies of a joint or a spring.
func (r *resolver) bodyPair(names [2]string) (sides [2]side) {
	for i, name := range names {
		sides[i] = r.side(r.reference(bodyKind, name))
	}
	if sides[0].body == sides[1].body {
		r.fail("the two bodies must differ, but both are %q", names[1])
	}
	return sides
}
