"""Rows of one width as Arrow columns, parsed in one call."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import islice, takewhile
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from .._errors import FileError
from ._cells import Grid, Row
from ._numbers import GAPS, NumberReader, is_text
from ._text import UNIT_SEPARATOR

_SPELT_GAPS = sorted(
    {"NaN", *(spell(gap) for gap in GAPS for spell in (str, str.upper, str.title))}
)


def columns_of(
    grid: Grid,
    width: int,
    numbers: NumberReader,
    may_be_numbers: Collection[int],
    is_data: Callable[[Row], bool] = bool,
    pads: bool = False,
) -> tuple[list[Any], Sequence[int]]:
    """The columns, and the line of each row. They are text, or numbers where that is plain.

    Rows that the parser cannot take, or that may be comments, are gone through one by one.
    """
    head = list(islice(filter(is_data, grid.rows), 4))
    numeric = [j for j in may_be_numbers if not any(_is_text(row, j) for row in head)]
    sample = [(r.cells[j], r.number) for r in head for j in numeric[:200] if j < len(r.cells)]
    # A column that starts with numbers may yet be text, and its marks then say nothing.
    trial, cells = NumberReader(grid.delimiter), pa.array([cell for cell, _ in sample], pa.string())
    trial.read(cells, lambda at: sample[at][1])
    mark = trial.decimal_mark()
    if head and grid.data and (columns := _parsed(grid, head[0], width, numeric, mark)):
        numbers.read(cells if mark else cells[:0], lambda at: sample[at][1])
        return columns, range(head[0].number, head[0].number + len(columns[0]))
    rows = [*head, *filter(is_data, grid.rows)]
    if not rows:
        raise FileError("it has no rows of data")
    for row in rows:
        if row.length > width or (row.width < width and not pads):
            raise FileError(f"this row has {row.length} cells, not {width}", row.number)
    texts = pa.array(
        [
            row.text.replace(row.separator, UNIT_SEPARATOR) + UNIT_SEPARATOR * (width - row.length)
            for row in rows
        ],
        pa.large_string(),
    )
    cells = pc.split_pattern(texts, UNIT_SEPARATOR)
    return [pc.list_element(cells, j) for j in range(width)], [row.number for row in rows]


def _is_text(row: Row, column: int) -> bool:
    return column < len(row.cells) and is_text(row.cells[column])


def _parsed(grid: Grid, first: Row, width: int, numeric: list[int], mark: str | None) -> Any:
    """None unless each line from the first row on is a row of data."""
    tail, gap = grid.data[-4096:].splitlines(keepends=True)[1:], re.escape(grid.delimiter).encode()
    is_idle = re.compile(rb"(?i)((source|note)s? ?:[^%s]*)?[%s\s]*" % (gap, gap)).fullmatch
    end = len(grid.data) - sum(map(len, takewhile(is_idle, reversed(tail))))
    data, names = memoryview(grid.data)[:end], list(map(str, range(max(width, first.width))))
    types = dict.fromkeys(names, pa.string()) | {str(j): pa.float64() for j in numeric if mark}
    block = min(max(1 << 22, 500 * len(first.text)), 1 << 30)
    try:
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(column_names=names, skip_rows=first.number - 1, block_size=block),
            csv.ParseOptions(delimiter=grid.delimiter),
            csv.ConvertOptions(
                column_types=types,
                null_values=_SPELT_GAPS[grid.delimiter == " " :],
                decimal_point=mark or ".",
            ),
        )
    except pa.ArrowException:
        return None
    parts = np.array_split(np.frombuffer(data[:-1], np.uint8), 1 + (len(data) >> 18))
    if table.num_rows != sum(np.count_nonzero(part == 10) for part in parts) + 2 - first.number:
        return None
    columns = table.columns
    odd = table.filter(pc.match_substring_regex(columns[0], r"(?i)^\s*($|#|source|note)"))
    for start, *rest in zip(*odd.to_pydict().values(), strict=True) if odd.num_rows else ():
        if start.startswith("#") or all(cell is None or not str(cell).strip() for cell in rest):
            return None
    # The parser takes a quote after padding for text, and two spaces for an empty cell.
    for j, column in enumerate(columns):
        unusual = r"\S" if j >= width else r'^$|^ +"' if grid.delimiter == " " else r'^ +"'
        if column.type == pa.string() and pc.any(pc.match_substring_regex(column, unusual)).as_py():
            return None
    return columns[:width]
