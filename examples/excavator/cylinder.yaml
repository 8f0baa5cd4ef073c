# A hydraulic cylinder from the point "seat" of the part "base" to the point "lug" of "load".
# The application guides its length from pin to pin, and reads the push that this takes.
format: 1
parameters:
  pitch: 0  # roughly how it points
  start: 2
  mass: 150
inputs: {length: start}
bodies:
  barrel: {mass: 0.6*mass, rod: [pin, [1.5, 0, 0]], points: {pin: [0, 0, 0]}, pose: {rotate: [0, pitch, 0]}}
  piston: {mass: 0.4*mass, rod: [pin, [-1.5, 0, 0]], points: {pin: [0, 0, 0]}, pose: {rotate: [0, pitch, 0]}}
joints:
  foot: {type: revolute, bodies: [base, barrel], mate: [seat, pin], axis: [0, 1, 0]}
  bore: {type: prismatic, bodies: [barrel, piston], mate: [pin, pin], axis: [1, 0, 0]}
  eye: {type: revolute, bodies: [load, piston], mate: [lug, pin], axis: [0, 1, 0]}
constraints:
  oil: bore.travel = length
outputs:
  push: oil.effort
