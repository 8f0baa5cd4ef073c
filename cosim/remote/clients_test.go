package remote_test

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/cosim"
	"mbs/cosim/remote"
	"mbs/internal/testkit"
)

// client prepares a script that has the folder clients on its path. PORT in it stands for the address's.
func client(t testing.TB, tool, script, address string) *exec.Cmd {
	script = strings.ReplaceAll(script, "PORT", strings.TrimPrefix(address, "127.0.0.1:"))
	flags := map[string][]string{"python3": {"-B", "-S", "-c"}, "octave-cli": {"--norc", "--no-history", "--quiet", "--eval"}}[tool]
	command := exec.CommandContext(t.Context(), testkit.Tool(t, tool), append(flags, script)...)
	command.Dir, command.Stderr = "clients", os.Stderr
	return command
}

// Each script dials five times: as the pilot, as the spring, as the pendulum's master,
// as a function that fails, and as the master of another master. A misuse costs no connection.
var scripts = map[string]string{
	"python3": `
import mbs_remote
def dial(): return mbs_remote.dial(PORT, timeout=120)
x = now = 0.0
def pilot(t, u):
    global x, now
    x, now = x + (t - now)*(1 - u[0][0] - u[0][1] - u[0][2] - u[0][3]), t
    return [x]
dial().serve(["angle"], ["target"], pilot)
dial().serve_function(lambda x, v: [-4*x - 0.5*v], 2, 1)
with dial() as connection:
    arm = connection.subsystem()
    try: connection.serve(["u"], [], pilot, defaults={"v": 1})
    except ValueError: arm.advance(0.1)
    print(arm.inputs[0], arm.outputs[4], arm.step, "%.17g" % arm.advance(0.2, {"target": [1, 2, 3]})["rate"])
    try: arm.advance(0.1)
    except mbs_remote.PeerError: pass
    try: arm.advance(0.3)
    except mbs_remote.PeerError as error: print(error)
try: dial().serve_function(lambda x: [].pop(), 1, 1)
except IndexError: pass
try: mbs_remote.dial("127.0.0.1:PORT", timeout=120).subsystem()
except mbs_remote.PeerError as error: print(error)
`,
	"octave-cli": `
dial = @() mbs_remote(PORT, '127.0.0.1', 120);
function [y, s] = pilot(t, u, s)
  y = s(1) + (t - s(2))*(1 - u(1) - u(2) - u(3) - u(4)); s = [y t];
end
peer = dial(); peer.serve({'angle'}, {'target'}, @pilot, [0 0]);
peer = dial(); peer.serve_function(@(x) -4*x(1) - 0.5*x(2), 2, 1);
arm = dial();
try, arm.advance(0.1); catch, arm.subsystem(); end
try, arm.advance([0.1 0.2]); catch, end
try, arm.advance(0.1, 1i); catch, arm.advance(0.1); end
y = arm.advance(0.2, [1 2 3]);
printf('%s %s %g %.17g\n', arm.inputs{1}, arm.outputs{5}, arm.step, y(2));
try, arm.advance(0.1); catch problem, disp(problem.message); end
peer = dial();
try, peer.serve_function(@(x) x(error('empty list')), 1, 1); catch, end
peer = mbs_remote('127.0.0.1:PORT', '127.0.0.1', 120);
try, peer.subsystem(); catch problem, disp(problem.message); end
`,
}

func TestClients(t *testing.T) {
	for tool, script := range scripts {
		t.Run(tool, func(t *testing.T) {
			listener := listen(t, patient)
			var printed strings.Builder
			command := client(t, tool, script, listener.Address())
			command.Stdout = &printed
			require.NoError(t, command.Start())

			far, err := accept(t, listener).Subsystem()
			require.NoError(t, err)
			require.Equal(t, mustFly(t, pendulum(t), pilot()), mustFly(t, pendulum(t), far))

			function, err := accept(t, listener).Function()
			require.NoError(t, err)
			require.Equal(t, slide(t, slider(t, spring), 0.1), slide(t, slider(t, function.Model()), 0.1))
			require.NoError(t, function.Close())

			require.ErrorContains(t, accept(t, listener).Serve(pendulum(t)), "cannot advance")

			function, err = accept(t, listener).Function()
			require.NoError(t, err)
			out := []float64{0}
			function.Model().Evaluate(out, []float64{1})
			require.True(t, math.IsNaN(out[0]))
			require.ErrorContains(t, function.Err(), "empty list")

			_, err = accept(t, listener).Subsystem()
			require.ErrorContains(t, err, "is a master")
			require.NoError(t, command.Wait())

			arm, y := pendulum(t), make([]float64, 5)
			require.NoError(t, arm.Advance(0.1, []cosim.Polynomial{{2}}, y))
			require.NoError(t, arm.Advance(0.2, []cosim.Polynomial{{1, 2, 3}}, y))
			require.Equal(t, fmt.Sprintf("target fy 0.0005 %.17g\n"+
				"peer %[2]s reports: cannot advance from t = 0.2 s to 0.1 s\n"+
				"peer %[2]s has role 1, where role 2 is needed\n", y[1], listener.Address()), printed.String())
		})
	}
}

// listeningPython starts a script that prints its port, and connects to it.
func listeningPython(t testing.TB, call string) *remote.Conn {
	command := client(t, "python3", "import mbs_remote\nmbs_remote.listen(0, timeout=120, ready=lambda port: print(port, flush=True))."+call, "")
	printed, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	port, err := bufio.NewReader(printed).ReadString('\n')
	require.NoError(t, err)
	conn, err := remote.Dial(t.Context(), strings.TrimSpace(port), patient)
	require.NoError(t, err)
	t.Cleanup(func() {
		require.NoError(t, conn.Close())
		_ = command.Wait()
	})
	return conn
}

func TestKilledProcess(t *testing.T) {
	conn := listeningPython(t, `serve(["u"], ["y"], lambda t, u: [u[0][0]] if t < 2 else __import__("os")._exit(1), 0.5, {"u": 3})`)
	s, err := conn.Subsystem()
	require.NoError(t, err)
	require.Equal(t, []float64{0.5, 3}, append([]float64{s.StepSize()}, s.Defaults()...))
	y := []float64{0}
	require.NoError(t, s.Advance(1, []cosim.Polynomial{{7}}, y))
	require.ErrorContains(t, s.Advance(2, []cosim.Polynomial{{8}}, y), "closed the connection")
	require.Equal(t, 7.0, y[0])
}

func TestPythonNamesABadResult(t *testing.T) {
	s, err := listeningPython(t, `serve([], ["y"], lambda t, u: {"y": 1})`).Subsystem()
	require.NoError(t, err)
	require.ErrorContains(t, s.Advance(1, nil, []float64{0}), "must be a list of numbers of length 1, not {'y': 1}")
}
