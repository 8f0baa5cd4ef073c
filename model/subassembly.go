package model

// Subassembly is a model placed inside another, once or many times.
//
// The inner model is described in its own frame. A name that it does not declare
// is looked up in the outer one, which in turn knows the inner names as
// name.inner, or name[i].inner if repeated. The inner gravity and simulation
// settings are ignored.
//
// The expressions below belong to the outer model, and may use the index.
type Subassembly struct {
	Label
	// Include is the inner model. Several subassemblies may share one.
	Include *Model
	// Prefix, if not empty, replaces "name." before the inner names.
	Prefix string
	// Repeat is the number of copies, and Index the name that counts them from
	// zero: "i" if empty.
	Repeat Expr
	Index  string

	// Mirror is the normal of a plane through the inner origin in which the
	// model is reflected, before Pose places it.
	Mirror Expr
	Pose

	// Parameters replace the values of inner parameters.
	Parameters []Definition
	// Inputs replace inner inputs by expressions.
	Inputs []Definition
	// Attach gives outer bodies the names by which the inner model knows them.
	// One of those names may be ground.
	Attach []Definition
}

// FullPrefix returns what stands before the names that all copies share.
func (s *Subassembly) FullPrefix() string {
	if s.Prefix != "" {
		return s.Prefix
	}
	return s.Name + "."
}
