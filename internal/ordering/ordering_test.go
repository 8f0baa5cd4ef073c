package ordering

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs/internal/testkit"
)

// joined returns the graph that joins each unknown to those that earlier lists,
// with the unknowns renumbered at random.
func joined(n int, earlier func(i int) []int) Graph {
	number := rand.New(rand.NewPCG(1, 0)).Perm(n)
	var rows, cols []int
	for i := range n {
		for _, j := range earlier(i) {
			if j >= 0 {
				rows, cols = append(rows, number[i]), append(cols, number[j])
			}
		}
	}
	return NewGraph(n, rows, cols)
}

// chain is block tridiagonal.
func chain(blocks, width int) Graph {
	return joined(blocks*width, func(i int) (earlier []int) {
		for j := (i/width - 1) * width; j < i; j++ {
			earlier = append(earlier, j)
		}
		return earlier
	})
}

func randomGraph(t *rapid.T) Graph {
	n := rapid.IntRange(1, 40).Draw(t, "size")
	return joined(n, func(int) []int { return rapid.SliceOfN(rapid.IntRange(0, n-1), 0, 3).Draw(t, "neighbours") })
}

func ordered(g Graph) *Structure { return Eliminate(g, MinimumDegree(g, nil), math.MaxInt) }

func requirePermutation(t require.TestingT, order []int, n int) {
	require.Len(t, order, n)
	for k, i := range slices.Sorted(slices.Values(order)) {
		if k != i {
			require.Fail(t, "not a permutation", "%v", order)
		}
	}
}

// Eliminating an unknown joins all its later neighbours to each other.
func TestStructureFollowsDefinition(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		g := randomGraph(t)
		s, n := ordered(g), g.Size()
		requirePermutation(t, s.Order, n)
		linked := make([]bool, n*n)
		for i := range n {
			for _, j := range g.Neighbours(i) {
				linked[s.Position[i]*n+s.Position[j]] = true
			}
		}
		for j := range n {
			rows := []int{}
			for i := j + 1; i < n; i++ {
				if linked[j*n+i] {
					for _, k := range rows {
						linked[k*n+i] = true
					}
					rows = append(rows, i)
				}
			}
			require.Equal(t, rows, s.Column(j))
		}
		assert.Nil(t, Eliminate(g, s.Order, len(s.Rows)-1))
	})
}

func TestReorderingsAddNoFill(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		g := randomGraph(t)
		s := ordered(g)
		for _, order := range [][]int{s.Balanced(), s.Interleaved()} {
			requirePermutation(t, order, g.Size())
			require.NotNil(t, Eliminate(g, order, len(s.Rows)))
		}
	})
}

func TestTreesChainsAndStarsHaveNoFill(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	for name, g := range map[string]Graph{
		"tree":  joined(2000, func(i int) []int { return []int{r.IntN(i+1) - 1} }),
		"chain": chain(200, 6),
		"star":  joined(20000, func(int) []int { return []int{0} }),
	} {
		s := ordered(g)
		requirePermutation(t, s.Order, g.Size())
		assert.Len(t, s.Rows, len(g.neighbours)/2, name)
	}
}

// On a k×k grid a band has k³ places, and George's nested dissection (1973) has
// under 7.75 k² log₂k even with diagonal neighbours. Without them, half is ample.
func TestGridFill(t *testing.T) {
	const k = 64
	g := joined(k*k, func(i int) []int { return []int{i - min(1, i%k), i - k} })
	assert.Less(t, float64(len(ordered(g).Rows)), 7.75/2*k*k*math.Log2(k))
}

func TestChainIsEliminatedFromBothEnds(t *testing.T) {
	for _, width := range []int{1, 2, 3, 6} {
		for blocks := 1; blocks <= 21; blocks++ {
			g := chain(blocks, width)
			s := Eliminate(g, ordered(g).Balanced(), math.MaxInt)
			assert.Equal(t, (blocks/2+1)*width, slices.Max(s.Heights()), "%d blocks of %d", blocks, width)
		}
	}
}

func TestTilesFitBlocks(t *testing.T) {
	for _, c := range []struct{ block, tile int }{{2, 2}, {3, 3}, {4, 2}, {6, 3}} {
		g := chain(20, c.block)
		tiling := Tile(g, Eliminate(g, ordered(g).Balanced(), math.MaxInt), c.tile, math.MaxInt)
		groups := g.Size() / c.tile
		assert.Len(t, tiling.Order, groups, "no seat is empty")
		assert.Equal(t, len(g.neighbours)/2, len(tiling.Rows)*c.tile*c.tile+groups*c.tile*(c.tile-1)/2, "no tile has a zero")
	}
}

func TestSharesAreIndependent(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		s, workers := ordered(randomGraph(t)), rapid.IntRange(2, 5).Draw(t, "workers")
		owners, _ := s.Share(slices.Repeat([]float64{1}, len(s.Order)), workers)
		for j, owner := range owners {
			for _, i := range s.Column(j) {
				require.Contains(t, []int{owner, workers}, owners[i])
			}
		}
	})
}

func TestTwoWorkersTakeHalfAChainEach(t *testing.T) {
	g := chain(101, 1)
	_, saving := Eliminate(g, ordered(g).Balanced(), math.MaxInt).Share(slices.Repeat([]float64{1}, 101), 2)
	assert.Equal(t, 50.0, saving)
}
