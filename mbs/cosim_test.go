package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"mbs/cosim"
	"mbs/cosim/remote"
	"mbs/internal/testkit"
	"mbs/model"
)

var patientPeer = remote.Options{Timeout: 2 * time.Minute}

// coupledSystem copies the example, replaces pairs of texts in one of its system files, and returns that file's path.
func coupledSystem(t *testing.T, name string, pairs ...string) string {
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS(testkit.Path("examples", "coupled"))))
	path := filepath.Join(folder, name)
	rewrite(t, path, pairs...)
	return path
}

func rewrite(t *testing.T, path string, pairs ...string) {
	text := readFile(t, path)
	for i := 0; i < len(pairs); i += 2 {
		require.Contains(t, text, pairs[i])
		text = strings.Replace(text, pairs[i], pairs[i+1], 1)
	}
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
}

// startListening runs a command line until it prints an address, as the end of its first line on
// either stream. finish waits for its end, and leaves that line out.
func startListening(t *testing.T, args ...string) (address string, interrupt func(), finish func() outcome) {
	ctx, interrupt := context.WithCancel(t.Context())
	var other strings.Builder
	reader, writer := io.Pipe()
	stdout, stderr := io.Writer(&other), io.Writer(writer)
	if args[0] == "serve" {
		stdout, stderr = stderr, stdout
	}
	status, rest := make(chan int, 1), make(chan []byte, 1)
	go func() {
		status <- execute(ctx, args, stdout, stderr)
		_ = writer.Close()
	}()
	lines := bufio.NewReader(reader)
	first, _ := lines.ReadString('\n')
	go func() {
		text, _ := io.ReadAll(lines)
		rest <- text
	}()
	require.Regexp(t, `127\.0\.0\.1:\d+\n$`, first)
	return strings.TrimSpace(first[strings.LastIndex(first, "127."):]), interrupt, func() outcome {
		o := outcome{status: <-status}
		if o.stdout, o.stderr = other.String(), string(<-rest); args[0] == "serve" {
			o.stdout, o.stderr = o.stderr, o.stdout
		}
		return o
	}
}

func dialPeer(t *testing.T, address string) *remote.Conn {
	conn, err := remote.Dial(t.Context(), address, patientPeer)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, conn.Close()) })
	return conn
}

// At rest the current is V/R, and its torque holds the arm and twists the shaft.
func TestCosimExampleComesToRest(t *testing.T) {
	o := succeed(t, "cosim", testkit.Path("examples", "coupled", "system.yaml"), "--duration", "8", "--sample", "0.5", "--set", "arm.mass=1", "--set", "motor.voltage=2.5")
	require.Empty(t, o.stderr)
	header, rows := testkit.ParseCSV(t, []byte(o.stdout))
	require.Equal(t, []string{"t", "arm.angle", "motor.angle", "motor.current"}, header)
	require.Len(t, rows, 17)
	const torque = 1.2 * 2.5 / 2
	angle := math.Asin(torque / (9.81 * 0.25))
	require.InDeltaSlice(t, []float64{8, angle, angle + torque/200, 1.25}, rows[16], 1e-6)
}

func TestCosimWithPython(t *testing.T) {
	python := testkit.Tool(t, "python3")
	address, _, finish := startListening(t, "cosim", coupledSystem(t, "controlled.yaml", "listen: 7400", "listen: 0"))
	printed, err := exec.Command(python, "-B", testkit.Path("examples", "coupled", "controller.py"), strings.TrimPrefix(address, "127.0.0.1:")).CombinedOutput()
	require.NoError(t, err, "%s", printed)
	o := finish()
	require.Equal(t, success, o.status, o.stderr)
	header, rows := testkit.ParseCSV(t, []byte(o.stdout))
	require.Equal(t, []string{"t", "angle", "voltage"}, header)
	require.InDeltaSlice(t, []float64{8, 1, 1.2 * 9.81 * 0.25 * math.Sin(1) * 2 / 1.2}, rows[len(rows)-1], 1e-3)
}

func TestCosimGivesTheSameBitsOverTCP(t *testing.T) {
	const local = "model: arm.yaml, step: 2e-3, parameters: {mass: 1.2}"
	short, arm := []string{"duration: 4", "duration: 0.2"}, testkit.Path("examples", "coupled", "arm.yaml")
	want := succeed(t, "cosim", coupledSystem(t, "system.yaml", short...)).stdout

	address, interrupt, finish := startListening(t, "serve", arm, "--listen", "0", "--timeout", "120")
	dialling := coupledSystem(t, "system.yaml", append(short, local, fmt.Sprintf("dial: %q, timeout: 120", address))...)
	for range 2 { // each run has a fresh simulator
		require.Equal(t, want, succeed(t, "cosim", dialling).stdout)
	}
	trial := []string{"--recommend", "--duration", "0.02"}
	require.Equal(t, succeed(t, append([]string{"cosim", coupledSystem(t, "system.yaml")}, trial...)...), succeed(t, append([]string{"cosim", dialling}, trial...)...))
	interrupt()
	require.Equal(t, outcome{}, finish())

	address, _, finish = startListening(t, "cosim", coupledSystem(t, "system.yaml", append(short, local, "listen: 0, timeout: 120")...))
	require.Equal(t, outcome{}, call(t, "serve", arm, "--dial", address, "--timeout", "120"))
	require.Equal(t, outcome{stdout: want}, finish())
}

func TestCosimWithOwnFMU(t *testing.T) {
	t.Setenv("CC", testkit.Tool(t, "gcc"))
	_, want := testkit.ParseCSV(t, []byte(succeed(t, "cosim", coupledSystem(t, "system.yaml"), "--duration", "0.5", "--set", "motor.R=3").stdout))
	path := coupledSystem(t, "system.yaml", "model: motor.yaml", "fmu: motor.fmu, parameters: {R: 3}")
	fmu := filepath.Join(filepath.Dir(path), "motor.fmu")
	succeed(t, "fmu", filepath.Join(filepath.Dir(path), "motor.yaml"), "--out", fmu)
	_, rows := testkit.ParseCSV(t, []byte(succeed(t, "cosim", path, "--duration", "0.5").stdout))
	require.Len(t, rows, len(want))
	for i := range want {
		require.InDeltaSlice(t, want[i], rows[i], 1e-8)
	}
	require.Equal(t, badUsage, call(t, "cosim", path, "--out", fmu).status)
}

func TestCosimWithRemoteFunction(t *testing.T) {
	want := succeed(t, "cosim", coupledSystem(t, "system.yaml"), "--duration", "0.1").stdout
	_, whole := testkit.ParseCSV(t, []byte(want))
	for _, dies := range []bool{false, true} {
		path := coupledSystem(t, "system.yaml", "parameters: {mass: 1.2}", "functions: {twist: {listen: 0, timeout: 120}}")
		rewrite(t, filepath.Join(filepath.Dir(path), "arm.yaml"), "stiffness*(shaft_angle - pivot.angle)", "twist(shaft_angle - pivot.angle, t)")
		address, _, finish := startListening(t, "cosim", path, "--duration", "0.1")
		conn := dialPeer(t, address)
		err := conn.ServeFunction(model.Function{Arguments: 2, Evaluate: func(out, in []float64) {
			if out[0] = 200 * in[0]; dies && in[1] > 0.065 {
				_ = conn.Close()
			}
		}})
		require.Equal(t, dies, err != nil)
		o := finish()
		_, rows := testkit.ParseCSV(t, []byte(o.stdout))
		require.Len(t, rows, map[bool]int{false: 6, true: 4}[dies], o.stderr)
		for i := range rows {
			require.InDeltaSlice(t, whole[i], rows[i], 1e-6) // derivatives by differences end Newton's iteration elsewhere
		}
		if dies {
			require.Regexp(t, `system.yaml:6: subsystem "arm": function "twist" failed at t = 0.064 s: peer 127\S+ closed`, o.stderr)
		}
	}
}

func TestCosimKeepsRowsWhenAPeerFailsOrItIsInterrupted(t *testing.T) {
	for _, want := range []string{`controlled.yaml:8: subsystem "controller".* peer 127\S+ closed`, `"controller".* reports: fuse blown`, `interrupted at t = 0.1 s`} {
		path := coupledSystem(t, "controlled.yaml", "listen: 7400", "listen: 0")
		out := filepath.Join(t.TempDir(), "result.csv")
		address, interrupt, finish := startListening(t, "cosim", path, "--out", out)
		conn := dialPeer(t, address)
		var o outcome
		require.Error(t, conn.Serve(cosim.FromFunc([]string{"target", "angle"}, []string{"voltage"}, func(now, _ float64, _ []cosim.Polynomial, y []float64) error {
			switch y[0] = 1; {
			case now < 0.095:
				return nil
			case strings.HasSuffix(want, "closed"):
				_ = conn.Close()
			case strings.HasPrefix(want, "interrupted"): // while the master waits for this peer
				interrupt()
				o = finish()
			}
			return errors.New("fuse blown")
		})))
		if o.status == 0 {
			o = finish()
		}
		require.Equal(t, failure, o.status)
		require.Regexp(t, want, o.stderr)
		_, rows := testkit.ParseCSV(t, []byte(readFile(t, out)))
		require.Len(t, rows, 6)
	}
	_, interrupt, finish := startListening(t, "cosim", coupledSystem(t, "controlled.yaml", "listen: 7400", "listen: 0"))
	interrupt()
	require.Equal(t, outcome{failure, "", "mbs: interrupted before the start\n"}, finish())
}

// Held inputs lag by half a step, which on an undamped spring is negative damping.
func TestCosimWarnsAndRecommends(t *testing.T) {
	path := coupledSystem(t, "system.yaml", "scheme: slowest-first, order: 2", "scheme: jacobi, order: 0", "step: 1e-4", "step: 1e-3", "mass: 1.2", "damping: 0")
	require.Contains(t, succeed(t, "cosim", path, "--duration", "1").stderr, "warning: ")
	require.Contains(t, succeed(t, "cosim", path, "--duration", "0.001").stderr, `:6: subsystem "arm": its step of 0.002 s is longer than the run`)
	violent := call(t, "cosim", coupledSystem(t, "system.yaml", "step: 2e-3", "step: 0.05"))
	require.Equal(t, failure, violent.status)
	require.Regexp(t, `^mbs: warning: by t = 0\.\d+ s the coupling`, violent.stderr, "it diverges within 20 steps")
	require.Regexp(t, `^recommended: \{scheme: \S+, order: [23], smooth: \w+\}\n\nscheme +order`, succeed(t, "cosim", path, "--recommend").stdout)
}

func TestCosimWarnsOfAnUnstableLoopWithoutABond(t *testing.T) {
	path := tempFile(t, "loop.yaml", fmt.Sprintf(`
format: 1
subsystems: {a: {model: %q, step: 0.01}}
connections: [{from: a.y, to: a.u}]
simulation: {duration: 1}
`, tempFile(t, "gain.yaml", "parameters: {g: -0.5}\ninputs: {u: 0}\nbodies: {}\nstates: {x: {rate: 1}}\noutputs: {y: g*u + sin(x)}")))
	require.Contains(t, succeed(t, "cosim", path).stderr, `warning: the coupling seems unstable: input "a.u"`)
	require.Empty(t, succeed(t, "cosim", path, "--set", "a.g=0.5").stderr)
}

func TestSystemFileIsSentToCosim(t *testing.T) {
	for _, command := range []string{"run", "check", "serve"} {
		o := call(t, command, testkit.Path("examples", "coupled", "system.yaml"))
		require.Equal(t, failure, o.status)
		require.Contains(t, o.stderr, `system.yaml:4: "subsystems" belongs to a system file, which "mbs cosim" runs`)
	}
}

func TestCosimErrorsGiveTheLine(t *testing.T) {
	for _, c := range [][3]string{
		{"from: motor.speed", "from: motor.sped", `:9: connection from "motor.sped" to "arm.shaft_speed": subsystem "motor" has no output "sped" (did you mean "speed"?)`},
		{"motor.voltage", "moter.voltage", `:11: constant "moter.voltage": unknown subsystem "moter" (did you mean "motor"?)`},
		{"flow: motor.speed", "flow: motor.current", `:13: bond of "arm.reaction" and "motor.current": `},
		{"motor.current]", "motor.curent]", `:14: outputs: subsystem "motor" has no output "curent" (did you mean "current"?)`},
		{"mass: 1.2", "mas: 1.2", `:6: subsystem "arm": `},
		{"model: arm.yaml", "model: leg.yaml", `:6: subsystem "arm": `},
		{"model: motor.yaml", "fmu: motor.yaml", `:5: subsystem "motor": `},
		{"model: motor.yaml", "listen: nowhere", `:5: subsystem "motor": "nowhere" is not an address`},
		{"duration: 4, ", "", ": there is no duration"},
	} {
		path, out := coupledSystem(t, "system.yaml", c[0], c[1]), tempFile(t, "result.csv", "old")
		o := call(t, "cosim", path, "--out", out)
		require.Equal(t, failure, o.status)
		require.Contains(t, o.stderr, "mbs: "+path+c[2])
		require.Equal(t, "old", readFile(t, out))
	}
	path := coupledSystem(t, "system.yaml")
	arm := filepath.Join(filepath.Dir(path), "arm.yaml")
	for _, args := range [][]string{
		{"cosim"}, {"cosim", path, "--set", "mass=1"}, {"cosim", path, "--set", "arm.mas=1"}, {"cosim", path, "--set", "motor.load=1"},
		{"cosim", path, "--out", path}, {"cosim", path, "--out", arm},
		{"serve", arm, "--listen", "nowhere"}, {"serve", arm, "--dial", ""}, {"serve", arm, "--listen", "0", "--dial", "nowhere"},
	} {
		require.Equal(t, badUsage, call(t, args...).status, args)
	}
	require.Contains(t, call(t, "cosim", coupledSystem(t, "controlled.yaml"), "--recommend").stderr, "a trial starts it many times")
	waiting := coupledSystem(t, "controlled.yaml", "listen: 7400", "listen: 0")
	require.Regexp(t, "^mbs: cannot write", call(t, "cosim", waiting, "--out", filepath.Join(waiting+".d", "result.csv")).stderr, "before any wait")
}

func TestServeOutlivesBadClients(t *testing.T) {
	address, interrupt, finish := startListening(t, "serve", testkit.Path("examples", "coupled", "motor.yaml"), "--listen", "0", "--timeout", "120")
	for _, text := range []string{"", "GET / HTTP/1.1\r\n\r\n", "MBSC\x01\x00\x01\x00\x02\x00\x00\x00\xff\xff\xff\xff"} {
		client, err := net.Dial("tcp", address)
		require.NoError(t, err)
		defer func() { require.NoError(t, client.Close()) }()
		if _, err = io.WriteString(client, text); text != "" { // the first stays, silent
			require.NoError(t, err)
			_, _ = io.ReadAll(client)
		}
	}
	inputs, outputs := []cosim.Polynomial{{12}, {}}, make([]float64, 3)
	greedy, err := dialPeer(t, address).Subsystem()
	require.NoError(t, err)
	require.ErrorContains(t, greedy.Advance(1e300, inputs, outputs), "advance in shorter calls")

	motor, err := dialPeer(t, address).Subsystem()
	require.NoError(t, err)
	require.NoError(t, motor.Advance(2, inputs, outputs))
	require.InDelta(t, 12/1.2, outputs[1], 1e-6, "without load, the speed is V/K")
	interrupt()
	require.Equal(t, success, finish().status)
	require.Error(t, motor.Advance(3, inputs, outputs))
}
