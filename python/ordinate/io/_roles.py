"""Which column of a table holds the labels, and which ones are not data."""

import os
import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from ._names import (
    chosen,
    is_annotation,
    is_identifier,
    is_shared_file,
    must_be_labels,
    names_features,
)
from ._numbers import is_gap, is_number, is_text
from ._source import Options


class Roles(NamedTuple):
    labels: int | None
    left_out: list[int]
    codes: list[int]  # Identifiers, which are text whatever they look like.
    has_features: bool  # Whether the corner says that the rows are features.


def labels_file(labels: object, names: Sequence[object]) -> Any:
    """The option `labels`, if it names a file. A column of that name comes first."""
    is_file = isinstance(labels, str) and labels not in names and not labels.isdecimal()
    return (
        labels
        if isinstance(labels, os.PathLike) or (is_file and os.path.exists(str(labels)))
        else None
    )


def roles_of(
    names: Sequence[object],
    cells: Callable[..., list[str]],
    options: Options,
    index_name: object = None,
) -> Roles:
    """`cells(j, most)` gives the top of a column as text. Own labels have an `index_name`."""
    identifiers = [j for j, name in enumerate(names) if name and is_identifier(name)]
    left_out: list[int] = []
    labels: int | None = None
    if is_shared_file(names) and options.labels is None:
        labels, left_out = 1, [0, 2]
    elif options.labels is not None and not labels_file(options.labels, names):
        if str(options.labels) != "0" or "0" in names:
            labels = chosen([options.labels], names)[0]
    elif index_name is None and len(names) > 1:
        labels, left_out = _find_labels(names, cells, identifiers)
    corner = index_name if labels is None else names[labels]
    others = [j for j in range(len(names)) if j != labels]
    annotations = []
    if has_features := names_features(corner) and not options.is_metadata:
        annotations = [
            j for j in others if is_annotation(names[j]) or _is_mostly_text(cells(j, 20))
        ]
        # A table about the features, such as their taxonomy, has no samples.
        if not (has_features := len(others) > len(annotations)):
            annotations = []
    elif options.transpose:
        annotations = [
            j for j in others if is_annotation(names[j]) and _is_mostly_text(cells(j, 20))
        ]
    codes = [
        j
        for j in identifiers
        if j != labels and options.labels not in (0, "0") and _are_whole(cells(j))
    ]
    return Roles(labels, left_out + annotations, codes, has_features)


def _find_labels(
    names: Sequence[object], cells: Callable[..., list[str]], identifiers: list[int]
) -> tuple[int | None, list[int]]:
    first = cells(0)
    distinct, counts = len(set(first)), _counts_rows(first)
    is_unique = distinct == len(first)
    is_named = 0 in identifiers and not str(names[0]).startswith("Unnamed")
    if not is_named and (counts or not ((is_unique and _is_mostly_text(first)) or names[0] == "")):
        for j in identifiers:
            own = cells(j) if j else []
            if j and len(set(own) - {""}) == len(own) and (_are_whole(own) or _is_mostly_text(own)):
                return j, [0] * counts
    is_padded = any(re.fullmatch(r"0\d+", cell) for cell in first[:1000])
    # One stray word among numbers is a typing error, and one repeat among words: each is named.
    is_like_labels = distinct > 0.9 * len(first) and (is_padded or _is_mostly_text(first))
    is_feature = names_features(names[0]) and (_are_whole(first) or _is_mostly_text(first))
    is_called_so = must_be_labels(names[0]) or is_feature or (is_unique and is_named)
    return 0 if counts or is_like_labels or (
        isinstance(names[0], str) and is_called_so
    ) else None, []


def _counts_rows(cells: list[str]) -> bool:
    start = int(cells[0]) if cells and cells[0].isdecimal() and len(cells[0]) < 20 else -1
    is_long_enough = start >= 0 and len(cells) >= (3 if start < 2 else 5)
    return is_long_enough and all(cell == str(i) for i, cell in enumerate(cells, start))


def _is_mostly_text(cells: list[str]) -> bool:
    filled = list(islice((cell for cell in cells if not is_gap(cell)), 200))
    return 2 * sum(map(is_text, filled)) > len(filled)


def _are_whole(cells: list[str]) -> bool:
    return all(cell.isdecimal() or is_gap(cell) for cell in cells) and any(map(is_number, cells))
