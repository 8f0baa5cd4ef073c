package mjcf

import (
	"maps"
	"slices"
	"strings"

	"mbs/internal/robot"
)

// A class holds the default attributes of each kind of element.
type class map[string]map[string]string

const mostAttributes = 200

func (im *importer) readClasses(root *element) {
	main := class{}
	im.classes["main"] = main
	for _, e := range root.All("default") {
		if e.Has("class") {
			im.classes[e.Text("class")] = main
		}
		im.readClass(e, main)
	}
}

func (im *importer) readClass(e *element, c class) {
	for _, child := range e.Children {
		switch kind := child.Tag; {
		case slices.Contains(actuatorTags, kind):
			c["actuator"] = im.asGeneral(child, c["actuator"]).Attributes
		case slices.Contains([]string{"joint", "geom", "site", "mesh", "material", "equality", "tendon", "pair"}, kind):
			c[kind] = im.overlay(child, c[kind]).Attributes
		}
	}
	for _, child := range e.All("default") {
		name := child.Text("class")
		if name == "" || im.classes[name] != nil {
			im.Fail(child, "a nested default needs a class name of its own, not %.100q", name)
			return
		}
		im.classes[name] = maps.Clone(c)
		im.readClass(child, im.classes[name])
	}
}

// classOf returns the class that an attribute names, or else the one that is inherited.
func (im *importer) classOf(e *element, key string, inherited class) class {
	if !e.Has(key) {
		return inherited
	}
	c, _ := robot.Find(&im.Report, e, key, "class", im.classes)
	return c
}

// complete returns an element with the defaults of its class.
func (im *importer) complete(e *element, kind string, inherited class) *element {
	return im.overlay(e, im.classOf(e, "class", inherited)[kind])
}

// partial are the lists of which an element may replace just the first numbers.
var partial = []string{"size", "friction", "gear", "gainprm", "biasprm", "dynprm"}

// overlay returns a copy of e that has the defaults for what it does not give.
func (im *importer) overlay(e *element, defaults map[string]string) *element {
	full := *e
	full.Attributes = map[string]string{}
	if len(defaults)+len(e.Attributes) > mostAttributes {
		im.Fail(e, "there are more attributes than the limit of %d", mostAttributes)
		return &full
	}
	maps.Copy(full.Attributes, defaults)
	if slices.ContainsFunc(orientations, e.Has) {
		// A default in another form outranks the element's quat, as it does in MuJoCo.
		for _, key := range orientations {
			delete(full.Attributes, key)
		}
	}
	maps.Copy(full.Attributes, e.Attributes)
	for _, key := range partial {
		if own, rest := strings.Fields(e.Text(key)), strings.Fields(defaults[key]); len(own) < len(rest) {
			full.Attributes[key] = strings.Join(append(own, rest[len(own):]...), " ")
		}
	}
	return &full
}
