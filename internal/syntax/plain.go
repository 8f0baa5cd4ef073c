package syntax

import (
	"strconv"
	"strings"
	"unicode"
)

// IsName reports whether text is one name: letters, digits and "_", with no digit first.
func IsName(text string) bool { return text != "" && nameLength(text) == len(text) }

func nameLength(text string) int {
	for i, c := range text {
		if c != '_' && !unicode.IsLetter(c) && (i == 0 || !unicode.IsDigit(c) && !unicode.IsMark(c)) {
			return i
		}
	}
	return len(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// numberLength returns the length of the unsigned decimal number that text starts with.
func numberLength(text string) int {
	skipDigits := func(i int) int {
		for i < len(text) && isDigit(text[i]) {
			i++
		}
		return i
	}
	end := skipDigits(0)
	if end < len(text) && text[end] == '.' {
		if end = skipDigits(end + 1); end == 1 {
			return 0
		}
	}
	if end > 0 && end+1 < len(text) && text[end]|0x20 == 'e' {
		first := end + 1
		if text[first] == '+' || text[first] == '-' {
			first++
		}
		if last := skipDigits(first); last > first {
			return last
		}
	}
	return end
}

// PlainNumber returns the value of text if it is just a finite number, with or
// without a minus sign. It spares the tree that [Parse] would build.
func PlainNumber(text string) (float64, bool) {
	digits := strings.TrimPrefix(text, "-")
	if digits == "" || numberLength(digits) != len(digits) {
		return 0, false
	}
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil
}

// PlainVector is like [PlainNumber] for a list of up to three numbers. It returns
// their count, or zero if text is anything else.
func PlainVector(text string) (v [3]float64, n int) {
	if len(text) < 2 || text[0] != '[' || text[len(text)-1] != ']' {
		return v, 0
	}
	for element := range strings.SplitSeq(text[1:len(text)-1], ",") {
		x, ok := PlainNumber(strings.TrimSpace(element))
		if !ok || n == len(v) {
			return v, 0
		}
		v[n] = x
		n++
	}
	return v, n
}

// Split cuts text at the commas outside all brackets, and trims the pieces.
// It also reports whether as many brackets close as open, none too early.
func Split(text string) (pieces []string, balanced bool) {
	depth, start := 0, 0
	for i := 0; i < len(text) && depth >= 0; i++ {
		switch text[i] {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case ',':
			if depth == 0 {
				pieces, start = append(pieces, strings.TrimSpace(text[start:i])), i+1
			}
		}
	}
	return append(pieces, strings.TrimSpace(text[start:])), depth == 0
}
