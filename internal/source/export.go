package source

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mbs/internal/chart"
	"mbs/internal/core"
	"mbs/internal/engine"
	"mbs/linalg"
	"mbs/model/mechanism"
)

// Request says what [Export] makes. The zero value gives a simulator that suits every language.
type Request struct {
	// Name is the prefix, as for [NewUnit].
	Name string
	// Language matters only to a system with the dense solver, which it keeps in C++, Python and MATLAB.
	Language string
	// Extras are written in one chart, whose coordinates begin with Coordinates.
	Extras      []Extra
	Coordinates []string
	// Observer adds the model's Kalman filter. Single scales the program for float32.
	Observer, Single bool
}

// Extra writes further entries. It returns those that the user may run, and what each of its ports holds.
type Extra func(a *chart.Author, choice chart.Choice) (entries []Entry, ports map[string]string, err error)

// Export compiles a system again, into a program that needs no solver, and names its parts.
func Export(system *core.System, r Request) (*Unit, error) {
	system, err := standalone(system, r)
	if err != nil {
		return nil, err
	}
	if r.Single {
		return exportSingle(system, r)
	}
	if r.Observer {
		return observerUnit(system, r)
	}
	if len(r.Extras) == 0 {
		return NewUnit(system, system.Program(), system.Layout(), r.Name)
	}
	choice, err := chart.Choose(system, system.Initial()[:system.Program().State], r.Coordinates...)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	docs := map[string]string{}
	p, err := chart.Compile(system, choice, "export", func(a *chart.Author) error {
		for _, extra := range r.Extras {
			own, ports, err := extra(a, choice)
			if err != nil {
				return err
			}
			entries = append(entries, own...)
			for name, doc := range ports {
				docs[name] = doc
			}
		}
		return a.Writer.WriteEntries()
	})
	if err != nil {
		return nil, err
	}
	u, err := NewUnit(system, p.Program(), p.Layout(), r.Name)
	if err != nil {
		return nil, err
	}
	u.Entries = entries
	for _, port := range p.Ports {
		u.Ports = append(u.Ports, Port{port, docs[port.Name]})
	}
	return u, nil
}

func standalone(system *core.System, r Request) (*core.System, error) {
	// Holds and straightening are left out, for Compile to find them as it did before.
	was := system.Source()
	s := core.Source{Model: was.Model, Coordinates: was.Coordinates, Method: was.Method, Engine: engine.Options{Kind: engine.Portable}}
	if s.Method.Solver.Name() != (linalg.Dense{}).Name() || !slices.Contains([]string{"cpp", "python", "matlab"}, r.Language) {
		s.Method.Solver = linalg.Unrolled{}
	}
	m, err := mechanism.Resolve(s.Model)
	if err != nil {
		return nil, err
	}
	system, err = core.Compile(s, m)
	if errors.Is(err, linalg.ErrTooLarge) {
		err = fmt.Errorf("the model is too large for code that holds its own solver: %w", err)
	}
	return system, err
}

// Functions adds the entries that model-based control needs.
func Functions(f chart.Functions) Extra {
	return func(a *chart.Author, choice chart.Choice) ([]Entry, map[string]string, error) {
		names := func(list []string) string { return "(" + strings.Join(list, ", ") + ")" }
		efforts := "Efforts along the speeds."
		if len(f.Actuators) > 0 {
			efforts = "Values of the actuators " + names(f.Actuators) + "."
		}
		entries := []Entry{
			{chart.Read, "Fills the ports positions and speeds from the state."},
			{chart.Place, "Moves the state to the ports positions and speeds. Use a simulator that you do not step."},
			{chart.MassMatrix, "Fills the port mass_matrix for the present pose."},
			{chart.BiasForces, "Fills the port bias_forces for the present pose and speeds."},
			{chart.Jacobian, "Fills the ports jacobian, values and sizes for the present pose and speeds."},
			{chart.InverseDynamics, "Fills the port inverse_dynamics with what gives the port accelerations."},
		}
		return entries, map[string]string{
			chart.Positions:       "The independent positions " + names(choice.Positions) + ".",
			chart.Speeds:          "The independent speeds " + names(choice.Speeds) + ".",
			chart.Accelerations:   "The rates of the speeds, for inverse dynamics.",
			chart.MassMatrix:      "The mass matrix, by rows. Times the accelerations, plus the bias forces, it gives the efforts along the speeds.",
			chart.BiasForces:      "The efforts along the speeds that keep them constant.",
			chart.Jacobian:        "The slopes of the values, by rows; a column for each position and then each speed.",
			chart.Values:          "The outputs " + names(f.Outputs) + ".",
			chart.Sizes:           "A typical size of each position and speed.",
			chart.InverseDynamics: efforts,
		}, f.Write(a)
	}
}
