# An RC line of N stages, 1 kΩ and 100 µF in all, behind a step of 1 V.
format: 1
name: ladder
parameters: {N: 1000}
components:
  supply: {type: voltage_source, voltage: 1, n: ground}
  r: {type: resistor, repeat: N, R: 1e3/N, p: "if(i > 0, r[i - 1].n, supply.p)"}
  c: {type: capacitor, repeat: N, C: 1e-4/N, p: "r[i].n", n: ground}
outputs: {end: "c[N - 1].v"}
simulation: {duration: 0.3, step: 1e-4, sample: 0.01}
