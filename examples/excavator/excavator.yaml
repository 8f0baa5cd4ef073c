# Each part is drawn in its own frame, with x along it and z up. Every pin is a
# revolute joint, so each of the four loops has three redundant equations.
format: 1
name: excavator
parameters: {payload: 1000}
inputs: {heading: 0}
gravity: [0, 0, -9.81]
bodies:
  house:
    mass: 9000
    center: [-1, 0, 0.7]
    inertia: [6000, 15000, 18000]
    points: {ring: [0, 0, 0], foot: [0.3, 0, 0.9], seat: [0.9, 0, 0.3]}
  boom:
    mass: 1500
    center: [2.7, 0, 0.5]
    inertia: [200, 4300, 4200]
    points: {foot: [0, 0, 0], tip: [5.7, 0, 0], lug: [2.3, 0, 0.6], seat: [2.8, 0, 1.1]}
    pose: {rotate: [0, -30*deg, 0]}
  stick:
    mass: 700
    center: [0.9, 0, 0.15]
    inertia: [30, 750, 740]
    points: {root: [0, 0, 0], tip: [2.9, 0, 0], boss: [2.5, 0, 0.05], lug: [-0.8, 0, 0.25], seat: [0.4, 0, 0.55]}
    pose: {rotate: [0, 70*deg, 0]}
  bucket:
    mass: 650
    center: [0.6, 0, 0.3]
    inertia: [130, 170, 200]
    points: {hinge: [0, 0, 0], lug: [-0.1, 0, 0.45], bowl: [0.7, 0, 0.2], teeth: [1.4, 0, 0]}
    pose: {rotate: [0, 100*deg, 0]}
  idler: {mass: 50, rod: [root, lug], points: &link {root: [0, 0, 0], lug: [0.6, 0, 0]}, pose: {rotate: [0, -20*deg, 0]}}
  coupler: {mass: 60, rod: [root, lug], points: *link, pose: {rotate: [0, 90*deg, 0]}}
  soil: {mass: payload, points: {middle: [0, 0, 0]}}
joints:
  slew: {type: revolute, bodies: [ground, house], mate: [[0, 0, 1], ring], axis: [0, 0, 1]}
  shoulder: &pin {type: revolute, bodies: [house, boom], mate: [foot, foot], axis: [0, 1, 0]}
  elbow: {<<: *pin, bodies: [boom, stick], mate: [tip, root]}
  wrist: {<<: *pin, bodies: [stick, bucket], mate: [tip, hinge]}
  anchor: {<<: *pin, bodies: [stick, idler], mate: [boss, root]}
  knee: {<<: *pin, bodies: [idler, coupler], mate: [lug, root]}
  heel: {<<: *pin, bodies: [coupler, bucket], mate: [lug, lug]}
  carry: {type: fixed, bodies: [bucket, soil], mate: [bowl, middle]}
subassemblies:
  lift: {include: cylinder.yaml, attach: {base: house, load: boom}, parameters: {pitch: -65*deg, start: 2.3, mass: 350}}
  crowd: {include: cylinder.yaml, attach: {base: boom, load: stick}, parameters: {pitch: -25*deg, start: 3.1, mass: 250}}
  curl: {include: cylinder.yaml, attach: {base: stick, load: idler}, parameters: {pitch: 70*deg, start: 2}}
constraints:
  motor: slew.angle = heading
outputs:
  teeth: bucket.teeth
  soil: soil
  torque: motor.effort
  energy: energy
simulation: {step: 2e-3}
