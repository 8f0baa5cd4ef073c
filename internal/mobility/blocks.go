package mobility

import "slices"

// neighbours returns the joints of each link.
func (l *linkage) neighbours() [][]int {
	counts := make([]int, len(l.links))
	for i := range l.joints {
		counts[l.joints[i].ends[0].link]++
		counts[l.joints[i].ends[1].link]++
	}
	joints, room := make([][]int, len(l.links)), make([]int, 2*len(l.joints))
	for i, count := range counts {
		joints[i], room = room[:0:count], room[count:]
	}
	for i := range l.joints {
		for k := range l.joints[i].ends {
			on := l.joints[i].ends[k].link
			joints[on] = append(joints[on], i)
		}
	}
	return joints
}

func (j *joint) other(link int) int { return j.ends[0].link + j.ends[1].link - link }

// blocks returns the sets of joints whose loops are tied to one another, by
// Hopcroft and Tarjan's search. A joint in no loop is in no set.
func (l *linkage) blocks() (blocks [][]int) {
	type visit struct{ link, by, pending int }
	var (
		unexplored = l.neighbours()
		depth, low = make([]int, len(l.links)), make([]int, len(l.links))
		path       []visit
		pending    []int
	)
	for root := range l.links {
		if depth[root] == 0 {
			path, depth[root], low[root] = append(path, visit{root, -1, 0}), 1, 1
		}
		for len(path) > 0 {
			v := path[len(path)-1]
			if left := unexplored[v.link]; len(left) > 0 {
				unexplored[v.link] = left[1:]
				switch next := l.joints[left[0]].other(v.link); {
				case depth[next] == 0:
					path, pending = append(path, visit{next, left[0], len(pending)}), append(pending, left[0])
					depth[next], low[next] = len(path), len(path)
				case left[0] != v.by && depth[next] < depth[v.link]:
					pending, low[v.link] = append(pending, left[0]), min(low[v.link], depth[next])
				}
				continue
			}
			if path = path[:len(path)-1]; v.by < 0 {
				continue
			}
			parent := path[len(path)-1].link
			if low[parent] = min(low[parent], low[v.link]); low[v.link] >= depth[parent] {
				if block := pending[v.pending:]; len(block) > 1 {
					blocks = append(blocks, slices.Sorted(slices.Values(block)))
				}
				pending = pending[:v.pending]
			}
		}
	}
	slices.SortFunc(blocks, func(a, b []int) int { return a[0] - b[0] })
	return blocks
}

// part returns a block as a linkage on its own scale, with its largest link held
// still. numbers is scratch of zeros, one for each link.
func (l *linkage) part(block, numbers []int) *linkage {
	base := l.joints[block[0]].ends[0].link
	for _, i := range block {
		for k := range l.joints[i].ends {
			if on := l.joints[i].ends[k].link; l.links[on].size > l.links[base].size {
				base = on
			}
		}
	}
	p := &linkage{planar: l.planar, links: append(make([]link, 0, len(block)), l.links[base]), joints: make([]joint, len(block))}
	smallest := l.scale
	for n, i := range block {
		p.joints[n] = l.joints[i]
		for k := range p.joints[n].ends {
			on := &p.joints[n].ends[k].link
			if link := &l.links[*on]; *on != base && numbers[*on] == 0 {
				if numbers[*on], p.links = len(p.links), append(p.links, *link); link.size > 0 {
					smallest = min(smallest, link.size)
				}
			}
			*on = numbers[*on]
		}
	}
	for _, i := range block {
		numbers[l.joints[i].ends[0].link], numbers[l.joints[i].ends[1].link] = 0, 0
	}
	p.scale = max(smallest, slices.Max(p.centre()[1:]))
	p.release(every)
	return p
}
