# A rack and pinion, tie rods and knuckles, seen from above on a standing car: the
# front axle of car.yaml cut at the height of its hubs. x is forward and y left.
#
# Derived from the Sedan of Project Chrono (BSD-3-Clause, © 2016 Project Chrono Development Team).
format: 1
name: rack
inputs:
  steer: 0      # the steering wheel's angle, rad, left positive
define:
  pinion: 0.0081      # rack travel, m/rad
  lock: 0.06/pinion   # rad
bodies:
  rack: {mass: 1.889, center: [-0.15, 0], inertia: 0.138}
  handwheel: {center: [-0.9, 0.38], inertia: 0.04}
joints:
  slide: {type: prismatic, bodies: [ground, rack], at: [-0.15, 0], axis: [0, 1]}
  column: {type: revolute, bodies: [ground, handwheel], at: [-0.9, 0.38], limits: [-lock, lock], stop: {stiffness: 2000, damping: 2}}
subassemblies:
  L: &side
    attach: {rack: rack}
    include:
      define:
        sliding: 245.4    # the bore torque of a tyre that slides, N m
        stiffness: 4000   # N m/rad
      points: {pin: [-0.0188, 0.7347], centre: [0, 0.7979], tie_inner: [-0.15, 0.42], tie_outer: [-0.15, 0.70]}
      bodies:
        knuckle: {mass: 27.2, center: centre, inertia: 0.603}
      joints:
        kingpin: {type: revolute, bodies: [ground, knuckle], at: pin}
        tie_rod: {type: distance, bodies: [rack, knuckle], from: tie_inner, to: tie_outer}
      # A standing tyre twists like a spring, and then slides.
      states:
        twist: {rate: der(kingpin.angle) - abs(der(kingpin.angle))*stiffness*twist/sliding}
      forces:
        bore: {type: actuator, joint: kingpin, effort: -stiffness*twist - 10*der(twist)}
      shapes:
        rubber: {type: box, body: knuckle, size: [0.65, 0.245], color: "#26282b"}
        arm: {type: capsule, body: knuckle, from: pin, to: tie_outer, radius: 0.012, color: orange}
  R: {<<: *side, mirror: [0, 1]}
constraints:
  driver: column.angle = steer
  # Past full lock the rack stays put, and the column's stop pushes back.
  gear: slide.travel = -pinion*min(max(column.angle, -lock), lock)
outputs:
  torque: driver.effort   # N m that the driver applies, left positive
  left_angle: L.knuckle.angle
  right_angle: R.knuckle.angle
shapes:
  bar: {type: box, body: rack, size: [0.03, 0.84], color: red}
  grip: {type: cylinder, body: handwheel, radius: 0.18, color: gray}
  spoke: {type: box, body: handwheel, size: [0.04, 0.4], color: black}
simulation: {duration: 5, step: 1e-3, sample: 0.01, formulation: index3, integrator: genalpha, rho: 0.8}
