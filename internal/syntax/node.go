// Package syntax parses the expressions of a model into trees.
//
//	equation   = sum "=" sum
//	comparison = sum [("<" | "<=" | ">" | ">=") sum]
//	sum        = product {("+" | "-") product}
//	product    = signed {("*" | "/") signed}
//	signed     = ("+" | "-") signed | postfix ["^" signed]
//	postfix    = primary {"." name | "[" comparison "]"}
//	primary    = number | name | name "(" [list] ")" | "(" comparison ")" | "[" list "]"
//	list       = comparison {"," comparison}
//
// Parsing takes time in proportion to the text, within [MaxNesting] and [MaxNodes].
package syntax

// Limits on one expression.
const (
	MaxNesting = 200
	MaxNodes   = 20000
)

// Kind says what a [Node] is.
type Kind uint8

// The kinds of node. "a > b" becomes "b < a".
const (
	Number Kind = iota // Value
	Name               // Name
	Member             // Operands[0].Name
	Index              // Operands[0][Operands[1]]
	Call               // Name(Operands...)
	List               // [Operands...]
	Negate
	Add
	Subtract
	Multiply
	Divide
	Power
	Less
	LessEqual
)

// Node is an expression.
type Node struct {
	Kind     Kind
	Value    float64
	Name     string
	Operands []*Node
}

// Find returns the first node for which matches is true, parents before operands, or nil.
func (n *Node) Find(matches func(*Node) bool) *Node {
	if matches(n) {
		return n
	}
	for _, operand := range n.Operands {
		if found := operand.Find(matches); found != nil {
			return found
		}
	}
	return nil
}
