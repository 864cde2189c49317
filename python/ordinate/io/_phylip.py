"""PHYLIP's distance format, which mothur and Mash also write."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

from .._errors import FileError
from ._matrix import LabelledDistances, square, unique
from ._numbers import NumberReader, is_number, is_text
from ._text import Line

_NAME_COLUMNS = 10
_PADDED_NAME = re.compile(r"(\S+(?: [^\s.]+)+) {2,}")


def declared_size(first: Line, second: str) -> int | None:
    """The count on the first line, unless these two lines start a triangle with no labels."""
    cells = re.split(r"[\s;,]+", second.strip())
    if re.fullmatch(r"\s*[0-9]+ +[0-9]+\s*", first[1]) and len(cells) == 1 and is_text(cells[0]):
        raise FileError("a PHYLIP matrix starts with the number of objects alone", first[0])
    is_bare = list(map(is_number, cells)) == [True, True]
    return (
        int(first[1]) if re.fullmatch(r"\s*[1-9][0-9]{0,30}\s*", first[1]) and not is_bare else None
    )


def read_phylip(n: int, heading: int, lines: Iterator[Line], most_bytes: int) -> LabelledDistances:
    if n * (n - 1) > max(most_bytes, 10**6):
        raise FileError(f"it claims {n:,} objects, more than a file of its size holds", heading)
    records = _unwrapped(lines)
    head = list(islice(records, 2))
    if not head[0][1]:
        raise FileError(f"it gives {n} objects, but all {n} rows are missing", heading)
    count_in = _layout(head[0][1], head[-1][1], n)
    numbers, labels, starts = NumberReader(" "), [], []

    def texts() -> Iterator[tuple[int, str, str]]:
        for i, (start, text) in enumerate(chain(head, records)):
            if i == n:
                raise FileError(
                    f"there are more rows than the {n} that line {heading} gives", start
                )
            parts = _label_and_cells(text, count_in(i))
            if parts is None:
                raise FileError(f"this row should have a name and {count_in(i)} distances", start)
            labels.append(parts[0])
            starts.append(start)
            yield start, " ".join(parts[1]), " "

    rows = list(numbers.read_rows(texts()))
    if len(rows) < n:
        raise FileError(f"it gives {n} objects, but {len(rows)} rows follow", heading)
    numbers.check()
    values, has_diagonal = square(rows, n, right_aligned=count_in(1) < count_in(0))
    return LabelledDistances(values, unique(labels, starts), tuple(starts), has_diagonal)


def _unwrapped(lines: Iterator[Line]) -> Iterator[Line]:
    """Joins each indented line of numbers to the line before."""
    start, parts = 0, list[str]()
    for number, text in lines:
        if not text.strip():
            continue
        if parts and not (text[0].isspace() and all(map(is_number, text.split()[:2]))):
            yield start, "".join(parts)
            parts = []
        start = start if parts else number
        parts.append(text)
    yield start, "".join(parts)


def _layout(first: str, second: str, n: int) -> Callable[[int], int]:
    """How many distances each row has, judged from the first two."""
    if "\t" not in first.strip() and len(second.strip().partition("\t")[2].split()) == 1:
        return lambda i: i
    if _label_and_cells(first, n):
        return lambda _: n
    single = _label_and_cells(first, 1)
    if single and single[1][0].strip("0.,") == "":
        return lambda i: i + 1
    if _label_and_cells(first, n - 1):
        return lambda i: n - 1 - i
    if "." in first.split()[-1] and is_number(first.split()[-1]) and len(first.split()) > 2:
        return lambda _: n  # A square row of the wrong length, which will be named.
    return lambda i: i


def _label_and_cells(text: str, count: int) -> tuple[str, list[str]] | None:
    """A name may hold spaces if a tab ends it or it keeps to its ten columns."""
    name, tab, rest = text.strip().partition("\t")
    if tab and len(cells := rest.split()) == count:
        return name.strip(), cells
    if (padded := _PADDED_NAME.match(text)) and len(padded[1]) < _NAME_COLUMNS <= padded.end():
        cells = text[padded.end() :].split()
        return (padded[1], cells) if len(cells) == count else None
    name, *cells = text.strip().rsplit(None, count)
    is_plain = len(name.split()) == 1
    if not (len(cells) == count and is_plain):
        name, cells = text[:_NAME_COLUMNS].strip(), text[_NAME_COLUMNS:].split()
        if count == 0 and not tab and not ("." in text.split()[-1] and is_number(text.split()[-1])):
            name, cells = text.strip(), []
        last_word = name.split()[-1] if name else ""
        if "\t" in name or (" " in name and "." in last_word and is_number(last_word)):
            return None
    fits = len(cells) == count and not any(map(is_text, cells[:1]))
    return (name, cells) if name and fits else None
