"""A matrix laid out in rows and columns: square or a triangle, with or without labels."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from .._errors import FileError
from ._cells import Grid
from ._matrix import LabelledDistances, Record, square
from ._matrix_labels import has_labels, heading, labels_of
from ._names import names_features
from ._numbers import NumberReader
from ._source import Options


def read_matrix(
    grid: Grid, options: Options, is_labelled: bool | None, size: int | None
) -> LabelledDistances:
    """`size` is the number of objects, if something else tells it."""
    header, lone_label, rows = heading(grid.rows, options.header)
    head = list(islice(rows, 3))
    top = header or head[0]
    if names_features(top.first) and head[-1].first not in top.cells:
        raise FileError(
            "this is a table of features, not distances", top.number, kind="needs_metric"
        )
    labelled = has_labels(header, head) if is_labelled is None else is_labelled
    numbers, starts, gaps = NumberReader(grid.delimiter), [], []

    def texts() -> Iterator[tuple[int, str, str]]:
        for row in chain(head, rows):
            label, _, text = row.text.partition(row.separator) if labelled else ("", "", row.text)
            starts.append((row.number, label.strip()))
            gaps.append(row.gaps)
            yield row.number, text, row.separator

    records, widths, room = list[Record](), [], np.empty((0, 0))
    for i, values in enumerate(numbers.read_rows(texts())):
        if i == 0 and len(values) ** 2 < len(grid.data):
            room = np.empty((len(values),) * 2)  # The rows of a square go straight to their place.
        if i < len(values) == len(room):
            room[i] = values
        records.append(Record(*starts[i], room[i] if i < len(values) == len(room) else values))
        widths.append(len(values) + gaps[i])
    numbers.check()

    has_diagonal = (
        True if options.similarity == "kernel" else None if size is None else size == len(records)
    )
    n, right_aligned, skipped = _shape(records, widths, has_diagonal)
    if skipped and labelled and lone_label:
        records.insert(0, Record(lone_label.number, lone_label.first, np.empty(0)))
        skipped = False
    lines = [record.line for record in records]
    names = [str(record.label) for record in records] if labelled else None
    labels, order = labels_of(header, names, lines, n, skipped, grid.delimiter == " ")
    cells = [np.empty(0)] * skipped + [record.values for record in records]
    del records
    if order is not None:
        if any(width < n for width in widths):
            raise FileError("a triangle needs its columns in the order of its rows", lines[0])
        for i, given in enumerate(cells):
            cells[i] = np.pad(given, (0, n - len(given)), constant_values=np.nan)[order]
    matrix, has_diagonal = square(cells, n, right_aligned, room if len(room) == n else None)
    lines = lines[:1] * skipped + lines + lines[-1:] * (n - skipped - len(lines))
    return LabelledDistances(matrix, labels, tuple(lines), has_diagonal)


def _shape(
    records: list[Record], widths: list[int], has_diagonal: bool | None
) -> tuple[int, bool, bool]:
    """The size, whether rows end at the last column, and whether the first row is left out."""
    m = len(records)
    lengths = [len(record.values) for record in records]

    def lacks_diagonal(end: int) -> bool:
        return _lacks_diagonal(records, end) if has_diagonal is None else not has_diagonal

    # With a diagonal, a triangle of m rows has m objects. Without one, it may lack its empty row.
    shapes = [
        (range(1, m + 1), m + lacks_diagonal(-1), False),
        (range(m), m, False),
        (range(m, 0, -1), m + lacks_diagonal(0), True),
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
    is_similarity = any(
        np.all(ends == top) and not any((r.values > top).any() for r in records) for top in (1, 100)
    )
    return not (np.all(ends == 0) or is_similarity or np.isnan(ends).all())


def _lacks_last_row(records: list[Record]) -> bool:
    return all(np.isnan(record.values[: i + 1]).all() for i, record in enumerate(records))
