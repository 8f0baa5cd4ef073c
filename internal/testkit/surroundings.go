package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns the path of a file given from the root of the repository.
func Path(elements ...string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(here), "..", ".."}, elements...)...)
}

// Thorough reports whether MBS_THOROUGH is set, which asks for the long form of
// tests that have a short one.
func Thorough() bool { return os.Getenv("MBS_THOROUGH") != "" }

// Tool returns the path of a program, or skips the test if it is not installed.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("needs %s, which is not on the PATH", name)
	}
	return path
}
