# A four-bar with one gyroscope, on its coupler. The filter finds the crank's angle from it.
format: 1
name: four-bar with a gyroscope
parameters: {g: 9.81, start: 0}
gravity: [0, -g]
points: {A: [0, 0], B: [1, sqrt(3)], C: [8.412459327, 4.741277740], D: [10, 0]}
bodies:
  crank: {mass: 2, rod: [A, B]}
  coupler: {mass: 8, rod: [B, C]}
  rocker: {mass: 5, rod: [C, D]}
joints:
  drive: {type: revolute, bodies: [ground, crank], at: A}
  elbow: {type: revolute, bodies: [crank, coupler], at: B}
  knee: {type: revolute, bodies: [coupler, rocker], at: C}
  foot: {type: revolute, bodies: [ground, rocker], at: D}
initial: [drive.angle = start]
outputs:
  angle: drive.angle
sensors:
  gyro: {type: gyroscope, body: coupler, noise: 1e-3}
unknowns:
  g: {deviation: 1}
filter: {coordinates: [drive.angle], deviation: 0.2, noise: 0.03}
simulation: {duration: 10, step: 5e-3}
