package realtime_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/realtime"
)

func TestStuckWriterCostsRowsAndNoTime(t *testing.T) {
	unstuck := make(chan struct{})
	var written []float64
	log, err := realtime.NewLog(1, 4, func(row []float64) error {
		<-unstuck
		written = append(written, row...)
		return nil
	})
	require.NoError(t, err)
	assert.False(t, log.Put(1, 2), "too wide")
	for i := range 10 {
		assert.Equal(t, i < 4, log.Put(float64(i)))
	}
	close(unstuck)
	require.NoError(t, log.Close())
	require.NoError(t, log.Close())
	assert.Equal(t, []float64{0, 1, 2, 3}, written)
	assert.EqualValues(t, 7, log.Dropped())
}

func TestRowsStayWholeAndInOrderRoundTheRing(t *testing.T) {
	var next float64
	log, err := realtime.NewLog(2, 100, func(row []float64) error {
		assert.Equal(t, []float64{next, -next}, row)
		next++
		return nil
	})
	require.NoError(t, err)
	for i := 0.0; i < 350; {
		if log.Put(i, -i) {
			i++
		} else {
			realtime.SystemClock{}.SleepUntil(realtime.SystemClock{}.Now() + ms)
		}
	}
	require.NoError(t, log.Close())
	assert.Equal(t, 350.0, next)
}

func TestWriterThatFails(t *testing.T) {
	full, calls := errors.New("disk full"), 0
	log, err := realtime.NewLog(1, 4, func([]float64) error { calls++; return full })
	require.NoError(t, err)
	log.Put(1)
	log.Put(2)
	assert.ErrorIs(t, log.Close(), full)
	assert.Equal(t, 1, calls)

	_, err = realtime.NewLog(1<<20, 1<<20, nil)
	assert.ErrorContains(t, err, "1048576 rows")
}
