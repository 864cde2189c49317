"""A text file as numbered lines, and the separator that they use."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

import numpy as np
from charset_normalizer import from_bytes

from .._errors import FileError
from ._numbers import is_number

Line = tuple[int, str]  # Its number and text.
Batch = tuple[int, str]  # The same for many lines, with no newline after the last.

UNIT_SEPARATOR = "\x1f"  # No cell holds it, and it is stripped like a space.
_SAMPLE_BYTES = 1 << 24
_BATCH_CHARACTERS = 1 << 18
_QUOTED = re.compile(r'"[^"]*"')


def batches_of(file: IO[bytes]) -> Iterator[Batch]:
    with io.TextIOWrapper(file, _encoding(file)) as decoded:
        number = 1
        while text := decoded.read(_BATCH_CHARACTERS) + decoded.readline():
            text = text.replace("\ufeff", "").replace(UNIT_SEPARATOR, " ").removesuffix("\n")
            yield number, text
            # Several times as fast as `str.count`.
            number += 1 + int(np.count_nonzero(np.frombuffer(text.encode(), np.uint8) == ord("\n")))


def _encoding(file: IO[bytes]) -> str:
    sample = file.read(_SAMPLE_BYTES)
    file.seek(0)
    if len(sample) == _SAMPLE_BYTES:
        sample = sample.rstrip(bytes(range(128, 256)))  # It may end inside a character.
    match = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    if match is None:
        raise FileError("it is not text in UTF-8, UTF-16 or Windows-1252, nor a known format")
    return match.encoding


def lines_of(batches: Iterable[Batch]) -> Iterator[Line]:
    for number, text in batches:
        start = 0
        while (end := text.find("\n", start)) >= 0:  # On long lines `split` is far slower.
            yield number, text[start:end]
            number, start = number + 1, end + 1
        yield number, text[start:]


def peek(batches: Iterator[Batch], count: int) -> tuple[list[Line], Iterator[Batch]]:
    """The first lines, and all the batches again."""
    taken: list[Batch] = []
    head: list[Line] = []
    while len(head) < count and (batch := next(batches, None)):
        taken.append(batch)
        head += lines_of([batch])
    return head[:count], chain(taken, batches)


def delimiter_of(head: list[Line]) -> str:
    """The separator that most lines have. Text holds commas and semicolons too, but no tabs."""
    shortened = (_QUOTED.sub("x", text[:2000]) for _, text in head)
    sample = [text for text in shortened if text.strip()]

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
