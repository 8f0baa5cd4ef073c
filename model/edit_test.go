package model_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/model"
)

func TestSetChangesOneThingOfOneClone(t *testing.T) {
	inner := model.New("")
	inner.Parameter("k", "1")
	inner.Input("road", "0")
	original := model.New("")
	original.Input("push", "0")
	original.Subassembly("a", model.Subassembly{Include: inner})
	original.Subassembly("b", model.Subassembly{
		Include: inner, Prefix: "B_",
		Parameters: []model.Definition{model.Named("k", "2")}, Inputs: []model.Definition{model.Named("road", "push")},
	})
	m := original.Clone()
	for name, value := range map[string]float64{"push": 0.1, "a.k": 3, "B_k": 4} {
		require.NoError(t, m.Set(name, value))
	}
	values := func(m *model.Model) []model.Expr {
		a, b := m.Subassemblies[0], m.Subassemblies[1]
		return []model.Expr{m.Inputs[0].Value, a.Include.Parameters[0].Value, b.Include.Parameters[0].Value, b.Parameters[0].Value}
	}
	assert.Equal(t, []model.Expr{"0.1", "3", "1", "4"}, values(m))
	assert.Equal(t, []model.Expr{"0", "1", "1", "2"}, values(original))

	assert.ErrorContains(t, m.Set("B_road", 1), "unknown parameter or input")
	assert.ErrorContains(t, m.Set("a.raod", 1), `did you mean "a.road"?`)
	assert.ErrorContains(t, m.Set("push", math.NaN()), "must be finite")
	assert.ErrorContains(t, m.Set("push", math.Inf(-1)), "must be finite")
}
