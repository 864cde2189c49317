"""A table in text or a spreadsheet: its labels, and the types of its columns."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ._cells import Grid
from ._matrix import unique
from ._numbers import NotANumberError, NumberReader, is_gap, is_number
from ._source import FileError
from ._table_layout import IDENTIFIER, layout_of

_TOTAL = re.compile(r"(grand )?(totals?|totaux|sum|somme|summe|mean|average|moyenne)\b", re.I)
_FEATURES_IN_ROWS = re.compile(r"#\s*(otu|feature) ?id", re.I)


class TableFile(NamedTuple):
    frame: pd.DataFrame
    lines: list[int]  # Of each row, if they are lines of the file.


def read_columns(grid: Grid) -> TableFile:
    header, names, types, rows = layout_of(grid)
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
    if header and _FEATURES_IN_ROWS.fullmatch(header.cells[0].strip()):
        return TableFile(_samples_as_rows(frame, lines, numbers), [])
    return TableFile(frame, lines)


@np.errstate(all="ignore")  # A sum may be infinite.
def _check_for_totals(frame: pd.DataFrame, lines: list[int]) -> None:
    for i in range(max(2, len(frame) - 3), len(frame)):
        if _TOTAL.match(str(frame.index[i])):
            numbers = frame.select_dtypes("number")
            last, above = numbers.iloc[i], numbers.iloc[:i]
            agrees = np.isclose(last, above.sum(), 1e-2) | np.isclose(last, above.mean(), 1e-2)
            if 2 * agrees.sum() > len(agrees):
                raise FileError("this row holds totals, not an observation: remove it", lines[i])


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
