# The car of car.yaml seen from above, coasting on wheels that do not slip sideways.
# x is forward and y left.
#
# Derived from the Sedan of Project Chrono (BSD-3-Clause, © 2016 Project Chrono Development Team).
format: 1
name: planar car
parameters:
  speed: 10     # forward at first, m/s
inputs:
  steer: 0      # the steering wheel's angle, rad, left positive
define:
  pinion: 0.0081      # rack travel, m/rad
  lock: 0.06/pinion   # rad
points:
  rear_axle: [-1.388, 0]
  boss: [0.45, 0.38]
bodies:
  chassis: {mass: 1614.972, center: [0.0976, 0], inertia: 2880}   # with the arms and the rear wheels
  rack: {mass: 1.889, center: [1.238, 0], inertia: 0.138}
  handwheel: {center: boss}
joints:
  slide: {type: prismatic, bodies: [chassis, rack], at: [1.238, 0], axis: [0, 1]}
  column: {type: revolute, bodies: [chassis, handwheel], at: boss, armature: 0.04, limits: [-lock, lock], stop: {stiffness: 2000, damping: 2}}
subassemblies:
  L: &side
    translate: [1.388, 0]
    attach: {chassis: chassis, rack: rack}
    include:
      points:
        pin: [-0.0188, 0.7347]
        centre: [0, 0.7979]
        patch: pin + [-0.0376, 0.0085]   # behind by the mechanical and pneumatic trails, and out by the scrub radius
        tie_inner: [-0.15, 0.42]
        tie_outer: [-0.15, 0.70]
      bodies:
        knuckle: {mass: 27.2, center: centre, inertia: 0.603}
      joints:
        kingpin: {type: revolute, bodies: [chassis, knuckle], at: pin}
        tie_rod: {type: distance, bodies: [rack, knuckle], from: tie_inner, to: tie_outer}
      define:
        outward: dot(der(knuckle.patch), knuckle.ey)   # the wheel's sideways speed
      shapes:
        rubber: {type: box, body: knuckle, size: [0.65, 0.245], color: "#26282b"}
        arm: {type: capsule, body: knuckle, from: pin, to: tie_outer, radius: 0.012, color: orange}
  R: {<<: *side, mirror: [0, 1]}
constraints:
  driver: column.angle = steer
  # Past full lock the rack stays put, and the column's stop pushes back.
  gear: slide.travel = -pinion*min(max(column.angle, -lock), lock)
  rear: dot(der(chassis.rear_axle), chassis.ey) = 0
  # The linkage is not an exact Ackermann, so a constraint on each front wheel would
  # lock the car. This one shares the side force equally between them.
  front: L.outward - R.outward = 0
initial:
  - dot(der(chassis.center), chassis.ex) = speed
outputs:
  torque: driver.effort   # N m that the driver applies, left positive
  speed: dot(der(chassis.center), chassis.ex)
  yaw_rate: chassis.w
  lateral_acceleration: dot(der(der(chassis.center)), chassis.ey)
  x: chassis.x
  y: chassis.y
shapes:
  shell: {type: box, body: chassis, at: [0, 0], size: [4.6, 1.72], color: "#2f6fc466"}
  left_rubber: {type: box, body: chassis, at: [-1.388, 0.7979], size: [0.65, 0.245], color: "#26282b"}
  right_rubber: {type: box, body: chassis, at: [-1.388, -0.7979], size: [0.65, 0.245], color: "#26282b"}
  bar: {type: box, body: rack, size: [0.03, 0.84], color: red}
  grip: {type: cylinder, body: handwheel, radius: 0.18, color: gray}
  spoke: {type: box, body: handwheel, size: [0.04, 0.4], color: black}
simulation: {duration: 5, step: 1e-3, sample: 0.01, formulation: index3, integrator: genalpha, rho: 0.8}
