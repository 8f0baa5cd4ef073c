package fmu

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// FindCompiler returns the command in the environment variable CC, or else the
// first of cc, gcc and clang that is installed. It returns nil if there is none.
func FindCompiler() []string {
	if command := strings.Fields(os.Getenv("CC")); len(command) > 0 {
		return command
	}
	for _, name := range []string{"cc", "gcc", "clang"} {
		if _, err := exec.LookPath(name); err == nil {
			return []string{name}
		}
	}
	return nil
}

// binaryPath returns where an FMU keeps its binary for this platform.
func (e *exporter) binaryPath() (string, error) {
	system := map[string]struct{ short, suffix string }{
		"linux": {"linux", ".so"}, "darwin": {"darwin", ".dylib"}, "windows": {"win", ".dll"},
	}[runtime.GOOS]
	processor := map[string]struct{ name, bits string }{
		"amd64": {"x86_64", "64"}, "386": {"x86", "32"}, "arm64": {"aarch64", "64"}, "arm": {"aarch32", "32"},
	}[runtime.GOARCH]
	if system.short == "" || processor.name == "" {
		return "", fmt.Errorf("FMI has no name for the platform %s/%s; make an FMU with sources alone", runtime.GOOS, runtime.GOARCH)
	}
	platform := processor.name + "-" + runtime.GOOS
	if e.version == 2 {
		platform = system.short + processor.bits
	}
	return "binaries/" + platform + "/" + e.identifier + system.suffix, nil
}

func (e *exporter) addBinary(compiler []string) error {
	path, err := e.binaryPath()
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "mbs-fmu")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if err := os.CopyFS(folder, embedded); err != nil {
		return err
	}
	for name, text := range e.files {
		if err := os.WriteFile(filepath.Join(folder, filepath.Base(name)), text, 0o600); err != nil {
			return err
		}
	}
	// Hidden symbols keep the code of two FMUs in one process apart.
	library := filepath.Base(path)
	command := exec.Command(compiler[0], slices.Concat(compiler[1:],
		[]string{"-std=c99", "-O2", "-shared", "-fPIC", "-fvisibility=hidden", "-DDISABLE_PREFIX", "-Iinclude", "-o", library},
		e.compiled(), []string{"-lm"})...)
	command.Dir = folder
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("compiling the FMU with %s: %w\n%.2000s", compiler[0], err, output)
	}
	e.files[path], err = os.ReadFile(filepath.Join(folder, library))
	return err
}
