//go:build unix

package main

import (
	"context"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/require"
)

// A signal that is not caught ends the test's process.
func TestRepeatedSignalCountsOnce(t *testing.T) {
	defer func(usual time.Duration) { echoTime = usual }(echoTime)
	echoTime = time.Hour
	cmd := new(cobra.Command)
	cmd.SetContext(t.Context())
	ctx, stop := interruptible(cmd)
	require.NoError(t, syscall.Kill(os.Getpid(), syscall.SIGTERM))
	<-ctx.Done()
	stop()
	for range 5 {
		require.NoError(t, syscall.Kill(os.Getpid(), syscall.SIGTERM))
		time.Sleep(10 * time.Millisecond)
	}
	require.ErrorIs(t, ctx.Err(), context.Canceled)
}
