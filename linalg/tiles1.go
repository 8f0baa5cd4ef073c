package linalg

// tiles1 has tiles of 1×1.
type tiles1 struct {
	tileSteps[[1]int32, [1]int32]
	scaled, unscaled [][1]float64
	x                [][1]float64
}

func newTiles1(p *plan) func() tiles {
	steps := newTileSteps(p, func(s []int32) [1]int32 { return [1]int32(s) }, func(u []int32) [1]int32 { return [1]int32(u) })
	return func() tiles {
		n := len(steps.tasks)
		return &tiles1{steps, make([][1]float64, n), make([][1]float64, n), make([][1]float64, len(steps.columns))}
	}
}

func (f *tiles1) reciprocal(tile int32, _ int) float64 { return f.scaled[tile][0] }

func (f *tiles1) factor(values []float64, from, to int) (proof float64) {
	tasks, terms, next := f.tasks, f.terms, f.firstTerm(from)
	scaled, unscaled := f.scaled[:len(tasks)], f.unscaled[:len(tasks)]
	for _, c := range f.columns[from:to] {
		task, d := &tasks[c.diagonal], &scaled[c.diagonal]
		a00 := entry(values, task.sources[0])
		for ; next < int(task.end); next++ {
			s, u := &scaled[terms[next].scaled], &unscaled[terms[next].unscaled]
			a00 -= s[0] * u[0]
		}
		r0 := 1 / a00
		d[0] = r0
		proof += a00 * r0

		for t := int(c.diagonal) + 1; t < int(c.end); t++ {
			task := &tasks[t]
			a00 := entry(values, task.sources[0])
			for ; next < int(task.end); next++ {
				s, u := &scaled[terms[next].scaled], &unscaled[terms[next].unscaled]
				a00 -= s[0] * u[0]
			}
			s, u := &scaled[t], &unscaled[t]
			u[0] = a00
			s[0] = a00 * r0
		}
	}
	return proof
}

func (f *tiles1) solve(b []float64) {
	f.solveLower(b)
	f.solveUpper(b)
}

func (f *tiles1) solveLower(b []float64) {
	steps, links, scaled, next := f.forward, f.left, f.scaled, 0
	x := f.x[:len(steps)]
	for k := range steps {
		step := &steps[k]
		y0 := entry(b, step.unknowns[0])
		for ; next < int(step.end); next++ {
			l, z := &scaled[links[next].tile], &x[links[next].column]
			y0 -= l[0] * z[0]
		}
		x[k][0] = y0
	}
}

func (f *tiles1) solveUpper(b []float64) {
	steps, links, scaled, next := f.backward, f.right, f.scaled, 0
	x := f.x[:len(steps)]
	for k := len(steps) - 1; k >= 0; k-- {
		step := &steps[k]
		d := &scaled[step.diagonal]
		y0 := x[k][0] * d[0]
		for ; next < int(step.end); next++ {
			u, z := &scaled[links[next].tile], &x[links[next].column]
			y0 -= u[0] * z[0]
		}
		x[k][0] = y0
		put(b, step.unknowns[0], y0)
	}
}
