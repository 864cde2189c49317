"""Labels of rows and columns, and matching by them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeAlias

# A tuple, or a range where the labels are just the positions.
Labels: TypeAlias = Sequence[Hashable]


def to_labels(labels: Iterable[Hashable]) -> Labels:
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise TypeError(f"labels must be a sequence, got {type(labels).__name__}")
    if isinstance(labels, range):
        return labels
    return tuple(labels.tolist() if hasattr(labels, "tolist") else labels)


def checked_labels(labels: Iterable[Hashable], count: int, what: str) -> Labels:
    """Checks that there is one label, and a different one, for each of `count` things."""
    result = to_labels(labels)
    if len(result) != count:
        raise ValueError(f"there are {len(result)} labels for {count} {what}")
    if not isinstance(result, range) and len(set(result)) < count:
        repeated = next(label for label, copies in Counter(result).items() if copies > 1)
        raise ValueError(f"duplicate label {repeated!r} among the {what}")
    return result


def positions(wanted: Labels, available: Labels, what: str) -> list[int]:
    """Where each wanted label is. One that is missing, or there twice, is an error."""
    found = {label: position for position, label in enumerate(available)}
    if len(found) < len(available):
        copies = Counter(available)
        for label in wanted:
            if copies[label] > 1:
                raise ValueError(f"duplicate label {label!r} among the {what}")
    try:
        return [found[label] for label in wanted]
    except KeyError as error:
        raise ValueError(f"label {error.args[0]!r} is missing from the {what}") from None


def matching(wanted: Labels | None, available: Labels | None, what: str) -> list[int] | None:
    """As `positions`, or None if the order stands: it is the same, or a side has no labels."""
    if wanted is None or available is None or wanted == available:
        return None
    return positions(wanted, available, what)


def select(labels: Labels | None, chosen: Sequence[int] | None) -> Labels | None:
    """The labels at these positions, or all. Without labels, the positions stand in."""
    if chosen is None:
        return labels
    return tuple(chosen) if labels is None else tuple(labels[i] for i in chosen)
