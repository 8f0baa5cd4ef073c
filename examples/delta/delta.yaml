# Three arms, each with a parallelogram of two rods, keep the platform level.
# The rods hang between ball joints, so each is free to spin. It is drawn with the arms horizontal.
format: 1
name: delta robot
parameters:
  base: 0.2     # from the middle to a motor
  plate: 0.05   # from the middle to the platform's ball joints
  upper: 0.3
  lower: 0.8
  width: 0.1    # between the two rods
  payload: 1
  drop: sqrt(lower^2 - (base + upper - plate)^2)
gravity: [0, 0, -9.81]
bodies:
  platform: {mass: 0.5 + payload, center: [0, 0, -drop], inertia: [1e-3, 1e-3, 2e-3]}
subassemblies:
  leg:
    repeat: 3
    rotate: [0, 0, i*120*deg]
    include:
      inputs: {target: 0}  # the arm's angle below the horizontal
      points:
        E1: [base + upper, width/2, 0]
        E2: [base + upper, -width/2, 0]
        P1: [plate, width/2, -drop]
        P2: [plate, -width/2, -drop]
      bodies:
        arm: {mass: 0.8, rod: [[base, 0, 0], [base + upper, 0, 0]]}
        rod1: {mass: 0.15, rod: [E1, P1]}
        rod2: {mass: 0.15, rod: [E2, P2]}
      joints:
        shoulder: {type: revolute, bodies: [ground, arm], at: [base, 0, 0], axis: [0, 1, 0]}
        elbow1: {type: spherical, bodies: [arm, rod1], at: E1}
        elbow2: {type: spherical, bodies: [arm, rod2], at: E2}
        wrist1: {type: spherical, bodies: [rod1, platform], at: P1}
        wrist2: {type: spherical, bodies: [rod2, platform], at: P2}
      define:
        error: target - shoulder.angle
        torque: 900*error + 9000*integral - 25*der(shoulder.angle)
      states:
        integral: {rate: error}
      forces:
        motor: {type: actuator, joint: shoulder, effort: torque}
      outputs: {torque: torque}
outputs:
  position: platform
  tilt: norm(platform.ez - [0, 0, 1]) + norm(platform.ex - [1, 0, 0])
