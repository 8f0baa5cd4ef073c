package linalg_test

import (
	"fmt"
	"log"

	"mbs/linalg"
)

// Three springs of 100 N/m hang in a row, with 10 N on the end.
func Example() {
	stiffness := linalg.Pattern{Size: 3, Symmetric: true, Rows: []int{0, 1, 1, 2, 2}, Cols: []int{0, 0, 1, 1, 2}}
	newFactorization, err := linalg.Sparse{}.Analyze(stiffness)
	if err != nil {
		log.Fatal(err)
	}
	f := newFactorization()
	if err := f.Factor([]float64{200, -100, 200, -100, 100}); err != nil {
		log.Fatal(err)
	}
	x := []float64{0, 0, 10}
	f.Solve(x)
	fmt.Printf("%.2f m\n", x)
	// Output: [0.10 0.20 0.30] m
}
