# A solid ball rolls without slip on a beam. The beam's top passes through its pivot,
# so a positive angle sends the ball towards negative x.
format: 1
name: ball and beam
parameters: {radius: 0.015, ball_mass: 0.11}
inputs: {torque: 0}
gravity: [0, -9.81]
bodies:
  beam: {mass: 0.6, rod: [[-0.5, 0], [0.5, 0]]}
  ball: {mass: ball_mass, center: [0, radius], inertia: 0.4*ball_mass*radius^2}
joints:
  pivot: {type: revolute, bodies: [ground, beam], at: [0, 0]}
  roll: {type: rolling, bodies: [beam, ball], at: [0, radius], radius: radius}
forces:
  motor: {type: actuator, joint: pivot, effort: torque}
shapes:
  rail: {type: box, body: beam, at: [0, -0.005], size: [1, 0.01]}
  sphere: {type: sphere, body: ball, radius: radius, color: orange}
outputs:
  position: dot(ball.center, beam.ex)
  angle: pivot.angle
simulation: {duration: 10, step: 1e-3}
