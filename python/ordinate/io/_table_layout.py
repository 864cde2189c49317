"""Finds a table's header and data among the titles, comments and notes of a file."""

import re
from typing import NamedTuple

import numpy as np

from .._errors import FileError
from ._cells import SINGLE_ROWS, Grid, Row, Run, singly
from ._numbers import is_gap, is_number, to_number

# QIIME 2's names for the column of identifiers, and other common ones.
IDENTIFIER = re.compile(
    r"#?\s*((sample|feature|otu)[-_ ]?(id|name)?|id|name|label)|.*[-_ ]id", re.I
)
_FOOTNOTE = re.compile(r"\s*(source|note)s?\s*:", re.I)


class Layout(NamedTuple):
    header: Row | None
    names: list[str]  # One for each column.
    types: list[str]  # From QIIME's metadata.
    rows: list[Row]


def layout_of(grid: Grid) -> Layout:
    rows = _with_single_ends(_without_titles(_without_margin(_with_single_ends(list(grid.rows)))))
    header = rows.pop(0) if _is_header(rows) else None
    corner = header.cells[0].strip() if header else "?"
    types: list[str] = []
    if IDENTIFIER.fullmatch(corner):  # In QIIME's metadata, a row that starts with # is no sample.
        marked = [row for row in rows if "#" in row.text]
        types = next((row.cells for row in marked if row.first.strip() == "#q2:types"), [])
        rows = [row for row in rows if not _is_comment(row)] if marked else rows
    while rows and _filled(rows[-1]) == 1 and _FOOTNOTE.match(rows[-1].text):
        rows.pop()
    if not rows:
        raise FileError("it has no rows of data")
    if (
        header
        and len(rows) > 1
        and _is_all_text(rows[0])
        and all(_is_all_numbers(row) for row in singly(rows[1:]))
    ):
        raise FileError("this looks like a second header: keep one row of names", rows[0].number)
    names = _names(header, rows)
    if any(isinstance(row, Run) and row.width != len(names) for row in rows):
        rows = list(singly(rows))
    for row in rows:
        if row.length > len(names) or row.width < len(names):
            raise FileError(f"this row has {row.length} cells, not {len(names)}", row.number)
    return Layout(header, names, types, rows)


def _with_single_ends(rows: list[Row]) -> list[Row]:
    """Titles, headers and notes are told apart row by row."""
    for i in range(SINGLE_ROWS):
        rows[i : i + 1] = singly(rows[i : i + 1])
        at = max(0, len(rows) - 1 - i)
        rows[at : at + 1] = singly(rows[at : at + 1])
    return rows


def _is_comment(row: Row) -> bool:
    return row.text.startswith("#q2:") or (row.text.startswith("#") and _filled(row) == 1)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _without_margin(rows: list[Row]) -> list[Row]:
    """Drops empty columns on the left."""
    if not rows or any(row.first.strip() for row in rows):
        return rows
    margin = min(next(j for j, cell in enumerate(row.cells) if cell.strip()) for row in rows)
    return [row.without_first(margin) for row in rows]


def _is_all_text(row: Row) -> bool:
    return len(row.cells) > 2 and not any(is_number(c) or is_gap(c) for c in row.cells[1:])


def _is_all_numbers(row: Row) -> bool:
    return all(is_number(cell) or is_gap(cell) for cell in row.cells[1:])


def _without_titles(rows: list[Row]) -> list[Row]:
    """From the first row that is about as wide as the table."""
    if not rows:
        raise FileError("it is empty")
    width = int(np.median([row.length for row in rows[-50:]]))
    first_short = None
    for i, row in enumerate(rows[:-1]):
        if row.cells[0].startswith("# ") or _filled(row) < min(2, width - 1):
            continue
        # R's header is one cell short, and what follows it is like the last row.
        is_from_r = _is_all_text(rows[i + 1]) == _is_all_text(rows[-1])
        if len(row.cells) >= width - is_from_r:
            # A short row is a title only above a row of names. Else it is data, or a fault.
            return rows[i if first_short is None or not _is_all_numbers(row) else first_short :]
        first_short = i if first_short is None else first_short
    return rows


@np.errstate(all="ignore")  # A cell may be infinite.
def _is_header(rows: list[Row]) -> bool:
    first = [cell.strip() for cell in rows[0].cells]
    if not first[0] or IDENTIFIER.fullmatch(first[0]) or len(rows) == 1:
        return True
    below = [cell.strip() for cell in rows[1].cells]
    text = [j for j, cell in enumerate(first) if not is_number(cell) and not is_gap(cell)]
    if len(text) == len(first) or any(j < len(below) and is_number(below[j]) for j in text):
        return True
    if not text and len(below) == len(first) + 1 and not is_number(below[0]):
        return True  # R's write.table.
    if not text:
        return first[:3] == ["0", "1", "2"] and first[-1] == str(len(first) - 1)
    if text != [0] or not all(map(is_number, first[1:])) or rows[0].width > len(first) + 1:
        return False
    # Years and wavelengths rise steadily, and identifiers are unlike the values below them.
    names = np.array([to_number(cell) for cell in first[1:]])
    steps = np.diff(names)
    rising = (steps > 0).all() and (len(names) > 5 or (len(names) > 1 and names[0] >= 1000))
    even = len(names) > 2 and steps[0] > 0 and np.allclose(steps, steps[0])
    values = [abs(to_number(c)) for row in rows[1:9] for c in row.cells[1:] if is_number(c)]
    return bool(
        rising
        or even
        or (all(map(str.isdigit, first[1:])) and names.min() > 5 * max(values, default=0))
    )


def _names(header: Row | None, rows: list[Row]) -> list[str]:
    """One for each column."""
    usual = int(np.median([row.length for row in rows]))
    names = [cell.strip() for cell in header.cells] if header else ["?"] * usual
    if usual == len(names) + 1 and names[0]:
        names.insert(0, "")  # R's write.table has no corner cell.
    return names
