"""Numbers as people write them: with either decimal mark, and with gaps."""

import math
import re
from collections.abc import Callable

from fastnumbers import try_array

from .._arrays import Floats
from ._source import FileError

_GAPS = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "."})
_NUMBER = re.compile(r"[-+\u2212]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?|[-+]?[iI]nf")
# 1,234 or 1.234: a decimal mark, or thousands?
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[-+]?\d{1,3}([.,' \xa0\u202f])\d{3}(\1\d{3})*([.,]\d+)?")


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def is_gap(cell: str) -> bool:
    return cell.strip().lower() in _GAPS


class NotANumberError(FileError):
    """A cell of text, which in a table is no fault."""


class NumberReader:
    """Reads the numbers of one file, and checks that its decimal mark is beyond doubt."""

    def __init__(self, delimiter: str) -> None:
        self._delimiter = delimiter
        # For each (mark, whether it can only be decimal), the first such cell and its line.
        self._seen: dict[tuple[str, bool], tuple[str, int]] = {}

    def read(self, cells: list[str], line_of: Callable[[int], int]) -> Floats:
        """NaN for a gap. `line_of` gives the line of the cell at a position."""
        seen = dict(self._seen)

        def note(mark: str, cell: str) -> None:
            key = mark, not _EITHER.fullmatch(cell.strip())
            if key not in seen:
                seen[key] = cell.strip(), line_of(cells.index(cell))

        def unusual(cell: str) -> float:
            text = cell.strip()
            if is_gap(text):
                return math.nan
            if is_number(text):
                if "," in text:
                    note(",", cell)
                return float(text.replace(",", ".").replace("\u2212", "-"))
            line = line_of(cells.index(cell))
            if _GROUPED.fullmatch(text):
                raise FileError(f"{text!r} has a thousands separator: save it without", line)
            raise NotANumberError(f"{text[:60]!r} is not a number", line)

        values: Floats = try_array(cells, on_fail=unusual)
        if (".", True) not in seen and "." in "".join(cells):
            for cell in cells:
                if "." in cell and is_number(cell):
                    note(".", cell)
                    if (".", True) in seen:
                        break
        self._seen = seen
        return values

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
