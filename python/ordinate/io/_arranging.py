"""Turns a file's rows into samples."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from .._errors import FileError
from ._names import quoted
from ._numbers import is_gap, to_number

_TOTAL = re.compile(r"(grand )?(totals?|totaux|sum|somme|summe|mean|average|moyenne)\b", re.I)


@np.errstate(all="ignore")  # A sum may be infinite.
def check_for_totals(frame: Any, lines: Sequence[int]) -> None:
    for i in range(max(2, len(lines) - 3), len(lines)):
        if _TOTAL.match(str(frame.index[i])):
            numbers = frame.select_dtypes("number")
            last, above = numbers.iloc[i], numbers.iloc[:i]
            agrees = np.isclose(last, above.sum(), 1e-2) | np.isclose(last, above.mean(), 1e-2)
            if 2 * agrees.sum() > len(agrees):
                problem = f"this row holds totals, not an observation: {frame.index[i]!r}"
                raise FileError(problem, lines[i], kind="drop")


def deepest_ranks(frame: Any, said: list[str]) -> Any:
    """Without the rows that others divide up, as `a` is by `a|b` and `a|c`."""
    labels = list(map(str, frame.index.tolist()))
    if not re.search("[|;]", "".join(labels)):
        return frame
    places = {label: i for i, label in enumerate(labels)}
    children: dict[int, list[int]] = {}
    for label, i in places.items():
        above = (label[: cut.start()] for cut in reversed(list(re.finditer("[|;]", label))))
        if (parent := next((places[name] for name in above if name in places), None)) is not None:
            children.setdefault(parent, []).append(i)
    if not children:
        return frame
    values = np.nan_to_num(frame.select_dtypes("number").to_numpy(float))
    # A lineage that stops early may instead hold what was classified no further.
    sums = [np.allclose(values[i], values[rows].sum(0), 0.01) for i, rows in children.items()]
    has_bars = any("|" in str(frame.index[rows[0]]) for rows in children.values())
    if np.mean(sums) < 0.9 and not has_bars:
        return frame
    said.append(f"the deepest ranks alone, without {quoted(frame.index[list(children)])}")
    return frame.iloc[np.delete(np.arange(len(frame)), list(children))]


def turned(frame: Any, blank_is_zero: bool) -> Any:
    """A row of text had made every column text, so the new columns are typed afresh."""
    frame = frame.T.rename_axis(columns=None)
    for name in frame.select_dtypes(exclude="number"):
        with suppress(ValueError):
            cells = map(str, frame[name].where(frame[name].notna(), 0 if blank_is_zero else ""))
            frame[name] = [np.nan if is_gap(cell) else to_number(cell) for cell in cells]
    return frame


def filled_rows(frame: Any, said: list[str]) -> Any:
    """Whether each row has a number other than 0."""
    numbers = frame.select_dtypes("number")
    if hasattr(numbers, "sparse"):
        is_filled = np.asarray(abs(numbers.sparse.to_coo()).sum(axis=1)).ravel() != 0
    else:
        is_filled = (np.abs(numbers.to_numpy(float)) > 0).any(axis=1)
    if not is_filled.all():
        said.append(f"dropped {(~is_filled).sum():,} empty: {quoted(frame.index[~is_filled])}")
    return is_filled
