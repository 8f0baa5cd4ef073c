# A knuckle-boom crane lifts a hanging load, reaches out and returns. One pump feeds two rams.
format: 1
name: hydraulic crane
parameters:
  payload: 1000
  boom_mass: 300
  jib_mass: 150
  relief_pressure: 200e5
  pump_speed: 1500*2*pi/60
inputs:
  manual: 0        # at 1, the levers replace the controllers
  lift_lever: 0    # from -1 to 1, which extends the ram
  reach_lever: 0
gravity: [0, -9.81]
points:
  S: [0, 3]        # shoulder
  E: [4, 4]        # elbow
  T: [7, 3]        # tip
  H: [7, 1.8]      # hook
  lift_foot: [0.3, 1.7]
  lift_eye: [1.2, 3.15]
  reach_foot: [2.4, 3.3]
  reach_eye: [4.5, 3.45]
bodies:
  boom: {mass: boom_mass, rod: [S, E]}
  jib: {mass: jib_mass, rod: [E, T]}
  load: {mass: payload, center: H, inertia: 100}
joints:
  shoulder: {type: revolute, bodies: [ground, boom], at: S}
  elbow: {type: revolute, bodies: [boom, jib], at: E}
  swivel: {type: revolute, bodies: [jib, load], at: T, damping: 2000}
forces:
  # Springs without stiffness: the lines along which the rams act.
  lift_line: {type: spring, bodies: [ground, boom], from: lift_foot, to: lift_eye}
  reach_line: {type: spring, bodies: [boom, jib], from: reach_foot, to: reach_eye}

types:
  # A ram, its valve, and a controller of its extension.
  axis:
    parameters: {bore: 0.1, rod: 0.06, stroke: 0.5, start: 0}
    inputs: {target: start, lever: 0}
    ports: {supply: hydraulic, tank: hydraulic, line: translational}
    components:
      control: {type: pid, error: target - ram.extension, kp: 15, lower: -1, upper: 1}
      spool: {type: transfer_function, input: "if(manual > 0.5, lever, control.output)", numerator: [1], denominator: [0.03, 1]}
      valve: {type: valve, opening: spool.output, nominal_flow: 30e-3/60}
      ram: {type: cylinder, area_a: pi/4*bore^2, area_b: pi/4*(bore^2 - rod^2), stroke: stroke, initial_extension: start, damping: 2e5}
    connections:
      - [supply, valve.supply]
      - [tank, valve.tank]
      - [valve.a, ram.a]
      - [valve.b, ram.b]
      - [ram.rod, line]

curves:
  lift_plan: {x: [0, 1, 9, 18, 27, 30], y: [0.25, 0.25, 0.55, 0.55, 0.25, 0.25], interpolation: monotone}
  reach_plan: {x: [0, 7, 13, 16, 23, 30], y: [0.35, 0.35, 0.52, 0.52, 0.35, 0.35], interpolation: monotone}
components:
  engine: {type: speed_source, speed: pump_speed}
  pump: {type: pump, displacement: 40e-6/(2*pi), leakage: 2e-12}
  hose: {type: volume, volume: 2e-3}
  relief: {type: relief_valve, cracking: relief_pressure, conductance: 1e-9}
  lift: {type: axis, bore: 0.125, rod: 0.07, stroke: 0.8, start: 0.25, target: lift_plan(t), lever: lift_lever}
  reach: {type: axis, bore: 0.1, rod: 0.06, stroke: 0.6, start: 0.35, target: reach_plan(t), lever: reach_lever}
connections:
  - [engine.flange, pump.shaft]
  - [pump.b, hose.port, relief.a, lift.supply, reach.supply]
  - [pump.a, relief.b, lift.tank, reach.tank, ground]
  - [lift.line, lift_line]
  - [reach.line, reach_line]

# The rams start by holding the moments of the weights about the shoulder and the elbow.
initial:
  - lift.ram.force*cross(lift_eye - S, unit(lift_eye - lift_foot)) = 9.81*(boom_mass*boom.x + jib_mass*jib.x + payload*load.x)
  - reach.ram.force*cross(reach_eye - E, unit(reach_eye - reach_foot)) = 9.81*(jib_mass*(jib.x - E.x) + payload*(load.x - E.x))
  - lift.ram.pressure_b = 40e5
  - reach.ram.pressure_b = 40e5

outputs:
  load: load.center
  lift_extension: lift.ram.extension
  reach_extension: reach.ram.extension
  supply_pressure: hose.pressure
  lift_pressure_a: lift.ram.pressure_a
  lift_pressure_b: lift.ram.pressure_b
  reach_pressure_a: reach.ram.pressure_a
  reach_pressure_b: reach.ram.pressure_b
  relief_flow: relief.flow
simulation: {duration: 30, step: 1e-3, sample: 0.05}
