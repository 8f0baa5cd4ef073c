package fmi

import (
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/cosim"
	"mbs/internal/testkit"
)

const variableStep = `canHandleVariableCommunicationStepSize="true"`

// The faults of testdata/mock.c that are not statuses.
const (
	faultTerminate = iota + 5
	faultEarly
	faultStuck
	faultNaN
	faultFixed
	faultGrumble
)

func mockDescription(version int, flags string) string {
	text := fmt.Sprintf("<fmiModelDescription fmiVersion=\"%d.0\" guid=\"g\" instantiationToken=\"g\">\n"+
		"<CoSimulation modelIdentifier=\"mock\" %s/>\n<ModelVariables>\n", version, flags)
	form := map[int]string{2: "<ScalarVariable %s><Real/></ScalarVariable>\n", 3: "<Float64 %s/>\n"}[version]
	for i, v := range [][2]string{{"u", "input"}, {"y", "output"}, {"fault", "parameter"}, {"steps", "output"}} {
		text += fmt.Sprintf(form, fmt.Sprintf(`name=%q valueReference="%d" causality=%q`, v[0], i, v[1]))
	}
	return text + "</ModelVariables></fmiModelDescription>"
}

func mockBinary(version int) string {
	platform := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH] + "-" + runtime.GOOS
	if version == 2 {
		platform = runtime.GOOS + "64"
	}
	return "binaries/" + platform + "/mock" + map[string]string{"linux": ".so", "darwin": ".dylib", "windows": ".dll"}[runtime.GOOS]
}

// mock opens the FMU of testdata/mock.c, and collects its messages.
type mock struct {
	version int
	binary  string
	log     []string
}

func (m *mock) pack(t *testing.T, description string) string {
	return save(t, zipOf(t, entry{name: descriptionFile, content: description}, entry{name: mockBinary(m.version), content: m.binary}))
}

func (m *mock) open(t *testing.T, flags string, fault int, options Options) *FMU {
	m.log = nil
	options.Parameters = map[string]float64{"fault": float64(fault)}
	options.Log = func(message string) { m.log = append(m.log, message) }
	f, err := Open(m.pack(t, mockDescription(m.version, flags)), options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, f.Close()) })
	return f
}

func TestMock(t *testing.T) {
	library := filepath.Join(t.TempDir(), "mock")
	output, err := exec.Command(testkit.Tool(t, "gcc"), "-shared", "-fPIC", "-o", library, "testdata/mock.c", "-lm").CombinedOutput()
	require.NoError(t, err, "%s", output)
	binary, err := os.ReadFile(library)
	require.NoError(t, err)
	for _, version := range []int{2, 3} {
		m := &mock{version: version, binary: string(binary)}
		t.Run(fmt.Sprint(version), func(t *testing.T) {
			watchTemporaryFolder(t)
			t.Run("cubic", m.testCubic)
			t.Run("statuses", m.testStatuses)
			t.Run("stops", m.testStops)
			t.Run("flags", m.testFlags)
			t.Run("messages", m.testMessages)
			t.Run("grumble", m.testGrumble)
			t.Run("misuse", m.testMisuse)
			t.Run("damage", m.testDamage)
		})
	}
}

var one = []cosim.Polynomial{{1}}

// Holding each step's mean gives the integral of a cubic exactly.
func (m *mock) testCubic(t *testing.T) {
	for step, steps := range map[float64]float64{0: 1, 0.1: 20, 0.3: 7} {
		f, out := m.open(t, variableStep, 0, Options{Step: step}), make([]float64, 2)
		require.NoError(t, f.Advance(0, one, out))
		require.NoError(t, f.Advance(2, []cosim.Polynomial{{1, 2, 3, 4}}, out))
		require.InDeltaSlice(t, []float64{2 + 4 + 8 + 16, steps}, out, 1e-12)
		require.NoError(t, f.Advance(2, one, out), "the mock refuses a get after a set")
		require.InDelta(t, 30, out[0], 1e-12)
	}
}

func (m *mock) testStatuses(t *testing.T) {
	for s, closing := range map[status][]string{
		statusWarning: {"OK: terminate", "OK: free"}, statusDiscard: {"OK: terminate", "OK: free"},
		statusError: {"OK: free"}, statusFatal: {},
	} {
		f, out := m.open(t, variableStep, int(s), Options{}), make([]float64, 2)
		require.NoError(t, f.Advance(1, one, out))
		if err := f.Advance(2, one, out); s == statusWarning {
			require.NoError(t, err)
		} else {
			require.EqualError(t, err, fmt.Sprintf("%s: fmi%dDoStep returned %v: too hot", f.path, m.version, s))
			require.Equal(t, err, f.Advance(3, one, out))
			require.Equal(t, []float64{1, 1}, out)
		}
		require.NoError(t, f.Close())
		require.Equal(t, closing, m.log[1:])
		require.ErrorContains(t, f.Advance(4, one, out), "closed")
	}
}

func (m *mock) testStops(t *testing.T) {
	out := make([]float64, 2)
	f := m.open(t, variableStep, faultTerminate, Options{})
	require.NoError(t, f.Advance(1, one, out), "the last step is whole")
	require.Equal(t, 1.0, out[0])
	require.ErrorIs(t, f.Advance(2, one, out), ErrTerminated)
	require.ErrorContains(t, m.open(t, variableStep, faultTerminate, Options{}).Advance(3, one, out), "at t = 1 s: the FMU ended")
	require.ErrorContains(t, m.open(t, variableStep, faultNaN, Options{}).Advance(3, one, out), `output "y" is NaN`)
	if m.version == 3 {
		require.NoError(t, m.open(t, variableStep, faultEarly, Options{}).Advance(2, one, out))
		require.Equal(t, []float64{2, 8}, out)
		require.ErrorContains(t, m.open(t, variableStep, faultStuck, Options{}).Advance(2, one, out), "without progress")
	}
}

func (m *mock) testFlags(t *testing.T) {
	f, out := m.open(t, "", faultFixed, Options{}), make([]float64, 2)
	for _, time := range []float64{0.1, 0.2, 0.3, 0.7} {
		require.NoError(t, f.Advance(time, one, out))
	}
	require.InDeltaSlice(t, []float64{0.7, 7}, out, 1e-14)
	require.ErrorContains(t, f.Advance(0.75, one, out), "cannot vary its communication step of 0.1 s")

	const once = `canBeInstantiatedOnlyOncePerProcess="true"`
	f = m.open(t, once, 0, Options{})
	for range 2 {
		_, err := Open(f.path, Options{})
		require.ErrorContains(t, err, "one instance in a process")
	}
	require.NoError(t, f.Close())
	m.open(t, once, 0, Options{})
}

func (m *mock) testMessages(t *testing.T) {
	f := m.open(t, "", 0, Options{Verbose: true})
	if m.version == 3 {
		require.Equal(t, []string{"OK: " + filepath.Join(f.folder, "resources") + string(filepath.Separator)}, m.log)
	} else if runtime.GOOS == "linux" {
		require.Regexp(t, `^OK: -3 0.5 text 2.00 1099511627776% file:///[^ ]*/50%25%20%231/[^ ]*/resources$`, m.log[0])
	}
	_, err := Open(m.pack(t, strings.ReplaceAll(mockDescription(m.version, ""), `"g"`, `"other"`)), Options{})
	require.ErrorContains(t, err, "failed: wrong guid")
	_, err = Open(m.pack(t, strings.NewReplacer("Real", "Integer", "Float64", "Int8").Replace(mockDescription(m.version, ""))), Options{})
	require.ErrorContains(t, err, fmt.Sprintf("lacks the function fmi%dSetInt", m.version))
}

// The FMU logs an error in a step that succeeds, and later fails without a word.
func (m *mock) testGrumble(t *testing.T) {
	var standard strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&standard)
	f, out := m.open(t, variableStep, faultGrumble, Options{}), make([]float64, 2)
	require.NoError(t, f.Advance(1, one, out))
	require.Equal(t, []string{"Error: no convergence"}, m.log)
	require.Empty(t, standard.String())
	require.EqualError(t, f.Advance(2, one, out), fmt.Sprintf("%s: fmi%dDoStep returned Error", f.path, m.version))

	unheard, err := Open(f.path, Options{Parameters: map[string]float64{"fault": faultGrumble}})
	require.NoError(t, err)
	require.NoError(t, unheard.Advance(1, one, out))
	require.NoError(t, unheard.Close())
	require.Contains(t, standard.String(), "DoStep succeeded, but logged an error: no convergence\n")
}

func (m *mock) testMisuse(t *testing.T) {
	f, out := m.open(t, variableStep, 0, Options{}), make([]float64, 2)
	for want, options := range map[string]Options{
		`unknown parameter "fualt" (did you mean "fault"?)`: {Parameters: map[string]float64{"fualt": 1}},
		`variable "y" is no parameter`:                      {Parameters: map[string]float64{"y": 1}},
		`cannot take the value +Inf`:                        {Parameters: map[string]float64{"fault": math.Inf(1)}},
		`variable "y" is no input`:                          {Inputs: []string{"y"}},
		`unknown output "z"`:                                {Outputs: []string{"z"}},
		`the step is -1 s`:                                  {Step: -1},
	} {
		_, err := Open(f.path, options)
		require.ErrorContains(t, err, want)
	}
	require.ErrorContains(t, f.Advance(1, nil, out), "1 inputs and 2 outputs, not 0 and 2")
	require.ErrorContains(t, f.Advance(-1, one, out), "cannot advance")
	require.ErrorContains(t, f.Advance(math.NaN(), one, out), "cannot advance")
	require.ErrorContains(t, f.Advance(1, []cosim.Polynomial{{math.NaN()}}, out), `"u" is of type`)
}

func (m *mock) testDamage(t *testing.T) {
	if runtime.GOOS != "linux" {
		return
	}
	const machine, sections, sectionCount = 18, 40, 60 // places in the header of a 64-bit ELF file
	stripped := m.binary[:sections] + strings.Repeat("\x00", 8) + m.binary[sections+8:sectionCount] + "\x00\x00\x00\x00"
	for binary, want := range map[string]string{
		m.binary[:len(m.binary)/3]:                         "cut short",
		stripped + m.binary[len(stripped):len(m.binary)/3]: "cut short",
		m.binary[:machine] + "\x15" + m.binary[machine+1:]: "built for the processor PPC64",
	} {
		damaged := mock{version: m.version, binary: binary}
		_, err := Open(damaged.pack(t, mockDescription(m.version, "")), Options{})
		require.ErrorContains(t, err, want)
	}
}

func TestExpandStopsWhereItCannotFollow(t *testing.T) {
	text := func(uint64) string { return "wrong" }
	require.Equal(t, "  7|ff|%*d %s", expand("%3i|%x|%*d %s", []uint64{7, 1<<32 | 255, 1, 2, 3}, nil, text))
	require.Equal(t, "0.333333 %g %s", expand("%lg %g %s", []uint64{1}, []float64{1.0 / 3}, text))
}
