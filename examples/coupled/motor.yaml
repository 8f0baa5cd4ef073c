# A geared DC motor, seen from its output shaft.
format: 1
name: motor
parameters: {R: 2, L: 0.002, K: 1.2}
inputs: {voltage: 0, load: 0}
points:
  O: [0, 0]
bodies:
  rotor: {mass: 1, center: O, inertia: 0.02}
joints:
  bearing: {type: revolute, bodies: [ground, rotor], at: O}
states:
  current: {rate: (voltage - R*current - K*der(bearing.angle))/L}
forces:
  drive: {type: actuator, joint: bearing, effort: K*current + load}
outputs:
  angle: bearing.angle
  speed: der(bearing.angle)
  current: current
