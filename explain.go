package mbs

import (
	"io"

	"mbs/internal/explain"
)

// Explain writes, for people to read, the model's equations, the program of one
// step, and counts of operations before and after simplification. Long lists and
// expressions are cut short, so the text stays under a few thousand lines for any
// model. Its form may change between releases.
func (s *System) Explain(w io.Writer) error { return explain.Write(w, s.core()) }

// ExplainLaTeX writes the model's equations as a complete LaTeX document, with its
// parameters as symbols. Nothing is cut short: past 50,000 operations, equations and rows
// of tables it writes nothing and returns an error. Its form may change between releases.
func (s *System) ExplainLaTeX(w io.Writer) error { return explain.WriteLaTeX(w, s.core()) }
