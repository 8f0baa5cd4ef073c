// Package sym is the expression language in which every equation of the
// library is written.
//
// An [Expr] is a number or a node of a [Graph]. The graph keeps one node for
// each distinct operation, so equal expressions compare equal with == and
// common parts are computed once. Expressions are simplified as they are built.
// The simplifier treats numbers as reals (0·x is 0), and never regroups a sum.
//
// Derivatives are finite wherever the value is: at the kink of a square root
// or of an inverse sine they are zero, and the branch of a [Select] that is not
// taken has no effect on them.
//
// A graph and the passes over it are for one goroutine at a time.
package sym
