"""Labels of rows and columns."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TypeAlias

Labels: TypeAlias = tuple[Hashable, ...]


def as_labels(labels: Iterable[Hashable], count: int, what: str) -> Labels:
    """Checks that there is one label, and a different one, for each of `count` things."""
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise TypeError(f"labels must be a sequence, got {type(labels).__name__}")
    result = tuple(labels.tolist() if hasattr(labels, "tolist") else labels)
    if len(result) != count:
        raise ValueError(f"there are {len(result)} labels for {count} {what}")
    if len(set(result)) < count:
        repeated = next(label for label, copies in Counter(result).items() if copies > 1)
        raise ValueError(f"duplicate label {repeated!r} among the {what}")
    return result
