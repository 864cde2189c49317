"""Distances as two labels and a value on each line. Of further columns, one holds the values."""

from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .._errors import FileError
from ._cells import Grid, Row
from ._columns import columns_of
from ._matrix import LabelledDistances
from ._names import chosen, names_values
from ._numbers import NumberReader, is_number, is_text
from ._source import Options

_SMALL_MATRIX = 5000


def are_pairs(head: list[Row]) -> bool:
    """Judged from the first rows. Only a matrix of 2 or 3 objects is as narrow."""
    rows = [row.cells for row in head if 1 < row.length < 50]
    body = [row for row in rows if len(row) >= 3 and is_number(row[2])]
    if not body:
        return False
    if any(len(row) > 3 for row in rows[rows.index(body[0]) :]):
        ends = [row[:2] for row in body[-8:]]
        is_repeated = len(body) > len(body[-1]) + 1 and len({row[0] for row in body}) < len(body)
        is_even = len({len(row) for row in body}) == 1
        are_names = all(is_text(cell) or cell.isdecimal() for pair in ends for cell in pair)
        return len(body) > 1 and (
            all(is_text(b) for _, b in ends) or (is_repeated and is_even and are_names)
        )
    if any(is_text(row[1]) for row in body):
        return True
    if len(body) == 3 and len(rows) <= 4:  # Numbered objects, or a bare square?
        same_diagonal = body[0][0] == body[1][1] == body[2][2]
        return not same_diagonal and all(body[0]) and body[0][1:] != [body[1][0], body[2][0]]
    return len(body) > 3


def _value_column(names: list[str], first: Row, options: Options) -> int:
    """Of those after the labels: the one that its name marks, or else the first."""
    dropped = chosen(options.drop, names)
    options.drop.clear()  # They were columns, and not objects.
    left = [j for j in range(2, first.length) if j not in dropped] or [2]
    if named := [j for j in left if names_values(names[j])]:
        return named[0]
    lead, *later = (first.cells[j] for j in left)
    is_count = lead.isdecimal() and len(lead) > 2 and lead != "100"
    if is_count and any(is_number(cell) and not cell.isdecimal() for cell in later):
        problem = f"column {left[0] + 1} may hold counts, and a later one the distances"
        raise FileError(problem, first.number, kind="value_column")
    return left[0]


def read_pairs(grid: Grid, options: Options, said: list[str]) -> LabelledDistances:
    headings: list[Row] = []
    for row in grid.rows:
        if row.length >= 3 and not is_text(row.cells[2]) and (headings or not options.header):
            break
        headings.append(row)
    width = max(
        [row.length, *(above.length for above in headings[-1:] if above.length <= row.width)]
    )
    numbers, rest = NumberReader(grid.delimiter), grid._replace(rows=chain([row], grid.rows))
    names = headings[-1].cells if headings and headings[-1].length == width else [""] * width
    at = _value_column(names, row, options) if width > 3 else 2
    columns, lines = columns_of(rest, width, numbers, [at])
    wanted = columns[0], columns[1], columns[at]
    first, second, cells = (
        pa.chunked_array(getattr(c, "chunks", [c])).combine_chunks() for c in wanted
    )
    is_parsed = cells.type == pa.float64()
    values = cells.to_numpy(False) if is_parsed else numbers.read(cells, lines.__getitem__)
    numbers.check()
    said.append(
        "pairs" + f", with the values in column {at + 1} {names[at]}".rstrip() * (width > 3)
    )

    # Objects are numbered as they appear.
    in_turn = np.arange(2 * len(values)).reshape(2, -1).T.ravel()
    ends = pc.utf8_trim_whitespace(
        pa.concat_arrays([first, second]).take(in_turn)
    ).dictionary_encode()
    labels, (i, j) = tuple(ends.dictionary.to_pylist()), ends.indices.to_numpy().reshape(-1, 2).T
    n, high = len(labels), np.maximum(i, j)
    starts = [lines[at] for at in np.maximum.accumulate(high).searchsorted(np.arange(n))]
    if "" in labels:
        raise FileError("each line should have two labels and a distance", starts[labels.index("")])
    for above in headings:
        if above.length > 2 and not options.header and set(above.cells[:2]) & set(labels):
            raise FileError(f"{above.cells[2]!r} is not a plain number", above.number)
    # It takes two distances to fix a point in a plane. A table may look like a few pairs.
    if n > max(_SMALL_MATRIX if width == 3 else 3, len(values) // (2 if width == 3 else 1)):
        problem = f"its {len(values):,} pairs are too few for {n:,} objects"
        raise FileError(problem, kind="needs_metric")

    matrix, known = np.full((n, n), np.nan), np.flatnonzero(~np.isnan(values))
    low = np.minimum(i, j)
    if options.symmetrize:
        _, pair, copies = np.unique(
            low[known].astype(np.int64) * n + high[known], False, True, True
        )
        values = values.copy()
        values[known] = (np.bincount(pair, values[known]) / copies)[pair]
    known = known[::-1]  # So that a pair's first value stays.
    matrix[low[known], high[known]] = matrix[high[known], low[known]] = values[known]
    with np.errstate(all="ignore"):
        agrees = np.isclose(matrix[i, j], values, rtol=1e-7, atol=0)
    for at in np.flatnonzero(~agrees & ~np.isnan(values))[:1].tolist():
        both, earlier = (labels[i[at]], labels[j[at]]), matrix[i[at], j[at]]
        problem = f"the pair {both} is {values[at]:.12g} here, but was {earlier:.12g} before"
        raise FileError(problem, lines[at], kind="symmetrize")
    if options.similarity == "percent":  # FastANI's estimate of a genome against itself.
        np.fill_diagonal(matrix, np.where(matrix.diagonal() > 99.9, 100, matrix.diagonal()))
    return LabelledDistances(matrix, labels, tuple(starts), not np.isnan(matrix.diagonal()).any())
