package yaml_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/mechanism"
	"mbs/model/yaml"
)

// fourBar spells out n loops, as double-four-bar.yaml does two.
func fourBar(n int) *model.Model {
	m := model.New("four-bar")
	m.Gravity = model.Vec(0, -9.81)
	name := func(stem string, i int) string { return fmt.Sprint(stem, i) }
	point := func(stem string, i int) model.Expr { return model.Expr(name(stem, i)) }
	for i := range n + 1 {
		m.Point(name("A", i), model.Vec(float64(i), 0))
		m.Point(name("B", i), model.Vec(float64(i), 1))
		m.Body(name("crank", i), model.Rod("1", point("A", i), point("B", i)))
		m.Joint(name("a", i), model.Pin(model.Ground, name("crank", i), point("A", i)))
	}
	for i := range n {
		m.Body(name("coupler", i), model.Rod("1", point("B", i), point("B", i+1)))
		m.Joint(name("left", i), model.Pin(name("crank", i), name("coupler", i), point("B", i)))
		m.Joint(name("right", i), model.Pin(name("crank", i+1), name("coupler", i), point("B", i+1)))
	}
	m.Initial("der(crank0.B0.x) = 1")
	m.Output("energy", "energy")
	return m
}

func BenchmarkLoadAndResolve(b *testing.B) {
	sample := func(name string) []byte {
		text, err := os.ReadFile(testkit.Path("testdata", name))
		require.NoError(b, err)
		return text
	}
	spelled, err := yaml.Format(fourBar(8000))
	require.NoError(b, err)
	for _, c := range []struct {
		name  string
		text  []byte
		loops float64
	}{
		{"double", sample("double-four-bar.yaml"), 0},
		{"repeated8000", sample("n-four-bar.yaml"), 8000},
		{"spelled8000", spelled, 0},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				m, err := yaml.Parse(c.name, c.text)
				require.NoError(b, err)
				if c.loops > 0 {
					require.NoError(b, m.Set("N", c.loops))
				}
				_, err = mechanism.Resolve(m)
				require.NoError(b, err)
			}
		})
	}
}
