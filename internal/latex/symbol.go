package latex

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"mbs/sym"
)

// The widest that a symbol's parts may be, in em at full size.
const (
	widestStem      = 6.6
	widestSubscript = 8
	scriptScale     = 0.8
)

// A symbol is a stem and a subscript, so that dots can go on the stem.
type symbol struct {
	stem, subscript string
	width           float64
}

// derivative returns the symbol with dots, or past two of those with its order as a superscript.
func (s symbol) derivative(order int) box {
	b := box{text: s.stem, width: s.width}
	if order > 0 && strings.HasPrefix(s.stem, `\textit`) { // a dot alone is lost on a word
		b.text = `\overline{` + s.stem + "}"
	}
	switch {
	case order == 1:
		b.text = `\dot{` + b.text + "}"
	case order == 2:
		b.text = `\ddot{` + b.text + "}"
	case order > 2:
		b.text = fmt.Sprintf(`\overset{(%d)}{%s}`, order, b.text)
		b.width++
	}
	if s.subscript != "" {
		b.text += "_{" + s.subscript + "}"
	}
	return b
}

// An Entry tells what a symbol stands for.
type Entry struct{ Symbol, Name string }

type symbols struct {
	byVariable map[sym.Expr]box
	byName     map[string]symbol
	// taken counts the requests for each spelling.
	taken      map[symbol]int
	undeclared []Entry
}

// Declare makes a new symbol from a name, and returns it. The variables are the
// quantity and then its derivatives by time.
func (s *symbols) Declare(name string, variables ...sym.Expr) string {
	made := s.create(name)
	for order, v := range variables {
		s.byVariable[v] = made.derivative(order)
	}
	return made.derivative(0).text
}

// Bind shows a variable as a short piece of LaTeX. No name becomes a letter in \mathsf, or
// \lambda, \Phi or \Psi with a number, so those are safe.
func (s *symbols) Bind(variable sym.Expr, text string) {
	s.byVariable[variable] = box{text: text, width: 2.5}
}

// Symbol returns that of a variable. One that was not declared goes by its name,
// in which der(x) is the derivative of x.
func (s *symbols) Symbol(variable sym.Expr) string { return s.of(variable).text }

// Undeclared lists the symbols that were made from the names of variables alone.
func (s *symbols) Undeclared() []Entry { return s.undeclared }

func (s *symbols) of(variable sym.Expr) box {
	if b, known := s.byVariable[variable]; known {
		return b
	}
	name, order := variable.Name(), 0
	for strings.HasPrefix(name, "der(") && strings.HasSuffix(name, ")") {
		name, order = name[len("der("):len(name)-1], order+1
	}
	made, known := s.byName[name]
	if !known {
		made = s.create(name)
		s.undeclared = append(s.undeclared, Entry{made.derivative(0).text, name})
	}
	s.byVariable[variable] = made.derivative(order)
	return s.byVariable[variable]
}

// create turns motor.R_on into R with the subscript "on,motor". A spelling that is taken gets a number.
func (s *symbols) create(name string) symbol {
	owner, word := "", name
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && dot < len(name)-1 {
		owner, word = name[:dot], name[dot+1:]
	}
	word, suffix := splitWord(word)
	subscript := strings.Join(slices.DeleteFunc([]string{suffix, owner}, func(part string) bool { return part == "" }), ",")
	numbered := subscript != "" && strings.Trim(subscript, "0123456789") == ""

	var made symbol
	made.stem, made.width = stem(word, subscript == "", numbered)
	text, width := shortened(subscript, widestSubscript)
	if made.width += scriptScale * width; numbered && width < widestSubscript {
		made.subscript = text
	} else if text != "" {
		made.subscript = `\text{` + text + "}"
	}
	spelling := symbol{stem: made.stem, subscript: made.subscript}
	if s.taken[spelling]++; s.taken[spelling] > 1 {
		made.subscript += fmt.Sprintf(`\#%d`, s.taken[spelling])
		made.width += 2
	}
	if _, known := s.byName[name]; !known {
		s.byName[name] = made
	}
	return made
}

// splitWord parts R_on and theta2 into a stem and a subscript.
func splitWord(word string) (stem, suffix string) {
	if before, after, _ := strings.Cut(word, "_"); after != "" && (utf8.RuneCountInString(before) == 1 || isGreek[before]) {
		return before, after
	}
	if letters := strings.TrimRight(word, "0123456789"); letters != "" {
		return letters, word[len(letters):]
	}
	return word, ""
}

func stem(word string, bare, numbered bool) (text string, width float64) {
	first, size := utf8.DecodeRuneInString(word)
	if size == len(word) && greekByRune[first] != "" {
		word = greekByRune[first]
	}
	reserved := bare && word == "pi" || numbered && (word == "lambda" || word == "Phi" || word == "Psi")
	switch {
	case word == "angle":
		return `\theta`, 0.6
	case isGreek[word] && !reserved:
		return `\` + word, 0.8
	case len(word) == 1 && ('a' <= first && first <= 'z' || 'A' <= first && first <= 'Z'):
		return word, textWidth(word) + 0.1
	}
	text, width = shortened(word, widestStem)
	return `\textit{` + text + "}", width
}

// shortened returns s as text, without its middle if it is wider than widest.
func shortened(s string, widest float64) (text string, width float64) {
	if width = textWidth(s); width <= widest {
		return Text(s), width
	}
	runes := []rune(s)
	head, tail := 0, len(runes)
	for textWidth(string(runes[:head+1])) < widest/2-0.6 {
		head++
	}
	for textWidth(string(runes[tail-1:])) < widest/2-0.6 {
		tail--
	}
	return Text(string(runes[:head])) + `\ldots{}` + Text(string(runes[tail:])), widest
}
