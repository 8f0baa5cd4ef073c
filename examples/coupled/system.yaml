# A motor at 0.1 ms lifts an arm at 2 ms, through a flexible shaft.
#   mbs cosim examples/coupled/system.yaml --out result.csv
format: 1
subsystems:
  motor: {model: motor.yaml, step: 1e-4}
  arm: {model: arm.yaml, step: 2e-3, parameters: {mass: 1.2}}
connections:
  - {from: motor.angle, to: arm.shaft_angle}
  - {from: motor.speed, to: arm.shaft_speed}
  - {from: arm.reaction, to: motor.load}
constants: {motor.voltage: 3}
bonds:
  - {effort: arm.reaction, flow: motor.speed}
outputs: [arm.angle, motor.angle, motor.current]
simulation: {duration: 4, sample: 0.02, scheme: slowest-first, order: 2}
