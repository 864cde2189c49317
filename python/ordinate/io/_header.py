"""Whether a table's first row is its header."""

import re
from collections.abc import Iterable
from itertools import chain
from statistics import median

import numpy as np

from .._errors import FileError
from .._input.arrays import Floats
from ._cells import Row
from ._names import may_head_labels
from ._numbers import is_number, is_text, to_number


def is_header(rows: list[Row]) -> bool:
    first, below = rows[0].cells, [row.cells for row in rows[1:9]]
    if not below or may_head_labels(first[0]):
        return True
    text = [j for j, cell in enumerate(first) if is_text(cell)]
    is_unlike = len({first[-1], *(row[-1] for row in below)}) > max(2, len(below))
    heads_labels = text == [len(first) - 1] and may_head_labels(first[-1]) and is_unlike
    heads_numbers = any(is_number(row[j]) for row in below[:3] for j in text if j < len(row))
    if heads_labels or heads_numbers or len(text) >= len(first) - (not first[0]):
        return True
    if not first[0] and (text or all(is_text(row[0]) or row[0].isdecimal() for row in below)):
        return True
    if not text and len(below[0]) == len(first) + 1 and not is_number(below[0][0]):
        return True  # R's write.table.
    start = int(not is_number(first[0]))
    stems = {re.sub(r"\d+", "0", row[0]) for row in below}
    is_sibling = text == [0] and re.sub(r"\d+", "0", first[0]) in stems  # As S1 is to S2.
    if is_sibling or len(first) < start + 2 or not all(map(is_number, first[start:])):
        return False
    verdict = _are_names(first[start:500], [row[start : len(first[:500])] for row in below])
    if verdict is None or (not verdict and not first[0]):
        raise FileError("this row could be names or data", rows[0].number, kind="header")
    return verdict


@np.errstate(all="ignore")  # A cell may be infinite.
def _are_names(cells: list[str], below: list[list[str]]) -> bool | None:
    """Whether numbers are a series that the rows below are not, or None if there is doubt."""
    names = np.array([to_number(cell) for cell in cells])
    rows = [np.array([to_number(cell) for cell in row if is_number(cell)]) for row in below]
    if not (rows := [row for row in rows if len(row)]):
        return None
    values = np.concatenate(rows)
    if _are_years(names) and len(set(names)) == len(names) and not _most(map(_are_years, rows)):
        return True
    is_far = names.min() > 5 * np.abs(values).max()
    is_rounder = _most(map(str.isdecimal, cells)) and not _most(map(str.isdecimal, chain(*below)))
    has_own_trend = _trend(names) != 0 and not _most(_trend(row) == _trend(names) for row in rows)
    # Times and doses start at 0.
    is_from_zero = len(names) > 2 and _trend(names) and names[0] == 0 and all(r[0] for r in rows)
    is_series = is_from_zero or (_is_regular(names) and not _most(map(_is_regular, rows)))
    is_pandas_default = len(names) > 2 and cells == list(map(str, range(len(names))))
    is_apart = is_far or is_rounder or not 0.1 < abs(median(names) / median(values)) < 10
    if is_pandas_default or (_trend(names) and is_far) or (has_own_trend and len(names) > 5):
        return True
    if is_series and (len(names) > 3 or is_apart):
        return True
    is_doubtful = is_far or is_series or (has_own_trend and len(names) > 4)
    return None if is_doubtful or (is_rounder and len(names) > 3) else False


def _most(answers: Iterable[bool]) -> bool:
    return bool(np.mean(list(answers)) > 0.5)


def _are_years(row: Floats) -> bool:
    return bool(((row >= 1700) & (row <= 2200) & (row % 1 == 0)).all())


def _trend(row: Floats) -> int:
    return int((np.diff(row) > 0).all()) - int((np.diff(row) < 0).all())


def _is_regular(row: Floats) -> bool:
    """Even steps or ratios, or round doses."""
    size = np.abs(row[row != 0])
    leading = (size / 10 ** np.floor(np.log10(size))).round(6)
    is_even = any(np.allclose(s, s[:1], 1e-3, 0) for s in map(np.diff, (row, np.log(size))))
    is_round = np.isin(leading, (1, 2, 2.5, 3, 5, 10)).all()
    return len(row) > 2 and _trend(row) != 0 and bool(is_even or is_round)
