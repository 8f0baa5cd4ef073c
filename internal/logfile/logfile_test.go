package logfile

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// sameLog holds one log in many forms: a force of 1234.5, -0.25 and none, at 0, 0.5 and 1 s.
var sameLog = map[string]string{
	"plain":          "t,force\n0,1234.5\n0.5,-0.25\n1,\n",
	"windows":        "\ufeffTime,Force\r\n0,1234.5\r\n0.5,-0.25\r\n1,NaN",
	"continental":    "sep=;\nt;force;\n0;1.234,5;\n0,5;−0,25;\n;;\n1;#N/A;\n",
	"quoted commas":  "\"t\",\"force\"\n\"0\",\"1 234,5\"\n\"0,5\",\"-2,5E-01\"\n1\n",
	"grouped":        "t,force\n0,\"1,234.5\"\n0.5,-0.25\n1,-\n",
	"title":          "Time, place and rig 3\nTime,12:00:00\n\nforce\tt\tremark\n1234.5\t0\tstart\n\n-0.25\t0.5\t\n\t1\tend\n",
	"numpy":          "# t force\n0.0e+00   1.2345e+03\n5.0e-01 -2.5e-01\n# pause\n1.0e+00 nan\n",
	"units in names": "time [ms], force (kN)\n0, 1.2345\n500, -0.00025\n1000,\n",
	"row of units":   "t,force\nmin,mN\n0,1234500\n0.008333333333333333,-250\n0.016666666666666666,\n",
	"no units":       "t,force\n-,-\n0,1234.5\n0.5,-0.25\n1,\n",
	"epoch":          "timestamp_ms,force\n1700000000000,1234.5\n1700000000500,-0.25\n1700000001000,\n",
	"epoch in ms":    "timestamp,force\n1700000000000,1234.5\n1700000000500,-0.25\n1700000001000,\n",
	"epoch in ns":    "%time,force\n1700000000000000000,1234.5\n1700000000500000000,-0.25\n1700000001000000000,\n",
	"slashes":        "t/ms,force / kN,force/x,force/1\n0,1.2345,7,7\n500,-0.00025,7,7\n1000,,7,7\n",
	"dates":          "time,force\n2024-01-31 23:59:59.5,1234.5\n2024-02-01 00:00:00,-0.25\n2024-02-01 00:00:00.5,\n",
	"newest first":   "t,force\n1,\n0.5,-0.25\n0,1234.5\n",
	"footer":         ",t,force\n0,0,1234.5\n,t,force\n1,0.5,-0.25\n2,1,\n,Total,1234.25\n",
}

func TestFormsOfOneLog(t *testing.T) {
	for name, text := range sameLog {
		t.Run(name, func(t *testing.T) {
			l, err := Parse("log.csv", []byte(text))
			require.NoError(t, err)
			require.InDeltaSlice(t, []float64{0, 0.5, 1}, l.Time, 1e-12)
			force, err := l.Series("force")
			require.NoError(t, err)
			require.InDeltaSlice(t, []float64{1234.5, -0.25, math.NaN()}, force, 1e-9)
		})
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "no header",
		"0,1\n1,2\n":                 "no header",
		"t,x,y\n0,1,\"a\n1,2,b\n":    "not closed",
		"t,x\n,5\n1,2\n":             `log.csv:2: "" is no time`,
		"t,x\n":                      "no times follow",
		"t,x\n0,1\n2,1\n1,1\n":       "log.csv:4: the time goes back",
		"t,x\n0,1\noops,2\n1,1\n":    `log.csv:3: "oops" is no time`,
		"t,x\n0,1\n1,3 N\n":          `log.csv:3: column "x": "3 N" is no number`,
		"t,x\n0,inf\n":               "is no number",
		"t,x\n0,1e999\n":             "is no number",
		"t,x\n0,0,1,5\n":             "semicolons",
		"t,x\n0,\"1,234\"\n":         "decimal comma or a comma for thousands",
		"t;x\n0.5;1,5\n":             "both decimal points and decimal commas",
		"t,x,x\n0,1,2\n":             "could both be",
		"t (days),x\n0,1\n":          "unit of time",
		"t,x\n0,1\n12:00:00,1\n":     "unlike the times before",
		"t x y\n0 1 2\n1 2\n2 1 1\n": "has 2 values",
	} {
		l, err := Parse("log.csv", []byte(text))
		if err == nil {
			_, err = l.Series("x")
		}
		require.ErrorContains(t, err, want, text)
	}
	_, err := Parse("log.csv", []byte("t"+strings.Repeat(",x", MostColumns)+"\n0,1\n"))
	require.ErrorContains(t, err, "over the limit")
}

func TestNamesAndUnits(t *testing.T) {
	l, err := Parse("log.csv", []byte("t,T,der(x),w (deg/s),a [g],'-y,other\n0,1,2,180,4,5,6\n"))
	require.NoError(t, err)
	got, err := l.Select([]string{"T", "der(x)", "w", "W", "a", "-y", "absent"})
	require.NoError(t, err)
	require.Equal(t, map[string][]float64{"T": {1}, "der(x)": {2}, "w": {math.Pi}, "a": {4}, "-y": {5}}, got)
	require.Equal(t, []string{"other"}, l.Unused())
	require.Len(t, l.Notes, 2)
}

func FuzzParse(f *testing.F) {
	for _, name := range []string{"plain", "continental", "title", "numpy", "dates", "row of units"} {
		f.Add([]byte(sameLog[name]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := Parse("log.csv", data)
		if err != nil {
			return
		}
		require.NotEmpty(t, l.Time)
		require.True(t, slices.IsSorted(l.Time))
		require.False(t, slices.ContainsFunc(l.Time, func(t float64) bool { return math.IsNaN(t) || math.IsInf(t, 0) }))
		for _, name := range l.Unused() {
			if values, err := l.Series(name); err == nil {
				require.Len(t, values, len(l.Time))
			}
		}
	})
}
