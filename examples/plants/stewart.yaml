# A Stewart platform of 13 bodies. Each leg is a universal joint, a barrel, a slide, a ram and a ball joint,
# and a servo makes it follow a sine. Lee and Vahid (2011) time such a platform at a step of 10 ms,
# and give no other data.
format: 1
name: Stewart platform
parameters:
  m: 50             # the platform, a disc
  m_barrel: 2
  m_ram: 1
  k: 2e4            # the servos' gains
  c: 600
  stroke: 0.05
  omega: 3
  g: 9.81
gravity: [0, 0, -g]
bodies:
  platform: {mass: m, center: [0, 0, 1], inertia: [m/16, m/16, m/8]}
subassemblies:
  leg:
    repeat: 6
    rotate: [0, 0, 120*deg*floor(i/2)]
    attach: {deck: platform}
    include:
      inputs: {bias: 0}
      define:
        side: 2*(i - 2*floor(i/2)) - 1
        along: top - foot
        across: "cross([0, 0, 1], along)"
        push: bias + k*(stroke*sin(omega*t)*cos(i) - slide.travel) - c*der(slide.travel)
      points:
        foot: [cos(15*deg), side*sin(15*deg), 0]
        top: [0.5*cos(45*deg), 0.5*side*sin(45*deg), 1]
      bodies:
        barrel: {mass: m_barrel, center: foot + along/4, inertia: [m_barrel/1000, m_barrel/30, m_barrel/30], axes: {x: along, y: across}}
        ram: {mass: m_ram, center: top - along/4, inertia: [m_ram/4000, m_ram/30, m_ram/30], axes: {x: along, y: across}}
      joints:
        cross_pin: {type: universal, bodies: [ground, barrel], at: foot, axes: [across, "cross(along, across)"]}
        slide: {type: prismatic, bodies: [barrel, ram], at: top, axis: along}
        ball: {type: spherical, bodies: [ram, deck], at: top}
      forces:
        servo: {type: actuator, joint: slide, effort: push}
      outputs:
        travel: slide.travel
        force: push
outputs:
  position: platform.center
  energy: energy
simulation: {duration: 10, step: 0.01}
