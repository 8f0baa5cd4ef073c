package mjcf

import (
	"mbs/internal/robot"
	"mbs/model"
)

const (
	// mostColliders bounds the geoms among which pairs are sought, and mostPairs the pairs.
	mostColliders = 5000
	mostPairs     = 20_000
)

// A pair is a geom that must stay out of another.
type pair struct {
	geom, against *geom
	friction      float64
}

// A collider is a geom with the attributes that choose its partners and their friction.
type collider struct {
	*geom
	contype, conaffinity       uint32
	priority, condim, friction float64
}

// findPairs returns the pairs that MuJoCo would test and that a contact can express.
func (im *importer) findPairs(root *element) (pairs []pair) {
	if !im.enabled("constraint", "contact") {
		return nil
	}
	excluded, listed := map[[2]*body]bool{}, map[[2]*geom]bool{}
	add := func(a, b *geom, friction float64) {
		if !canTouch(a, b) {
			a, b = b, a
		}
		switch {
		case listed[[2]*geom{a, b}] || listed[[2]*geom{b, a}] || a.body.piece == b.body.piece:
		case im.Ideal || !canTouch(a, b):
			topic := "an ideal model has no contact"
			if !im.Ideal {
				topic = "contact other than of a sphere, capsule or box on a plane, or of a sphere on a sphere or capsule, is dropped"
			}
			im.WarnOf(a.element, topic, a.body.title)
			im.WarnOf(b.element, topic, b.body.title)
		case len(pairs) == mostPairs:
			im.Fail(a.element, "more pairs of geoms can touch than the limit of %d; import the file as ideal", mostPairs)
		default:
			a.touches, b.touches, listed[[2]*geom{a, b}] = true, true, true
			pairs = append(pairs, pair{a, b, friction})
		}
	}
	for _, e := range entries(root, "contact") {
		if e.Tag == "exclude" {
			a, _ := robot.Find(&im.Report, e, "body1", "body", im.bodyNamed)
			b, _ := robot.Find(&im.Report, e, "body2", "body", im.bodyNamed)
			excluded[[2]*body{a, b}], excluded[[2]*body{b, a}] = true, true
			continue
		}
		e = im.complete(e, "pair", im.classes["main"])
		a, _ := robot.Find(&im.Report, e, "geom1", "geom", im.geomNamed)
		b, _ := robot.Find(&im.Report, e, "geom2", "geom", im.geomNamed)
		if a != nil && b != nil {
			add(a, b, sliding(im.Number(e, "condim", 3), im.Leading(e, "friction", 1, 1, 0, 0, 0)[0]))
		}
	}
	colliders, filterParents := im.colliders(), im.enabled("filterparent")
	for i, a := range colliders {
		for _, b := range colliders[:i] {
			related := filterParents && (isParent(a.body.piece, b.body.piece) || isParent(b.body.piece, a.body.piece))
			if a.contype&b.conaffinity|b.contype&a.conaffinity != 0 && !related && !excluded[[2]*body{a.body, b.body}] {
				add(a.geom, b.geom, friction(a, b))
			}
		}
	}
	return pairs
}

func (im *importer) colliders() (all []collider) {
	for _, b := range im.bodies {
		for _, g := range b.geoms {
			bits := func(key string) uint32 { return uint32(int64(max(-1<<31, min(im.Number(g.element, key, 1), 1<<32-1)))) }
			c := collider{g, bits("contype"), bits("conaffinity"), im.Number(g.element, "priority", 0),
				im.Number(g.element, "condim", 3), im.Leading(g.element, "friction", 1, 0, 0)[0]}
			switch {
			case c.contype|c.conaffinity == 0:
			case im.Ideal:
				im.WarnOf(g.element, "an ideal model has no contact", b.title)
			case len(all) == mostColliders:
				im.Fail(g.element, "more geoms can collide than the limit of %d; import the file as ideal", mostColliders)
				return nil
			default:
				all = append(all, c)
			}
		}
	}
	return all
}

// isParent reports whether one piece carries another. The world does not count.
func isParent(parent, child *body) bool {
	return parent.parent != nil && child.parent != nil && child.parent.piece == parent
}

func canTouch(g, against *geom) bool {
	if against.kind == "plane" {
		return g.kind == "sphere" || g.kind == "capsule" || g.kind == "box"
	}
	return g.kind == "sphere" && (against.kind == "sphere" || against.kind == "capsule")
}

// friction is that of the geom with the higher priority, or else the greater.
func friction(a, b collider) float64 {
	switch {
	case a.priority > b.priority:
		b = a
	case a.priority < b.priority:
		a = b
	}
	return sliding(max(a.condim, b.condim), max(a.friction, b.friction))
}

func sliding(condim, friction float64) float64 {
	if condim < 3 {
		return 0
	}
	return friction
}

// addContacts adds one contact for each geom that is touched with one friction.
func (im *importer) addContacts(pairs []pair) {
	forces := map[pair]int{}
	for _, p := range pairs {
		if p.geom.shape == "" || p.against.shape == "" {
			continue
		}
		key := pair{against: p.against, friction: p.friction}
		if _, ok := forces[key]; !ok {
			forces[key] = len(im.Model.Forces)
			im.Apply(im.Label(p.against.element, p.against.shape+"_contact", "force"), model.Contact(p.against.shape, robot.Optional(p.friction), ""))
		}
		contact := &im.Model.Forces[forces[key]]
		contact.Shapes = append(contact.Shapes, p.geom.shape)
	}
}
