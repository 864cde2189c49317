"""How rows of numbers fill a distance matrix."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._errors import FileError, all_such
from .._input.arrays import Floats
from .._input.distances import LabelledDistances as LabelledDistances  # Format 1 names it here.


class Record(NamedTuple):
    line: int
    label: str | None
    values: Floats


def unique(labels: list[str], lines: Sequence[int], kind: str = "") -> tuple[str, ...]:
    if all(labels) and len(set(labels)) == len(labels):
        return tuple(labels)
    first_lines: dict[str, int] = {}
    for label, line in zip(labels, lines, strict=True):
        if not label:
            raise FileError("a label is empty", line, kind=kind)
        if label in first_lines:
            repeated = [name for name, copies in Counter(labels).items() if copies > 1]
            first = f"duplicate label {label!r}, first seen on line {first_lines[label]}"
            raise FileError(first + all_such("labels", repeated), line, kind=kind)
        first_lines[label] = line
    return tuple(labels)


def square(
    rows: list[Floats], n: int, right_aligned: bool, room: Floats | None = None
) -> tuple[Floats, bool]:
    """Lays out rows, completes a lone triangle, and tells whether there was a diagonal.

    It empties `rows` as it goes, to save memory.
    """
    matrix = np.empty((n, n)) if room is None else room
    matrix[len(rows) :] = np.nan
    while rows:
        values = rows.pop()
        row = matrix[len(rows)]
        if len(values) < n:
            row[:] = np.nan
        row[slice(n - len(values), n) if right_aligned else slice(len(values))] = values
    for view in matrix, matrix.T:
        has_zeros = all((view[i, i + 1 :] == 0).all() for i in range(n))
        is_filled = has_zeros and (np.tril(view, -1) > 0).any()
        if is_filled or all(np.isnan(view[i, i + 1 :]).all() for i in range(n)):
            for i in range(n):
                view[i, i + 1 :] = view[i + 1 :, i]
            if is_filled and not matrix.diagonal().any():  # It was filled with the triangle.
                np.fill_diagonal(matrix, np.nan)
            break
    return matrix, not np.isnan(matrix.diagonal()).all()
