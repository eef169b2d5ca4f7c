"""All marginals of a random Ising grid by pyAgrum's junction tree, without the time to build the model.

usage: python3 grid_pyagrum.py SIDE
"""
import sys
import time

import numpy as np
import pyagrum as gum

side = int(sys.argv[1])
rng = np.random.default_rng(7)
model = gum.MarkovRandomField()
for i in range(side * side):
    model.add(gum.RangeVariable(f"s{i}", "", 0, 1))
for i in range(side * side):
    model.addFactor([i]).fillWith(np.exp(rng.uniform(-1, 1) * np.array([-1, 1])).tolist())
    for j in [i + 1] * ((i + 1) % side > 0) + [i + side] * (i + side < side * side):
        model.addFactor([i, j]).fillWith(np.exp(rng.uniform(-1, 1) * np.array([1, -1, -1, 1])).tolist())

start = time.perf_counter()
inference = gum.ShaferShenoyMRFInference(model)
inference.makeInference()
marginals = [inference.posterior(i)[1] for i in range(side * side)]
seconds = time.perf_counter() - start
print(f"pyagrum {gum.__version__} side={side} {1 / seconds:.3g} models/s marginal0={marginals[0]:.6f}")
