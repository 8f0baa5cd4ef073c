package executable

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// permissions returns what the kernel allows at an address, such as "r-xp", or "" if nothing is there.
func permissions(t *testing.T, address uintptr) string {
	maps, err := os.ReadFile("/proc/self/maps")
	require.NoError(t, err)
	for line := range strings.Lines(string(maps)) {
		var start, end uint64
		var allowed string
		_, err := fmt.Sscanf(line, "%x-%x %s", &start, &end, &allowed)
		require.NoError(t, err)
		if start <= uint64(address) && uint64(address) < end {
			return allowed
		}
	}
	return ""
}

func TestTextIsReadOnlyAndIsReleased(t *testing.T) {
	text, err := New([]byte{1, 2, 3, 4})
	require.NoError(t, err)
	address := text.Address()
	runtime.GC()
	require.Equal(t, "r-xp", permissions(t, address))
	runtime.KeepAlive(text)
	require.Eventually(t, func() bool {
		runtime.GC()
		return permissions(t, address) != "r-xp"
	}, time.Minute, time.Millisecond)
}
