"""Distances as three columns: two labels and a value."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count

import numpy as np

from .._errors import FileError
from .._input.arrays import Floats
from ._blocks import Block, Positions
from ._cells import Row, blocks_of, singly
from ._matrix import LabelledDistances
from ._numbers import NumberReader, is_gap, is_number

_SMALL_MATRIX = 5000
_MALFORMED = "each line should have two labels and a distance"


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


def read_pairs(rows: Iterator[Row], delimiter: str) -> LabelledDistances:
    headings = []
    for row in rows:
        if row.length == 3 and (is_number(row.cells[2]) or is_gap(row.cells[2])):
            rows = chain([row], rows)
            break
        headings.append(row)
    numbers = NumberReader(delimiter)
    positions: dict[str, int] = {}
    parts = [_read_block(block, positions, numbers) for block in blocks_of(_checked(rows), 3)]
    ends, values, lines = map(np.concatenate, zip(*parts, strict=True))
    del parts
    for row in headings:
        if any(cell.strip() in positions for cell in row.cells[:2]):  # It is a pair after all.
            raise FileError(f"{row.cells[-1].strip()!r} is not a plain number", row.number)
    numbers.check()

    # It takes two distances to fix a point in a plane. A long table may look like a few pairs.
    if len(positions) > max(_SMALL_MATRIX, len(values) // 2):
        raise FileError(
            f"its {len(values):,} pairs are too few for {len(positions):,} objects",
            kind="needs_metric",
        )
    i, j = ends.reshape(-1, 2).T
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
        problem = f"the pair {pair} is {values[at]:.12g} here, but was {earlier:.12g} before"
        raise FileError(problem, int(lines[at]))
    absent = np.flatnonzero(np.isnan(matrix.diagonal()))
    matrix[absent, absent] = 0
    # Objects are numbered as they appear.
    starts = lines[np.maximum.accumulate(high).searchsorted(np.arange(len(labels)))]
    return LabelledDistances(matrix, labels, tuple(starts.tolist()), len(absent) == 0)


def _checked(rows: Iterator[Row]) -> Iterator[Row]:
    for given in rows:
        for row in [given] if given.width == 3 else singly([given]):
            if not row.length <= 3 <= row.width:
                raise FileError(_MALFORMED, row.number)
            yield row


def _read_block(
    block: Block, positions: dict[str, int], numbers: NumberReader
) -> tuple[Positions, Floats, Positions]:
    """Both ends of each pair, its value and its line. New labels are added to `positions`."""
    cells = block.text.split(block.separator)
    distances = cells[2::3]
    del cells[2::3]
    codes: dict[str, int] = defaultdict(count().__next__)
    coded = np.fromiter(map(codes.__getitem__, cells), np.intp, len(cells))
    for cell in codes:
        if not cell.strip():
            raise FileError(_MALFORMED, block.lines[cells.index(cell) // 2])
    ends = np.array([positions.setdefault(cell.strip(), len(positions)) for cell in codes])[coded]
    return ends, numbers.read(distances, block.lines.__getitem__), np.array(block.lines)
