package suggest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNearest(t *testing.T) {
	known := []string{"crank", "coupler", "O", "größe", "crank2", strings.Repeat("x", 500)}
	for word, want := range map[string]string{
		"crnak": "crank", "CRANK": "crank", "cupler": "coupler", "couplers": "coupler", "o": "O", "gröse": "größe",
		"crank3": "crank", "P": "", "wheel": "", "": "", strings.Repeat("x", 499): "",
	} {
		got, ok := Nearest(word, known)
		assert.Equal(t, want, got, word)
		assert.Equal(t, want != "", ok, word)
	}
}

func TestChoices(t *testing.T) {
	assert.Equal(t, ` (did you mean "dense"?)`, Choices("dens", []string{"auto", "dense"}))
	assert.Equal(t, " (choose from auto, dense)", Choices("klu", []string{"auto", "dense"}))
}
