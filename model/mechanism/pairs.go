package mechanism

import (
	"strconv"
	"strings"

	"mbs/model"
	"mbs/sym"
)

// A pair is two shapes in the order that touches takes them.
type pair struct {
	first, second *Shape
	sign          sym.Expr
}

func (p pair) name(prefix string) string {
	return strings.TrimPrefix(p.first.Name, prefix) + "." + strings.TrimPrefix(p.second.Name, prefix)
}

// pairs returns each pair of a contact's shapes once, without those that cannot move apart.
func (r *resolver) pairs(f *model.Force) (all []pair) {
	const known = "a sphere, a capsule or a box touches a plane, and a sphere touches a sphere or a capsule"
	shapes, against := r.namedShapes("shapes", f.Shapes), r.namedShapes("against", f.Against)
	if shapes == nil {
		shapes = r.shapesWithin(r.scope)
	}
	seen, skipped := map[[2]int]bool{}, []string(nil)
	for _, i := range shapes {
		for _, k := range against {
			r.step()
			a, b, key := &r.Shapes[i.index], &r.Shapes[k.index], [2]int{min(i.index, k.index), max(i.index, k.index)}
			if r.pieceOf(a.Frame.Body) == r.pieceOf(b.Frame.Body) || seen[key] {
				continue
			}
			r.count(contactSize, 1)
			switch seen[key] = true; {
			case r.meets(a, b):
				all = append(all, pair{a, b, sym.Const(1)})
			case r.meets(b, a):
				all = append(all, pair{b, a, sym.Const(-1)})
			case i.named && k.named:
				r.fail("the %s %q cannot touch the %s %q: %s", a.Type, a.Name, b.Type, b.Name, known)
			default:
				skipped = append(skipped, strconv.Quote(a.Name)+" and "+strconv.Quote(b.Name))
			}
		}
	}
	if all == nil {
		r.fail("no two of its shapes can touch: they must be on bodies that can move apart, and %s", known)
	}
	if len(skipped) > 3 {
		skipped = append(skipped[:3], strconv.Itoa(len(skipped)-3)+" more pairs")
	}
	if skipped != nil {
		r.warn("these pass through each other: %s; %s", strings.Join(skipped, ", "), known)
	}
	return all
}

// contactSize is how many elements a pair of shapes counts for, as its expressions are many.
const contactSize = 100

// A chosenShape is an index into Shapes, which a contact may have named itself.
type chosenShape struct {
	index int
	named bool
}

// namedShapes returns the shapes that a list of shapes, bodies and subassemblies stands for.
func (r *resolver) namedShapes(key string, names []string) (all []chosenShape) {
	r.key = key
	for _, name := range names {
		before := len(all)
		switch v := r.reference(shapeKind, name, bodyKind, subassemblyKind, copiesKind); v.kind {
		case shapeKind:
			all = append(all, chosenShape{v.scope.firstShape + v.index, true})
		case bodyKind:
			all = append(all, r.shapesOn[v.body()]...)
		case subassemblyKind:
			all = append(all, r.shapesWithin(v.scope)...)
		default:
			copies := r.copies(v.scope, v.index)
			for c := range copies {
				all = append(all, r.shapesWithin(&copies[c])...)
			}
		}
		if r.steps += len(all) - before; len(all) == before {
			r.fail("%q has no shapes; add them under shapes", name)
		}
	}
	r.key = ""
	return all
}

// shapesWithin returns the shapes of a model and its subassemblies.
func (r *resolver) shapesWithin(s *scope) (all []chosenShape) {
	r.step()
	for i := range s.Shapes {
		all = append(all, chosenShape{index: s.firstShape + i})
	}
	for g := range s.groups {
		for c := range s.groups[g].copies {
			all = append(all, r.shapesWithin(&s.groups[g].copies[c])...)
		}
	}
	return all
}
