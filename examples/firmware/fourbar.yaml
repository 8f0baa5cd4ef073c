# The four-bar of Sanjurjo et al. (2017), with a motor and an encoder on its crank.
format: 1
name: four-bar
parameters: {g: 9.81, start: pi/3}
inputs: {torque: 0}
gravity: [0, -g]
points:
  A: [0, 0]
  B: [2, 0]
  C: [8.4375, 4.749588797990833]
  D: [10, 0]
bodies:
  crank: {mass: 2, rod: [A, B]}
  coupler: {mass: 8, rod: [B, C]}
  rocker: {mass: 5, rod: [D, C]}
joints:
  shaft: {type: revolute, bodies: [ground, crank], at: A}
  elbow: {type: revolute, bodies: [crank, coupler], at: B}
  knee: {type: revolute, bodies: [coupler, rocker], at: C}
  foot: {type: revolute, bodies: [ground, rocker], at: D}
forces:
  motor: {type: actuator, joint: shaft, effort: torque}
initial:
  - shaft.angle = start
outputs:
  angle: shaft.angle
  rate: der(shaft.angle)
simulation: {step: 5e-3, duration: 10}
sensors:
  encoder: {type: encoder, joint: shaft, noise: pi/180}
filter: {type: exact, coordinates: [shaft.angle], deviation: 0.2, noise: 0.3}
