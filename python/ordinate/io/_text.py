"""A text file as numbered lines, and the separator that they use."""

import io
import mmap
import re
from collections.abc import Iterator
from typing import Any

import chardet
import numpy as np
import pyarrow as pa

from .._errors import FileError
from ._numbers import is_number
from ._source import Source

Line = tuple[int, str]  # Its number and text.

UNIT_SEPARATOR = "\x1f"  # No cell holds it, and it is stripped like a space.
_ENCODINGS = "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"
_QUOTED = re.compile(r'"[^"]*"')


def as_utf8(source: Source) -> Any:
    """A buffer: the file itself, mapped, if it can be."""
    file = source.file
    is_mapped = source.path and source.size
    data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if is_mapped else file.read()
    sample = data[:4096] if np.frombuffer(data, np.uint8).max(initial=0) < 128 else data[:]
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=len(sample) + 1)[
        "encoding"
    ]
    if encoding is None:
        raise FileError("it is not text in UTF-8, UTF-16 or Windows-1252, nor a known format")
    return data if encoding in ("ascii", "utf-8") else str(data, encoding).encode()


def lines_of(data: Any) -> Iterator[Line]:
    with io.TextIOWrapper(pa.BufferReader(data), "utf-8") as file:
        file._CHUNK_SIZE = 1 << 16  # type: ignore[attr-defined]
        for number, text in enumerate(file, 1):
            yield number, text.rstrip("\n").replace("\ufeff", "").replace(UNIT_SEPARATOR, " ")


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
