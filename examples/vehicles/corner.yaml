# One corner of a passenger car: a double wishbone, a wheel and its tyre. It is drawn
# as the left front one, at rest under the car's weight, with the axle at x = 0.
# Attach `chassis`, and `rack` for the inner end of the tie rod.
#
# Derived from the Sedan of Project Chrono (BSD-3-Clause, © 2016 Project Chrono Development Team).
format: 1
name: double wishbone corner
parameters:
  free_length: 0.622433   # of the spring, m
  reach: 0.328051         # of the tyre: the hub's height plus the static deflection, m
  cornering: 1            # scales the tyre's lateral slope
  rolling: 0              # the speed at which the wheel rolls at first, m/s
inputs:
  drive: 0                # N m, forward
  brake: 0                # N m, up to 2000
points:
  centre: [0, 0.7979, 0.31]
  upper_front: [-0.10, 0.47, 0.5349]
  upper_rear: [-0.25, 0.51, 0.5399]
  upper_ball: [-0.04, 0.695, 0.5349]
  lower_front: [0.20, 0.42, 0.1599]
  lower_rear: [-0.20, 0.47, 0.1649]
  lower_ball: [0, 0.77, 0.1099]
  tie_inner: [-0.15, 0.42, 0.3336]
  tie_outer: [-0.15, 0.70, 0.31]
  strut_top: [-0.04, 0.52, 0.6599]
  strut_foot: [0, 0.62, 0.1599]
bodies:
  upper: {mass: 1.032, center: [-0.1083, 0.5972, 0.5362], inertia: [0.00591, 0.0019, 0.00769]}
  lower: {mass: 1.611, center: [0.0048, 0.6112, 0.1367], inertia: [0.0151, 0.0207, 0.0355]}
  upright: {mass: 1.397, center: [-0.0224, 0.747, 0.3181], inertia: [0.0138, 0.0146, 0.00283]}
  wheel: {mass: 25.803, center: centre, inertia: [0.6, 1.1, 0.6]}
joints:
  upper_pivot: {type: revolute, bodies: [chassis, upper], at: upper_front, axis: upper_front - upper_rear}
  lower_pivot: {type: revolute, bodies: [chassis, lower], at: lower_front, axis: lower_front - lower_rear}
  upper_joint: {type: spherical, bodies: [upper, upright], at: upper_ball}
  lower_joint: {type: spherical, bodies: [lower, upright], at: lower_ball}
  tie_rod: {type: distance, bodies: [rack, upright], from: tie_inner, to: tie_outer}
  hub: {type: revolute, bodies: [upright, wheel], at: centre, axis: [0, 1, 0], friction: "min(brake, 2000)"}
forces:
  strut:
    type: spring
    bodies: [chassis, lower]
    from: strut_top
    to: strut_foot
    stiffness: 73574
    damping: 10000
    length: free_length
    # Rubber stops, about 0.11 m of wheel travel either way, keep the linkage from folding over.
    tension: 2e6*(max(0, strut.length - 0.568) - max(0, 0.455 - strut.length))
  motor: {type: actuator, joint: hub, effort: drive}
  tyre:
    type: tyre
    bodies: [ground, wheel]
    at: centre
    axis: [0, 1, 0]
    plane: [0, 0, 0]
    radius: 0.3266
    width: 0.245
    reach: reach
    stiffness: [185000, 164000, 250000]
    damping: 500
    angular: {stiffness: 4000, damping: 10}
    resistance: 0.015
    load: 3600
    lateral: {slope: [15.98*cornering, 12.85*cornering]}
initial:
  - der(lower_pivot.angle) = 0
  - der(hub.angle) = rolling/(0.3266 - (reach - 0.31)/3)
shapes:
  rubber: {type: cylinder, body: wheel, from: [0, 0.6954, 0.31], to: [0, 0.9004, 0.31], radius: 0.315, color: "#26282b"}
  rim: {type: cylinder, body: wheel, from: [0, 0.69, 0.31], to: [0, 0.906, 0.31], radius: 0.21, color: "#70757c"}
  spoke1: {type: box, body: wheel, at: [0, 0.908, 0.31], size: [0.41, 0.012, 0.05], color: "#dfe3e8"}
  spoke2: {type: box, body: wheel, at: [0, 0.908, 0.31], size: [0.05, 0.012, 0.41], color: "#dfe3e8"}
  upper1: {type: capsule, body: upper, from: upper_front, to: upper_ball, radius: 0.012, color: orange}
  upper2: {type: capsule, body: upper, from: upper_rear, to: upper_ball, radius: 0.012, color: orange}
  lower1: {type: capsule, body: lower, from: lower_front, to: lower_ball, radius: 0.015, color: orange}
  lower2: {type: capsule, body: lower, from: lower_rear, to: lower_ball, radius: 0.015, color: orange}
  kingpin: {type: capsule, body: upright, from: lower_ball, to: upper_ball, radius: 0.02, color: gray}
  steering_arm: {type: capsule, body: upright, from: centre, to: tie_outer, radius: 0.012, color: gray}
