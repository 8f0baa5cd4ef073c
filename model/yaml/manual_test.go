package yaml_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/internal/testkit"
	"mbs/model/yaml"
)

func TestModelsInTheManualRun(t *testing.T) {
	page, err := os.ReadFile(testkit.Path("docs", "model-format.md"))
	require.NoError(t, err)
	contact, err := os.ReadFile(testkit.Path("docs", "contact.md"))
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```yaml(.*?)```").FindAllSubmatch(append(page, contact...), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		m, err := yaml.Parse("manual", block[1])
		require.NoError(t, err, "%s", block[1])
		sim, err := mbs.New(m, mbs.Options{})
		require.NoError(t, err, "%s", block[1])
		for range 100 {
			require.NoError(t, sim.Step(), "%s", block[1])
		}
	}
}
