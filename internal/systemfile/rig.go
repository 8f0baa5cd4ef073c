package systemfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"mbs"
	"mbs/cosim"
	"mbs/cosim/fmi"
	"mbs/model"
)

// Host is what a rig needs of its program.
type Host struct {
	ReadModel func(path string) (*model.Model, error)
	// Remark shows a line to the user. It may be called from any goroutine.
	Remark func(format string, arguments ...any)
}

// Rig is a file's subsystems, compiled, opened and connected.
type Rig struct {
	file  *File
	host  Host
	parts []*rigPart
}

type rigPart struct {
	Part
	model     *model.Model
	system    *mbs.System
	functions []*function
	// ready is the subsystem that the next system takes, if one has been started.
	ready cosim.Subsystem
}

// Load reads the models and opens the FMUs. The caller must close the rig.
func (f *File) Load(host Host) (_ *Rig, err error) {
	r := &Rig{file: f, host: host}
	for _, given := range f.Parts {
		p := &rigPart{Part: given}
		if r.parts = append(r.parts, p); p.Model != "" {
			err = r.load(p)
		} else if p.FMU != "" {
			p.ready, err = r.fresh(context.Background(), p)
		}
		if err != nil {
			return nil, errors.Join(err, r.Close())
		}
	}
	return r, nil
}

// Connect dials peers, and waits for those that dial in. When the context ends, the connections close.
func (r *Rig) Connect(ctx context.Context) error {
	if err := r.meetPeers(ctx); err != nil {
		return err
	}
	for _, p := range r.parts {
		for _, f := range p.functions {
			p.model.Function(f.Name, f.remote.Model())
		}
		if len(p.functions) > 0 {
			if err := r.compile(p); err != nil {
				return r.Explain(err)
			}
		}
	}
	return nil
}

func (r *Rig) fault(p *rigPart, line int, err error) error {
	return r.file.at(line, fmt.Errorf("subsystem %q: %w", p.Name, err))
}

// load reads a model, and compiles it unless it must wait for its functions.
func (r *Rig) load(p *rigPart) (err error) {
	if p.model, err = r.host.ReadModel(p.Model); err != nil {
		return r.fault(p, p.Line, err)
	}
	for _, parameter := range p.Parameters {
		if err := p.model.Set(parameter.Name, parameter.Value); err != nil && parameter.Line == 0 {
			return SettingError{fmt.Errorf("subsystem %q: %w", p.Name, err)}
		} else if err != nil {
			return r.fault(p, parameter.Line, err)
		}
	}
	if len(p.Functions) > 0 {
		return nil
	}
	return r.compile(p)
}

func (r *Rig) compile(p *rigPart) (err error) {
	if p.system, err = mbs.Compile(p.model, mbs.Options{Step: p.Substep}); err != nil {
		return r.fault(p, p.Line, err)
	}
	for _, warning := range p.system.Summary().Warnings {
		r.host.Remark("warning: subsystem %q: %s", p.Name, warning)
	}
	return nil
}

// fresh returns a part's subsystem at t = 0.
func (r *Rig) fresh(ctx context.Context, p *rigPart) (s cosim.Subsystem, err error) {
	switch {
	case p.ready != nil:
		s, p.ready = p.ready, nil
	case p.Model != "":
		s = cosim.FromSimulator(p.system.NewSimulator())
	case p.FMU != "":
		options := fmi.Options{
			Step: p.Substep, Outputs: p.Outputs, Parameters: map[string]float64{},
			Log: func(message string) { r.host.Remark("subsystem %q logs %s", p.Name, message) },
		}
		for _, parameter := range p.Parameters {
			options.Parameters[parameter.Name] = parameter.Value
		}
		s, err = fmi.Open(p.FMU, options)
	case p.Peer.Dial != "":
		s, err = redial(ctx, p)
	default:
		err = errors.New("a peer that dials in cannot be started again")
	}
	if err != nil {
		return nil, r.fault(p, p.Line, err)
	}
	return s, nil
}

// CheckRepeatable returns an error unless [Rig.System] could be called more than once.
func (f *File) CheckRepeatable() error {
	for _, p := range f.Parts {
		if p.Peer.Listen != "" {
			return f.at(p.Line, fmt.Errorf("subsystem %q: a trial starts it many times, so it must listen and be dialled; use \"dial\"", p.Name))
		}
	}
	return nil
}

// System returns the system with subsystems at t = 0, which the caller must close.
func (r *Rig) System(ctx context.Context) (cosim.System, error) {
	system := cosim.System{Connections: r.file.Connections, Constants: r.file.Constants, Bonds: r.file.Bonds}
	for _, p := range r.parts {
		subsystem, err := r.fresh(ctx, p)
		if err != nil {
			for _, made := range system.Parts {
				err = errors.Join(err, closeSubsystem(made.Subsystem))
			}
			return cosim.System{}, err
		}
		system.Parts = append(system.Parts, cosim.Part{Name: p.Name, Subsystem: subsystem, Step: p.Step})
	}
	return system, nil
}

// Columns returns the names of the result's columns, and their signals.
func (r *Rig) Columns(master *cosim.Master) (names, signals []string, err error) {
	if len(r.file.Columns) == 0 {
		return master.Outputs(), master.Outputs(), nil
	}
	for _, c := range r.file.Columns {
		if _, err := master.Output(c.Signal); err != nil {
			return nil, nil, r.file.at(c.Line, fmt.Errorf("outputs: %w", err))
		}
		names, signals = append(names, c.Name), append(signals, c.Signal)
	}
	return names, signals, nil
}

// Models returns the models that were read.
func (r *Rig) Models() (models []*model.Model) {
	for _, p := range r.parts {
		if p.model != nil {
			models = append(models, p.model)
		}
	}
	return models
}

// Explain returns the cause of an error, with its place in the file. A simulator sees
// only NaN from a function whose peer has failed, so that failure comes first.
func (r *Rig) Explain(err error) error {
	for _, p := range r.parts {
		for _, f := range p.functions {
			if cause := f.remote.Err(); cause != nil {
				when := ""
				if failure := new(cosim.Error); errors.As(err, &failure) {
					when = fmt.Sprintf(" at t = %.9g s", failure.Time)
				}
				return r.fault(p, f.Line, fmt.Errorf("function %q failed%s: %w", f.Name, when, cause))
			}
		}
	}
	if strings.HasPrefix(err.Error(), r.file.Path+":") {
		return err
	}
	return r.file.Locate(err)
}

// Close ends the functions, and the subsystems that no system has taken.
func (r *Rig) Close() (err error) {
	for _, p := range r.parts {
		err, p.ready = cmp.Or(err, closeSubsystem(p.ready)), nil
		for _, f := range p.functions {
			if f.remote != nil {
				err = cmp.Or(err, f.remote.Close())
			}
		}
	}
	return err
}

func closeSubsystem(s cosim.Subsystem) error {
	if closer, ok := s.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
