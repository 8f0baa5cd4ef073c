package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"mbs"
	"mbs/cosim"
	"mbs/cosim/remote"
)

const (
	// mostClients may be connected at once. Further ones wait for a place.
	mostClients = 256
	// mostStepsInCall keeps one request from holding a core for days.
	mostStepsInCall = 1e7
)

type serveFlags struct {
	listen, dial string
	timeout      number
	model        *modelFlags
}

func newServeCommand() *cobra.Command {
	flags := serveFlags{timeout: number{placeholder: "S", least: 1e-3, most: 1e9}}
	cmd := &cobra.Command{
		Use:   "serve MODEL",
		Short: "Let other programs step a model over TCP",
		Long: `Let other programs step a model over TCP, set its inputs and read its outputs.
It prints the address that it listens on, and gives each connection a fresh simulator,
until Ctrl-C. With --dial it serves one master that listens, and then exits.

There is no authentication: whoever can reach the address can use the model.`,
		Example: "  mbs serve testdata/motor-pendulum.yaml --listen 7400",
		Args:    oneModel,
		RunE:    func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	cmd.Flags().StringVar(&flags.listen, "listen", "7400", "`ADDRESS` to listen on: PORT on loopback, or HOST:PORT; port 0 takes a free one")
	cmd.Flags().StringVar(&flags.dial, "dial", "", "`ADDRESS` of a master that listens")
	cmd.Flags().Var(&flags.timeout, "timeout", "longest wait in s for a greeting or the rest of a message (default 10)")
	cmd.MarkFlagsMutuallyExclusive("listen", "dial")
	flags.model = addModelFlags(cmd)
	return cmd
}

func (f *serveFlags) run(cmd *cobra.Command, path string) error {
	loaded, err := loadModel(cmd, path, f.model)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	options := remote.Options{Timeout: time.Duration(f.timeout.value * float64(time.Second))}
	if cmd.Flags().Changed("dial") {
		conn, err := remote.Dial(ctx, f.dial, options)
		if err != nil {
			return addressError("--dial", err)
		}
		return serveModel(ctx, conn, loaded.system)
	}
	listener, err := remote.Listen(f.listen, options)
	if err != nil {
		return addressError("--listen", err)
	}
	defer func() { _ = listener.Close() }()
	if _, err := fmt.Fprintln(cmd.OutOrStdout(), listener.Address()); err != nil {
		return err
	}
	serveAll(ctx, listener, loaded.system, sharedRemark(cmd))
	return nil
}

// addressError tells an address that is badly written from one that the network refuses.
func addressError(flag string, err error) error {
	if errors.As(err, new(*net.OpError)) {
		return err
	}
	return usagef("%s: %w", flag, err)
}

// sharedRemark returns a remark that goroutines may share.
func sharedRemark(cmd *cobra.Command) func(format string, arguments ...any) {
	var mutex sync.Mutex
	return func(format string, arguments ...any) {
		mutex.Lock()
		defer mutex.Unlock()
		remark(cmd, format, arguments...)
	}
}

// serveAll serves every client, until the context ends.
func serveAll(ctx context.Context, listener *remote.Listener, system *mbs.System, say func(string, ...any)) {
	places := make(chan struct{}, mostClients)
	var clients sync.WaitGroup
	defer clients.Wait()
	for ctx.Err() == nil {
		places <- struct{}{} // when the context ends, every client leaves
		conn, err := listener.Accept(ctx)
		if err != nil {
			if <-places; ctx.Err() == nil { // out of file descriptors, for example
				say("%v", err)
				time.Sleep(100 * time.Millisecond)
			}
			continue
		}
		clients.Go(func() {
			if err := serveModel(ctx, conn, system); err != nil {
				say("%v", err)
			}
			<-places
		})
	}
}

// serveModel serves a fresh simulator until its master leaves. It does not wait for the steps in hand if the context ends.
func serveModel(ctx context.Context, conn *remote.Conn, system *mbs.System) error {
	sim := system.NewSimulator()
	served := make(chan error, 1)
	go func() { served <- conn.Serve(bounded{cosim.FromSimulator(sim), sim}) }()
	select {
	case err := <-served:
		return err
	case <-ctx.Done():
		return conn.Close()
	}
}

// bounded is a simulator's subsystem with a limit on the work of a call.
type bounded struct {
	cosim.Subsystem
	sim *mbs.Simulator
}

func (b bounded) StepSize() float64 { return b.sim.StepSize() }

func (b bounded) Defaults() []float64 { return b.Subsystem.(cosim.Defaulter).Defaults() }

func (b bounded) Advance(t float64, inputs []cosim.Polynomial, outputs []float64) error {
	if t-b.sim.Time() > mostStepsInCall*b.sim.StepSize() {
		return fmt.Errorf("t = %g s lies more than %g steps ahead; advance in shorter calls", t, mostStepsInCall)
	}
	return b.Subsystem.Advance(t, inputs, outputs)
}
