"""Which column of a table holds the labels, and which ones are not data."""

import os
import re
from collections.abc import Callable, Sequence
from itertools import islice, takewhile
from typing import Any, NamedTuple

from . import _names
from ._numbers import is_gap, is_number, is_text, to_number
from ._source import Options


class Roles(NamedTuple):
    labels: int | None
    left_out: list[int]
    codes: list[int]  # Identifiers, which are text whatever they look like.
    has_features: bool  # Whether the corner says that the rows are features.


def labels_file(labels: object, names: Sequence[object]) -> Any:
    """The option `labels`, if it names a file. A column of that name comes first."""
    is_path = isinstance(labels, str) and labels not in names and not labels.isdecimal()
    is_file = isinstance(labels, os.PathLike) or (is_path and os.path.exists(str(labels)))
    return labels if is_file else None


def roles_of(
    names: Sequence[object],
    cells: Callable[..., list[str]],
    options: Options,
    index_name: object = None,
) -> Roles:
    """`cells(j, most)` gives the top of a column as text. Own labels have an `index_name`."""
    identifiers = [j for j, name in enumerate(names) if name and _names.is_identifier(name)]
    left_out: list[int] = []
    labels: int | None = None
    if _names.is_shared_file(names) and options.labels is None:
        labels, left_out = 1, [0, 2]
    elif options.labels is not None and not labels_file(options.labels, names):
        if str(options.labels) != "0" or "0" in names:
            labels = _names.chosen([options.labels], names)[0]
    elif index_name is None and len(names) > 1:
        labels, left_out = _find_labels(names, cells, identifiers, options)
    others = [j for j in range(len(names)) if j != labels]
    corner = index_name if labels is None else names[labels]
    are_lineages = labels is not None and any(re.match(r"[dk]__.*\|", c) for c in cells(labels, 20))
    has_features = (are_lineages or _names.names_features(corner)) and not options.is_metadata
    annotations = []
    if has_features or options.transpose:
        is_named = _names.annotations_among(names)
        texts = {j for j in others if _is_mostly_text(cells(j, 20))}
        # Where the rows stay, and no column is text, a length may well be a measurement.
        if texts or options.transpose is not False:
            annotations = [j for j in others if is_named[j] or (has_features and j in texts)]
    if annotations == others:  # It is about the features, as a taxonomy is, and has no samples.
        has_features, annotations = False, []
    codes = [j for j in identifiers if j != labels and _are_whole(cells(j))]
    return Roles(labels, left_out + annotations, codes * (str(options.labels) != "0"), has_features)


def _find_labels(
    names: Sequence[object],
    cells: Callable[..., list[str]],
    identifiers: list[int],
    options: Options,
) -> tuple[int | None, list[int]]:
    first = cells(0)
    distinct, counts = len(set(first)), _counts_rows(first)
    is_unique = distinct == len(first)
    is_named = 0 in identifiers and not str(names[0]).startswith("Unnamed")
    will_do = (is_unique and _is_mostly_text(first)) or names[0] == "" or options.is_metadata
    if not is_named and (counts or not will_do):
        for j in (j for j in identifiers if j > 0):
            own = cells(j)
            if len(set(own) - {""}) == len(own) and (_are_whole(own) or _is_mostly_text(own)):
                return j, [0] * counts
    is_padded = any(re.fullmatch(r"0\d+", cell) for cell in first[:1000])
    # One stray word among numbers is a typing error, and one repeat among words: each is named.
    is_like_labels = distinct > 0.9 * len(first) and (is_padded or _is_mostly_text(first))
    is_feature = _names.names_features(names[0]) and (_are_whole(first) or _is_mostly_text(first))
    # Numbers in order are labels under a name such as "Tree No", or as the axis of spectra.
    is_numbered = _names.may_number_rows(names[0]) and _are_whole(first)
    if (options.transpose or is_numbered) and is_unique and distinct > 3 and _are_in_order(first):
        return 0, []
    is_called_so = _names.must_be_labels(names[0]) or is_feature or (is_unique and is_named)
    are_labels = counts or is_like_labels or (isinstance(names[0], str) and is_called_so)
    # R's row numbers, saved and read again.
    is_second_count = counts and names[1] in ("X", "...1") and _counts_rows(cells(1))
    return 0 if are_labels else None, [1] * is_second_count


def _are_in_order(cells: list[str]) -> bool:
    numbers = [to_number(cell) for cell in takewhile(is_number, cells)]
    return len(numbers) == len(cells) and sorted(numbers) in (numbers, numbers[::-1])


def _counts_rows(cells: list[str]) -> bool:
    top = cells[0].removesuffix(".0") if cells else ""
    start = int(top) if top.isdecimal() and len(top) < 20 else -1
    is_long_enough = start >= 0 and len(cells) >= (3 if start < 2 else 5)
    steps = (cell.removesuffix(".0") == str(i) for i, cell in enumerate(cells, start))
    return is_long_enough and all(steps)


def _is_mostly_text(cells: list[str]) -> bool:
    filled = list(islice((cell for cell in cells if not is_gap(cell)), 200))
    return 2 * sum(map(is_text, filled)) > len(filled)


def _are_whole(cells: list[str]) -> bool:
    return all(cell.isdecimal() or is_gap(cell) for cell in cells) and any(map(is_number, cells))
