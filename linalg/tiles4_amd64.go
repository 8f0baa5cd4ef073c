package linalg

import "golang.org/x/sys/cpu"

func vectorKinds() []tileKind {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	return []tileKind{{newTiles4, 55, 10, 3.3, 16, 3.6}}
}

// tile4 is stored by columns, each of which is one vector: entry (i, j) is [j][i].
type tile4 [4][4]float64

// tiles4 has tiles of 4×4, whose products are in tiles4_amd64.s.
//
// A diagonal tile takes both of its places. The scaled one has L below the diagonal,
// and the pivots' reciprocals as its last column; the unscaled one has U above the
// diagonal. All else in them is zero, so that whole columns can be subtracted.
type tiles4 struct {
	*steps4
	scaled, unscaled []tile4
	x                [][4]float64
}

// steps4 is a plan in the form that the assembly reads.
type steps4 struct {
	*plan
	copies       []copying
	copyEnds     []int32 // column k has copies[copyEnds[k]:copyEnds[k+1]]
	empty        []uint8 // for each column, a bit for each vacant seat
	toX, fromX   []copying
	lower, upper []step4
}

// copying moves one number. Indices count numbers, also in arrays of tiles.
type copying struct{ from, to int32 }

// step4 computes the unknowns of a column, with the links from first to end.
type step4 struct{ column, diagonal, first, end int32 }

// substitution is the triangular solution that ends a tile. Its column j loses column k
// times an entry of above, for kj = 01, 02, 12, 03, 13, 23, and is then scaled.
type substitution struct {
	above       [6]float64
	reciprocals [4]float64
}

// columnsAtOnce keeps tiles in the cache between loading and factoring, and bounds
// the time in assembly, which Go cannot interrupt.
const columnsAtOnce = 64

func newTiles4(p *plan) func() tiles {
	n := len(p.columns)
	s := &steps4{plan: p, copyEnds: make([]int32, n+1), empty: make([]uint8, n), lower: make([]step4, n), upper: make([]step4, n)}
	s.copies = make([]copying, 0, p.places)
	for k, c := range p.columns {
		for at := 16 * c.diagonal; at < 16*c.end; at++ {
			if i, j := at&3, at>>2&3; p.sources[at&^15+4*i+j] != vacant {
				s.copies = append(s.copies, copying{p.sources[at&^15+4*i+j], at})
			}
		}
		s.copyEnds[k+1] = int32(len(s.copies))
		for seat, unknown := range p.unknowns[4*k:][:4] {
			if at := int32(4*k + seat); unknown == vacant {
				s.empty[k] |= 1 << seat
			} else {
				s.toX, s.fromX = append(s.toX, copying{unknown, at}), append(s.fromX, copying{at, unknown})
			}
		}
		back := n - 1 - k
		s.lower[k] = step4{int32(k), c.diagonal, p.forward.ends[k], p.forward.ends[k+1]}
		s.upper[back] = step4{int32(k), c.diagonal, p.backward.ends[back], p.backward.ends[back+1]}
	}
	return func() tiles {
		count := len(p.ends) - 1
		return &tiles4{s, make([]tile4, count), make([]tile4, count), make([][4]float64, n)}
	}
}

func (f *tiles4) reciprocal(tile int32, seat int) float64 { return f.scaled[tile][3][seat] }

func (f *tiles4) factor(values []float64, from, to int) (proof float64) {
	for ; from < to; from += columnsAtOnce {
		end := min(to, from+columnsAtOnce)
		clear(f.unscaled[f.columns[from].diagonal:f.columns[end-1].end])
		copyNumbers(&f.unscaled[0][0][0], &values[0], f.copies[f.copyEnds[from]:f.copyEnds[end]])
		for k := from; k < end; k++ {
			proof += f.factorColumn(f.columns[k], f.empty[k])
		}
	}
	return proof
}

func (f *tiles4) factorColumn(c column, empty uint8) (proof float64) {
	f.update(c.diagonal, c.diagonal+1, nil)
	l, u := &f.scaled[c.diagonal], &f.unscaled[c.diagonal]
	for seat := 0; empty != 0; seat, empty = seat+1, empty>>1 {
		if empty&1 != 0 {
			u[seat][seat] = 1 // an empty seat has the equation x = 0
		}
	}
	a00, a10, a20, a30 := u[0][0], u[0][1], u[0][2], u[0][3]
	a11, a21, a31, a22, a32, a33 := u[1][1], u[1][2], u[1][3], u[2][2], u[2][3], u[3][3]
	a01, a02, a03, a12, a13, a23 := a10, a20, a30, a21, a31, a32
	if !f.symmetric {
		a01, a02, a03, a12, a13, a23 = u[1][0], u[2][0], u[3][0], u[2][1], u[3][1], u[3][2]
	}
	r0 := 1 / a00
	l10, l20, l30 := a10*r0, a20*r0, a30*r0
	a11, a12, a13 = a11-l10*a01, a12-a02*r0*a10, a13-a03*r0*a10
	a21, a22, a23 = a21-l20*a01, a22-l20*a02, a23-a03*r0*a20
	a31, a32, a33 = a31-l30*a01, a32-l30*a02, a33-l30*a03
	r1 := 1 / a11
	l21, l31 := a21*r1, a31*r1
	a22, a23 = a22-l21*a12, a23-a13*r1*a21
	a32, a33 = a32-l31*a12, a33-l31*a13
	r2 := 1 / a22
	l32 := a32 * r2
	a33 -= l32 * a23
	r3 := 1 / a33

	s := substitution{[6]float64{a01 * r0, a02 * r0, a12 * r1, a03 * r0, a13 * r1, a23 * r2}, [4]float64{r0, r1, r2, r3}}
	l[0][1], l[0][2], l[0][3], l[1][2], l[1][3], l[2][3] = l10, l20, l30, l21, l31, l32
	l[3][0], l[3][1], l[3][2], l[3][3] = r0, r1, r2, r3
	*u = tile4{}
	u[1][0], u[2][0], u[2][1], u[3][0], u[3][1], u[3][2] = s.above[0], s.above[1], s.above[2], s.above[3], s.above[4], s.above[5]
	f.update(c.diagonal+1, c.upper, &s)
	if !f.symmetric {
		s.above = [6]float64{l10, l20, l21, l30, l31, l32}
		f.update(c.upper, c.end, &s)
	}
	return a00*r0 + a11*r1 + a22*r2 + a33*r3
}

func (f *tiles4) update(from, to int32, s *substitution) {
	updateTiles(&f.scaled[0], &f.unscaled[0], f.terms, &f.ends[0], int(from), int(to), s)
}

func (f *tiles4) solve(b []float64) {
	if len(b) == 0 {
		return
	}
	clear(f.x)
	copyNumbers(&f.x[0][0], &b[0], f.toX)
	for k := 0; k < len(f.x); k += columnsAtOnce {
		sweepLower(&f.x[0], &f.scaled[0], f.forward.links, f.lower[k:min(len(f.x), k+columnsAtOnce)])
	}
	for k := 0; k < len(f.x); k += columnsAtOnce {
		sweepUpper(&f.x[0], &f.scaled[0], &f.unscaled[0], f.backward.links, f.upper[k:min(len(f.x), k+columnsAtOnce)])
	}
	copyNumbers(&b[0], &f.x[0][0], f.fromX)
}

//go:noescape
func copyNumbers(to, from *float64, copies []copying)

// updateTiles subtracts their terms from a range of unscaled tiles. Given a substitution,
// it ends them with that, and writes the scaled ones too.
//
//go:noescape
func updateTiles(scaled, unscaled *tile4, terms []term, ends *int32, from, to int, s *substitution)

//go:noescape
func sweepLower(x *[4]float64, scaled *tile4, links []link, steps []step4)

//go:noescape
func sweepUpper(x *[4]float64, scaled, unscaled *tile4, links []link, steps []step4)
