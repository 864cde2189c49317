"""Sorts a table's columns into numbers and text, a block of rows at a time."""

from collections import defaultdict
from itertools import groupby

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._input.arrays import Floats
from ._blocks import Block
from ._cells import Row, blocks_of
from ._numbers import NotANumberError, NumberReader, is_gap, marks_in, plain_numbers, unusual_number


def typed_columns(
    rows: list[Row], height: int, is_text: list[bool], first: int, numbers: NumberReader
) -> pd.DataFrame:
    """The columns from `first` on. One holds numbers unless `is_text` or a cell says otherwise."""
    width, is_numeric = len(is_text), ~np.array(is_text)
    is_numeric[:first] = False
    values = np.empty((width, height))
    texts: dict[int, list[str]] = defaultdict(lambda: [""] * height)

    def keep_text(block: Block, top: int) -> None:
        chosen = first + np.flatnonzero(~is_numeric[first:])
        for j, cells in zip(chosen.tolist(), block.columns(chosen), strict=True):
            texts[j][top : top + len(cells)] = cells

    top, stale, marks = 0, 0, set[str]()
    for block in blocks_of(rows, width):
        values[:, top : top + len(block.lines)] = _numbers_of(block, is_numeric).T
        count = len(texts)
        keep_text(block, top)
        stale = top if len(texts) > count else stale  # The rows above lack a column's text.
        marks.update(marks_in(block.text, block.separator))
        top += len(block.lines)
    # Only now is it known which columns are text, and so which marks are in numbers.
    top = 0
    for block in blocks_of(rows, width):
        if top < stale:
            keep_text(block, top)
        elif not numbers.unsettled(marks):
            break
        for mark in numbers.unsettled(marks_in(block.text, block.separator)):
            at = block.holding(mark)
            at = at[is_numeric[at % width]]
            numbers.note(mark, zip(block.cells_at(at), map(block.line_of, at), strict=True))
        top += len(block.lines)

    parts = []
    for are_numbers, group in groupby(range(first, width), is_numeric.__getitem__):
        run = list(group)
        if are_numbers:
            parts.append(pd.DataFrame(values[run[0] : run[-1] + 1].T, copy=False))
        else:
            parts.append(pd.DataFrame({j: [c.strip() or None for c in texts.pop(j)] for j in run}))
    return pd.concat(parts, axis=1, ignore_index=True) if len(parts) > 1 else parts[0]


def _numbers_of(block: Block, is_numeric: NDArray[np.bool_]) -> Floats:
    """It clears `is_numeric` for each column in which it meets text."""
    values, others = plain_numbers(block.text, block.separator)
    odd = np.array(others, np.intp)
    odd = odd[is_numeric[odd % block.width]]
    values[odd] = np.nan
    cells = block.cells_at(odd)
    if rest := {cell for cell in set(cells) if not is_gap(cell)}:
        for at, cell in zip(odd.tolist(), cells, strict=True):
            if cell in rest and is_numeric[at % block.width]:
                try:
                    values[at] = unusual_number(cell, block.line_of(at))
                except NotANumberError:
                    is_numeric[at % block.width] = False
    return values.reshape(-1, block.width)
