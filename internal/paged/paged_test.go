package paged

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestListActsAsASlice(t *testing.T) {
	var list List[int]
	want := []int{}
	for round, length := range []int{0, 1, pageSize, 3*pageSize + 1, 2 * pageSize} {
		want = want[:len(want)/2]
		list.Truncate(int32(len(want)))
		for i := len(want); i < length; i++ {
			want = append(want, 10*i+round)
			require.Equal(t, want[i], *list.At(list.Append(want[i])))
		}
		require.EqualValues(t, length, list.Len())
		require.Equal(t, want, list.Slice(3))
	}
}
