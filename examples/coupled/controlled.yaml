# The same, with a controller in Python that sets the voltage every 10 ms. Start these in turn:
#   mbs cosim examples/coupled/controlled.yaml --out result.csv
#   python3 examples/coupled/controller.py 7400
format: 1
subsystems:
  motor: {model: motor.yaml, step: 1e-4}
  arm: {model: arm.yaml, step: 2e-3}
  controller: {listen: 7400, step: 0.01, timeout: 60}
connections:
  - {from: motor.angle, to: arm.shaft_angle}
  - {from: motor.speed, to: arm.shaft_speed}
  - {from: arm.reaction, to: motor.load}
  - {from: arm.angle, to: controller.angle, order: 0}
  - {from: controller.voltage, to: motor.voltage, order: 0}
constants: {controller.target: 1}
outputs: {angle: arm.angle, voltage: controller.voltage}
simulation: {duration: 8, sample: 0.02, order: 2}
