"""Text files and spreadsheets as numbered rows of cells."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import IO, NamedTuple

from charset_normalizer import from_bytes

from .._errors import OrdinateWarning
from ._numbers import is_number
from ._source import FileError, Source, decoding

_SAMPLE_BYTES = 1 << 24
_SAMPLE_LINES = 30
_UNIT_SEPARATOR = "\x1f"  # No cell holds it, and it is stripped like a space.
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))  # All that `strip` removes.
_QUOTED = re.compile(r'"[^"]*"')


class Line(NamedTuple):
    number: int
    text: str


@dataclass
class Row:
    """Its cells, which may be padded, are split on first use: a row of numbers never needs it."""

    number: int
    text: str  # Without the empty cells at the end.
    separator: str
    width: int  # With them.

    @staticmethod
    def of_cells(number: int, cells: list[str], width: int) -> "Row":
        return Row(number, _UNIT_SEPARATOR.join(cells).rstrip(), _UNIT_SEPARATOR, width)

    def without_first(self, count: int = 1) -> "Row":
        text = self.separator.join(self.cells[count:])
        return Row(self.number, text, self.separator, self.width - count)

    @cached_property
    def cells(self) -> list[str]:
        return self.text.split(self.separator)


class Grid(NamedTuple):
    rows: Iterator[Row]  # None is empty.
    delimiter: str


def lines_of(file: IO[bytes]) -> Iterator[Line]:
    sample = file.read(_SAMPLE_BYTES)
    file.seek(0)
    if len(sample) == _SAMPLE_BYTES:
        sample = sample.rstrip(bytes(range(128, 256)))  # It may end inside a character.
    match = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    if match is None:
        raise FileError("it is not text in UTF-8, UTF-16 or Windows-1252, nor a known format")
    with io.TextIOWrapper(file, match.encoding) as decoded:
        for number, text in enumerate(decoded, 1):
            yield Line(number, text.removeprefix("\ufeff").rstrip("\n"))


def grid_of(source: Source) -> Grid:
    return _sheet(source) if source.kind == "xlsx" else split(lines_of(source.file))


def split(lines: Iterator[Line]) -> Grid:
    head = list(islice(lines, _SAMPLE_LINES))
    delimiter = _delimiter([_QUOTED.sub("x", line.text[:2000]) for line in head])
    return Grid((row for row in _split(chain(head, lines), delimiter) if row.text), delimiter)


def _delimiter(sample: list[str]) -> str:
    """The separator that most lines have. Text holds commas and semicolons too, but no tabs."""
    sample = [text for text in sample if text.strip()]

    def numbers_between(mark: str) -> int:
        return sum(is_number(cell) for text in sample for cell in text.split(mark))

    common = [mark for mark in "\t;,|" if 2 * sum(mark in text for text in sample) >= len(sample)]
    if "\t" in common:
        return "\t"
    if ";" in common and any(re.search(r"\d;\s*-?\d", text) for text in sample):
        return ";"
    words = [word for text in sample for word in text.split()]
    if (
        common == [","]
        and len(words) > len(sample)
        and all(is_number(w) for w in words if "," in w)
    ):
        return " "  # The commas are decimal.
    if common:
        return max(
            common, key=lambda mark: (all(mark in text for text in sample), numbers_between(mark))
        )
    best = max(" \t;,|", key=numbers_between)
    return best if numbers_between(best) or any("x x" in text for text in sample) else "\t"


def _split(lines: Iterator[Line], delimiter: str) -> Iterator[Row]:
    for number, text in lines:
        if '"' not in text:
            if delimiter == " ":
                yield Row.of_cells(number, cells := text.split(), len(cells))
            else:
                kept = text.rstrip(delimiter + _SPACES)
                yield Row(number, kept, delimiter, text.count(delimiter) + 1)
            continue
        # A quoted cell may go on over more lines.
        first = re.sub(r'" +(?=[\t;,|]|$)', '"', text.strip() if delimiter == " " else text)
        source = chain([first + "\n"], (line.text + "\n" for line in lines))
        try:
            cells = next(
                csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
            )
        except csv.Error as error:
            raise FileError(f"a quoted cell is not closed properly ({error})", number) from None
        yield Row.of_cells(number, cells, len(cells))


def _sheet(source: Source) -> Grid:
    from python_calamine import CalamineWorkbook

    with decoding("a spreadsheet", source.most_bytes):
        book = CalamineWorkbook.from_filelike(source.file)
        sheets = [
            s
            for name in book.sheet_names
            if (s := book.get_sheet_by_name(name, load_merged_cells=False)).start
        ]
    if not sheets:
        raise FileError("it is empty")
    sheet = max(sheets, key=lambda s: s.height * s.width)
    if len(sheets) > 1:
        message = f"of {len(sheets)} sheets, the largest was read: {sheet.name!r}"
        warnings.warn(message, OrdinateWarning, stacklevel=5)
    top = sheet.start[0] + 1 if sheet.start else 1
    with decoding("a spreadsheet", source.most_bytes):
        cells = ([_as_typed(cell) for cell in row] for row in sheet.to_python())
    rows = (Row.of_cells(number, row, len(row)) for number, row in enumerate(cells, top))
    return Grid((row for row in rows if row.text), "\t")


def _as_typed(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
