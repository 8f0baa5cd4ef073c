// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"fmt"
	"strings"
)

// longest bounds the work on one pair of names, in bytes.
const longest = 100

// Nearest returns the candidate most like word, the first of equals, if any is
// within one slip for every three letters, and at most three. A slip adds, drops,
// changes or swaps letters; case is ignored.
func Nearest(word string, candidates []string) (nearest string, ok bool) {
	if len(word) > longest {
		return "", false
	}
	typed := []rune(strings.ToLower(word))
	least := min((len(typed)+1)/3, 3) + 1
	for _, candidate := range candidates {
		if len(candidate) > longest || candidate == word {
			continue
		}
		known := []rune(strings.ToLower(candidate))
		if max(len(known)-len(typed), len(typed)-len(known)) >= least {
			continue
		}
		if d := distance(typed, known); d < least {
			nearest, least, ok = candidate, d, true
		}
	}
	return nearest, ok
}

// Hint returns ` (did you mean "name"?)` to end a message with, or "" if no
// candidate is near.
func Hint(word string, candidates []string) string {
	if nearest, ok := Nearest(word, candidates); ok {
		return fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	return ""
}

// Choices is like [Hint], but lists the candidates if none is near and they are few.
func Choices(word string, candidates []string) string {
	if hint := Hint(word, candidates); hint != "" || len(candidates) == 0 || len(candidates) > 24 {
		return hint
	}
	return " (choose from " + strings.Join(candidates, ", ") + ")"
}

// distance is the optimal string alignment distance.
func distance(a, b []rune) int {
	var rows [3][longest + 1]uint8
	older, old, row := &rows[0], &rows[1], &rows[2]
	for j := range len(b) + 1 {
		old[j] = uint8(j)
	}
	for i, x := range a {
		row[0] = uint8(i + 1)
		for j, y := range b {
			change := old[j]
			if x != y {
				change++
			}
			row[j+1] = min(change, row[j]+1, old[j+1]+1)
			if i > 0 && j > 0 && x == b[j-1] && y == a[i-1] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, old, row = old, row, older
	}
	return int(old[len(b)])
}
