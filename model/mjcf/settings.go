package mjcf

import (
	"maps"
	"math"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/internal/robot"
)

// united returns an element with the attributes of several, of which the last wins.
func united(root *element, tag string, all []*element) *element {
	union := &element{Tag: tag, Position: root.Position, Attributes: map[string]string{}}
	for _, e := range all {
		union.Position, union.Children = e.Position, append(union.Children, e.Children...)
		maps.Copy(union.Attributes, e.Attributes)
	}
	return union
}

func (im *importer) readSettings(root *element) {
	im.DropUnknown(root, "compiler", "option", "size", "visual", "statistic", "default", "asset",
		"worldbody", "tendon", "equality", "actuator", "contact")
	option := united(root, "option", root.All("option"))
	im.compiler, im.flags = united(root, "compiler", root.All("compiler")), united(root, "flag", option.All("flag"))

	if im.radians = 1; im.Choice(im.compiler, "angle", "degree", "radian") == "degree" {
		im.radians = math.Pi / 180
	}
	if im.Choice(im.compiler, "coordinate", "local", "global") == "global" {
		im.Fail(im.compiler, "global coordinates left MJCF in MuJoCo 2.3.4; load and save the file with an earlier version")
	}
	if order := im.compiler.Text("eulerseq"); order != "" && (len(order) != 3 || strings.Trim(order, "xyzXYZ") != "") {
		im.Fail(im.compiler, "eulerseq must be three of the letters x, y, z, X, Y and Z")
	}
	if im.enabled("gravity") {
		im.gravity = im.Vector(option, "gravity", r3.Vec{Z: -9.81})
	}
	im.Model.Gravity = robot.Vector(im.gravity)
	const usualStep = 1e-3
	if step := im.Amount(option, "timestep", 0); 0 < step && step < usualStep {
		im.Model.Simulation.Step = robot.Number(step)
	}
	im.dropAttributes(option, "density", "viscosity")
}

// enabled reports whether none of some flags is disabled.
func (im *importer) enabled(flags ...string) bool {
	for _, flag := range flags {
		if im.Choice(im.flags, flag, "enable", "disable") == "disable" {
			return false
		}
	}
	return true
}

func (im *importer) isTrue(e *element, key string) bool {
	return im.Choice(e, key, "false", "true") == "true"
}

// dropAttributes warns of each attribute that is not zero.
func (im *importer) dropAttributes(e *element, keys ...string) {
	for _, key := range keys {
		for _, v := range im.List(e, key) {
			if v != 0 {
				im.Warn(e, "the attribute "+key+" is dropped")
			}
		}
	}
}

// bounds returns the range of prefix+"range", or nil if prefix+"limited" turns it off.
func (im *importer) bounds(e *element, prefix string) []float64 {
	bounds, limited := im.Numbers(e, prefix+"range", 0, 0), im.Choice(e, prefix+"limited", "auto", "true", "false")
	if limited == "false" || bounds[0] >= bounds[1] {
		return nil
	}
	return bounds
}

// linear returns the first coefficient of a stiffness or a damping.
func (im *importer) linear(e *element, key string, flags ...string) float64 {
	numbers := im.Leading(e, key, 0, 0, 0)
	if numbers[1] != 0 || numbers[2] != 0 {
		im.Warn(e, "the nonlinear terms of "+key+" are dropped")
	}
	if !im.enabled(flags...) {
		return 0
	}
	return numbers[0]
}
