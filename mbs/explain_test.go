package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"mbs/internal/testkit"
)

func TestExplainFormats(t *testing.T) {
	path := testkit.Path("examples", "plants", "double-pendulum.yaml")
	assert.Equal(t, succeed(t, "explain", path).stdout, succeed(t, "explain", path, "--format", "text").stdout)

	document := succeed(t, "explain", "--format", "latex", path, "--set", "m2=2.5").stdout
	assert.True(t, strings.HasPrefix(document, `\documentclass`) && strings.HasSuffix(document, "\\end{document}\n"))
	assert.Contains(t, document, "m2 & $2.5$")

	o := call(t, "explain", path, "--format", "pdf")
	assert.Equal(t, 2, o.status)
	assert.Contains(t, o.stderr, `--format must be text or latex, not "pdf"`)
}
