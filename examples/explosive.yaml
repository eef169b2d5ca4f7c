# yaml-language-server: $schema=../docs/sweep.schema.json
# The explosive transition of Aguilera, Morales, Rosas and Shimazaki, Nature Communications 16:6511 (2025).
# A ferromagnet with J = 1/N has α = 1 − 2γ′/(Nβ), so each cell is listed. At γ′ = −1.5 an infinite one has two stable phases for
# 0.622936 < β < 1. γ′ = 0 is the Curie–Weiss model, which orders gradually from β = 1.
title: An explosive transition
mu: 1
variance: 0
scaled: true
fieldSd: 0
observables: [absM, energyVariance, binder]
samples: 1
x: beta
cells:
  - { label: γ′ = 0, n: [12, 20, 28], beta: "0.4:1.2:0.05" }
  - { label: γ′ = −1.5, n: 12, beta: 0.4, alpha: 1.6250000000 }
  - { label: γ′ = −1.5, n: 12, beta: 0.45, alpha: 1.5555555556 }
  - { label: γ′ = −1.5, n: 12, beta: 0.5, alpha: 1.5000000000 }
  - { label: γ′ = −1.5, n: 12, beta: 0.55, alpha: 1.4545454545 }
  - { label: γ′ = −1.5, n: 12, beta: 0.6, alpha: 1.4166666667 }
  - { label: γ′ = −1.5, n: 12, beta: 0.65, alpha: 1.3846153846 }
  - { label: γ′ = −1.5, n: 12, beta: 0.7, alpha: 1.3571428571 }
  - { label: γ′ = −1.5, n: 12, beta: 0.75, alpha: 1.3333333333 }
  - { label: γ′ = −1.5, n: 12, beta: 0.8, alpha: 1.3125000000 }
  - { label: γ′ = −1.5, n: 12, beta: 0.85, alpha: 1.2941176471 }
  - { label: γ′ = −1.5, n: 12, beta: 0.9, alpha: 1.2777777778 }
  - { label: γ′ = −1.5, n: 12, beta: 0.95, alpha: 1.2631578947 }
  - { label: γ′ = −1.5, n: 12, beta: 1, alpha: 1.2500000000 }
  - { label: γ′ = −1.5, n: 12, beta: 1.05, alpha: 1.2380952381 }
  - { label: γ′ = −1.5, n: 12, beta: 1.1, alpha: 1.2272727273 }
  - { label: γ′ = −1.5, n: 12, beta: 1.15, alpha: 1.2173913043 }
  - { label: γ′ = −1.5, n: 12, beta: 1.2, alpha: 1.2083333333 }
  - { label: γ′ = −1.5, n: 20, beta: 0.4, alpha: 1.3750000000 }
  - { label: γ′ = −1.5, n: 20, beta: 0.45, alpha: 1.3333333333 }
  - { label: γ′ = −1.5, n: 20, beta: 0.5, alpha: 1.3000000000 }
  - { label: γ′ = −1.5, n: 20, beta: 0.55, alpha: 1.2727272727 }
  - { label: γ′ = −1.5, n: 20, beta: 0.6, alpha: 1.2500000000 }
  - { label: γ′ = −1.5, n: 20, beta: 0.65, alpha: 1.2307692308 }
  - { label: γ′ = −1.5, n: 20, beta: 0.7, alpha: 1.2142857143 }
  - { label: γ′ = −1.5, n: 20, beta: 0.75, alpha: 1.2000000000 }
  - { label: γ′ = −1.5, n: 20, beta: 0.8, alpha: 1.1875000000 }
  - { label: γ′ = −1.5, n: 20, beta: 0.85, alpha: 1.1764705882 }
  - { label: γ′ = −1.5, n: 20, beta: 0.9, alpha: 1.1666666667 }
  - { label: γ′ = −1.5, n: 20, beta: 0.95, alpha: 1.1578947368 }
  - { label: γ′ = −1.5, n: 20, beta: 1, alpha: 1.1500000000 }
  - { label: γ′ = −1.5, n: 20, beta: 1.05, alpha: 1.1428571429 }
  - { label: γ′ = −1.5, n: 20, beta: 1.1, alpha: 1.1363636364 }
  - { label: γ′ = −1.5, n: 20, beta: 1.15, alpha: 1.1304347826 }
  - { label: γ′ = −1.5, n: 20, beta: 1.2, alpha: 1.1250000000 }
  - { label: γ′ = −1.5, n: 28, beta: 0.4, alpha: 1.2678571429 }
  - { label: γ′ = −1.5, n: 28, beta: 0.45, alpha: 1.2380952381 }
  - { label: γ′ = −1.5, n: 28, beta: 0.5, alpha: 1.2142857143 }
  - { label: γ′ = −1.5, n: 28, beta: 0.55, alpha: 1.1948051948 }
  - { label: γ′ = −1.5, n: 28, beta: 0.6, alpha: 1.1785714286 }
  - { label: γ′ = −1.5, n: 28, beta: 0.65, alpha: 1.1648351648 }
  - { label: γ′ = −1.5, n: 28, beta: 0.7, alpha: 1.1530612245 }
  - { label: γ′ = −1.5, n: 28, beta: 0.75, alpha: 1.1428571429 }
  - { label: γ′ = −1.5, n: 28, beta: 0.8, alpha: 1.1339285714 }
  - { label: γ′ = −1.5, n: 28, beta: 0.85, alpha: 1.1260504202 }
  - { label: γ′ = −1.5, n: 28, beta: 0.9, alpha: 1.1190476190 }
  - { label: γ′ = −1.5, n: 28, beta: 0.95, alpha: 1.1127819549 }
  - { label: γ′ = −1.5, n: 28, beta: 1, alpha: 1.1071428571 }
  - { label: γ′ = −1.5, n: 28, beta: 1.05, alpha: 1.1020408163 }
  - { label: γ′ = −1.5, n: 28, beta: 1.1, alpha: 1.0974025974 }
  - { label: γ′ = −1.5, n: 28, beta: 1.15, alpha: 1.0931677019 }
  - { label: γ′ = −1.5, n: 28, beta: 1.2, alpha: 1.0892857143 }
