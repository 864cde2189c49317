"""Finds a matrix's header and row labels, and matches them."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from .._errors import FileError
from ._cells import Row
from ._matrix import unique
from ._numbers import is_gap, is_number, is_text


def _holds_numbers(row: Row) -> bool:
    cells = [cell for cell in row.cells[1:40] or row.cells if not is_gap(cell)]
    return 2 * sum(map(is_number, cells)) > len(cells) or (not cells and len(row.cells) > 1)


def heading(
    rows: Iterator[Row], has_header: bool | None
) -> tuple[Row | None, Row | None, Iterator[Row]]:
    """The header, a lone cell above the numbers (it may start a triangle), and the other rows."""
    above: list[Row] = []
    first = next(rows, None)
    while True:
        if first is None:
            raise FileError("it holds no numbers")
        following = list(islice(rows, 1))
        # A title may hold a number, but is followed by a wider row of names.
        is_title = any(
            len(first.cells) < len(row.cells) > 2 and not _holds_numbers(row) for row in following
        )
        if _holds_numbers(first) and not is_title:
            break
        above.append(first)
        first = following[0] if following else None
    is_forced = has_header and not (above and len(above[-1].cells) > 1)
    if following and has_header is not False and (is_forced or _is_header_of(first, following[0])):
        return first, None, chain(following, rows)
    lone = above.pop() if above and len(above[-1].cells) == 1 else None
    header = above[-1] if above and len(above[-1].cells) > 1 else None
    return header, lone, chain([first], following, rows)


def _is_header_of(first: Row, second: Row) -> bool:
    """For labels that look like numbers."""
    corner, *names = first.cells
    label = second.first
    if label == corner and len(second.cells) == len(first.cells) + 1:  # R's write.table.
        return len({corner, *names}) == len(first.cells) > 1
    if is_counting(first):  # R's default names, with no row names or as it prints a triangle.
        return _is_zero(label) or (label == "2" and len(second.cells) == 2 and "." in second.text)
    return not is_number(corner) and bool(label) and label in names


def is_counting(row: Row) -> bool:
    return len(row.cells) > 2 and all(c == str(j) for j, c in enumerate(row.cells, 1))


def has_labels(header: Row | None, head: list[Row]) -> bool:
    firsts = [row.first for row in head]
    if any(map(is_text, firsts)):
        return True
    if not all(firsts):
        return False
    others = [cell for row in head for cell in row.cells[1:40] if not _is_zero(cell)]
    are_numbered = len(set(firsts)) == 3 <= len(others) and all(
        re.fullmatch(r"[1-9]\d*", c) for c in firsts
    )
    if are_numbered and all(re.search(r"[.,]\d*[1-9]", cell) for cell in others):
        return True  # Whole numbers, beside nothing but fractions.
    if header is None:
        # With numbers for labels, the diagonal of zeros is one column further right.
        shifted = [row.cells[i + 1] for i, row in enumerate(head) if len(row.cells) > i + 1]
        is_diagonal = len(shifted) == len(head) > 1 and all(map(_is_zero, shifted))
        return is_diagonal and len(set(firsts)) == len(firsts)
    has_corner = not is_number(header.cells[0]) and firsts[0] in header.cells[1:]
    return has_corner or not header.first or len(head[0].cells) > len(header.cells)


def _is_zero(cell: str) -> bool:
    return is_number(cell) and not cell.strip(" 0.,")


def labels_of(
    header: Row | None,
    rows: list[str] | None,
    lines: list[int],
    n: int,
    skipped: bool,
    spaced: bool,
) -> tuple[tuple[str, ...] | None, list[int] | None]:
    """The labels, and where each one's column is if the header has another order."""
    names = header.cells if header else []
    listed = [name for name in names[bool(rows and names and names[0] not in rows) :] if name]
    is_title = abs(len(names) - n) > 1 and not set(names) & set(rows or ())
    if header and len(listed) > n and not (is_title and (rows or spaced)):
        raise FileError(
            f"the header has {len(listed)} labels, but there are {n} rows", header.number
        )
    if header is None or is_title:
        if rows is not None and len(rows) < n:
            raise FileError("the triangle leaves one object without a label", lines[0])
        return None if rows is None else unique(rows, lines), None
    if rows is not None and len(rows) < n:  # R prints a triangle without its empty row and column.
        names = names[-n:] if rows[-1] == names[-1] else [*names[1 - n :], rows[-1]]
        if rows != (names[1:] if skipped else names[:-1]):
            raise FileError("the row labels do not follow the header", lines[0])
        rows = None
    names = names[-n:]
    if len(names) != n or not names[0]:
        raise FileError(f"the header should have {n} labels, one for each row", header.number)
    columns = unique(names, [header.number] * n)
    if rows is None:
        return columns, None
    labels = unique(rows, lines)
    if set(labels) == set(columns):
        places = {name: j for j, name in enumerate(columns)}
        return labels, None if labels == columns else [places[label] for label in labels]
    counting = [str(i + 1) for i in range(n)]
    if list(map(_as_r_name, names)) in (list(map(_as_r_name, rows)), [f"V{i}" for i in counting]):
        return labels, None
    if rows in (counting, ["0", *counting[:-1]]):  # The row numbers of R or pandas.
        return columns, None
    at = next(i for i, label in enumerate(labels) if label not in columns)
    raise FileError(f"the label {labels[at]!r} is not in the header", lines[at])


def _as_r_name(label: str) -> str:
    """What R makes of a column's name."""
    return re.sub(r"\W", ".", re.sub(r"^(?=[^A-Za-z.])", "X", label))
