"""Finds a table's header and data among the titles, comments and notes of a file."""

import re
from collections.abc import Callable
from itertools import chain
from statistics import median_high
from typing import NamedTuple

from .._errors import FileError
from ._cells import Grid, Row
from ._header import is_header
from ._names import may_head_labels
from ._numbers import is_number, is_text

_QIIME_CORNER = re.compile(r"(?i:(sample|feature)[- ]?id)|#Sample ?ID|sample_name")
_FOOTNOTE = re.compile(r"\s*(source|note)s?\s*:", re.I)
_HEAD_ROWS = 40


class Layout(NamedTuple):
    header: Row | None
    names: list[str]  # One for each column.
    grid: Grid  # From the row after the header.
    is_data: Callable[[Row], bool]
    directives: dict[str, list[str]] | None  # The #q2: rows, if it is QIIME's metadata.


def layout_of(grid: Grid, has_header: bool | None, said: list[str]) -> Layout:
    rows: list[Row] = []
    for row in grid.rows:
        rows.append(row)
        if len(rows) >= _HEAD_ROWS and not rows[-_HEAD_ROWS // 2].first.startswith("#"):
            break
    if not rows:
        raise FileError("it is empty")
    if not any(row.first for row in rows):  # Empty columns on the left.
        rows += grid.rows
        margin = min(next(j for j, cell in enumerate(row.cells) if cell) for row in rows)
        rows, grid = [row.without_first(margin) for row in rows], grid._replace(data=b"")
    rows = _without_titles(rows)
    header = rows.pop(0) if (is_header(rows) if has_header is None else has_header) else None
    directives = {row.first: row.cells for row in rows if row.first.startswith("#q2:")}
    corner = header.first if header else ""
    is_qiime = bool(directives or (grid.delimiter == "\t" and _QIIME_CORNER.fullmatch(corner)))
    skipped: list[int] = []

    def is_data(row: Row) -> bool:
        is_comment = row.first.startswith("#") and (is_qiime or row.length == 1)
        if is_comment and row.length > 1 and not row.first.startswith("#q2:"):
            skipped.append(row.number)
        return not is_comment and not (row.length == 1 and _FOOTNOTE.match(row.text))

    data = list(filter(is_data, rows))
    if not data:
        raise FileError("it has no rows of data")
    if header and not has_header and not is_qiime and len(data) > 1:
        header = _one_header(header, data, said)
    if skipped:
        said.append(f"skipped comments, the first on line {skipped[0]}")
    rest = grid._replace(rows=chain(data, grid.rows))
    return Layout(header, _names(header, data), rest, is_data, directives if is_qiime else None)


def _one_header(header: Row, data: list[Row], said: list[str]) -> Row:
    """Takes a second header off the data, and returns the one that has the names."""
    top, cells = data[0], data[0].cells[1:]
    is_all_text = _is_all_text(top) and all(map(_is_all_numbers, data[1:]))
    are_names = may_head_labels(top.first) and len(set(cells)) == len(cells) > 1
    if are_names and not (header.first and (is_all_text or may_head_labels(header.first))):
        said.append(f"skipped a header of groups on line {header.number}")
        return data.pop(0)
    are_units = cells and not any(map(is_number, cells)) and any(map(is_number, data[1].cells))
    if are_units and top.first.lower() in ("", "-", "unit", "units"):
        said.append(f"skipped a second header on line {data.pop(0).number}")
    elif is_all_text:
        problem = "this looks like a second header: keep one row of names"
        raise FileError(problem, top.number, kind="second_header")
    return header


def _is_all_text(row: Row) -> bool:
    return row.length > 2 and all(map(is_text, row.cells[1:]))


def _is_all_numbers(row: Row) -> bool:
    return not any(map(is_text, row.cells[1:]))


def _without_titles(rows: list[Row]) -> list[Row]:
    """From the first row that is about as wide as the table."""
    width = median_high([row.length for row in rows if row.length > 1] or [1])
    first_short = None
    for i, row in enumerate(rows[:-1]):
        if _QIIME_CORNER.fullmatch(row.first) and row.length > 1:
            return rows[i:]
        is_remark = row.first.startswith(("# ", "##")) and not may_head_labels(row.first)
        if is_remark or sum(map(bool, row.cells)) < min(2, width - 1):
            continue
        # R's header is one cell short, and what follows it is like the last row.
        is_from_r = _is_all_text(rows[i + 1]) == _is_all_text(rows[-1])
        if row.length >= width - is_from_r:
            # A short row is a title only above a row of names. Else it is data, or a fault.
            return rows[i if first_short is None or not _is_all_numbers(row) else first_short :]
        first_short = i if first_short is None else first_short
    return rows


def _names(header: Row | None, rows: list[Row]) -> list[str]:
    usual = median_high([row.length for row in rows])
    if header is None:
        return [""] * max(usual, *(row.length for row in rows if row.width == rows[0].width))
    names = header.cells
    if usual == len(names) + 1 and names[0]:
        has_room = header.width >= rows[0].width
        is_from_r = not may_head_labels(names[0]) and is_number(rows[0].cells[-1])
        if not has_room or (is_from_r and is_text(rows[0].first)):
            return ["", *names]  # R's write.table has no corner cell.
    return names + [""] * (min(usual, header.width) - len(names))
