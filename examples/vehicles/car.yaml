# A passenger car on four double wishbones, steered by a rack. x is forward, y left
# and z up, from the road at mid-wheelbase. It is drawn at rest. See docs/vehicles.md.
#
# Derived from the Sedan of Project Chrono (BSD-3-Clause, © 2016 Project Chrono Development Team).
format: 1
name: car
parameters:
  speed: 0      # forward at first, m/s
inputs:
  steer: 0      # the steering wheel's angle, rad, left positive
  drive: 0      # N m on each front wheel
  brake: 0      # N m on each of the four wheels, up to 2000
gravity: [0, 0, -9.81]
define:
  pinion: 0.0081      # rack travel, m/rad
  lock: 0.06/pinion   # rad
points:
  boss: [0.45, 0.38, 0.88]
  shaft: [1.15, 0.38, 0.6]
bodies:
  chassis: {mass: 1550, center: [0.15, 0, 0.55], inertia: [550, 2400, 2700]}
  rack: {mass: 1.889, center: [1.238, 0, 0.3336], inertia: [0.138, 0.00009, 0.138]}
  handwheel: {center: boss}
joints:
  slide: {type: prismatic, bodies: [chassis, rack], at: [1.238, 0, 0.3336], axis: [0, 1, 0]}
  column:
    type: revolute
    bodies: [chassis, handwheel]
    at: boss
    axis: boss - shaft
    armature: 0.04
    limits: [-lock, lock]
    stop: {stiffness: 2000, damping: 2}
subassemblies:
  FL: &front
    include: corner.yaml
    translate: [1.388, 0, 0]
    attach: {chassis: chassis, rack: rack}
    parameters: {rolling: speed}
    inputs: {drive: drive, brake: brake}
  FR: {<<: *front, mirror: [0, 1, 0]}
  RL: &rear
    <<: *front
    translate: [-1.388, 0, 0]
    attach: {chassis: chassis, rack: chassis}
    parameters: {rolling: speed, free_length: 0.600729, reach: 0.324739, cornering: 1.3}
    inputs: {drive: 0, brake: brake}
  RR: {<<: *rear, mirror: [0, 1, 0]}
constraints:
  driver: column.angle = steer
  # Past full lock the rack stays put, and the column's stop pushes back.
  gear: slide.travel = -pinion*min(max(column.angle, -lock), lock)
initial:
  - der(chassis.center) = [speed, 0, 0]
  - chassis.w = [0, 0, 0]
outputs:
  torque: driver.effort   # N m that the driver applies, left positive
  speed: dot(der(chassis.center), chassis.ex)
  yaw_rate: chassis.wz
  lateral_acceleration: dot(der(der(chassis.center)), unit(cross([0, 0, 1], chassis.ex)))
  x: chassis.x
  y: chassis.y
  load_fl: FL.tyre.fz
  load_fr: FR.tyre.fz
  load_rl: RL.tyre.fz
  load_rr: RR.tyre.fz
shapes:
  road: {type: plane}
  floor: {type: box, body: chassis, at: [0, 0, 0.44], size: [2.0, 1.72, 0.48], color: "#2f6fc4"}
  nose: {type: box, body: chassis, at: [2.02, 0, 0.46], size: [0.5, 1.72, 0.44], color: "#2f6fc4"}
  tail: {type: box, body: chassis, at: [-2.04, 0, 0.48], size: [0.56, 1.72, 0.4], color: "#2f6fc4"}
  beam: {type: box, body: chassis, at: [0, 0, 0.42], size: [3.6, 0.8, 0.52], color: "#3a3f46"}
  waist: {type: box, body: chassis, at: [-0.025, 0, 0.74], size: [4.59, 1.72, 0.12], color: "#2f6fc4"}
  cabin: {type: box, body: chassis, at: [-0.4, 0, 1.04], size: [2.0, 1.5, 0.48], color: "#bfe0f555"}
  windscreen: {type: box, body: chassis, at: [0.85, 0, 1.04], rotate: [0, 44*deg, 0], size: [0.69, 1.5, 0.01], color: "#bfe0f588"}
  roof: {type: box, body: chassis, at: [-0.4, 0, 1.3], size: [2.04, 1.54, 0.04], color: "#2f6fc4"}
  left_lamp: {type: box, body: chassis, at: [2.27, 0.62, 0.64], size: [0.02, 0.34, 0.12], color: yellow}
  right_lamp: {type: box, body: chassis, at: [2.27, -0.62, 0.64], size: [0.02, 0.34, 0.12], color: yellow}
  bar: {type: cylinder, body: rack, from: [1.238, -0.42, 0.3336], to: [1.238, 0.42, 0.3336], radius: 0.015, color: red}
  grip: {type: cylinder, body: handwheel, from: boss, to: boss + 0.03*(shaft - boss), radius: 0.18, color: black}
  mark: {type: sphere, body: handwheel, at: [0.51, 0.38, 1.04], radius: 0.025, color: red}
# Unrolled, the code that steps this car and reads its torque would crowd the processor's caches.
simulation: {duration: 5, step: 1e-3, sample: 0.01, formulation: index3, integrator: genalpha, rho: 0.8, solver: sparse}
