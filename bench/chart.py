"""Draws docs/figures/speed.png from the table in docs/performance.md."""

import re
from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parents[1] / "docs"

table = [line.split(" | ") for line in (DOCS / "performance.md").read_text().splitlines()]
# A bare product, and ordinate itself, are yardsticks and not peers.
rows = [
    r for r in table if len(r) == 6 and r[4][0].isdigit() and not re.search("bare|^ordinate", r[2])
]
ratios = [float(r[4].replace(",", "")) for r in rows]

figure = Figure((8, 0.14 * len(rows) + 1), dpi=110, layout="constrained")
ax = figure.subplots()
ax.barh(range(len(rows)), [ratio - 1 for ratio in ratios], left=1, color="#0072B2")
ax.set_yticks(range(len(rows)), [r[0].strip("| ").replace("`", "") for r in rows], fontsize=7)
ax.set(xscale="log", ylim=(len(rows), -1), xlabel="The fastest peer's time over ordinate's")
ticks = [0.5, 1, 2, 5, 10, 100, 1000]
ax.set_xticks(ticks, map(str, ticks))
ax.grid(axis="x", color="0.85")
ax.set_axisbelow(True)
figure.savefig(DOCS / "figures" / "speed.png")
