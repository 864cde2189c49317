"""Many rows as one string, so that a cell needs no Python object unless it is asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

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

    def cells_at(self, positions: Positions) -> list[str]:
        if not len(positions):
            return []
        starts = self._starts[positions]
        sizes = self._starts[positions + 1] - starts
        ends = sizes.cumsum()
        picked = np.arange(ends[-1]) + np.repeat(starts + sizes - ends, sizes)
        return bytes(self._bytes[picked]).decode().split(self.separator)[1:]

    def columns(self, chosen: Positions) -> Iterator[list[str]]:
        height = len(self.lines)
        cells = self.cells_at(np.add.outer(chosen, np.arange(height) * self.width).ravel())
        return (cells[top : top + height] for top in range(0, len(cells), height))

    def holding(self, character: str) -> Positions:
        """The positions of the cells that have this character."""
        return self._starts.searchsorted(np.flatnonzero(self._bytes == ord(character))) - 1

    @cached_property
    def _bytes(self) -> NDArray[np.uint8]:
        return _between(self.separator, self.text)

    @cached_property
    def _starts(self) -> Positions:
        """Of the separator before each cell, and after the last."""
        return np.flatnonzero(self._bytes == ord(self.separator))


def _between(separator: str, text: str) -> NDArray[np.uint8]:
    return np.frombuffer(f"{separator}{text}{separator}".encode(), np.uint8)


def even_lines(text: str, delimiter: str) -> tuple[str, list[str]] | None:
    """The text without its quotes, and each line's first cell, if splitting is all that it needs.

    The lines must be short and equally wide, and none may start with a gap or a comment.
    """
    end = text.find("\n", 0, _LONG_LINE)
    if end < 0 or delimiter not in text[:end]:
        return None
    data = _between("\n", text)
    is_edge = data == ord("\n")
    breaks = np.flatnonzero(is_edge)[:-1]
    is_edge |= data == ord(delimiter)
    # The narrowest sums are the fastest. One that wrapped round would show in the total.
    width = text.count(delimiter, 0, end) + 1
    widths = np.add.reduceat(is_edge[:-1].view(np.uint8), breaks, dtype=np.min_scalar_type(width))
    if (widths != width).any() or np.count_nonzero(is_edge[:-1]) != width * len(breaks):
        return None
    if delimiter == " " and not _has_single_spaces(text, data, is_edge):
        return None
    if '"' in text:
        if not _has_idle_quotes(data, is_edge):
            return None
        text = text.encode().replace(b'"', b"").decode()  # Far faster than on a string.
    raw, mark = data.tobytes(), ord(delimiter)
    heads = b"".join([raw[at : raw.index(mark, at)] for at in breaks.tolist()]).replace(b'"', b"")
    firsts = list(map(str.strip, heads[1:].decode().split("\n")))
    return (text, firsts) if all(firsts) and "\n#" not in "\n" + "\n".join(firsts) else None


def _has_single_spaces(text: str, data: NDArray[np.uint8], is_edge: NDArray[np.bool_]) -> bool:
    """With no other blanks, which would also separate cells, and no empty cell."""
    is_plain = text.isascii() and '""' not in text and np.array_equal(data <= ord(" "), is_edge)
    return is_plain and not (is_edge[1:] & is_edge[:-1]).any()


def _has_idle_quotes(data: NDArray[np.uint8], is_edge: NDArray[np.bool_]) -> bool:
    """As R writes them: around whole cells that hold no separator."""
    quotes = np.flatnonzero(data == ord('"'))
    are_outermost = is_edge[quotes[::2] - 1].all() and is_edge[quotes[1::2] + 1].all()
    return bool(are_outermost and not np.logical_or.reduceat(is_edge, quotes)[::2].any())
