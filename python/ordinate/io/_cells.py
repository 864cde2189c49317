"""Text files and spreadsheets as numbered rows of cells."""

import csv
import re
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, islice
from typing import NamedTuple

from .._errors import FileError, OrdinateWarning
from ._blocks import Block, even_lines
from ._source import Source, decoding
from ._text import UNIT_SEPARATOR, Batch, batches_of, delimiter_of, lines_of, peek

_SAMPLE_LINES = 30
_BLOCK_CELLS = 1 << 16
SINGLE_ROWS = 64  # Enough to judge a layout by.
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))  # All that `strip` removes.


@dataclass
class Row:
    """Its cells, which may be padded, are split on first use: a row of numbers never needs it."""

    number: int
    text: str  # Without the empty cells at the end.
    separator: str
    length: int  # The number of cells in `text`.
    width: int  # With the empty ones.

    @staticmethod
    def of_cells(number: int, cells: list[str]) -> "Row":
        text = UNIT_SEPARATOR.join(cells).rstrip()
        return Row(number, text, UNIT_SEPARATOR, text.count(UNIT_SEPARATOR) + 1, len(cells))

    def without_first(self, count: int = 1) -> "Row":
        text = self.separator.join(self.text.split(self.separator, count)[count:])
        return Row(self.number, text, self.separator, self.length - count, self.width - count)

    @property
    def first(self) -> str:
        return self.text.partition(self.separator)[0]

    @cached_property
    def cells(self) -> list[str]:
        return self.text.split(self.separator)


@dataclass
class Run(Row):
    """A row that stands for the lines below it too, since an object for each would be slow.

    They are all as wide, and none starts with an empty cell or a comment.
    """

    body: str
    delimiter: str
    firsts: list[str]


class Grid(NamedTuple):
    rows: Iterator[Row]  # None is empty, and the first `SINGLE_ROWS` are not runs.
    delimiter: str


def grid_of(source: Source) -> Grid:
    return _sheet(source) if source.kind == "xlsx" else split(batches_of(source.file))


def split(batches: Iterator[Batch]) -> Grid:
    head, batches = peek(batches, _SAMPLE_LINES)
    delimiter = delimiter_of(head)
    return Grid(_rows_and_runs(batches, delimiter), delimiter)


def singly(rows: Iterable[Row]) -> Iterator[Row]:
    """With each run replaced by its rows."""
    for row in rows:
        if isinstance(row, Run):
            yield from _rows((row.number, row.body), iter(()), row.delimiter)
        else:
            yield row


def blocks_of(rows: Iterable[Row], width: int) -> Iterator[Block]:
    """A run must have this width, and a row no more."""
    for kind, group in groupby(rows, type):
        while part := list(islice(group, 1 if kind is Run else 1 + _BLOCK_CELLS // width)):
            if isinstance(run := part[0], Run):
                lines = range(run.number, run.number + len(run.firsts))
                yield Block.of_lines(run.body, run.delimiter, width, lines)
                continue
            separator = run.separator
            if any(row.separator != separator for row in part):
                separator = UNIT_SEPARATOR
            text = separator.join(
                row.text.replace(row.separator, separator) + separator * (width - row.length)
                for row in part
            )
            yield Block(text, separator, width, [row.number for row in part])


def _rows_and_runs(batches: Iterator[Batch], delimiter: str) -> Iterator[Row]:
    count = 0
    for number, text in batches:
        if count >= SINGLE_ROWS and (even := even_lines(text, delimiter)):
            body, firsts = even
            row = next(_rows((number, body[: body.index("\n")]), iter(()), delimiter))
            yield Run(
                number, row.text, row.separator, row.length, row.width, body, delimiter, firsts
            )
        else:
            for row in _rows((number, text), batches, delimiter):
                count += 1
                yield row


def _rows(batch: Batch, later: Iterator[Batch], delimiter: str) -> Iterator[Row]:
    """Those of one batch, and of the later ones that a quoted cell goes on into."""
    lines = deque(lines_of([batch]))

    def following() -> Iterator[str]:
        while True:
            lines.extend(() if lines else lines_of(islice(later, 1)))
            if not lines:
                return
            yield lines.popleft()[1]

    padding = delimiter + _SPACES
    while lines:
        number, text = lines.popleft()
        if '"' in text:
            row = Row.of_cells(number, _quoted_cells(number, text, following(), delimiter))
        elif delimiter == " ":
            row = Row.of_cells(number, text.split())
        else:
            kept, width = text.rstrip(padding), text.count(delimiter) + 1
            row = Row(number, kept, delimiter, width - text.count(delimiter, len(kept)), width)
        if row.text:
            yield row


def _quoted_cells(number: int, text: str, rest: Iterator[str], delimiter: str) -> list[str]:
    first = re.sub(r'" +(?=[\t;,|]|$)', '"', text.strip() if delimiter == " " else text)
    source = chain([first + "\n"], (more + "\n" for more in rest))
    try:
        return next(csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise FileError(f"a quoted cell is not closed properly ({error})", number) from None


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
        numbered = enumerate(sheet.to_python(), top)
    # One stray cell may be a million empty rows away.
    filled = ((number, row) for number, row in numbered if row.count("") < len(row))
    rows = (Row.of_cells(number, list(map(_as_typed, row))) for number, row in filled)
    return Grid((row for row in rows if row.text), "\t")


def _as_typed(cell: object) -> str:
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return str(cell).replace(UNIT_SEPARATOR, " ")
