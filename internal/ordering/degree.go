package ordering

import (
	"cmp"
	"math"
	"slices"
)

// MinimumDegree returns an order with little fill, by the approximate minimum
// degree method of Amestoy, Davis and Duff (1996). The order ends with the
// unknowns of last, as they are listed.
func MinimumDegree(g Graph, last []int) []int {
	q := newQuotient(g, last)
	for {
		pivot := q.takeLeast()
		if pivot == none {
			return slices.Concat(q.order, q.crowded, last)
		}
		q.eliminate(pivot)
	}
}

// quotient is the graph that is left after some eliminations. An eliminated
// unknown lives on as a clique: the list of unknowns that it has joined.
// Unknowns with the same neighbours merge into one of greater weight.
type quotient struct {
	nodes     []node
	first     []int // of the unknowns with each degree
	least     int   // no unknown has a lower degree
	remaining int   // weight not yet eliminated
	stamp     int
	order     []int
	crowded   []int // unknowns with so many neighbours that they are left out
	alike     []int
}

type node struct {
	unknowns []int // an unknown's direct neighbours, or a clique's members
	cliques  []int
	weight   int  // 0 once merged, eliminated or left out
	degree   int  // a bound on the neighbours' weight; of a clique, its members' weight
	outside  int  // a clique's weight outside the newest clique
	absorbed bool // the clique lies within a later one
	held     bool
	mark     int
	hash     int

	previous, next     int // among those of the same degree
	follower, rearmost int // the unknowns merged into this one
}

func newQuotient(g Graph, last []int) *quotient {
	n := g.Size()
	q := &quotient{nodes: make([]node, n), first: filled(n+1, none), remaining: n, order: make([]int, 0, n)}
	for _, i := range last {
		q.nodes[i].held = true
	}
	crowd := max(64, int(10*math.Sqrt(float64(n))))
	neighbours, room := slices.Clone(g.neighbours), make([]int, 2*n)
	for i := n - 1; i >= 0; i-- {
		v := &q.nodes[i]
		v.unknowns, v.cliques = neighbours[g.start[i]:g.start[i+1]], room[2*i:2*i:2*i+2]
		v.degree, v.follower, v.rearmost = len(v.unknowns), none, i
		if v.degree > crowd {
			q.remaining--
			if !v.held {
				q.crowded = append(q.crowded, i)
			}
			continue
		}
		v.weight = 1
		q.enlist(i)
	}
	return q
}

func (q *quotient) enlist(i int) {
	v := &q.nodes[i]
	if v.held {
		return
	}
	v.previous, v.next = none, q.first[v.degree]
	if v.next != none {
		q.nodes[v.next].previous = i
	}
	q.first[v.degree] = i
	q.least = min(q.least, v.degree)
}

func (q *quotient) delist(i int) {
	v := &q.nodes[i]
	if v.held {
		return
	}
	if v.next != none {
		q.nodes[v.next].previous = v.previous
	}
	if v.previous != none {
		q.nodes[v.previous].next = v.next
	} else {
		q.first[v.degree] = v.next
	}
}

func (q *quotient) takeLeast() int {
	for ; q.least < len(q.first); q.least++ {
		if i := q.first[q.least]; i != none {
			q.delist(i)
			return i
		}
	}
	return none
}

// emit appends an unknown, and those merged into it, to the order.
func (q *quotient) emit(i int) {
	q.remaining -= q.nodes[i].weight
	q.nodes[i].weight = 0
	for ; i != none; i = q.nodes[i].follower {
		q.order = append(q.order, i)
	}
}

func (q *quotient) eliminate(pivot int) {
	q.emit(pivot)
	members := q.gather(pivot)
	q.measureCliques(members)
	for _, i := range members {
		q.prune(i, pivot)
	}
	q.mergeAlike(members)

	p := &q.nodes[pivot]
	p.unknowns = slices.DeleteFunc(members, func(i int) bool { return q.nodes[i].weight == 0 })
	p.cliques, p.degree = nil, 0
	for _, i := range p.unknowns {
		p.degree += q.nodes[i].weight
	}
	for _, i := range p.unknowns {
		v := &q.nodes[i]
		v.degree = min(v.degree+p.degree, q.remaining) - v.weight
		q.enlist(i)
	}
}

// gather returns the pivot's neighbours, marked with a new stamp.
func (q *quotient) gather(pivot int) []int {
	q.stamp++
	p := &q.nodes[pivot]
	members := p.unknowns[:0:len(p.unknowns)]
	add := func(unknowns []int) {
		for _, i := range unknowns {
			if v := &q.nodes[i]; v.weight > 0 && v.mark != q.stamp {
				v.mark = q.stamp
				q.delist(i)
				members = append(members, i)
			}
		}
	}
	add(p.unknowns)
	for _, c := range p.cliques {
		if clique := &q.nodes[c]; !clique.absorbed {
			add(clique.unknowns)
			clique.absorbed, clique.unknowns = true, nil
		}
	}
	return members
}

// measureCliques finds how much of each clique that touches members lies outside them.
func (q *quotient) measureCliques(members []int) {
	for _, i := range members {
		v := &q.nodes[i]
		for _, c := range v.cliques {
			clique := &q.nodes[c]
			if clique.mark != q.stamp {
				clique.mark, clique.outside = q.stamp, clique.degree
			}
			clique.outside -= v.weight
		}
	}
}

// prune drops from unknown i what the pivot's clique now covers, and bounds its
// degree outside that clique. If nothing is outside, i follows the pivot at once.
func (q *quotient) prune(i, pivot int) {
	v := &q.nodes[i]
	degree, hash := 0, 0
	cliques, unknowns := v.cliques[:0], v.unknowns[:0]
	for _, c := range v.cliques {
		clique := &q.nodes[c]
		if clique.absorbed || clique.outside == 0 {
			clique.absorbed, clique.unknowns = true, nil
			continue
		}
		degree, hash, cliques = degree+clique.outside, (hash+c)&math.MaxInt32, append(cliques, c)
	}
	for _, j := range v.unknowns {
		if u := &q.nodes[j]; u.weight > 0 && u.mark != q.stamp {
			degree, hash, unknowns = degree+u.weight, (hash+j)&math.MaxInt32, append(unknowns, j)
		}
	}
	v.cliques, v.unknowns, v.degree, v.hash = append(cliques, pivot), unknowns, min(v.degree, degree), hash
	if degree == 0 && !v.held {
		q.emit(i)
	}
}

// mergeAlike merges those members that have the same neighbours.
func (q *quotient) mergeAlike(members []int) {
	q.alike = q.alike[:0]
	for _, i := range members {
		if v := &q.nodes[i]; v.weight > 0 && !v.held {
			q.alike = append(q.alike, i)
		}
	}
	slices.SortFunc(q.alike, func(i, j int) int { return cmp.Or(q.nodes[i].hash-q.nodes[j].hash, i-j) })
	for k, i := range q.alike {
		v := &q.nodes[i]
		for _, j := range q.alike[k+1:] {
			u := &q.nodes[j]
			if u.hash != v.hash || v.weight == 0 {
				break
			}
			// Both lists keep one order for all unknowns: by age, and by number.
			if u.weight > 0 && slices.Equal(u.cliques, v.cliques) && slices.Equal(u.unknowns, v.unknowns) {
				v.weight, u.weight = v.weight+u.weight, 0
				q.nodes[v.rearmost].follower, v.rearmost = j, u.rearmost
			}
		}
	}
}
