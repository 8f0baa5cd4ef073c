# A crank and rocker of uniform rods, whose crank goes round under gravity. Lee and Vahid (2011)
# time a four-bar linkage at a step of 10 ms, and give no other data.
format: 1
name: four-bar linkage
parameters: {m_crank: 1, m_coupler: 2, m_rocker: 1.5, g: 9.81}
inputs: {torque: 0}
gravity: [0, -g]
points:
  A: [0, 0]
  B: [0, 0.4]
  C: [1.2, 0.9]
  D: [1.2, 0]
bodies:
  crank: {mass: m_crank, rod: [A, B]}
  coupler: {mass: m_coupler, rod: [B, C]}
  rocker: {mass: m_rocker, rod: [D, C]}
joints:
  drive: {type: revolute, bodies: [ground, crank], at: A}
  knee: {type: revolute, bodies: [crank, coupler], at: B}
  wrist: {type: revolute, bodies: [coupler, rocker], at: C}
  foot: {type: revolute, bodies: [ground, rocker], at: D}
forces:
  motor: {type: actuator, joint: drive, effort: torque}
initial:
  - der(drive.angle) = 3
outputs:
  crank: drive.angle
  rocker: foot.angle
  energy: energy
simulation: {duration: 10, step: 0.01}
