"""How many counts each sample has, and whether a map shows that and not the community."""

from typing import Any

import numpy as np

from .. import Ordination
from ..display import Note

_AXES_CHECKED = 3
_STRONG = 0.6


def depth_note(depths: Any) -> Note:
    low, median, high = np.percentile(depths, [0, 50, 100])
    if low == high:
        return Note(f"Depth: {low:,.0f} counts in each sample")
    return Note(f"Depths: {low:,.0f} to {high:,.0f} counts in a sample, median {median:,.0f}")


def axes_that_follow(depths: Any, result: Ordination) -> list[Note]:
    """`depths` is a Series in the order of the map's rows."""
    ranks, notes = depths.rank(), []
    coordinates = result.to_pandas().iloc[:, :_AXES_CHECKED]
    for title, (_, axis) in zip(result.axis_titles(), coordinates.items(), strict=False):
        if axis.nunique() < 2 or ranks.nunique() < 2:
            continue
        rho = np.corrcoef(ranks, axis.rank())[0, 1]
        # Among a few samples, chance alone gives a strong correlation.
        if abs(rho) >= max(_STRONG, 2.5 / np.sqrt(len(ranks) - 1)):
            text = f"{title.split()[0]} follows the depth (Spearman's rho = {rho:.2f})"
            notes.append(Note(text, "rarefy"))
    return notes
