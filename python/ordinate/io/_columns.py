"""A table in text or a spreadsheet: its header, its labels and the types of its columns."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ._cells import Grid, Row
from ._matrix import unique
from ._numbers import NotANumberError, NumberReader, is_gap, is_number, to_number
from ._source import FileError

# QIIME 2's names for the column of identifiers, and other common ones.
_IDENTIFIER = re.compile(
    r"#?\s*((sample|feature|otu)[-_ ]?(id|name)?|id|name|label|.*[-_ ]id)", re.I
)
_FEATURES_IN_ROWS = re.compile(r"#\s*(otu|feature) ?id", re.I)


class TableFile(NamedTuple):
    frame: pd.DataFrame
    lines: list[int]  # Of each row, if they are lines of the file.


def read_columns(grid: Grid) -> TableFile:
    rows = _without_titles(_without_margin(list(grid.rows)))
    header = rows.pop(0) if _is_header(rows) else None
    corner = header.cells[0].strip() if header else "?"
    types: list[str] = []
    if _IDENTIFIER.fullmatch(corner):  # In QIIME's metadata, a row that starts with # is no sample.
        types = next((row.cells for row in rows if row.cells[0].strip() == "#q2:types"), [])
        rows = [row for row in rows if not re.match(r"#(q2:|\s|$)|#.*\s", row.cells[0])]
    if not rows:
        raise FileError("it has no rows of data")
    names = _names(header, rows)
    lines = [row.number for row in rows]
    padded = (row.cells + [""] * (len(names) - len(row.cells)) for row in rows)
    columns = [list(column) for column in zip(*padded, strict=True)]

    index = None
    if _are_labels(names[0], columns[0]) and len(columns) > 1:
        index = pd.Index(
            unique([cell.strip() for cell in columns.pop(0)], lines), name=names.pop(0) or None
        )
        types = types[1:]
    if header:
        unique(names, [header.number] * len(names))
    numbers = NumberReader(grid.delimiter)
    values: dict[Any, Any] = {}
    for j, cells in enumerate(columns):
        is_text = j < len(types) and types[j].strip().lower() == "categorical"
        values[names[j] if header else j] = _typed(cells, lines, None if is_text else numbers)
    numbers.check()
    frame = pd.DataFrame(values, index=index)
    _check_for_totals(frame, lines[-1])
    if _FEATURES_IN_ROWS.fullmatch(corner):
        return TableFile(_samples_as_rows(frame, lines, numbers), [])
    return TableFile(frame, lines)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _without_margin(rows: list[Row]) -> list[Row]:
    """Drops empty columns on the left."""
    while rows and not any(row.cells[0].strip() for row in rows):
        rows = [Row.of_cells(row.number, row.cells[1:], row.width - 1) for row in rows]
    return rows


def _check_for_totals(frame: pd.DataFrame, line: int) -> None:
    if len(frame) > 2 and re.match(r"(grand )?(total|sum)", str(frame.index[-1]), re.I):
        numbers = frame.select_dtypes("number")
        if np.isclose(numbers.iloc[:-1].sum(), numbers.iloc[-1], rtol=1e-3).any():
            raise FileError("this row holds totals, not an observation: remove it", line)


def _without_titles(rows: list[Row]) -> list[Row]:
    """From the first row that is about as wide as the table."""
    if not rows:
        raise FileError("it is empty")
    width = int(np.median([len(row.cells) for row in rows[-50:]]))
    for i, row in enumerate(rows[:-1]):
        following = rows[i + 1]
        is_note = row.cells[0].startswith("# ") or _filled(row) < min(2, width - 1)
        # A header lacks one cell in R's layout, where the next row holds numbers.
        is_short = len(row.cells) < width - any(map(is_number, following.cells[1:]))
        if not (is_note or is_short):
            return rows[i:]
    return rows


def _is_header(rows: list[Row]) -> bool:
    first = [cell.strip() for cell in rows[0].cells]
    if not first[0] or _IDENTIFIER.fullmatch(first[0]) or len(rows) == 1:
        return True
    below = [cell.strip() for cell in rows[1].cells]
    text = [j for j, cell in enumerate(first) if not is_number(cell) and not is_gap(cell)]
    if len(text) == len(first) or any(j < len(below) and is_number(below[j]) for j in text):
        return True
    if not all(map(is_number, first[1:])):
        return False
    # Columns named by numbers, such as years or wavelengths, run evenly.
    steps = np.diff([to_number(cell) for cell in first[len(text) :]])
    runs_evenly = len(steps) > 0 and steps[0] != 0 and np.allclose(steps, steps[0])
    return runs_evenly and (bool(text) or first[:3] == ["0", "1", "2"])


def _names(header: Row | None, rows: list[Row]) -> list[str]:
    """One for each column, which every row must have."""
    usual = int(np.median([len(row.cells) for row in rows]))
    names = [cell.strip() for cell in header.cells] if header else ["?"] * usual
    if usual == len(names) + 1 and names[0]:
        names.insert(0, "")  # R's write.table has no corner cell.
    for row in rows:
        if len(row.cells) > len(names) or row.width < len(names):
            raise FileError(f"this row has {len(row.cells)} cells, not {len(names)}", row.number)
    return names


def _are_labels(name: str, cells: list[str]) -> bool:
    if not name or _IDENTIFIER.fullmatch(name):
        return True
    is_text = [(not is_number(c) and not is_gap(c)) or re.match(r"0\d", c.strip()) for c in cells]
    # One stray word among numbers is a typing error, to be named as such.
    return 2 * sum(map(bool, is_text)) > len(cells) and len(set(cells)) > 0.9 * len(cells)


def _typed(cells: list[str], lines: list[int], numbers: NumberReader | None) -> Any:
    if numbers is not None:
        try:
            return numbers.read(cells, lines.__getitem__)
        except NotANumberError:
            pass
    return [cell.strip() or None for cell in cells]


def _samples_as_rows(frame: pd.DataFrame, lines: list[int], numbers: NumberReader) -> pd.DataFrame:
    if re.fullmatch("taxonomy|consensus ?lineage", str(frame.columns[-1]), re.I):
        frame = frame.iloc[:, :-1]
    for name in frame.select_dtypes(exclude="number"):
        numbers.read(frame[name].fillna("").tolist(), lines.__getitem__)  # Names the bad cell.
    return frame.T.rename_axis(columns=None)
