package main

import (
	"context"
	"debug/elf"
	"embed"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

//go:embed target
var target embed.FS

const (
	compiler = "arm-none-eabi-gcc"
	emulator = "qemu-system-arm"
	patience = 10 * time.Minute
)

// board is a processor, and the machine of QEMU's that has it.
type board struct{ name, cpu, fpu, machine string }

var (
	cortexM7  = board{"Cortex-M7", "cortex-m7", "fpv5-d16", "mps2-an500"}
	cortexM4F = board{"Cortex-M4F", "cortex-m4", "fpv4-sp-d16", "mps2-an386"}
)

// figures are the numbers that a program reported. "flash" is added: the bytes of
// model.c's code and tables, and "image": those of the whole program.
type figures map[string]float64

// run builds the C sources, from the folder target and from generated, and runs them.
func (b board) run(generated map[string][]byte, sources ...string) (figures, error) {
	folder, err := os.MkdirTemp("", "mbs-firmware-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	written, err := fs.Sub(target, "target")
	if err != nil {
		return nil, err
	}
	if err := os.CopyFS(folder, written); err != nil {
		return nil, err
	}
	for name, text := range generated {
		if err := os.WriteFile(filepath.Join(folder, name), text, 0o600); err != nil {
			return nil, err
		}
	}
	if err := b.build(folder, append([]string{"start.c", "mps2.c"}, sources...)); err != nil {
		return nil, err
	}
	console, err := command(folder, emulator, "-M", b.machine, "-kernel", "firmware.elf", "-icount", "shift=7",
		"-display", "none", "-monitor", "none", "-serial", "none", "-nic", "none", "-semihosting-config", "enable=on,target=native")
	if err != nil {
		return nil, err
	}
	f := parseReports(console)
	return f, f.addSizes(filepath.Join(folder, "firmware.elf"))
}

func (b board) build(folder string, sources []string) error {
	processor := []string{"-mcpu=" + b.cpu, "-mfpu=" + b.fpu, "-mthumb", "-mfloat-abi=hard"}
	options := strings.Fields("-c -std=c99 -O2 -fno-math-errno -ffunction-sections -fdata-sections -Wall -Wextra -Wdouble-promotion -Werror")
	if _, err := command(folder, compiler, slices.Concat(processor, options, sources)...); err != nil {
		return err
	}
	link := strings.Fields("-nostartfiles --specs=nano.specs -T link.ld -Wl,--gc-sections -o firmware.elf")
	for _, source := range sources {
		link = append(link, strings.TrimSuffix(source, ".c")+".o")
	}
	_, err := command(folder, compiler, slices.Concat(processor, link, []string{"-lm"})...)
	return err
}

func command(folder, name string, arguments ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, arguments...)
	cmd.Dir = folder
	output, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", name, err, output)
	}
	return string(output), nil
}

// parseReports reads the lines of board_report, among QEMU's own remarks.
func parseReports(console string) figures {
	f := figures{}
	for line := range strings.Lines(console) {
		name, digits, _ := strings.Cut(strings.TrimSpace(line), "=")
		if bits, err := strconv.ParseUint(digits, 16, 64); err == nil {
			f[name] = math.Float64frombits(bits)
		}
	}
	return f
}

func (f figures) addSizes(path string) error {
	file, err := elf.Open(path)
	if err != nil {
		return err
	}
	for _, s := range file.Sections {
		if s.Flags&elf.SHF_ALLOC != 0 && s.Type != elf.SHT_NOBITS {
			f["image"] += float64(s.Size)
		}
		if s.Flags&elf.SHF_WRITE != 0 {
			f["static"] += float64(s.Size)
		}
		if s.Name == ".model" {
			f["flash"] = float64(s.Size)
		}
	}
	return file.Close()
}
