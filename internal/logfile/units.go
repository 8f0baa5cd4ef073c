package logfile

import (
	"math"
	"strings"
)

var secondsIn = map[string]float64{
	"s": 1, "sec": 1, "second": 1, "seconds": 1, "ms": 1e-3, "msec": 1e-3, "us": 1e-6, "µs": 1e-6, "μs": 1e-6, "ns": 1e-9, "min": 60, "h": 3600,
}

// factors turn common units into SI. The unit g is left out, as it may be a mass or an acceleration.
var factors = map[string]float64{
	"": 1, "-": 1, "1": 1, "m": 1, "rad": 1, "kg": 1, "N": 1, "Nm": 1, "J": 1, "W": 1, "Pa": 1, "V": 1, "A": 1, "Hz": 1,
	"deg": math.Pi / 180, "degree": math.Pi / 180, "degrees": math.Pi / 180, "°": math.Pi / 180, "dps": math.Pi / 180,
	"mrad": 1e-3, "rev": 2 * math.Pi, "rpm": math.Pi / 30, "RPM": math.Pi / 30,
	"km": 1e3, "cm": 1e-2, "mm": 1e-3, "um": 1e-6, "µm": 1e-6, "μm": 1e-6, "in": 0.0254, "ft": 0.3048,
	"kN": 1e3, "mN": 1e-3, "kNm": 1e3, "mNm": 1e-3, "Nmm": 1e-3, "kW": 1e3, "kJ": 1e3,
	"kPa": 1e3, "MPa": 1e6, "bar": 1e5, "mV": 1e-3, "mA": 1e-3,
}

// toSI returns the factor for a unit, which may be per a time or its square. It is 1 for one that is not known.
func toSI(unit string) (factor float64, known bool) {
	unit, per, divided := strings.Cut(strings.NewReplacer(" ", "", "·", "", "*", "", ".", "", "^2", "²", "s2", "s²").Replace(unit), "/")
	if factor = factors[unit]; factor == 0 {
		factor = secondsIn[unit]
	}
	if divided {
		per, squared := strings.CutSuffix(per, "²")
		if factor /= secondsIn[per]; squared {
			factor /= secondsIn[per]
		}
	}
	if !(factor > 0) || math.IsInf(factor, 0) {
		return 1, false
	}
	return factor, true
}
