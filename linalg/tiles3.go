package linalg

// tiles3 has tiles of 3×3.
type tiles3 struct {
	tileSteps[[9]int32, [3]int32]
	scaled, unscaled [][9]float64
	x                [][3]float64
}

func newTiles3(p *plan) func() tiles {
	steps := newTileSteps(p, func(s []int32) [9]int32 { return [9]int32(s) }, func(u []int32) [3]int32 { return [3]int32(u) })
	return func() tiles {
		n := len(steps.tasks)
		return &tiles3{steps, make([][9]float64, n), make([][9]float64, n), make([][3]float64, len(steps.columns))}
	}
}

func (f *tiles3) reciprocal(tile int32, seat int) float64 { return f.scaled[tile][4*seat] }

func (f *tiles3) factor(values []float64, from, to int) (proof float64) {
	tasks, terms, next := f.tasks, f.terms, f.firstTerm(from)
	scaled, unscaled := f.scaled[:len(tasks)], f.unscaled[:len(tasks)]
	for _, c := range f.columns[from:to] {
		task, d := &tasks[c.diagonal], &scaled[c.diagonal]
		a00 := entry(values, task.sources[0])
		a10, a11 := entry(values, task.sources[3]), diagonalEntry(values, task.sources[4])
		a20, a21, a22 := entry(values, task.sources[6]), entry(values, task.sources[7]), diagonalEntry(values, task.sources[8])
		first := next
		for ; next < int(task.end); next++ {
			s, u := &scaled[terms[next].scaled], &unscaled[terms[next].unscaled]
			a00 = a00 - s[0]*u[0] - s[1]*u[1] - s[2]*u[2]
			a10 = a10 - s[3]*u[0] - s[4]*u[1] - s[5]*u[2]
			a11 = a11 - s[3]*u[3] - s[4]*u[4] - s[5]*u[5]
			a20 = a20 - s[6]*u[0] - s[7]*u[1] - s[8]*u[2]
			a21 = a21 - s[6]*u[3] - s[7]*u[4] - s[8]*u[5]
			a22 = a22 - s[6]*u[6] - s[7]*u[7] - s[8]*u[8]
		}
		a01, a02, a12 := a10, a20, a21
		if !f.symmetric {
			a01, a02 = entry(values, task.sources[1]), entry(values, task.sources[2])
			a12 = entry(values, task.sources[5])
			for _, t := range terms[first:next] {
				s, u := &scaled[t.scaled], &unscaled[t.unscaled]
				a01 = a01 - s[0]*u[3] - s[1]*u[4] - s[2]*u[5]
				a02 = a02 - s[0]*u[6] - s[1]*u[7] - s[2]*u[8]
				a12 = a12 - s[3]*u[6] - s[4]*u[7] - s[5]*u[8]
			}
		}
		r0 := 1 / a00
		l10, u01 := a10*r0, a01*r0
		l20, u02 := a20*r0, a02*r0
		a11 -= l10 * a01
		a12 -= u02 * a10
		a21 -= l20 * a01
		a22 -= l20 * a02
		r1 := 1 / a11
		l21, u12 := a21*r1, a12*r1
		a22 -= l21 * a12
		r2 := 1 / a22
		d[0], d[1], d[2] = r0, u01, u02
		d[3], d[4], d[5] = l10, r1, u12
		d[6], d[7], d[8] = l20, l21, r2
		proof += a00*r0 + a11*r1 + a22*r2

		for t := int(c.diagonal) + 1; t < int(c.end); t++ {
			if t == int(c.upper) {
				u01, u02, u12 = l10, l20, l21
			}
			task := &tasks[t]
			a00, a01, a02 := entry(values, task.sources[0]), entry(values, task.sources[1]), entry(values, task.sources[2])
			a10, a11, a12 := entry(values, task.sources[3]), entry(values, task.sources[4]), entry(values, task.sources[5])
			a20, a21, a22 := entry(values, task.sources[6]), entry(values, task.sources[7]), entry(values, task.sources[8])
			for ; next < int(task.end); next++ {
				s, u := &scaled[terms[next].scaled], &unscaled[terms[next].unscaled]
				a00 = a00 - s[0]*u[0] - s[1]*u[1] - s[2]*u[2]
				a01 = a01 - s[0]*u[3] - s[1]*u[4] - s[2]*u[5]
				a02 = a02 - s[0]*u[6] - s[1]*u[7] - s[2]*u[8]
				a10 = a10 - s[3]*u[0] - s[4]*u[1] - s[5]*u[2]
				a11 = a11 - s[3]*u[3] - s[4]*u[4] - s[5]*u[5]
				a12 = a12 - s[3]*u[6] - s[4]*u[7] - s[5]*u[8]
				a20 = a20 - s[6]*u[0] - s[7]*u[1] - s[8]*u[2]
				a21 = a21 - s[6]*u[3] - s[7]*u[4] - s[8]*u[5]
				a22 = a22 - s[6]*u[6] - s[7]*u[7] - s[8]*u[8]
			}
			s, u := &scaled[t], &unscaled[t]
			a01 -= a00 * u01
			a02 = a02 - a00*u02 - a01*u12
			u[0], u[1], u[2] = a00, a01, a02
			s[0], s[1], s[2] = a00*r0, a01*r1, a02*r2
			a11 -= a10 * u01
			a12 = a12 - a10*u02 - a11*u12
			u[3], u[4], u[5] = a10, a11, a12
			s[3], s[4], s[5] = a10*r0, a11*r1, a12*r2
			a21 -= a20 * u01
			a22 = a22 - a20*u02 - a21*u12
			u[6], u[7], u[8] = a20, a21, a22
			s[6], s[7], s[8] = a20*r0, a21*r1, a22*r2
		}
	}
	return proof
}

func (f *tiles3) solve(b []float64) {
	f.solveLower(b)
	f.solveUpper(b)
}

func (f *tiles3) solveLower(b []float64) {
	steps, links, scaled, next := f.forward, f.left, f.scaled, 0
	x := f.x[:len(steps)]
	for k := range steps {
		step := &steps[k]
		y0, y1, y2 := entry(b, step.unknowns[0]), entry(b, step.unknowns[1]), entry(b, step.unknowns[2])
		for ; next < int(step.end); next++ {
			l, z := &scaled[links[next].tile], &x[links[next].column]
			y0 = y0 - l[0]*z[0] - l[1]*z[1] - l[2]*z[2]
			y1 = y1 - l[3]*z[0] - l[4]*z[1] - l[5]*z[2]
			y2 = y2 - l[6]*z[0] - l[7]*z[1] - l[8]*z[2]
		}
		d := &scaled[step.diagonal]
		y1 -= d[3] * y0
		y2 = y2 - d[6]*y0 - d[7]*y1
		x[k][0], x[k][1], x[k][2] = y0, y1, y2
	}
}

func (f *tiles3) solveUpper(b []float64) {
	steps, links, scaled, next := f.backward, f.right, f.scaled, 0
	x := f.x[:len(steps)]
	for k := len(steps) - 1; k >= 0; k-- {
		step := &steps[k]
		d := &scaled[step.diagonal]
		y0, y1, y2 := x[k][0]*d[0], x[k][1]*d[4], x[k][2]*d[8]
		for ; next < int(step.end); next++ {
			u, z := &scaled[links[next].tile], &x[links[next].column]
			y2 = y2 - u[8]*z[2] - u[5]*z[1] - u[2]*z[0]
			y1 = y1 - u[7]*z[2] - u[4]*z[1] - u[1]*z[0]
			y0 = y0 - u[6]*z[2] - u[3]*z[1] - u[0]*z[0]
		}
		y1 -= d[5] * y2
		y0 = y0 - d[2]*y2 - d[1]*y1
		x[k][0], x[k][1], x[k][2] = y0, y1, y2
		put(b, step.unknowns[0], y0)
		put(b, step.unknowns[1], y1)
		put(b, step.unknowns[2], y2)
	}
}
