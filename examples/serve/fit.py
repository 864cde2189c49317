"""Maps 20 cities, and saves what project.cpp needs to place more: `python fit.py MODEL`."""

import sys
from pathlib import Path

import numpy as np

import ordinate

roads = ordinate.read_distances(Path(__file__).parents[1] / "eurodist.csv").values
fit = ordinate.pcoa(roads[:20, :20], 2, correction="lingoes")

# Plain doubles, with the coordinates one axis after another.
heading = [*fit.coordinates.shape, fit.correction_constant]
arrays = [heading, fit.eigenvalues, fit.squared_norms, fit.coordinates.ravel("F")]
np.concatenate(arrays).tofile(sys.argv[1])

print(*roads[20, :20])  # Vienna's distances, as input for project.cpp.
print("Python places it at", *(f"{x:.3f}" for x in fit.transform(roads[20, :20])), file=sys.stderr)
