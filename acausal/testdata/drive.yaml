# All that components add to a step: states, a stiff one, samples, a nonlinear root, and a solved start.
format: 1
name: drive
inputs: {target: 1}
gravity: [0, -9.81]
bodies:
  arm: {mass: 1.2, rod: [[0, 0], [0, -0.5]]}
joints:
  pivot: {type: revolute, bodies: [ground, arm], at: [0, 0]}
types:
  cable:
    parameters: {R: 0.5}
    ports: {p: electrical, n: electrical}
    equations: [p.i + n.i = 0, p.v - n.v = R*p.i*(1 + 0.02*p.i^2)]
components:
  control: {type: sampled_pid, period: 0.01, error: target - pivot.angle, kp: 10, ki: 12, kd: 1, lower: -24, upper: 24}
  supply: {type: voltage_source, voltage: 1 + control.output, n: ground}
  lead: {type: cable, p: supply.p}
  smoothing: {type: capacitor, C: 2e-6, p: lead.n, n: ground}
  motor: {type: dc_motor, R: 2, L: 1e-3, K: 0.05, J: 1e-5, p: lead.n, n: ground}
  box: {type: gear, ratio: 30, a: motor.shaft, b: pivot}
  winding: {type: heat_capacity, C: 5, port: motor.heat}
initial: [der(smoothing.v) = 0, der(motor.i) = 0]
outputs: {angle: pivot.angle, current: lead.p.i, voltage: supply.v, temperature: winding.temperature}
simulation: {duration: 1, step: 1e-3, sample: 0.05}
