package remote_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"mbs/cosim"
	"mbs/cosim/remote"
	"mbs/model"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A tank fills in what would be another process. Here the subsystem listens.
func Example() {
	listener, err := remote.Listen("0", remote.Options{Timeout: time.Minute})
	check(err)
	defer func() { _ = listener.Close() }()
	go func() {
		conn, err := listener.Accept(context.Background())
		check(err)
		check(conn.Serve(cosim.FromODE(cosim.ODE{
			Inputs: []string{"flow"}, Outputs: []string{"volume"}, Initial: []float64{0},
			Rates: func(dst []float64, _ float64, _, u []float64) { dst[0] = u[0] },
		})))
	}()

	conn, err := remote.Dial(context.Background(), listener.Address(), remote.Options{Timeout: time.Minute})
	check(err)
	tank, err := conn.Subsystem() // fit for a cosim.Part
	check(err)
	volume := []float64{0}
	check(tank.Advance(2, []cosim.Polynomial{{1, 3}}, volume))
	check(tank.Close())
	fmt.Printf("%.3f\n", volume[0])
	// Output: 8.000
}

// Here the caller listens, and the process with the force dials.
func ExampleConn_Function() {
	listener, err := remote.Listen("0", remote.Options{Timeout: time.Minute})
	check(err)
	defer func() { _ = listener.Close() }()
	go func() {
		conn, err := remote.Dial(context.Background(), listener.Address(), remote.Options{Timeout: time.Minute})
		check(err)
		check(conn.ServeFunction(model.Function{Arguments: 1, Evaluate: func(out, in []float64) { out[0] = -100 * in[0] }}))
	}()

	conn, err := listener.Accept(context.Background())
	check(err)
	function, err := conn.Function()
	check(err)
	force := []float64{0}
	function.Model().Evaluate(force, []float64{0.5}) // or m.Function("spring", function.Model())
	check(function.Err())
	check(function.Close())
	fmt.Println(force[0])
	// Output: -50
}
