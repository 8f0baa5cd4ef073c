package plants_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The data of electric-vehicle.yaml, in SI units.
const (
	vehicleFile = "electric-vehicle.yaml"

	carMass, carWeight = 1500.0, 1500 * 9.81
	carDrag, carTyres  = 0.39, 0.011
	carGearing         = 9 / 0.3 // rad/m
	carInertia         = carMass + 0.04*carGearing*carGearing
	carViscosity       = 2e-3 * carGearing * carGearing
	carPull            = 0.3 * carGearing // N/A
	carCurrent         = 500
	carAmbient         = 293.15
)

func windingResistance(temperature float64) float64 {
	return 0.03 * (1 + 0.0039*(temperature-carAmbient))
}

func TestTheDriverFollowsTheCycle(t *testing.T) {
	r := newRig(t, vehicleFile, nil, nil)
	assert.Zero(t, r.get("speed"))
	for k := range 600 {
		r.to(0.1 * float64(k+1))
		require.InDelta(t, r.get("target"), r.get("speed"), 1/3.6, "t = %g", r.Time())
	}
	const area = 8*7 + 8*14 + 12*20.5 + 12*27 + 14*13.5
	assert.InEpsilon(t, area, r.get("distance"), 0.005)
	assert.InDelta(t, 0, r.get("speed"), 1e-9)
	assert.Zero(t, r.Stats().Capped)
}

// At a fixed pedal, the pull meets drag, the motor's viscosity, rolling resistance and the slope.
// The copper then loses to the coolant all that its resistance and the viscosity make.
func TestSteadySpeedAndTemperature(t *testing.T) {
	for _, c := range []struct{ pedal, slope float64 }{{0.1, 0}, {0.25, 0.05}, {0, -0.03}} {
		r := newRig(t, vehicleFile, settings{"manual": 1, "pedal": c.pedal, "slope": c.slope}, nil)
		require.NoError(t, r.SetStepSize(0.02))
		r.to(1200) // over ten times the slowest time constant

		current := c.pedal * carCurrent
		spare := carPull*current - carWeight*(math.Sin(c.slope)+carTyres*math.Cos(c.slope))
		speed := (math.Sqrt(carViscosity*carViscosity+4*carDrag*spare) - carViscosity) / (2 * carDrag)
		assert.InEpsilon(t, speed, r.get("speed"), 1e-4, "%+v", c)

		temperature := r.get("temperature")
		heat := windingResistance(temperature)*current*current + carViscosity*speed*speed
		assert.InEpsilon(t, heat, 60*(temperature-carAmbient), 1e-3, "%+v", c)
	}
}

// The rotor adds to the mass, by the square of the gearing.
func TestAcceleration(t *testing.T) {
	r := newRig(t, vehicleFile, settings{"manual": 1, "pedal": 1}, probes{"acceleration": "der(car.speed)"}).to(3)
	v, current := r.get("speed"), r.get("motor_current")
	assert.InEpsilon(t, carCurrent, current, 0.01)
	assert.InEpsilon(t, (carPull*current-carWeight*carTyres*(1+1e-8*v)-carViscosity*v-carDrag*v*v)/carInertia, r.get("acceleration"), 1e-9)
}

// What leaves the battery's terminals is in the motion, the height, the air, the tyres, the brakes and the heat.
func TestEnergyFromBatteryToRoad(t *testing.T) {
	const slope, end = 0.02, 50 // it ends while the motor and the brakes both slow the car
	r := newRig(t, vehicleFile, settings{"slope": slope}, probes{"braking": "brakes.loss"})
	sums := r.integrate(end,
		func() float64 { return r.get("battery_voltage") * r.get("battery_current") },
		func() float64 { return r.get("battery_current") },
		func() float64 {
			v := math.Abs(r.get("speed"))
			return carDrag*v*v*v + carWeight*carTyres*math.Cos(slope)*v
		},
		func() float64 { return r.get("braking") },
		func() float64 { return 60 * (r.get("temperature") - carAmbient) },
	)
	delivered, charge, road, brakes, cooled := sums[0], sums[1], sums[2], sums[3], sums[4]
	v, i := r.get("speed"), r.get("motor_current")
	stored := carInertia*v*v/2 + 5e-4*i*i/2 + carWeight*math.Sin(slope)*r.get("distance") + 6000*(r.get("temperature")-carAmbient)
	assert.InEpsilon(t, delivered, stored+road+brakes+cooled, 1e-5)
	assert.InEpsilon(t, charge, (0.8-r.get("charge"))*110*3600, 1e-5)
	assert.Negative(t, r.get("battery_current"), "braking charges the battery")
}

// Friction holds without creep, and lets go when the slope's pull exceeds it.
func TestParkingOnAHill(t *testing.T) {
	const slope = 0.1
	r := newRig(t, vehicleFile, settings{"manual": 1, "pedal": -0.5, "slope": slope}, nil)
	parked := r.to(5).get("distance")
	assert.InDelta(t, 0, parked, 1e-4)
	assert.InDelta(t, parked, r.to(20).get("distance"), 1e-7)

	r.set("pedal", 0)
	want := -carWeight * (math.Sin(slope) - carTyres*math.Cos(slope)) / carInertia
	assert.InEpsilon(t, want, r.to(21).get("speed"), 0.02) // the regulator's lag leaves a small current
}
