# The front axle of car.yaml, standing on its tyres under a chassis that is held still.
# x is forward, y left and z up, from the road below the hubs.
#
# Derived from the Sedan of Project Chrono (BSD-3-Clause, © 2016 Project Chrono Development Team).
format: 1
name: front axle
inputs:
  steer: 0      # the steering wheel's angle, rad, left positive
gravity: [0, 0, -9.81]
define:
  pinion: 0.0081      # rack travel, m/rad
  lock: 0.06/pinion   # rad
points:
  boss: [-0.938, 0.38, 0.88]
  shaft: [-0.238, 0.38, 0.6]
bodies:
  rack: {mass: 1.889, center: [-0.15, 0, 0.3336], inertia: [0.138, 0.00009, 0.138]}
  handwheel: {center: boss}
joints:
  slide: {type: prismatic, bodies: [ground, rack], at: [-0.15, 0, 0.3336], axis: [0, 1, 0]}
  column:
    type: revolute
    bodies: [ground, handwheel]
    at: boss
    axis: boss - shaft
    armature: 0.04
    limits: [-lock, lock]
    stop: {stiffness: 2000, damping: 2}
subassemblies:
  FL: &front
    include: corner.yaml
    attach: {chassis: ground, rack: rack}
    inputs: {drive: 0, brake: 0}
  FR: {<<: *front, mirror: [0, 1, 0]}
constraints:
  driver: column.angle = steer
  # Past full lock the rack stays put, and the column's stop pushes back.
  gear: slide.travel = -pinion*min(max(column.angle, -lock), lock)
outputs:
  torque: driver.effort   # N m that the driver applies, left positive
  load_fl: FL.tyre.fz
  load_fr: FR.tyre.fz
shapes:
  road: {type: plane}
  beam: {type: box, at: [0, 0, 0.42], size: [0.6, 0.8, 0.52], color: "#3a3f4666"}
  bar: {type: cylinder, body: rack, from: [-0.15, -0.42, 0.3336], to: [-0.15, 0.42, 0.3336], radius: 0.015, color: red}
  stem: {type: cylinder, from: boss, to: shaft, radius: 0.015, color: gray}
  grip: {type: cylinder, body: handwheel, from: boss, to: boss + 0.03*(shaft - boss), radius: 0.18, color: black}
  mark: {type: sphere, body: handwheel, at: [-0.878, 0.38, 1.04], radius: 0.025, color: red}
simulation: {duration: 5, step: 1e-3, sample: 0.01, formulation: index3, integrator: genalpha, rho: 0.8}
