package systemfile

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"mbs/cosim"
	"mbs/internal/textfile"
)

const (
	version      = "1"
	defaultOrder = 1
)

// Schemes holds the name of each [cosim.Scheme], at its value.
var Schemes = []string{cosim.SlowestFirst.String(), cosim.FastestFirst.String(), cosim.Jacobi.String()}

// Read reads a system file. It opens none of the files that it names.
func Read(path string) (*File, error) {
	text, err := textfile.Read(path, mostBytes)
	if err != nil {
		return nil, err
	}
	return parse(path, text)
}

func parse(path string, text []byte) (*File, error) {
	f := &File{Path: path, Constants: map[string]float64{}, subjects: map[string]int{}}
	root, err := f.document(text)
	if err != nil {
		return nil, err
	}
	r := &reader{file: f}
	// These come first: a later format may have other keys, and connections need their defaults.
	usual := cosim.Connection{Order: defaultOrder}
	r.entries(root, func(name string, key, value *node) {
		if name == "format" && r.text(value, "the format's number") != version {
			r.fail(key, "format %.20s is unknown; this release reads format %s", r.visit(value).Value, version)
		}
	})
	r.entries(root, func(name string, key, value *node) {
		if slices.Contains([]string{"bodies", "subassemblies", "components", "equations", "sampled"}, name) {
			r.fail(key, "this is a model, not a system of them; use \"mbs run\", or name it under subsystems in another file")
		}
	})
	r.entries(root, func(name string, _, value *node) {
		if name == "simulation" {
			r.within(name, func() { r.simulation(value, &usual) })
		}
	})
	r.record(root, keys{
		"format": func(*node) {}, "simulation": func(*node) {},
		"subsystems":  func(n *node) { r.entries(n, r.part) },
		"connections": func(n *node) { r.elements(n, func(n *node) { r.connection(n, usual) }) },
		"bonds":       func(n *node) { r.elements(n, r.bond) },
		"outputs":     r.columns,
		"constants": func(n *node) {
			r.entries(n, func(name string, key, value *node) {
				r.within(name, func() { f.Constants[name] = r.anyNumber(value) })
				f.subjects[fmt.Sprintf("constant %q", name)] = key.Line
			})
		},
	}, "format", "subsystems")
	if len(f.Parts) == 0 {
		r.fail(root, "there are no subsystems; add one, as in subsystems: {arm: {model: arm.yaml}}")
	}
	if r.err != nil {
		return nil, r.err
	}
	return f, nil
}

func (r *reader) simulation(n *node, usual *cosim.Connection) {
	f := r.file
	found := r.record(n, keys{
		"duration":  func(n *node) { f.Duration = r.seconds(n) },
		"sample":    func(n *node) { f.Sample = r.seconds(n) },
		"scheme":    func(n *node) { f.Options.Scheme = cosim.Scheme(r.choice(n, Schemes...)) },
		"parallel":  func(n *node) { f.Options.Parallel = r.flag(n) },
		"tolerance": func(n *node) { f.Options.Tolerance = r.number(n, 1e-15, 1e15) },
		"order":     func(n *node) { usual.Order = r.order(n) },
		"smooth":    func(n *node) { usual.Smooth = r.flag(n) },
	})
	if f.Options.Parallel && f.Options.Scheme != cosim.Jacobi {
		r.fail(found["parallel"], "parallel needs scheme: jacobi")
	}
}

func (r *reader) order(n *node) int { return r.choice(n, "0", "1", "2", "3") }

func (r *reader) signal(n *node) string { return r.text(n, "a signal, as in subsystem.name") }

// path is relative to the file. It takes backslashes, as Windows writes them.
func (r *reader) path(n *node) string {
	path := filepath.FromSlash(strings.ReplaceAll(r.text(n, "a file's path"), `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(r.file.Path), path)
}

// sourceKeys lists the keys that go with each source of a subsystem, besides its step.
var sourceKeys = map[string][]string{
	"model": {"substep", "parameters", "functions"}, "fmu": {"substep", "parameters", "outputs"},
	"dial": {"timeout"}, "listen": {"timeout"},
}

func (r *reader) part(name string, key, n *node) {
	p := Part{Name: name, Line: key.Line, Peer: Peer{Name: name, Line: key.Line}}
	known := r.peerKeys(&p.Peer)
	known["model"] = func(n *node) { p.Model = r.path(n) }
	known["fmu"] = func(n *node) { p.FMU = r.path(n) }
	known["step"] = func(n *node) { p.Step = r.seconds(n) }
	known["substep"] = func(n *node) { p.Substep = r.seconds(n) }
	known["outputs"] = func(n *node) {
		r.elements(n, func(n *node) { p.Outputs = append(p.Outputs, r.text(n, "a variable's name")) })
	}
	known["parameters"] = func(n *node) {
		r.entries(n, func(name string, key, value *node) {
			r.within(name, func() { p.Parameters = append(p.Parameters, Parameter{name, key.Line, r.anyNumber(value)}) })
		})
	}
	known["functions"] = func(n *node) {
		r.entries(n, func(name string, key, value *node) {
			peer := Peer{Name: name, Line: key.Line}
			r.within(name, func() { r.oneOf(key, r.record(value, r.peerKeys(&peer)), "dial", "listen") })
			p.Functions = append(p.Functions, peer)
		})
	}
	r.within(name, func() {
		if strings.Contains(name, ".") {
			r.fail(key, "a subsystem's name must have no dot")
		}
		found := r.record(n, known)
		source := r.oneOf(key, found, "model", "fmu", "dial", "listen")
		for _, other := range []string{"substep", "parameters", "functions", "outputs", "timeout"} {
			if found[other] != nil && !slices.Contains(sourceKeys[source], other) {
				r.fail(found[other], "%q does not go with %q, which takes step, %s", other, source, strings.Join(sourceKeys[source], ", "))
			}
		}
		if source == "fmu" && p.Step == 0 {
			r.fail(key, "an FMU needs a step, the time in s between exchanges")
		}
	})
	r.file.Parts = append(r.file.Parts, p)
	r.file.subjects[fmt.Sprintf("subsystem %q", name)] = key.Line
	r.file.subjects[`input "`+name+"."] = key.Line
}

func (r *reader) peerKeys(p *Peer) keys {
	return keys{
		"dial":    func(n *node) { p.Dial = r.text(n, "PORT or HOST:PORT") },
		"listen":  func(n *node) { p.Listen = r.text(n, "PORT or HOST:PORT") },
		"timeout": func(n *node) { p.Timeout = time.Duration(r.number(n, 1e-3, 1e9) * float64(time.Second)) },
	}
}

// oneOf returns the one of the keys that was found.
func (r *reader) oneOf(n *node, found map[string]*node, names ...string) string {
	given := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return found[name] == nil })
	if len(given) != 1 {
		r.fail(n, "give exactly one of %s", strings.Join(names, ", "))
		return ""
	}
	return given[0]
}

func (r *reader) connection(n *node, c cosim.Connection) {
	r.record(n, keys{
		"from":   func(n *node) { c.From = r.signal(n) },
		"to":     func(n *node) { c.To = r.signal(n) },
		"order":  func(n *node) { c.Order = r.order(n) },
		"smooth": func(n *node) { c.Smooth = r.flag(n) },
	}, "from", "to")
	r.file.Connections = append(r.file.Connections, c)
	r.file.subjects[fmt.Sprintf("connection from %q to %q", c.From, c.To)] = n.Line
}

func (r *reader) bond(n *node) {
	var b cosim.Bond
	r.record(n, keys{
		"effort":    func(n *node) { b.Effort = r.signal(n) },
		"flow":      func(n *node) { b.Flow = r.signal(n) },
		"stiffness": func(n *node) { b.Stiffness = r.number(n, 0, math.MaxFloat64) },
		"scale":     func(n *node) { b.Scale = r.number(n, 0, math.MaxFloat64) },
		"kind": func(n *node) {
			kinds := []cosim.BondKind{cosim.EffortFlow, cosim.ForceDisplacement, cosim.DisplacementDisplacement}
			b.Kind = kinds[r.choice(n, "effort-flow", "force-displacement", "displacement-displacement")]
		},
	}, "effort", "flow")
	r.file.Bonds = append(r.file.Bonds, b)
	r.file.subjects[fmt.Sprintf("bond of %q and %q", b.Effort, b.Flow)] = n.Line
}

// columns takes a list of signals, or a mapping from the columns' names to signals.
func (r *reader) columns(n *node) {
	taken := map[string]bool{"t": true}
	add := func(name string, value *node) {
		if taken[name] {
			r.fail(value, "there is already a column %q", name)
		}
		taken[name] = true
		r.file.Columns = append(r.file.Columns, Column{name, r.signal(value), value.Line})
	}
	if r.visit(n).Kind == yaml.MappingNode {
		r.entries(n, func(name string, _, value *node) { add(name, value) })
	} else {
		r.elements(n, func(n *node) { add(r.signal(n), n) })
	}
}
