# Two uniform rods, released at rest from the horizontal. Lee and Vahid (2011) time a double
# pendulum at a step of 10 ms, and give no other data.
format: 1
name: double pendulum
parameters: {m1: 1, m2: 1, l1: 1, l2: 1, g: 9.81}
gravity: [0, -g]
points:
  O: [0, 0]
  A: [l1, 0]
  B: [l1 + l2, 0]
bodies:
  upper: {mass: m1, rod: [O, A]}
  lower: {mass: m2, rod: [A, B]}
joints:
  shoulder: {type: revolute, bodies: [ground, upper], at: O}
  elbow: {type: revolute, bodies: [upper, lower], at: A}
outputs:
  upper: upper.angle
  lower: lower.angle
  energy: energy
simulation: {duration: 10, step: 0.01}
