"""A table in text or a spreadsheet: its labels, its columns, and which way it faces."""

import re
from itertools import compress, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._errors import FileError
from ._cells import Grid, Run
from ._column_types import typed_columns
from ._matrix import unique
from ._numbers import NumberReader, is_gap, is_number
from ._table_layout import IDENTIFIER, layout_of

_TOTAL = re.compile(r"(grand )?(totals?|totaux|sum|somme|summe|mean|average|moyenne)\b", re.I)
_FEATURES_IN_ROWS = re.compile(r"#\s*(otu|feature) ?id", re.I)


class TableFile(NamedTuple):
    frame: pd.DataFrame
    lines: list[int]  # Of each row, if they are lines of the file.


def read_columns(grid: Grid) -> TableFile:
    header, names, types, rows = layout_of(grid)
    lines: list[int] = []
    firsts: list[str] = []
    for row in rows:
        cells = row.firsts if isinstance(row, Run) else [row.first.strip()]
        firsts += cells
        lines += range(row.number, row.number + len(cells))
    first = int(len(names) > 1 and _are_labels(names[0], firsts))
    index = pd.Index(unique(firsts, lines), name=names[0] or None) if first else None
    if header:
        unique(names[first:], [header.number] * len(names[first:]))
    kinds = (types + [""] * len(names))[: len(names)]
    is_text = [kind.strip().lower() == "categorical" for kind in kinds]
    numbers = NumberReader(grid.delimiter)
    frame = typed_columns(rows, len(lines), is_text, first, numbers)
    numbers.check()
    frame.columns = pd.Index(names[first:] if header else range(len(names) - first))
    if index is not None:
        frame.index = index
    if any(is_text[first:]):
        frame.attrs["categorical"] = list(compress(names[first:], is_text[first:]))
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
    texts = (cell for cell in cells if not is_number(cell) and not is_gap(cell))
    mostly_text = any(islice(texts, len(cells) // 2, None))
    return mostly_text or any(cell[1:].isdecimal() for cell in cells if cell.startswith("0"))


def _samples_as_rows(frame: pd.DataFrame, lines: list[int], numbers: NumberReader) -> pd.DataFrame:
    if re.fullmatch("taxonomy|consensus ?lineage", str(frame.columns[-1]), re.I):
        frame = frame.iloc[:, :-1]
    for name in frame.select_dtypes(exclude="number"):
        numbers.read(frame[name].fillna("").tolist(), lines.__getitem__)  # Names the bad cell.
    return frame.T.rename_axis(columns=None)
