package source

import (
	"errors"
	"slices"
	"strings"

	"mbs/internal/compile"
	"mbs/internal/core"
	"mbs/internal/filter"
)

// observerUnit returns a system's simulator together with its model's Kalman filter.
func observerUnit(system *core.System, r Request) (*Unit, error) {
	if len(r.Extras) > 0 {
		return nil, errors.New("the functions move the state that the observer estimates; generate the two apart, under two names")
	}
	f, err := filter.Compile(system, true)
	if err != nil {
		return nil, err
	}
	u, err := NewUnit(f.System, observerProgram(f), ownOutputs(f), r.Name)
	if err != nil {
		return nil, err
	}
	var sensors []string
	for _, s := range f.Sensors {
		sensors = append(sensors, s.Name)
	}
	u.Entries = []Entry{
		{predictEntry, "Advances the estimate and its covariance by one step. Call it in place of step."},
		{correctEntry, "Takes in the port readings. The state, and so each output, is then the new estimate."},
		{estimateEntry, "Fills the ports estimates and deviations."},
	}
	docs := map[string]string{
		filter.Readings:    "A reading of each sensor (" + strings.Join(sensors, ", ") + "), or NaN if it has none.",
		filter.Innovations: "How far each reading was from its prediction, in standard deviations.",
		filter.Used:        "1 for each reading that was taken in, else 0.",
		filter.Estimates:   "The estimated quantities (" + strings.Join(f.Names(), ", ") + ").",
		filter.Deviations:  "The standard deviation of each estimate.",
	}
	for _, port := range f.Ports {
		if doc, ok := docs[port.Name]; ok {
			u.Ports = append(u.Ports, Port{port, doc})
		}
	}
	return u, nil
}

// ownOutputs returns a filter's layout without the outputs that it added to the model's.
func ownOutputs(f *filter.Program) *compile.Layout {
	all := f.Layout()
	l := *all
	l.Output, l.OutputNames, l.Outputs = nil, nil, nil
	for _, name := range f.Outputs {
		if i := slices.Index(all.OutputNames, name); i >= 0 {
			l.Output, l.OutputNames, l.Outputs = append(l.Output, all.Output[i]), append(l.OutputNames, name), append(l.Outputs, all.Outputs[i])
		}
	}
	return &l
}
