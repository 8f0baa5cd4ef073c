package model

// Sensor is an instrument that a Kalman filter reads (see docs/observers.md).
// It has no effect on a simulation.
type Sensor struct {
	Label
	// Type is "encoder", "gyroscope", "accelerometer", or empty for one that reads Value.
	Type string
	// Value is any expression that an output could be.
	Value Expr
	// Joint is an encoder's joint, or one of its coordinates, as in "cardan.angle2".
	Joint string
	// Body carries a gyroscope or an accelerometer, the latter at the point At.
	// Axis is the direction that it senses, along the body's own axes.
	Body     string
	At, Axis Expr
	// Noise is the standard deviation of one reading.
	Noise Expr
	// Wrap, if given, is the period of a reading that starts over, such as 2*pi.
	Wrap Expr
	// Bias, if given, has the filter estimate an offset of the readings.
	Bias Uncertainty
}

// Uncertainty says how little is known of a number.
type Uncertainty struct {
	// Deviation is the standard deviation of the first guess.
	Deviation Expr
	// Drift is the standard deviation that the number gains in one second, as a random walk.
	Drift Expr
}

// Unknown marks a parameter or an input for the filter to estimate, or gives a
// state, a coordinate or a speed an uncertainty of its own. The label names it.
type Unknown struct {
	Label
	Uncertainty
	// Min and Max, if given, bound the estimate.
	Min, Max Expr
}

// Filter holds the settings of a Kalman filter.
type Filter struct {
	Position string
	// Type is "exact" (also if empty), "error", "force", "discrete" or "unscented".
	Type string
	// Coordinates names independent coordinates; those that lack are chosen.
	Coordinates []string
	// Deviation is that of the first guess of each coordinate, speed and state.
	Deviation Expr
	// Noise is the standard deviation that the model's errors give a speed in one second.
	Noise Expr
	// Drift is the same for the accelerations whose forces the type "force" estimates.
	Drift Expr
	// Gate, if given, rejects a reading that is more standard deviations than this from its prediction.
	Gate Expr
}

// Encoder returns a sensor of a joint's angle in rad, or its travel in m.
func Encoder(joint string, noise Expr) Sensor {
	return Sensor{Type: "encoder", Joint: joint, Noise: noise}
}

// Gyroscope returns a sensor of a body's angular velocity about an axis fixed in
// it, in rad/s. The axis is empty in a planar model.
func Gyroscope(body string, axis, noise Expr) Sensor {
	return Sensor{Type: "gyroscope", Body: body, Axis: axis, Noise: noise}
}

// Accelerometer returns a sensor of a point's acceleration less gravity, along an
// axis fixed in the body, in m/s². At rest and pointing up, it reads +g.
func Accelerometer(body string, at, axis, noise Expr) Sensor {
	return Sensor{Type: "accelerometer", Body: body, At: at, Axis: axis, Noise: noise}
}

// Sensor adds a sensor.
func (m *Model) Sensor(name string, sensor Sensor) *Sensor {
	sensor.Name = name
	return add(&m.Sensors, sensor)
}

// Unknown marks what the filter is to estimate.
func (m *Model) Unknown(name string, unknown Unknown) *Unknown {
	unknown.Name = name
	return add(&m.Unknowns, unknown)
}
