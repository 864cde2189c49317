"""Many rows as one string, so that a cell needs no Python object unless it is asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .. import _backend
from ._text import UNIT_SEPARATOR

Positions = NDArray[np.intp]

_LONG_LINE = 4000  # Beside so many characters, an object for each line costs nothing.


@dataclass
class Block:
    """Rows of `width` cells, end to end. A position counts cells along the rows."""

    text: str
    separator: str
    width: int
    lines: Sequence[int]

    @staticmethod
    def of_lines(text: str, delimiter: str, width: int, lines: Sequence[int]) -> "Block":
        separator = UNIT_SEPARATOR if delimiter == " " else delimiter  # Spaces may pad a number.
        text = text.replace(delimiter, separator).replace("\n", separator)
        return Block(text, separator, width, lines)

    def line_of(self, position: int) -> int:
        return self.lines[position // self.width]

    def cells_at(self, rising: Positions) -> list[str]:
        return _backend.core.cells_at(self.text, self.separator, rising)

    def columns(self, chosen: Positions) -> Iterator[list[str]]:
        cells = self.cells_at(np.add.outer(np.arange(len(self.lines)) * self.width, chosen).ravel())
        return (cells[j :: len(chosen)] for j in range(len(chosen)))

    def holding(self, character: str) -> Positions:
        """The positions of the cells that have this character."""
        data = np.frombuffer(self.text.encode(), np.uint8)
        ends = np.flatnonzero(data == ord(self.separator))
        return ends.searchsorted(np.flatnonzero(data == ord(character)))


def even_lines(text: str, delimiter: str) -> tuple[str, list[str]] | None:
    """The text without its quotes, and each line's first cell, if splitting is all that it needs.

    The lines must be short and equally wide, and none may start with a gap or a comment.
    """
    end = text.find("\n", 0, _LONG_LINE)
    if end < 0 or delimiter not in text[:end]:
        return None
    width = text.count(delimiter, 0, end) + 1
    if delimiter == " " and not _has_single_spaces(text):
        return None
    plain = _backend.core.without_quotes(text, delimiter) if '"' in text else text
    if plain is None or (cells := _backend.core.first_cells(plain, delimiter, width)) is None:
        return None
    firsts = list(map(str.strip, cells))
    return (plain, firsts) if all(firsts) and "\n#" not in "\n" + "\n".join(firsts) else None


def _has_single_spaces(text: str) -> bool:
    """With no other blanks, which would also separate cells, and no empty cell."""
    data = np.frombuffer(f"\n{text}\n".encode(), np.uint8)
    is_edge = (data == ord("\n")) | (data == ord(" "))
    is_plain = text.isascii() and '""' not in text and np.array_equal(data <= ord(" "), is_edge)
    return is_plain and not (is_edge[1:] & is_edge[:-1]).any()
