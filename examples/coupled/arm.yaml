# An arm of 0.5 m that hangs from the end of a flexible shaft. The inputs move the shaft's other end.
format: 1
name: arm
parameters: {mass: 1.2, stiffness: 200, damping: 0.3}
inputs: {shaft_angle: 0, shaft_speed: 0}
gravity: [0, -9.81]
points:
  O: [0, 0]
  P: [0, -0.5]
bodies:
  arm: {mass: mass, rod: [O, P]}
joints:
  pivot: {type: revolute, bodies: [ground, arm], at: O}
define:
  torque: stiffness*(shaft_angle - pivot.angle) + damping*(shaft_speed - der(pivot.angle))
forces:
  shaft: {type: actuator, joint: pivot, effort: torque}
outputs:
  angle: pivot.angle
  reaction: -torque
simulation: {step: 2e-3}
