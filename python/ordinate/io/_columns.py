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
IDENTIFIER = re.compile(
    r"#?\s*((sample|feature|otu)[-_ ]?(id|name)?|id|name|label|.*[-_ ]id)", re.I
)
_FOOTNOTE = re.compile(r"\s*(source|note)s?\s*:", re.I)
_TOTAL = re.compile(r"(grand )?(totals?|totaux|sum|somme|summe|mean|average|moyenne)\b", re.I)
_FEATURES_IN_ROWS = re.compile(r"#\s*(otu|feature) ?id", re.I)


class TableFile(NamedTuple):
    frame: pd.DataFrame
    lines: list[int]  # Of each row, if they are lines of the file.


def read_columns(grid: Grid) -> TableFile:
    rows = _without_titles(_without_margin(list(grid.rows)))
    header = rows.pop(0) if _is_header(rows) else None
    corner = header.cells[0].strip() if header else "?"
    types: list[str] = []
    if IDENTIFIER.fullmatch(corner):  # In QIIME's metadata, a row that starts with # is no sample.
        types = next((row.cells for row in rows if row.cells[0].strip() == "#q2:types"), [])
        rows = [row for row in rows if not _is_comment(row)]
    while rows and _filled(rows[-1]) == 1 and _FOOTNOTE.match(rows[-1].text):
        rows.pop()
    if not rows:
        raise FileError("it has no rows of data")
    if (
        header
        and len(rows) > 1
        and _is_all_text(rows[0])
        and all(_is_all_numbers(row) for row in rows[1:])
    ):
        raise FileError("this looks like a second header: keep one row of names", rows[0].number)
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
    _check_for_totals(frame, lines)
    if _FEATURES_IN_ROWS.fullmatch(corner):
        return TableFile(_samples_as_rows(frame, lines, numbers), [])
    return TableFile(frame, lines)


def _is_comment(row: Row) -> bool:
    return row.text.startswith("#q2:") or (row.text.startswith("#") and _filled(row) == 1)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _without_margin(rows: list[Row]) -> list[Row]:
    """Drops empty columns on the left."""
    while rows and not any(row.cells[0].strip() for row in rows):
        rows = [row.without_first() for row in rows]
    return rows


def _check_for_totals(frame: pd.DataFrame, lines: list[int]) -> None:
    for i in range(max(2, len(frame) - 3), len(frame)):
        if _TOTAL.match(str(frame.index[i])):
            numbers = frame.select_dtypes("number")
            last, above = numbers.iloc[i], numbers.iloc[:i]
            agrees = np.isclose(last, above.sum(), 1e-2) | np.isclose(last, above.mean(), 1e-2)
            if 2 * agrees.sum() > len(agrees):
                raise FileError("this row holds totals, not an observation: remove it", lines[i])


def _is_all_text(row: Row) -> bool:
    return len(row.cells) > 2 and not any(is_number(c) or is_gap(c) for c in row.cells[1:])


def _is_all_numbers(row: Row) -> bool:
    return all(is_number(cell) or is_gap(cell) for cell in row.cells[1:])


def _without_titles(rows: list[Row]) -> list[Row]:
    """From the first row that is about as wide as the table."""
    if not rows:
        raise FileError("it is empty")
    width = int(np.median([len(row.cells) for row in rows[-50:]]))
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
    if not name or IDENTIFIER.fullmatch(name):
        return True
    if len(set(cells)) <= 0.9 * len(cells):
        return False
    # One stray word among numbers is a typing error, to be named as such.
    mostly_text = 2 * sum(not is_number(c) and not is_gap(c) for c in cells) > len(cells)
    return mostly_text or any(re.fullmatch(r"0\d+", cell.strip()) for cell in cells)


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
