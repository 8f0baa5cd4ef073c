# A radar on a two-axis gimbal follows a fixed target from a weaving aircraft.
# x is ahead, y to the left and z up. The gimbal's axes cross at the aircraft's centre.
format: 1
name: radar gimbal
parameters:
  target_x: 45
  target_y: 14
  target_z: -12
  speed: 8        # m/s
  weave: 1.2      # rad/s
  shake: 5e-4     # rad, of the airframe at 63 Hz
  kp: 40          # V/rad; both axes have the same gains
  ki: 40
  kd: 0.5
gravity: [0, 0, -9.81]

types:
  # The target lies on the beam: it has no offset along either direction across it.
  line_of_sight:
    parameters: {target_x: 1, target_y: 0, target_z: 0}
    inputs: {x: 0, y: 0, z: 0, roll: 0, pitch: 0, yaw: 0}
    define:
      # The way to the target, turned by yaw, pitch and roll into the aircraft's axes.
      forward: (target_x - x)*cos(yaw) + (target_y - y)*sin(yaw)
      sideways: (target_y - y)*cos(yaw) - (target_x - x)*sin(yaw)
      upward: forward*sin(pitch) + (target_z - z)*cos(pitch)
      ahead: forward*cos(pitch) - (target_z - z)*sin(pitch)
      left: sideways*cos(roll) + upward*sin(roll)
      above: upward*cos(roll) - sideways*sin(roll)
    variables:
      azimuth: {guess: "if(ahead < 0, if(left < 0, -pi, pi), 0)"}  # picks the root that faces the target
      elevation: {guess: 0}
    equations:
      - left*cos(azimuth) - ahead*sin(azimuth) = 0
      - above*cos(elevation) - (ahead*cos(azimuth) + left*sin(azimuth))*sin(elevation) = 0

  # A geared DC motor, whose voltage a PID controller sets.
  drive:
    inputs: {demand: 0}
    ports: {flange: rotational}
    components:
      control: {type: pid, error: demand - flange.angle, kp: kp, ki: ki, kd: kd, filter: 2e-3, lower: -28, upper: 28}
      supply: {type: voltage_source, voltage: control.output}
      motor: {type: dc_motor, R: 2, L: 2e-3, K: 0.08, J: 2e-5, damping: 1e-5}
      gearbox: {type: gear, ratio: 30}
    connections:
      - [supply.p, motor.p]
      - [supply.n, motor.n, ground]
      - [motor.shaft, gearbox.a]
      - [gearbox.b, flange]

define:
  path_x: speed*t
  path_y: 3*(1 - cos(weave*t))
  path_z: 1 - cos(weave*t/2)
  path_roll: -0.5*sin(weave*t) + shake*sin(126*pi*t)
  path_pitch: -0.15*sin(weave*t/2)
  path_yaw: 0.4*sin(weave*t)
  way: "[target_x, target_y, target_z] - aircraft.center"

bodies:
  aircraft: {mass: 25, center: [0, 0, 0], inertia: [4, 5, 8]}
  yoke: {mass: 0.8, center: [0, 0, 0], inertia: [0.012, 0.004, 0.01]}
  dish: {mass: 1.2, center: [0.03, 0, 0], inertia: [0.024, 0.013, 0.013]}
joints:
  azimuth: {type: revolute, bodies: [aircraft, yoke], at: [0, 0, 0], axis: [0, 0, 1]}
  elevation: {type: revolute, bodies: [yoke, dish], at: [0, 0, 0], axis: [0, -1, 0]}
constraints:
  fly_x: aircraft.x = path_x
  fly_y: aircraft.y = path_y
  fly_z: aircraft.z = path_z
  fly_roll: aircraft.roll = path_roll
  fly_pitch: aircraft.pitch = path_pitch
  fly_yaw: aircraft.yaw = path_yaw

shapes:
  # The dish is drawn three times its size.
  fuselage: {type: capsule, body: aircraft, from: [-3, 0, 0], to: [-0.8, 0, 0], radius: 0.25, color: gray}
  radome: {type: sphere, body: aircraft, radius: 0.7, color: "#aaccee40"}
  wing: {type: box, body: aircraft, at: [-1.3, 0, 0.2], size: [0.7, 5, 0.06], color: gray}
  tail: {type: box, body: aircraft, at: [-3, 0, 0.1], size: [0.4, 1.6, 0.05], color: gray}
  fin: {type: box, body: aircraft, at: [-3, 0, 0.5], size: [0.4, 0.05, 0.8], color: gray}
  axle: {type: cylinder, body: yoke, from: [0, -0.6, 0], to: [0, 0.6, 0], radius: 0.05, color: blue}
  reflector: {type: cylinder, body: dish, from: [0.06, 0, 0], to: [0.12, 0, 0], radius: 0.55, color: orange}
  beam: {type: cylinder, body: dish, from: [0, 0, 0], to: [50, 0, 0], radius: 0.05, color: "#ff404080"}
  target: {type: sphere, at: [target_x, target_y, target_z], radius: 0.6, color: green}

components:
  sight:
    type: line_of_sight
    target_x: target_x
    target_y: target_y
    target_z: target_z
    x: path_x
    y: path_y
    z: path_z
    roll: path_roll
    pitch: path_pitch
    yaw: path_yaw
  pan: {type: drive, demand: sight.azimuth, flange: azimuth}
  tilt: {type: drive, demand: sight.elevation, flange: elevation}

outputs:
  error: atan2(norm(cross(dish.ex, way)), dot(dish.ex, way))  # from the beam to the target
  azimuth: azimuth.angle
  elevation: elevation.angle
  sight_azimuth: sight.azimuth
  sight_elevation: sight.elevation
  pan_current: pan.motor.i
  tilt_current: tilt.motor.i
# Nothing here is stiff at 1 ms, so the trapezoidal rule serves, at half the cost of the default.
simulation: {duration: 8, step: 1e-3, sample: 0.01, integrator: trapezoidal}
