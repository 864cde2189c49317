"""Recovers a map of Europe from the road distances between 21 cities."""

from pathlib import Path

import numpy as np

import ordinate

table = np.loadtxt(Path(__file__).with_name("eurodist.csv"), delimiter=",", dtype=str)
cities, kilometres = table[1:, 0], table[1:, 1:].astype(float)

fit = ordinate.pcoa(kilometres, 2, labels=cities)
print(fit, end="\n\n")
for city, (x, y), cos2 in zip(fit.labels, fit.coordinates, fit.cos2.sum(axis=1), strict=True):
    print(f"{city:16}{x:7.0f}{y:7.0f} km   cos2 {cos2:.2f}")

# Roads bend, so these distances fit no flat space exactly. Adding a constant makes them fit.
print(f"\nCailliez's constant: {ordinate.cailliez_constant(kilometres):.1f} km")
