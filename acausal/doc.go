// Package acausal is the library of components: electrical, mechanical, hydraulic and
// thermal parts, and signal blocks. docs/components.md lists them.
//
// A component has ports and equations with no direction. Models use one by the name of
// its type, through [model.Model.Component] and [model.Model.Connect], and need not import
// this package. Compiling reduces all the equations to states and formulas, which join
// the mechanism's step. A type of your own is a model too; see [model.Model.Type].
package acausal
