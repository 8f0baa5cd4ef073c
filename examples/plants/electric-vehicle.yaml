# A small electric car follows a speed cycle. It has no bodies: all of it is components.
format: 1
name: electric vehicle
parameters:
  mass: 1500
  radius: 0.3
  ratio: 9
  drag: 0.5*1.2*0.65   # ½ ρ Cd A, in N s²/m²
  rolling: 0.011       # share of the load on the tyres
  most_current: 500
  most_brake: 9000     # N
inputs:
  slope: 0             # rad, uphill
  manual: 0            # at 1, the input pedal replaces the driver
  pedal: 0             # from -1, full braking, to 1
curves:
  cycle: {x: [0, 2, 10, 18, 30, 42, 56, 60], y: [0, 0, 14, 14, 27, 27, 0, 0], outside: repeat}  # m/s
  open_circuit: {x: [0, 0.02, 0.1, 0.5, 0.9, 1], y: [0, 290, 335, 360, 390, 403], interpolation: monotone}  # V, by charge
define:
  # The driver anticipates the cycle's acceleration, and keeps a foot on the brake at a halt.
  foresight: if(cycle(t) > 0, 0.33*der(cycle(t)), -0.3)
  demand: min(max(if(manual > 0.5, pedal, foresight + driver.output), -1), 1)
  # The motor does the first half of the braking. That fades below 2 m/s, and the brakes do the rest.
  electric: max(demand, -0.5*min(max(car.speed/2, 0), 1))

components:
  driver: {type: pid, error: cycle(t) - car.speed, kp: 1, ki: 0.5, lower: -1, upper: 1}
  regulator: {type: pid, error: most_current*electric - motor.i, kp: 5e-4, ki: 0.05, lower: -1, upper: 1}

  battery: {type: battery, emf: open_circuit(battery.charge), capacity: 110*3600, initial_charge: 0.8, R: 0.07, R1: 0.03, tau: 20}
  converter: {type: converter, duty: regulator.output}
  winding: {type: variable_resistor, R: 0.03*(1 + 0.0039*(copper.temperature - 293.15))}
  motor: {type: dc_motor, R: 0, L: 5e-4, K: 0.3, J: 0.04, damping: 2e-3}

  gearbox: {type: gear, ratio: ratio}
  wheel: {type: wheel, radius: radius}
  car: {type: mass, m: mass}
  air: {type: force_source, force: -drag*car.speed*abs(car.speed)}
  hill: {type: force_source, force: -9.81*mass*sin(slope)}
  tyres: {type: friction, limit: 9.81*mass*rolling*cos(slope)}
  brakes: {type: friction, limit: most_brake*(electric - demand)}

  copper: {type: heat_capacity, C: 6000}
  jacket: {type: thermal_conductor, G: 60}
  coolant: {type: temperature_source, temperature: 293.15}

connections:
  - [battery.p, converter.p]
  - [converter.out_p, winding.p]
  - [winding.n, motor.p]
  - [battery.n, converter.n, converter.out_n, motor.n, ground]
  - [motor.shaft, gearbox.a]
  - [gearbox.b, wheel.shaft]
  - [wheel.flange, car.flange, air.flange, hill.flange, tyres.a, brakes.a]
  - [winding.heat, motor.heat, copper.port, jacket.a]
  - [jacket.b, coolant.port]

outputs:
  target: cycle(t)
  speed: car.speed
  distance: car.position
  pedal: demand
  motor_current: motor.i
  battery_current: battery.current
  battery_voltage: battery.v
  charge: battery.charge
  temperature: copper.temperature
simulation: {duration: 60, step: 1e-3, sample: 0.1}
