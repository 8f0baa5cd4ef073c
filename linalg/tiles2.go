package linalg

// tiles2 has tiles of 2×2.
type tiles2 struct {
	tileSteps[[4]int32, [2]int32]
	scaled, unscaled [][4]float64
	x                [][2]float64
}

func newTiles2(p *plan) func() tiles {
	steps := newTileSteps(p, func(s []int32) [4]int32 { return [4]int32(s) }, func(u []int32) [2]int32 { return [2]int32(u) })
	return func() tiles {
		n := len(steps.tasks)
		return &tiles2{steps, make([][4]float64, n), make([][4]float64, n), make([][2]float64, len(steps.columns))}
	}
}

func (f *tiles2) reciprocal(tile int32, seat int) float64 { return f.scaled[tile][3*seat] }

func (f *tiles2) factor(values []float64, from, to int) (proof float64) {
	tasks, terms, next := f.tasks, f.terms, f.firstTerm(from)
	scaled, unscaled := f.scaled[:len(tasks)], f.unscaled[:len(tasks)]
	for _, c := range f.columns[from:to] {
		task, d := &tasks[c.diagonal], &scaled[c.diagonal]
		a00 := entry(values, task.sources[0])
		a10, a11 := entry(values, task.sources[2]), diagonalEntry(values, task.sources[3])
		first := next
		for ; next < int(task.end); next++ {
			s, u := &scaled[terms[next].scaled], &unscaled[terms[next].unscaled]
			a00 = a00 - s[0]*u[0] - s[1]*u[1]
			a10 = a10 - s[2]*u[0] - s[3]*u[1]
			a11 = a11 - s[2]*u[2] - s[3]*u[3]
		}
		a01 := a10
		if !f.symmetric {
			a01 = entry(values, task.sources[1])
			for _, t := range terms[first:next] {
				s, u := &scaled[t.scaled], &unscaled[t.unscaled]
				a01 = a01 - s[0]*u[2] - s[1]*u[3]
			}
		}
		r0 := 1 / a00
		l10, u01 := a10*r0, a01*r0
		a11 -= l10 * a01
		r1 := 1 / a11
		d[0], d[1] = r0, u01
		d[2], d[3] = l10, r1
		proof += a00*r0 + a11*r1

		for t := int(c.diagonal) + 1; t < int(c.end); t++ {
			if t == int(c.upper) {
				u01 = l10
			}
			task := &tasks[t]
			a00, a01 := entry(values, task.sources[0]), entry(values, task.sources[1])
			a10, a11 := entry(values, task.sources[2]), entry(values, task.sources[3])
			for ; next < int(task.end); next++ {
				s, u := &scaled[terms[next].scaled], &unscaled[terms[next].unscaled]
				a00 = a00 - s[0]*u[0] - s[1]*u[1]
				a01 = a01 - s[0]*u[2] - s[1]*u[3]
				a10 = a10 - s[2]*u[0] - s[3]*u[1]
				a11 = a11 - s[2]*u[2] - s[3]*u[3]
			}
			s, u := &scaled[t], &unscaled[t]
			a01 -= a00 * u01
			u[0], u[1] = a00, a01
			s[0], s[1] = a00*r0, a01*r1
			a11 -= a10 * u01
			u[2], u[3] = a10, a11
			s[2], s[3] = a10*r0, a11*r1
		}
	}
	return proof
}

func (f *tiles2) solve(b []float64) {
	f.solveLower(b)
	f.solveUpper(b)
}

func (f *tiles2) solveLower(b []float64) {
	steps, links, scaled, next := f.forward, f.left, f.scaled, 0
	x := f.x[:len(steps)]
	for k := range steps {
		step := &steps[k]
		y0, y1 := entry(b, step.unknowns[0]), entry(b, step.unknowns[1])
		for ; next < int(step.end); next++ {
			l, z := &scaled[links[next].tile], &x[links[next].column]
			y0 = y0 - l[0]*z[0] - l[1]*z[1]
			y1 = y1 - l[2]*z[0] - l[3]*z[1]
		}
		d := &scaled[step.diagonal]
		y1 -= d[2] * y0
		x[k][0], x[k][1] = y0, y1
	}
}

func (f *tiles2) solveUpper(b []float64) {
	steps, links, scaled, next := f.backward, f.right, f.scaled, 0
	x := f.x[:len(steps)]
	for k := len(steps) - 1; k >= 0; k-- {
		step := &steps[k]
		d := &scaled[step.diagonal]
		y0, y1 := x[k][0]*d[0], x[k][1]*d[3]
		for ; next < int(step.end); next++ {
			u, z := &scaled[links[next].tile], &x[links[next].column]
			y1 = y1 - u[3]*z[1] - u[1]*z[0]
			y0 = y0 - u[2]*z[1] - u[0]*z[0]
		}
		y0 -= d[1] * y1
		x[k][0], x[k][1] = y0, y1
		put(b, step.unknowns[0], y0)
		put(b, step.unknowns[1], y1)
	}
}
