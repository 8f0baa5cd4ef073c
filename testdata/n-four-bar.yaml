# N parallelograms in a row. With N = 2 it is double-four-bar.yaml.
format: 1
name: N-loop four-bar
parameters: {N: 2}
gravity: [0, -9.81]
subassemblies:
  crank:
    repeat: N + 1
    translate: [i, 0]
    include:
      points: {A: [0, 0], B: [0, 1]}
      bodies:
        bar: {mass: 1, rod: [A, B]}
      joints:
        base: {type: revolute, bodies: [ground, bar], at: A}
  coupler:
    repeat: N
    translate: [i, 1]
    attach:
      left: crank[i].bar
      right: crank[i + 1].bar
    include:
      bodies:
        bar: {mass: 1, rod: [[0, 0], [1, 0]]}
      joints:
        start: {type: revolute, bodies: [left, bar], at: [0, 0]}
        end: {type: revolute, bodies: [right, bar], at: [1, 0]}
initial:
  - der(crank[0].bar.B.x) = 1
outputs:
  x: crank[0].bar.B.x
  y: crank[0].bar.B.y
  energy: energy
simulation: {duration: 10, step: 1e-3, sample: 0.05}
