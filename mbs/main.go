// Command mbs simulates and inspects mechanisms that model files describe.
// docs/command.md is its manual.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

// The exit statuses.
const (
	success  = 0
	failure  = 1 // a bad model or a failed simulation
	badUsage = 2
)

func main() {
	os.Exit(execute(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}

func subcommands() []*cobra.Command {
	return []*cobra.Command{
		newRunCommand(),
		newViewCommand(),
		newPlotCommand(),
		newSweepCommand(),
		newCheckCommand(),
		newExplainCommand(),
		newImportCommand(),
		newStaticCommand(),
		newLinearizeCommand(),
		newFitCommand(),
		newEstimateCommand(),
		newCosimCommand(),
		newServeCommand(),
		newFMUCommand(),
		newMEXCommand(),
		newGenCommand(),
	}
}

// execute runs a command line, and returns its exit status.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "mbs",
		Short:         "Simulate mechanisms, closed loops included, as machine code",
		Example:       "  mbs run testdata/double-four-bar.yaml --out result.csv",
		SilenceErrors: true, SilenceUsage: true,
	}
	root.AddCommand(subcommands()...)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	if len(args) == 0 {
		_, _ = io.WriteString(stderr, root.UsageString())
		return badUsage
	}

	// Whatever cobra refuses before a subcommand starts is bad usage.
	started := false
	onStart(root, func() { started = true })
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return success
	}
	remark(cmd, "%v", err)
	if started && !errors.As(err, new(usageError)) {
		return failure
	}
	_, _ = fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
	return badUsage
}

func onStart(cmd *cobra.Command, notify func()) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			notify()
			return run(cmd, args)
		}
	}
	for _, sub := range cmd.Commands() {
		onStart(sub, notify)
	}
}

// usageError is a fault in the command line that only a subcommand can see.
type usageError struct{ error }

func usagef(format string, arguments ...any) error {
	return usageError{fmt.Errorf(format, arguments...)}
}

// remark writes a line to standard error, where a failure to write has no remedy.
func remark(cmd *cobra.Command, format string, arguments ...any) {
	_, _ = fmt.Fprintf(cmd.ErrOrStderr(), "mbs: "+format+"\n", arguments...)
}

// echoTime is how long a second signal counts as the first: timeout(1) sends its one twice.
var echoTime = 250 * time.Millisecond

// interruptible returns a context that Ctrl-C or SIGTERM ends, for work that has
// something to save. Before it is called, and on a second signal, they end the process.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, unhook := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	ctx, stop := context.WithCancel(ctx)
	wait := echoTime
	context.AfterFunc(ctx, func() { time.AfterFunc(wait, unhook) })
	return ctx, stop
}
