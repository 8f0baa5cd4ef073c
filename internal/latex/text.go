package latex

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

const (
	// longestText and longestWord are in characters. A longer word may break anywhere.
	longestText = 1500
	longestWord = 24
)

// Text returns LaTeX that shows any string as text, with the basic fonts alone.
// A character that those lack is shown by its code, as in <U+4E2D>.
func Text(s string) string {
	var out strings.Builder
	count, word := 0, 0
	for _, r := range s {
		if count++; count > longestText {
			return out.String() + `\ldots{}`
		}
		if unicode.IsSpace(r) {
			word = 0
		} else if word += columns(r); word > longestWord {
			out.WriteString(`\allowbreak{}`)
		}
		out.WriteString(character(r))
	}
	return out.String()
}

func character(r rune) string {
	switch {
	case unicode.IsSpace(r):
		return " "
	case strings.ContainsRune("_&#%", r):
		return `\` + string(r)
	case strings.ContainsRune("[]*-'", r): // these could extend a command, or form a ligature
		return "{" + string(r) + "}"
	case strings.ContainsRune("\\{}$^~<>|\"`", r):
		return fmt.Sprintf(`\texttt{\symbol{%d}}`, r)
	case isLatin(r):
		return string(r)
	case greekByRune[r] != "":
		return `\ensuremath{\` + greekByRune[r] + "}"
	}
	return fmt.Sprintf(`\texttt{<U+%04X>}`, r)
}

func isLatin(r rune) bool {
	return ' ' <= r && r <= '~' || 'À' <= r && r <= 'ÿ' && !strings.ContainsRune("ÐÞðþ×÷", r)
}

// columns is the width of a character, in letters.
func columns(r rune) int {
	if isLatin(r) || greekByRune[r] != "" {
		return 1
	}
	return len("<U+0000>")
}

// textWidth is an estimate in em, on the wide side.
func textWidth(s string) (width float64) {
	for _, r := range s {
		switch {
		case strings.ContainsRune("ijlt.,[]_ ", r):
			width += 0.35
		case strings.ContainsRune("mwMW%@", r):
			width += 1
		case 'a' <= r && r <= 'z' || '0' <= r && r <= '9':
			width += 0.53
		default:
			width += 0.78 * float64(columns(r))
		}
	}
	return width
}

var greekByRune, isGreek = func() (map[rune]string, map[string]bool) {
	byRune, names := map[rune]string{'µ': "mu"}, map[string]bool{}
	letters := []rune("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ")
	for i, name := range strings.Fields(`alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
		tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega`) {
		byRune[letters[i]], names[name] = name, true
	}
	return byRune, names
}()

// Number returns v to ten digits, for math mode.
func Number(v float64) string {
	if v < 0 {
		return "-" + decimal(-v).text
	}
	return decimal(math.Abs(v)).text
}

func decimal(v float64) box {
	switch {
	case math.IsNaN(v):
		return box{text: `\mathrm{NaN}`, width: 2}
	case math.IsInf(v, 0):
		return box{text: `\infty`, width: 1}
	}
	digits, exponent, scaled := strings.Cut(strconv.FormatFloat(v, 'g', 10, 64), "e")
	if !scaled {
		return box{text: digits, width: textWidth(digits)}
	}
	n, _ := strconv.Atoi(exponent)
	if digits == "1" {
		return box{text: fmt.Sprintf("10^{%d}", n), width: 2.8}
	}
	return box{text: fmt.Sprintf(`%s\cdot 10^{%d}`, digits, n), width: textWidth(digits) + 3.6}
}

// smallWhole reports whether v is, but for rounding, a whole number from 1 to 1000.
func smallWhole(v float64) (float64, bool) {
	n := math.Round(v)
	return n, n >= 1 && n <= 1000 && math.Abs(v-n) <= 1e-14*n
}

// magnitude shows v ≥ 0 as a simple fraction, or multiple of π or 1/π, if it is one and has no short decimals.
func magnitude(v float64) box {
	plain := decimal(v)
	if v == 0.5 {
		return box{text: `\tfrac{1}{2}`, width: 0.8}
	}
	if len(plain.text) < 10 {
		return plain
	}
	for _, turn := range []struct {
		value float64
		text  string
	}{{math.Pi, `\pi`}, {2 * math.Pi, `2\pi`}} {
		if above, whole := smallWhole(v * turn.value); whole {
			return box{text: fmt.Sprintf(`\tfrac{%g}{%s}`, above, turn.text), width: 2.2}
		}
	}
	for _, unit := range []struct {
		value float64
		text  string
	}{{1, ""}, {math.Pi, `\pi`}} {
		for _, below := range []float64{1, 2, 3, 4, 6, 9, 12, 180} {
			switch above, whole := smallWhole(v / unit.value * below); {
			case !whole:
			case below > 1:
				return box{text: fmt.Sprintf(`\tfrac{%g}{%g}%s`, above, below, unit.text), width: 2.2}
			case above == 1 && unit.text != "":
				return box{text: unit.text, width: 0.6}
			default:
				return box{text: fmt.Sprint(above, unit.text), width: 2.2}
			}
		}
	}
	return plain
}
