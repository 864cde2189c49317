"""Numbers as people write them: with either decimal mark, and with gaps."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .._errors import FileError
from .._input.arrays import Floats

GAPS = "", "na", "n/a", "#n/a", "nan", "null", "none", "-", "."
# East Asian keyboards type full-width characters.
_SIGN, _DIGIT, _MARK = "[-+\u2212\uff0d]", "[0-9\uff10-\uff19]", "[.,\uff0e]"
_NUMBER = re.compile(
    f"{_SIGN}?({_DIGIT}+({_MARK}{_DIGIT}*)?|{_MARK}{_DIGIT}+)([eE][-+]?[0-9]+)?|[-+]?[iI]nf"
)
_PLAIN = str.maketrans(",\uff0e\u2212\uff0d", "..--")
_NOT_FINITE = r"[-+]?(?i:inf(inity)?|nan(\(\w*\))?)"  # All that Arrow's cast takes.
# 1,234 or 1.234: a decimal mark, or thousands?
_EITHER = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_GROUPED = re.compile(r"[-+]?\d{1,3}([.,' \xa0\u202f])\d{3}(\1\d{3})*([.,]\d+)?")
_SHEET_ERROR = re.compile(r"#[A-ZÀ-Ü¡/0]{3,12}[!?]|Err:5\d\d")
_BATCH_CHARACTERS = 1 << 18
_POOL = pa.system_memory_pool()  # Arrow's own takes fresh pages for each new thread.


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def to_number(cell: str) -> float:
    return float(cell.translate(_PLAIN))


def is_gap(cell: str) -> bool:
    return cell.strip().lower() in GAPS


def is_text(cell: str) -> bool:
    return not is_number(cell) and not is_gap(cell)


class NotANumberError(FileError):
    """A cell of text, which in a table is no fault."""


def _fault(cell: str, line: int) -> FileError:
    if _GROUPED.fullmatch(cell):
        return FileError(f"{cell!r} has a thousands separator: save it without", line)
    if _SHEET_ERROR.fullmatch(cell):
        return FileError(f"{cell!r} is a spreadsheet's error value", line)
    return NotANumberError(f"{cell[:60]!r} is not a number", line)


class NumberReader:
    """Reads the numbers of one file, and checks that its decimal mark is beyond doubt."""

    def __init__(self, delimiter: str, blank_is_zero: bool = False) -> None:
        # Files with semicolons come from places where the comma is the decimal mark.
        self._doubted = "." if delimiter == ";" else ","
        self._blank_is_zero = blank_is_zero
        # For each (mark, whether it can only be decimal), the first such cell and its line.
        self._seen: dict[tuple[str, bool], tuple[str, int]] = {}

    def read(self, cells: Any, line_of: Callable[[int], int]) -> Floats:
        """From an Arrow array of text, with NaN for a gap. `line_of` takes a cell's position."""
        (values,) = self.read_columns([cells], line_of)
        if isinstance(values, FileError):
            raise values
        return values

    def read_columns(
        self, columns: list[Any], line_of: Callable[[int], int]
    ) -> list[Floats | FileError]:
        """The numbers of each, or its first fault. They are of one length, and are read as one."""
        found: dict[int, Floats | FileError] = {
            j: _fault(first, line_of(0))
            for j, column in enumerate(columns)
            if len(column) and is_text(first := column[0].as_py().strip())
        }
        if tried := [j for j in range(len(columns)) if j not in found]:
            cells = (
                pa.concat_arrays([columns[j] for j in tried]) if tried[1:] else columns[tried[0]]
            )
            found |= zip(tried, self._read_joined(cells, len(tried), line_of), strict=True)
        return [found[j] for j in range(len(columns))]

    def _read_joined(
        self, cells: Any, count: int, line_of: Callable[[int], int]
    ) -> list[Floats | FileError]:
        height, faults = len(cells) // count, {}
        try:
            cells[:8].cast(pa.float64())  # A cast is slow to fail on many cells.
            values = cells.cast(pa.float64(), memory_pool=_POOL)
        except pa.ArrowInvalid:
            cells = pc.utf8_trim_whitespace(cells)
            if self._blank_is_zero:
                cells = pc.if_else(pc.equal(cells, ""), "0", cells)
            cells = pc.if_else(pc.is_in(pc.ascii_lower(cells), pa.array(GAPS)), None, cells)
            are_numbers = pc.match_substring_regex(cells, f"^({_NUMBER.pattern}|{_NOT_FINITE})$")
            are_text = ~are_numbers.fill_null(True).to_numpy(False).reshape(count, height)
            has_text = are_text.any(axis=1)
            for j in np.flatnonzero(has_text).tolist():
                row = int(are_text[j].argmax())
                faults[j] = _fault(cells[j * height + row].as_py(), line_of(row))
            if faults:
                cells = pc.if_else(has_text.repeat(height), None, cells)
            plain = pc.replace_substring(pc.replace_substring(cells, ",", "."), "\u2212", "-")
            if not pc.all(pc.string_is_ascii(plain), min_count=0).as_py():
                plain = pc.utf8_normalize(plain, "NFKC")
            values = pc.ascii_ltrim(plain, "+").cast(pa.float64())
        self._note_marks(cells, lambda at: line_of(at % height))
        numbers = values.to_numpy(zero_copy_only=False).reshape(count, height)
        return [faults.get(j, column) for j, column in enumerate(numbers)]

    def read_rows(self, rows: Iterable[tuple[int, str, str]]) -> Iterator[Floats]:
        """Each row is its line, its text and its separator. They may differ in length."""

        def batches() -> Iterator[tuple[list[int], list[str], str]]:
            lines, texts, size, common = list[int](), list[str](), 0, ""
            for line, text, separator in rows:
                if texts and (size > _BATCH_CHARACTERS or separator != common):
                    yield lines, texts, common
                    lines, texts, size = [], [], 0
                lines.append(line)
                texts.append(text)
                size, common = size + len(text), separator
            yield lines, texts, common or " "

        def read(batch: tuple[list[int], list[str], str]) -> list[Floats]:
            lines, texts, separator = batch
            whole = pa.array([text or None for text in texts], pa.string(), memory_pool=_POOL)
            cells = pc.split_pattern(whole, separator, memory_pool=_POOL)
            ends = cells.offsets.to_numpy()[1:]
            values = self.read(cells.values, lambda at: lines[ends.searchsorted(at, "right")])
            return np.split(values, ends)[:-1]

        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            jobs = (pool.submit(read, batch) for batch in batches())
            ahead = deque(islice(jobs, 3 * pa.cpu_count()))  # So that little text is held.
            while ahead:
                ahead.extend(islice(jobs, 1))
                yield from ahead.popleft().result()

    def _note_marks(self, cells: Any, line_of: Callable[[int], int]) -> None:
        for mark in ".,":
            if (mark, True) in self._seen or mark.encode() not in bytes(cells.buffers()[2] or b""):
                continue
            marked = {True: pc.match_substring(cells, mark)}
            if mark == self._doubted:
                either = pc.match_substring_regex(cells, _EITHER)
                marked = {False: marked[True], True: pc.and_not(marked[True], either)}
            for is_certain, found in marked.items():
                if (at := pc.index(found, True).as_py()) >= 0:
                    self._seen.setdefault((mark, is_certain), (cells[at].as_py(), line_of(at)))

    def decimal_mark(self) -> str | None:
        """The one that numbers which have not been read may be taken to have, if there is one."""
        if (self._doubted, True) in self._seen:
            return self._doubted
        return None if (self._doubted, False) in self._seen else ".,".replace(self._doubted, "")

    def check(self) -> None:
        """Call once every number has been read."""
        commas, points = (self._seen.get((m, True)) or self._seen.get((m, False)) for m in ",.")
        if commas and points:
            raise FileError(
                f"{commas[0]!r} has a comma, but {points[0]!r} on line {points[1]} has a point: "
                "use one decimal mark, and no thousands separators",
                commas[1],
            )
        doubtful = self._seen.get((self._doubted, False))
        if doubtful and (self._doubted, True) not in self._seen:
            raise FileError(
                f"in {doubtful[0]!r} the {self._doubted!r} may mark decimals or thousands: "
                "save it with tabs, decimal points and no thousands separators",
                doubtful[1],
            )
