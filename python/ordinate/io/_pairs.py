"""Distances as three columns: two labels and a value."""

from collections.abc import Iterable

import numpy as np

from ._cells import Row
from ._matrix import LabelledDistances
from ._numbers import NumberReader, is_gap, is_number
from ._source import FileError

_SMALL_MATRIX = 5000


def are_pairs(head: list[Row]) -> bool:
    """Judged from the first rows. Only a matrix of 2 or 3 objects is as narrow."""
    rows = [[cell.strip() for cell in row.cells] for row in head if len(row.cells) > 1]
    body = [row for row in rows if len(row) == 3 and is_number(row[2])]
    if not body or any(len(row) > 3 for row in rows[rows.index(body[0]) :]):
        return False
    if any(not is_number(row[1]) and not is_gap(row[1]) for row in body):
        return True
    if len(body) == 3 and len(rows) <= 4:  # Numbered objects, or a bare square?
        same_diagonal = body[0][0] == body[1][1] == body[2][2]
        return not same_diagonal and all(body[0]) and body[0][1:] != [body[1][0], body[2][0]]
    return len(body) > 3


def read_pairs(rows: Iterable[Row], delimiter: str) -> LabelledDistances:
    positions: dict[str, int] = {}
    cells: list[str] = []
    headings = []
    starts, ends, lines = [], [], []
    for row in rows:
        first, second, value = (cell.strip() for cell in [*row.cells, "", ""][:3])
        if not cells and not (len(row.cells) == 3 and (is_number(value) or is_gap(value))):
            headings.append(row)
            continue
        if not (first and second and len(row.cells) <= 3 <= row.width):
            raise FileError("each line should have two labels and a distance", row.number)
        for label in first, second:
            if label not in positions:
                positions[label] = len(positions)
                starts.append(row.number)
        ends.append((positions[first], positions[second]))
        cells.append(value)
        lines.append(row.number)
    for row in headings:
        if any(cell.strip() in positions for cell in row.cells[:2]):  # It is a pair after all.
            raise FileError(f"{row.cells[-1].strip()!r} is not a plain number", row.number)
    numbers = NumberReader(delimiter)
    values = numbers.read(cells, lines.__getitem__)
    numbers.check()

    # It takes two distances to fix a point in a plane. A long table may look like a few pairs.
    if len(positions) > max(_SMALL_MATRIX, len(values) // 2):
        raise FileError(
            f"its {len(values):,} pairs are too few for {len(positions):,} objects; "
            "a table of observations needs a metric"
        )
    i, j = np.array(ends).T
    matrix = np.full((len(positions),) * 2, np.nan)
    # Backwards, so that a pair's first value stays.
    known = np.flatnonzero(~np.isnan(values))[::-1]
    low, high = np.minimum(i, j), np.maximum(i, j)
    matrix[low[known], high[known]] = matrix[high[known], low[known]] = values[known]
    with np.errstate(all="ignore"):
        agrees = np.isclose(matrix[i, j], values, rtol=1e-7, atol=0)
    clashes = np.flatnonzero(~agrees & ~np.isnan(values))
    labels = tuple(positions)
    if len(clashes):
        at = clashes[0]
        pair, earlier = (labels[i[at]], labels[j[at]]), matrix[i[at], j[at]]
        raise FileError(
            f"the pair {pair} is {cells[at]} here, but was {earlier:g} before", lines[at]
        )
    absent = np.flatnonzero(np.isnan(matrix.diagonal()))
    matrix[absent, absent] = 0
    return LabelledDistances(matrix, labels, tuple(starts), len(absent) == 0)
