# A DC motor under PI voltage control lifts an arm: testdata/motor-pendulum.yaml, wired from components.
format: 1
name: motor pendulum from components
inputs: {target: 2}
gravity: [0, -9.81]
bodies:
  arm: {mass: 1.2, rod: [[0, 0], [0, -0.5]]}
joints:
  pivot: {type: revolute, bodies: [ground, arm], at: [0, 0]}
components:
  control: {type: pid, error: target - pivot.angle, kp: 10, ki: 12}
  supply: {type: voltage_source, voltage: control.output}
  motor: {type: dc_motor, R: 2, L: 0.05, K: 1.2, damping: 0.05}
connections:
  - [supply.p, motor.p]
  - [supply.n, motor.n, ground]
  - [motor.shaft, pivot]
initial:
  - motor.i = 0.5
outputs:
  angle: pivot.angle
  rate: der(pivot.angle)
  current: motor.i
  integral: control.integral/control.ki
  fy: pivot.fy
simulation: {duration: 4, step: 5e-4, sample: 0.02}
