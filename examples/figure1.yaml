# yaml-language-server: $schema=../docs/sweep.schema.json
# Figure 1 of Toyoizumi and Aihara (2006), with four more methods beside their Algorithms A and B.
title: Figure 1, with the better methods
n: 10
alpha: [-1, -0.6, -0.2, 0.2, 0.6, 0.9, 1]
mu: -1:1:0.5
variance: 0.5
floor: 1
methods: [gradient, callen, projection, bp, cumulant, gibbs]
observables: []
samples: 1000
log: true
