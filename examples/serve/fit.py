"""Maps 20 cities, and saves the model for project.cpp: `python fit.py MODEL`."""

import sys
from pathlib import Path

import ordinate

roads = ordinate.read_distances(Path(__file__).parents[1] / "eurodist.csv").values
fit = ordinate.pcoa(roads[:20, :20], 2, correction="lingoes")
fit.save_model(sys.argv[1])

print(*roads[20, :20])  # Vienna's distances, as input for project.cpp.
print("Python places it at", *(f"{x:.3f}" for x in fit.transform(roads[20, :20])), file=sys.stderr)
