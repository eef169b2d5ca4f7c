# yaml-language-server: $schema=../docs/sweep.schema.json
# The Sherrington–Kirkpatrick spin glass at zero field. With Boltzmann's weights, at q = 1, an infinite one freezes at β = 1.
title: The Sherrington–Kirkpatrick model of 16 spins
n: 16
q: [0.6, 0.8, 0.9, 0.96, 1, 1.01]
beta: 0.2:3:0.2
scaled: true
fieldSd: 0
observables: [energy, energyVariance, q2]
samples: 1000
