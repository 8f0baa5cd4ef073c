package yaml

import "mbs/model"

var sensorKeys = []key[model.Sensor]{
	{"type", func(s *model.Sensor) field { return (*word)(&s.Type) }},
	{"value", func(s *model.Sensor) field { return (*expression)(&s.Value) }},
	{"joint", func(s *model.Sensor) field { return (*word)(&s.Joint) }},
	{"body", func(s *model.Sensor) field { return (*word)(&s.Body) }},
	{"at", func(s *model.Sensor) field { return (*expression)(&s.At) }},
	{"axis", func(s *model.Sensor) field { return (*expression)(&s.Axis) }},
	{"noise", func(s *model.Sensor) field { return (*expression)(&s.Noise) }},
	{"wrap", func(s *model.Sensor) field { return (*expression)(&s.Wrap) }},
	{"bias", func(s *model.Sensor) field { return record[model.Uncertainty]{&s.Bias, uncertaintyKeys} }},
}

var uncertaintyKeys = []key[model.Uncertainty]{
	{"deviation", func(u *model.Uncertainty) field { return (*expression)(&u.Deviation) }},
	{"drift", func(u *model.Uncertainty) field { return (*expression)(&u.Drift) }},
}

var unknownKeys = append(embedded(uncertaintyKeys, func(u *model.Unknown) *model.Uncertainty { return &u.Uncertainty }),
	key[model.Unknown]{"min", func(u *model.Unknown) field { return (*expression)(&u.Min) }},
	key[model.Unknown]{"max", func(u *model.Unknown) field { return (*expression)(&u.Max) }},
)

var filterKeys = []key[model.Filter]{
	{"type", func(f *model.Filter) field { return (*word)(&f.Type) }},
	{"coordinates", func(f *model.Filter) field { return (*names)(&f.Coordinates) }},
	{"deviation", func(f *model.Filter) field { return (*expression)(&f.Deviation) }},
	{"noise", func(f *model.Filter) field { return (*expression)(&f.Noise) }},
	{"drift", func(f *model.Filter) field { return (*expression)(&f.Drift) }},
	{"gate", func(f *model.Filter) field { return (*expression)(&f.Gate) }},
}
