# An off-road kart with its driver: a live rear axle on a swing arm, and a leading arm
# for each front wheel. x is forward, y left and z up. It is drawn at rest, with its
# springs preloaded. The numbers are plausible, not those of a real vehicle.
format: 1
name: kart
inputs:
  torque: 0     # N m, from the gearbox on the swing arm to the rear axle
gravity: [0, 0, -9.81]
points:
  rear: [-0.55, 0, 0.2]
  rear_left: [-0.55, 0.55, 0.2]
  rear_right: [-0.55, -0.55, 0.2]
  front_left: [0.7, 0.5, 0.2]
  front_right: [0.7, -0.5, 0.2]
bodies:
  chassis: {mass: 150, center: [0, 0, 0.42], inertia: [12, 28, 32]}
  swing: {mass: 8, center: [-0.2, 0, 0.15], inertia: [0.4, 0.45, 0.8]}
  axle: {mass: 16, center: rear, inertia: [3.6, 0.3, 3.6]}
  left_arm: {mass: 2, center: [0.55, 0.42, 0.2], inertia: [0.005, 0.02, 0.02]}
  right_arm: {mass: 2, center: [0.55, -0.42, 0.2], inertia: [0.005, 0.02, 0.02]}
  left_wheel: {mass: 4, center: front_left, inertia: [0.05, 0.09, 0.05]}
  right_wheel: {mass: 4, center: front_right, inertia: [0.05, 0.09, 0.05]}
joints:
  rear_pivot: {type: revolute, bodies: [chassis, swing], at: [0.25, 0, 0.1], axis: [0, 1, 0], stiffness: 8000, damping: 500, rest: -0.085}
  bearing: {type: revolute, bodies: [swing, axle], at: rear, axis: [0, 1, 0]}
  left_pivot: &arm {type: revolute, bodies: [chassis, left_arm], at: [0.4, 0.4, 0.2], axis: [0, 1, 0], stiffness: 450, damping: 30, rest: 0.23}
  right_pivot: {<<: *arm, bodies: [chassis, right_arm], at: [0.4, -0.4, 0.2]}
  left_hub: {type: revolute, bodies: [left_arm, left_wheel], at: front_left, axis: [0, 1, 0]}
  right_hub: {type: revolute, bodies: [right_arm, right_wheel], at: front_right, axis: [0, 1, 0]}
forces:
  drive: {type: actuator, joint: bearing, effort: torque}
  drag: {type: force, body: chassis, at: [0, 0, 0.42], vector: [-0.4*der(chassis.x)*abs(der(chassis.x)), 0, 0]}
  rear_left_tyre: &tyre
    type: tyre
    bodies: [ground, axle]
    at: rear_left
    axis: [0, 1, 0]
    plane: [0, 0, 0]
    radius: 0.2065
    width: 0.18
    stiffness: [60000, 50000, 80000]
    damping: 200
    angular: {stiffness: 500, damping: 2}
    resistance: 0.02
    load: 500
  rear_right_tyre: {<<: *tyre, at: rear_right}
  front_left_tyre: {<<: *tyre, bodies: [ground, left_wheel], at: front_left, radius: 0.2048}
  front_right_tyre: {<<: *tyre, bodies: [ground, right_wheel], at: front_right, radius: 0.2048}
outputs:
  axle_speed: der(bearing.angle)   # rad/s
  pitch: -chassis.pitch/deg        # degrees, nose up positive
  speed: der(chassis.x)            # m/s
simulation: {duration: 10, step: 1e-3, integrator: genalpha, rho: 0.8}
