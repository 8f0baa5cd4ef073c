package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"runtime"
	"strconv"
	"strings"
)

// report collects the figures of a run.
type report struct {
	targets  table
	sections []string
	// versions describes the peers that ran, and missing names those that could not be built.
	versions, missing []string
}

type (
	row       []string
	table     []row // the first row is the head
	paragraph string
)

func (p paragraph) String() string { return string(p) + "\n" }

func (t table) String() string {
	var text strings.Builder
	for i, cells := range t {
		text.WriteString("| " + strings.Join(cells, " | ") + " |\n")
		if i == 0 {
			text.WriteString("| --- |" + strings.Repeat(" ---: |", len(cells)-1) + "\n")
		}
	}
	return text.String()
}

// figure rounds to three digits, or to two with an exponent. It leaves out what was not measured.
func figure(x float64) string {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return ""
	case x != 0 && math.Abs(x) < 1e-3:
		return strings.Replace(strings.Replace(strconv.FormatFloat(x, 'e', 1, 64), "e-0", "e-", 1), ".0e", "e", 1)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func (r *report) section(title string, blocks ...fmt.Stringer) {
	r.sections = append(r.sections, "### "+title+"\n")
	for _, block := range blocks {
		r.sections = append(r.sections, block.String())
	}
}

func (r *report) atLeast(what string, target, value float64) {
	r.judge(what, "≥ "+figure(target), value, value >= target)
}

func (r *report) atMost(what string, target, value float64) {
	r.judge(what, "≤ "+figure(target), value, value <= target)
}

func (r *report) judge(what, target string, value float64, met bool) {
	verdict := "**missed**"
	if met {
		verdict = "met"
	} else if math.IsNaN(value) {
		verdict = "**no figure**"
	}
	r.targets = append(r.targets, row{what, target, figure(value), verdict})
}

// note adds a figure that has no target.
func (r *report) note(what string, value float64) {
	r.targets = append(r.targets, row{what, "none", figure(value), ""})
}

func processorName() string { return cmp.Or(procField("/proc/cpuinfo", "model name"), runtime.GOARCH) }

func (r *report) markdown() string {
	about := fmt.Sprintf("Measured on %d cores of %s, with %s on %s.", runtime.NumCPU(), processorName(), runtime.Version(), runtime.GOOS)
	if len(r.versions) > 0 {
		about += "\nPeers: " + strings.Join(r.versions, ", ") + "."
	}
	if len(r.missing) > 0 {
		about += "\nLeft out, as they could not be built: " + strings.Join(r.missing, ", ") + "."
	}
	blocks := []string{about + "\n"}
	if len(r.targets) > 0 {
		blocks = append(blocks, "### Targets\n", append(table{{"", "target", "measured", ""}}, r.targets...).String())
	}
	return strings.Join(append(blocks, r.sections...), "\n")
}

const (
	beginMarker = "<!-- go run ./bench writes from here -->\n"
	endMarker   = "<!-- to here -->"
)

// rewrite replaces what lies between a page's markers.
func rewrite(path, figures string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), beginMarker)
	_, after, found := strings.Cut(rest, endMarker)
	if !found {
		return fmt.Errorf("%s lacks the markers %q and %q", path, beginMarker, endMarker)
	}
	if err := os.WriteFile(path+".part", []byte(before+beginMarker+"\n"+figures+"\n"+endMarker+after), 0o644); err != nil {
		return err
	}
	return os.Rename(path+".part", path)
}
