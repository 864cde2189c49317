"""Text files and spreadsheets as numbered rows of cells."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, NamedTuple

from charset_normalizer import from_bytes

from .._errors import OrdinateWarning
from ._numbers import is_number
from ._source import FileError, Source

_SAMPLE_BYTES = 1 << 24
_SAMPLE_LINES = 30
_QUOTED = re.compile(r'"[^"]*"')


class Line(NamedTuple):
    number: int
    text: str


class Row(NamedTuple):
    number: int
    cells: list[str]  # Without the empty ones at the end. They may be padded.
    width: int  # With them.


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
    return _sheet(source.file) if source.kind == "xlsx" else split(lines_of(source.file))


def split(lines: Iterator[Line]) -> Grid:
    head = list(islice(lines, _SAMPLE_LINES))
    delimiter = _delimiter([_QUOTED.sub("x", line.text[:2000]) for line in head])
    return Grid(_without_empty(_split(chain(head, lines), delimiter)), delimiter)


def _delimiter(sample: list[str]) -> str:
    """Of the separators that most lines have, the one that sets the most numbers apart."""
    sample = [text for text in sample if text.strip()]
    common = [mark for mark in "\t;,|" if 2 * sum(mark in text for text in sample) >= len(sample)]
    scores = {
        mark: sum(is_number(cell) for text in sample for cell in text.split(mark))
        for mark in [*(common or "\t;,|"), " "]
    }
    best = max(scores, key=scores.__getitem__)
    return (
        max(common, key=scores.__getitem__)
        if common and best == " " and scores[common[0]]
        else best
    )


def _split(lines: Iterator[Line], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    for number, text in lines:
        if '"' not in text:
            yield number, text.split(None if delimiter == " " else delimiter)
            continue
        # A quoted cell may go on over more lines.
        first = re.sub(r'" +(?=[\t;,|]|$)', '"', text.strip() if delimiter == " " else text)
        source = chain([first + "\n"], (line.text + "\n" for line in lines))
        try:
            yield (
                number,
                next(csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)),
            )
        except csv.Error as error:
            raise FileError(f"a quoted cell is not closed properly ({error})", number) from None


def _without_empty(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for number, cells in rows:
        width = len(cells)
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield Row(number, cells, width)


def _sheet(file: IO[bytes]) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(file)
        sheets = [s for name in book.sheet_names if (s := book.get_sheet_by_name(name)).start]
    except CalamineError as error:
        raise FileError(f"it cannot be read as a spreadsheet: {error}") from None
    if not sheets:
        raise FileError("it is empty")
    sheet = max(sheets, key=lambda s: s.height * s.width)
    if len(sheets) > 1:
        message = f"of {len(sheets)} sheets, the largest was read: {sheet.name!r}"
        warnings.warn(message, OrdinateWarning, stacklevel=5)
    top = sheet.start[0] + 1 if sheet.start else 1
    rows = ([_as_typed(cell) for cell in row] for row in sheet.to_python())
    return Grid(_without_empty(enumerate(rows, top)), "\t")


def _as_typed(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
