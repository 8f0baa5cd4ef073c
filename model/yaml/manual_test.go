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
	var pages []byte
	for _, name := range []string{"model-format.md", "contact.md", "components.md"} {
		page, err := os.ReadFile(testkit.Path("docs", name))
		require.NoError(t, err)
		pages = append(pages, page...)
	}
	blocks := regexp.MustCompile("(?s)```yaml(.*?)```").FindAllSubmatch(pages, -1)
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
