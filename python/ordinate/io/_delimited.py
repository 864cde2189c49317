"""A matrix laid out in rows and columns: square or a triangle, with or without labels."""

from itertools import chain, islice

import numpy as np

from .._errors import FileError
from ._cells import Grid, Row
from ._matrix import LabelledDistances, Record, square
from ._matrix_labels import has_labels, heading, labels_of
from ._numbers import NumberReader


def read_matrix(grid: Grid) -> LabelledDistances:
    header, lone_label, rows = heading(grid.rows)
    head = list(islice(rows, 3))
    labelled = has_labels(header, head)
    numbers = NumberReader(grid.delimiter)
    records, widths = [], []
    for row in chain(head, rows):
        records.append(_record(row, labelled, numbers))
        widths.append(row.width - labelled)
    numbers.check()

    n, right_aligned, skipped = _shape(records, widths)
    if skipped and labelled and lone_label:
        records.insert(0, Record(lone_label.number, lone_label.cells[0].strip(), np.empty(0)))
        skipped = False
    lines = [record.line for record in records]
    names = [str(record.label) for record in records] if labelled else None
    labels, order = labels_of(header, names, lines, n, skipped, grid.delimiter == " ")
    values = [np.empty(0)] * skipped + [record.values for record in records]
    del records
    if order is not None:
        if any(width < n for width in widths):
            raise FileError("a triangle needs its columns in the order of its rows", lines[0])
        for i, given in enumerate(values):
            values[i] = np.pad(given, (0, n - len(given)), constant_values=np.nan)[order]
    matrix, has_diagonal = square(values, n, right_aligned=right_aligned)
    lines = lines[:1] * skipped + lines + lines[-1:] * (n - skipped - len(lines))
    return LabelledDistances(matrix, labels, tuple(lines), has_diagonal)


def _record(row: Row, labelled: bool, numbers: NumberReader) -> Record:
    label, _, text = row.text.partition(row.separator) if labelled else (None, "", row.text)
    values = numbers.read_joined(text, row.separator, lambda _: row.number) if text else np.empty(0)
    return Record(row.number, label and label.strip(), values)


def _shape(records: list[Record], widths: list[int]) -> tuple[int, bool, bool]:
    """The size, whether rows end at the last column, and whether the first row is left out."""
    m = len(records)
    lengths = [len(record.values) for record in records]
    # With a diagonal, a triangle of m rows has m objects. Without one, it may lack its empty row.
    shapes = [
        (range(1, m + 1), m + _lacks_diagonal(records, -1), False),
        (range(m), m, False),
        (range(m, 0, -1), m + _lacks_diagonal(records, 0), True),
        (range(m - 1, -1, -1), m, True),
    ]
    for expected, n, right_aligned in shapes:
        if lengths == list(expected):
            return n, right_aligned, n > m and not right_aligned
    if all(length == m + 1 for length in lengths) and _lacks_last_row(records):
        return m + 1, False, False
    # A square row may end in empty cells, but its separators must be there. The last row of an
    # upper triangle may be a label alone.
    faults = [i for i in range(m) if lengths[i] > m or widths[i] < m]
    if not faults or (faults == [m - 1] and lengths[-1] == 0 and _lacks_last_row(records[:-1])):
        return m, False, False
    if len(set(lengths)) == 1:
        problem = f"there are {m} rows of {lengths[0]} values, which is not a square matrix"
        raise FileError(problem, records[0].line, kind="needs_metric")
    # The first rows set the pattern, unless they disagree among themselves.
    steps = np.diff(lengths)
    sample = lengths[:3] if m > 2 and steps[0] == steps[1] else lengths
    step = int(np.clip(np.median(np.diff(sample)), -1, 1))
    start = int(np.median([length - step * i for i, length in enumerate(sample)]))
    for i, record in enumerate(records):
        if lengths[i] != start + step * i:
            raise FileError(
                f"this row has {lengths[i]} values, not {start + step * i}", record.line
            )
    raise FileError("the rows make neither a square nor a whole triangle", records[0].line)


def _lacks_diagonal(records: list[Record], end: int) -> bool:
    ends = np.array([record.values[end] for record in records if len(record.values)])
    is_similarity = np.all(ends == 1) and not any((r.values > 1).any() for r in records)
    return not (np.all(ends == 0) or is_similarity or np.isnan(ends).all())


def _lacks_last_row(records: list[Record]) -> bool:
    return all(np.isnan(record.values[: i + 1]).all() for i, record in enumerate(records))
