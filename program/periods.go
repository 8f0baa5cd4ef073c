package program

import (
	"iter"
	"slices"

	"mbs/sym"
)

// periods cuts a rising list of operations into rows: one for each period where
// their classes repeat, and one for each stretch in between.
func (s *staging) periods(sequence []int32) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		done := 0
		for at := 0; at < len(sequence); {
			period, length := 0, 0
			if !s.classes.isRare(sequence[at]) {
				period, length = repetition(sequence[at:], s.classes.of)
			}
			if period == 0 {
				at += 1 + length/2
				continue
			}
			end := at + length
			at += s.narrowestCut(sequence[at:end], period)
			if done < at && !yield(sequence[done:at]) {
				return
			}
			for ; at+period <= end; at += period {
				if !yield(sequence[at : at+period]) {
					return
				}
			}
			done = at
		}
		if done < len(sequence) {
			yield(sequence[done:])
		}
	}
}

// repetition returns the period with which the classes of a sequence start, and how far it holds.
// If none repeats often enough, it returns 0 and the longest match that it saw.
func repetition(sequence, classOf []int32) (period, length int) {
	const attempts, plenty = 32, 64
	longest := 0
	for p, tried := 1, 0; p <= largestRow && p*fewestRows <= len(sequence) && tried < attempts; p++ {
		if classOf[sequence[p]] != classOf[sequence[0]] {
			continue
		}
		tried++
		n := p
		for n < len(sequence) && classOf[sequence[n]] == classOf[sequence[n-p]] {
			n++
		}
		longest = max(longest, n-p)
		if n > p*fewestRows && n > 2*length {
			if period, length = p, n; n >= plenty*p {
				break
			}
		}
	}
	if period == 0 {
		return 0, longest
	}
	return period, length
}

// narrowestCut returns where in their period to divide operations, so that the
// fewest values must be stored only to reach the next row.
func (s *staging) narrowestCut(sequence []int32, period int) int {
	crossing := make([]int, period)
	for i, v := range sequence[period : 2*period] {
		users := s.users(v)
		last, _ := slices.BinarySearch(sequence, users[len(users)-1])
		if last >= 2*period+i || !s.isMember(users[len(users)-1]) {
			continue // stored anyway
		}
		weight := 1
		if len(users) == 1 && s.ops[v].Math == sym.OpMul {
			weight = 2 // an engine could fuse it with its sum
		}
		for cut := period + i + 1; cut <= last; cut++ {
			crossing[cut%period] += weight
		}
	}
	return slices.Index(crossing, slices.Min(crossing))
}
