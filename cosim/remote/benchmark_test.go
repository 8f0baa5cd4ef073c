package remote_test

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/cosim"
	"mbs/cosim/fmi"
	"mbs/cosim/remote"
	"mbs/internal/testkit"
	"mbs/model"
)

// The sizes of a request with one input, and of its answer.
const requestBytes, answerBytes = 48, 16

// TestMain lets this program be the benchmark's other process.
func TestMain(m *testing.M) {
	var role, address string
	if _, err := fmt.Sscan(os.Getenv("MBS_BENCHMARK_PEER"), &role, &address); err != nil {
		os.Exit(m.Run())
	}
	if role == "bare" {
		socket, err := net.Dial("tcp", address)
		for buffer := make([]byte, requestBytes); err == nil; {
			if _, err = io.ReadFull(socket, buffer); err == nil {
				_, err = socket.Write(buffer[:answerBytes])
			}
		}
		return
	}
	conn, err := remote.Dial(context.Background(), address, patient)
	check(err)
	if role == "function" {
		check(conn.ServeFunction(spring))
	} else {
		check(conn.Serve(pilot()))
	}
}

func goPeer(b *testing.B, role string) func(address string) *exec.Cmd {
	return func(address string) *exec.Cmd {
		program, err := os.Executable()
		require.NoError(b, err)
		command := exec.CommandContext(b.Context(), program)
		command.Env = append(os.Environ(), "MBS_BENCHMARK_PEER="+role+" "+address)
		return command
	}
}

func scriptPeer(b *testing.B, tool, script string) func(address string) *exec.Cmd {
	return func(address string) *exec.Cmd { return client(b, tool, script, address) }
}

func launch(b *testing.B, command *exec.Cmd) {
	require.NoError(b, command.Start())
	b.Cleanup(func() { _ = command.Wait() })
}

func meet(b *testing.B, peer func(address string) *exec.Cmd) *remote.Conn {
	listener := listen(b, patient)
	launch(b, peer(listener.Address()))
	return accept(b, listener)
}

// integratorFMU builds the importer's test FMU, which adds up its input.
func integratorFMU(b *testing.B) cosim.Subsystem {
	library := filepath.Join(b.TempDir(), "mock")
	require.NoError(b, exec.Command(testkit.Tool(b, "gcc"), "-O2", "-shared", "-fPIC", "-o", library, "../fmi/testdata/mock.c", "-lm").Run())
	binary, err := os.ReadFile(library)
	require.NoError(b, err)
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, content := range map[string]string{
		"binaries/" + runtime.GOOS + "64/mock" + map[string]string{"linux": ".so", "darwin": ".dylib", "windows": ".dll"}[runtime.GOOS]: string(binary),
		"modelDescription.xml": `<fmiModelDescription fmiVersion="2.0" guid="g">
			<CoSimulation modelIdentifier="mock" canHandleVariableCommunicationStepSize="true"/><ModelVariables>
			<ScalarVariable name="u" valueReference="0" causality="input"><Real/></ScalarVariable>
			<ScalarVariable name="y" valueReference="1" causality="output"><Real/></ScalarVariable>
			</ModelVariables></fmiModelDescription>`,
	} {
		file, err := archive.Create(name)
		require.NoError(b, err)
		_, err = io.WriteString(file, content)
		require.NoError(b, err)
	}
	require.NoError(b, archive.Close())
	require.NoError(b, os.WriteFile(library+".fmu", data.Bytes(), 0o600))
	f, err := fmi.Open(library+".fmu", fmi.Options{})
	require.NoError(b, err)
	b.Cleanup(func() { require.NoError(b, f.Close()) })
	return f
}

func repeat(b *testing.B, call func(t float64) error) {
	b.ReportAllocs()
	for t := 1.0; b.Loop(); t++ {
		if err := call(t); err != nil {
			b.Fatal(err)
		}
	}
}

func advancing(b *testing.B, s cosim.Subsystem) {
	inputs, outputs := []cosim.Polynomial{{0.5}}, []float64{0}
	repeat(b, func(t float64) error { return s.Advance(t, inputs, outputs) })
}

func advancingPeer(b *testing.B, peer func(address string) *exec.Cmd) {
	s, err := meet(b, peer).Subsystem()
	require.NoError(b, err)
	advancing(b, s)
}

func evaluating(b *testing.B, f model.Function) {
	in, out := []float64{1, 2}, []float64{0}
	repeat(b, func(float64) error { f.Evaluate(out, in); return nil })
	require.Equal(b, -5.0, out[0])
}

func evaluatingPeer(b *testing.B, peer func(address string) *exec.Cmd) {
	f, err := meet(b, peer).Function()
	require.NoError(b, err)
	evaluating(b, f.Model())
}

// BenchmarkOverhead prints the table of docs/coupling.md. What is called does next to nothing,
// so the time is that of the coupling. Every TCP peer is another process, on loopback.
func BenchmarkOverhead(b *testing.B) {
	const python, octave = "import mbs_remote\nmbs_remote.dial(PORT).", "peer = mbs_remote(PORT); peer."
	b.Run("subsystem/direct", func(b *testing.B) { advancing(b, pilot()) })
	b.Run("subsystem/master", func(b *testing.B) {
		master, err := cosim.New(cosim.System{
			Parts:       []cosim.Part{{Name: "a", Subsystem: pilot(), Step: 1}},
			Connections: []cosim.Connection{{From: "a.target", To: "a.angle"}},
		}, cosim.Options{})
		require.NoError(b, err)
		ctx := context.Background()
		repeat(b, func(t float64) error { return master.AdvanceTo(ctx, t) })
	})
	b.Run("subsystem/fmu", func(b *testing.B) { advancing(b, integratorFMU(b)) })
	b.Run("subsystem/tcp-go", func(b *testing.B) { advancingPeer(b, goPeer(b, "subsystem")) })
	b.Run("subsystem/tcp-python", func(b *testing.B) {
		advancingPeer(b, scriptPeer(b, "python3", python+`serve(["u"], ["y"], lambda t, u: [u[0][0]])`))
	})
	b.Run("subsystem/tcp-octave", func(b *testing.B) {
		advancingPeer(b, scriptPeer(b, "octave-cli", octave+`serve({'u'}, {'y'}, @(t, u, s) deal(u(1), s), [])`))
	})
	b.Run("function/direct", func(b *testing.B) { evaluating(b, spring) })
	b.Run("function/tcp-go", func(b *testing.B) { evaluatingPeer(b, goPeer(b, "function")) })
	b.Run("function/tcp-python", func(b *testing.B) {
		evaluatingPeer(b, scriptPeer(b, "python3", python+`serve_function(lambda x, v: [-4*x - 0.5*v], 2, 1)`))
	})
	b.Run("function/tcp-octave", func(b *testing.B) {
		evaluatingPeer(b, scriptPeer(b, "octave-cli", octave+`serve_function(@(x) -4*x(1) - 0.5*x(2), 2, 1)`))
	})
	b.Run("bare-tcp", func(b *testing.B) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(b, err)
		launch(b, goPeer(b, "bare")(listener.Addr().String()))
		socket, err := listener.Accept()
		require.NoError(b, err)
		defer func() { _, _ = socket.Close(), listener.Close() }()
		buffer := make([]byte, requestBytes)
		repeat(b, func(float64) error {
			if _, err := socket.Write(buffer); err != nil {
				return err
			}
			_, err := io.ReadFull(socket, buffer[:answerBytes])
			return err
		})
	})
}
