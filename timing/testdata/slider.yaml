name: a free mass on a rail
inputs: {push: 1}
bodies:
  cart: {mass: 2, center: [0, 0], inertia: 1}
joints:
  rail: {type: prismatic, bodies: [ground, cart], at: [0, 0], axis: [1, 0]}
forces:
  motor: {type: actuator, joint: rail, effort: push}
outputs:
  x: rail.travel
  v: der(rail.travel)
