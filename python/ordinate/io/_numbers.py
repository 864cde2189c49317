"""Numbers as people write them: with either decimal mark, and with gaps."""

import math
import re
from collections.abc import Callable, Iterable

import numpy as np

from .. import _backend
from .._errors import FileError
from .._input.arrays import Floats

_GAPS = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "."})
_NUMBER = re.compile(r"[-+\u2212]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?|[-+]?[iI]nf")
# 1,234 or 1.234: a decimal mark, or thousands?
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[-+]?\d{1,3}([.,' \xa0\u202f])\d{3}(\1\d{3})*([.,]\d+)?")


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def to_number(cell: str) -> float:
    return float(cell.strip().replace(",", ".").replace("\u2212", "-"))


def is_gap(cell: str) -> bool:
    return cell.strip().lower() in _GAPS


class NotANumberError(FileError):
    """A cell of text, which in a table is no fault."""


def marks_in(text: str, separator: str) -> list[str]:
    return [mark for mark in ".," if mark != separator and mark in text]


def plain_numbers(text: str, separator: str) -> tuple[Floats, list[int]]:
    """A value for each cell, and the positions of the cells that need `unusual_number`."""
    plain = text if separator == "," else text.replace(",", ".")
    return _backend.core.parse_numbers(plain, separator)


def unusual_number(cell: str, line: int) -> float:
    text = cell.strip()
    if is_gap(text):
        return math.nan
    if is_number(text):
        return to_number(text)
    if _GROUPED.fullmatch(text):
        raise FileError(f"{text!r} has a thousands separator: save it without", line)
    raise NotANumberError(f"{text[:60]!r} is not a number", line)


class NumberReader:
    """Reads the numbers of one file, and checks that its decimal mark is beyond doubt."""

    def __init__(self, delimiter: str) -> None:
        self._delimiter = delimiter
        # For each (mark, whether it can only be decimal), the first such cell and its line.
        self._seen: dict[tuple[str, bool], tuple[str, int]] = {}

    def read(self, cells: list[str], line_of: Callable[[int], int]) -> Floats:
        """NaN for a gap. `line_of` gives the line of the cell at a position."""
        text = "\n".join(cells)
        if text.count("\n") >= len(cells) > 0:
            text = "\n".join(cell.replace("\n", " ") for cell in cells)
        return self.read_joined(text, "\n", line_of) if cells else np.empty(0)

    def read_joined(self, text: str, separator: str, line_of: Callable[[int], int]) -> Floats:
        unsettled = self.unsettled(marks_in(text, separator))
        values, others = plain_numbers(text, separator)
        if not (others or unsettled):
            return values
        cells = text.split(separator)
        for at in others:
            values[at] = unusual_number(cells[at], line_of(at))
        for mark in unsettled:
            self.note(mark, ((cell, line_of(at)) for at, cell in enumerate(cells) if mark in cell))
        return values

    def unsettled(self, marks: Iterable[str]) -> list[str]:
        """Those that no number has yet shown to be decimal."""
        return [mark for mark in marks if (mark, True) not in self._seen]

    def note(self, mark: str, cells: Iterable[tuple[str, int]]) -> None:
        """Takes cells that have this mark, each with its line."""
        for cell, line in cells:
            if is_number(cell):
                is_certain = not _EITHER.fullmatch(cell.strip())
                self._seen.setdefault((mark, is_certain), (cell.strip(), line))
                if is_certain:
                    return

    def check(self) -> None:
        """Call once every number has been read."""
        commas, points = (self._seen.get((m, True)) or self._seen.get((m, False)) for m in ",.")
        if commas and points:
            raise FileError(
                f"{commas[0]!r} has a comma, but {points[0]!r} on line {points[1]} has a point: "
                "use one decimal mark, and no thousands separators",
                commas[1],
            )
        # Files with semicolons come from places where the comma is the decimal mark.
        mark, doubtful = (".", points) if self._delimiter == ";" else (",", commas)
        if doubtful and (mark, True) not in self._seen:
            raise FileError(
                f"in {doubtful[0]!r} the {mark!r} may mark decimals or thousands: "
                "save it with tabs, decimal points and no thousands separators",
                doubtful[1],
            )
