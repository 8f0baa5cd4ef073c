package filter

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mbs/internal/chart"
	"mbs/internal/suggest"
	"mbs/model"
	"mbs/model/mechanism"
)

func sensorOutput(name string) string { return "sensor " + name }

// Instrument gives a model an output for each sensor, of the same name, without noise or bias.
func Instrument(m *model.Model) error {
	m.Outputs = slices.DeleteFunc(m.Outputs, func(o model.Definition) bool {
		return slices.ContainsFunc(m.Sensors, func(s model.Sensor) bool { return s.Name == o.Name })
	})
	return addSensors(m, func(name string) string { return name })
}

func addSensors(m *model.Model, output func(sensor string) string) error {
	resolved, err := mechanism.Resolve(m)
	if err != nil {
		return err
	}
	for _, s := range m.Sensors {
		value, err := reading(m, resolved, s)
		if err != nil {
			return fmt.Errorf("%s: %w", source("sensor", s.Label), err)
		}
		m.Output(output(s.Name), value).Position = s.Position
	}
	if _, err = mechanism.Resolve(m); err == nil {
		return nil
	}
	text := err.Error()
	for _, s := range m.Sensors {
		text = strings.Replace(text, fmt.Sprintf("output %q", output(s.Name)), fmt.Sprintf("sensor %q", s.Name), 1)
	}
	return errors.New(text)
}

func source(kind string, label model.Label) mechanism.Source {
	return mechanism.Source{Kind: kind, Name: label.Name, Position: label.Position}
}

// reading returns the expression that a sensor measures.
func reading(m *model.Model, resolved *mechanism.Mechanism, s model.Sensor) (model.Expr, error) {
	needs, known := map[string][]string{
		"": {"value"}, "encoder": {"joint"}, "gyroscope": {"body", "axis"}, "accelerometer": {"body", "at", "axis"},
	}[s.Type]
	if !known {
		return "", fmt.Errorf("unknown type %q%s", s.Type, suggest.Choices(s.Type, []string{"encoder", "gyroscope", "accelerometer"}))
	}
	flat := s.Type == "gyroscope" && resolved.Planar
	if flat {
		needs = needs[:1]
	}
	for _, key := range [][2]string{{"value", string(s.Value)}, {"joint", s.Joint}, {"body", s.Body}, {"at", string(s.At)}, {"axis", string(s.Axis)}} {
		if needed := slices.Contains(needs, key[0]); needed != (key[1] != "") {
			problem := map[bool]string{true: "is missing", false: "does not belong"}[needed]
			return "", fmt.Errorf("the key %q %s; this %s takes %s", key[0], problem, cmp.Or(s.Type, "sensor without a type"), strings.Join(needs, ", "))
		}
	}
	axis := fmt.Sprintf("direction(%s, unit(%s))", s.Body, s.Axis)
	switch {
	case s.Type == "":
		return s.Value, nil
	case s.Type == "encoder":
		return encoder(resolved, s.Joint)
	case flat:
		return model.Expr(s.Body + ".wz"), nil
	case s.Type == "gyroscope":
		return model.Expr(fmt.Sprintf("dot(%s.w, %s)", s.Body, axis)), nil
	}
	felt := fmt.Sprintf("der(der(point(%s, %s)))", s.Body, s.At)
	if m.Gravity != "" {
		felt += " - (" + string(m.Gravity) + ")"
	}
	return model.Expr(fmt.Sprintf("dot(%s, %s)", felt, axis)), nil
}

func encoder(resolved *mechanism.Mechanism, name string) (model.Expr, error) {
	var joints []string
	for _, j := range resolved.Joints {
		switch coordinates := chart.JointCoordinates(j); {
		case slices.Contains(coordinates, name):
			return model.Expr(name), nil
		case j.Name != name:
			joints = append(joints, j.Name)
		case len(coordinates) == 0:
			return "", fmt.Errorf("joint %q has no angle or travel to read", name)
		case len(coordinates) > 1:
			return "", fmt.Errorf("joint %q has two coordinates; name %s", name, strings.Join(coordinates, " or "))
		default:
			return model.Expr(coordinates[0]), nil
		}
	}
	return "", fmt.Errorf("unknown joint %q%s", name, suggest.Choices(name, joints))
}
