"""Text as numbered rows of cells: the way to find a layout, and to name a fault."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

from .._errors import FileError
from ._text import UNIT_SEPARATOR, Line, delimiter_of, lines_of

_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))  # All that `strip` removes.


@dataclass
class Row:
    """Its cells are split on first use: a row of numbers never needs it."""

    number: int
    text: str  # Without the empty cells at the end.
    separator: str
    gaps: int  # How many there were.

    @staticmethod
    def of_cells(number: int, cells: list[str]) -> Row:
        text = UNIT_SEPARATOR.join(cells)
        kept = text.rstrip()
        return Row(number, kept, UNIT_SEPARATOR, text.count(UNIT_SEPARATOR, len(kept)))

    def without_first(self, count: int) -> Row:
        return replace(self, text="".join(self.text.split(self.separator, count)[count:]))

    @property
    def length(self) -> int:
        return self.text.count(self.separator) + 1

    @property
    def width(self) -> int:
        return self.length + self.gaps

    @property
    def first(self) -> str:
        return self.text.partition(self.separator)[0].strip()

    @cached_property
    def cells(self) -> list[str]:
        return [cell.strip() for cell in self.text.split(self.separator)]


class Grid(NamedTuple):
    rows: Iterator[Row]  # None is empty.
    delimiter: str
    data: Any = b""  # The text that the rows are the lines of, if they still are.


def split(data: Any, prefers_tabs: bool = False) -> Grid:
    lines = (line for line in lines_of(data) if not line[1].startswith(("# ", "##")))
    top = list(islice(lines, 30))
    has_tabs = prefers_tabs and any("\t" in text for _, text in top)
    delimiter = "\t" if has_tabs else delimiter_of(top)
    return Grid(_rows(lines_of(data), delimiter), delimiter, data)


def _rows(lines: Iterator[Line], delimiter: str) -> Iterator[Row]:
    padding, plain_label = delimiter + _SPACES, re.compile(f'"([^"{delimiter}]+)"(?=[{delimiter}])')
    for number, text in lines:
        if (label := plain_label.match(text)) and text.rfind('"') < label.end():
            text = label[1] + text[label.end() :]  # As R writes a matrix.
        if '"' in text:
            row = Row.of_cells(number, _quoted_cells(number, text, lines, delimiter))
        elif delimiter == " ":
            row = Row.of_cells(number, text.split())
        else:
            kept = text.rstrip(padding)
            row = Row(number, kept, delimiter, text.count(delimiter, len(kept)))
        if row.text:
            yield row


def _quoted_cells(number: int, text: str, rest: Iterator[Line], delimiter: str) -> list[str]:
    first = re.sub(r'" +(?=[\t;,|]|$)', '"', text.strip() if delimiter == " " else text)
    source = chain([first + "\n"], (more + "\n" for _, more in rest))
    try:
        return next(csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise FileError(f"a quoted cell is not closed properly ({error})", number) from None
