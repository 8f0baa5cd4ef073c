package syntax

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// prefix spells a tree with each operator before its operands.
func prefix(n *Node) string {
	if n.Kind == Number {
		return fmt.Sprint(n.Value)
	}
	words := []string{[...]string{
		Member: ".", Index: "at", List: "list", Negate: "neg", Add: "+", Subtract: "-",
		Multiply: "*", Divide: "/", Power: "^", Less: "<", LessEqual: "<=",
	}[n.Kind] + n.Name}
	if n.Kind == Name {
		return n.Name
	}
	for _, operand := range n.Operands {
		words = append(words, prefix(operand))
	}
	return "(" + strings.Join(words, " ") + ")"
}

func TestTrees(t *testing.T) {
	for text, want := range map[string]string{
		"a - b - c*d/e":      "(- (- a b) (/ (* c d) e))",
		"-a^b^-c":            "(neg (^ a (^ b (neg c))))",
		"if(a >= 1, f(), θ)": "(if (<= 1 a) (f) θ)",
		"s[i + 1].P.x^2":     "(^ (.x (.P (at s (+ i 1)))) 2)",
		" [1.5e-3,\n.5] ":    "(list 0.0015 0.5)",
	} {
		tree, err := Parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, prefix(tree))
	}
	tree, err := ParseEquation("a + b = c - d")
	require.NoError(t, err)
	assert.Equal(t, "(- (+ a b) (- c d))", prefix(tree))
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"a +": "expected a number or a name at the end", "(a": `expected ")"`, "a.": "a name after the dot",
		"a**2": "a power is written x^2", "2L": "a product needs *", "1,5": "decimal point", "30°": "30*deg",
		"1e999": "too large", "a < b < c": `expected an operator at "< c"`, ".inf": "expected a number",

		strings.Repeat("(", 1000):         "nested deeper",
		strings.Repeat("-", 1000) + "1":   "nested deeper",
		strings.Repeat("1+", 20000) + "1": "more than the limit",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want)
	}
}

// The short cuts agree with the parser.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"-1.5e3", "[1, -2, .3]", "name", "if(a < b, s[0].x, -2^3)", "a = b", "1e", "0x10", "inf"} {
		f.Add(seed)
	}
	value := func(t *testing.T, n *Node) float64 {
		if n.Kind == Negate {
			return -n.Operands[0].Value
		}
		require.Equal(t, Number, n.Kind)
		return n.Value
	}
	f.Fuzz(func(t *testing.T, text string) {
		tree, err := Parse(text)
		require.NotEqual(t, tree == nil, err == nil)
		if _, equationErr := ParseEquation(text); err == nil {
			require.Error(t, equationErr)
		}
		if v, ok := PlainNumber(text); ok {
			require.NoError(t, err)
			require.Equal(t, v, value(t, tree))
		}
		if v, n := PlainVector(text); n > 0 {
			require.NoError(t, err)
			require.Len(t, tree.Operands, n)
			for i, element := range tree.Operands {
				require.Equal(t, v[i], value(t, element))
			}
		}
		if IsName(text) {
			require.Equal(t, &Node{Kind: Name, Name: text}, tree)
		}
	})
}
