package mechanism_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
	"mbs/model/mechanism"
	"mbs/model/yaml"
)

func samples(t testing.TB) []string {
	t.Helper()
	var all []string
	for _, pattern := range []string{"*.yaml", "pitfalls/*.yaml"} {
		paths, err := filepath.Glob(testkit.Path("testdata", pattern))
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		all = append(all, paths...)
	}
	return all
}

func TestSamplesResolve(t *testing.T) {
	for _, path := range samples(t) {
		m, err := yaml.Load(path)
		require.NoError(t, err)
		before := m.Clone()
		_, err = mechanism.Resolve(m)
		require.NoError(t, err)
		require.Equal(t, before, m)
	}
}
