"""Labels of rows and columns, and matching by them."""

import re
import warnings
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from .._errors import OrdinateWarning, all_such, some_of

# A tuple, or a range where the labels are just the positions.
type Labels = Sequence[Hashable]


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
        _refuse_repeats(result, result, what)
    return result


def _refuse_repeats(wanted: Labels, available: Labels, what: str) -> None:
    copies = Counter(available)
    if repeated := [label for label in dict.fromkeys(wanted) if copies[label] > 1]:
        more = all_such("labels", repeated)
        raise ValueError(f"duplicate label {repeated[0]!r} among the {what}{more}")


def positions(wanted: Labels, available: Labels, what: str) -> list[int]:
    """Where each wanted label is. One that is missing, or there twice, is an error."""
    found = {label: position for position, label in enumerate(available)}
    if len(found) < len(available):
        _refuse_repeats(wanted, available, what)
    try:
        return [found[label] for label in wanted]
    except KeyError:
        missing = [label for label in wanted if label not in found]
    raise ValueError(
        f"label {missing[0]!r} is missing from the {what}"
        + all_such("labels", missing)
        + near_match(missing, available)
    )


def chosen_positions(chosen: Any, labels: Labels | None, count: int, what: str) -> list[int]:
    """Of one label or several. Without labels, they are positions."""
    is_single = isinstance(chosen, str) or not isinstance(chosen, Iterable)
    wanted = [] if chosen is None else [chosen] if is_single else to_labels(chosen)
    if not wanted:
        return []
    if any(isinstance(label, bool) for label in wanted):
        raise TypeError(f"{what} are chosen by label or position, not by a mask")
    checked_labels(wanted, len(wanted), f"chosen {what}")
    return positions(wanted, range(count) if labels is None else labels, what)


def positions_or_gaps(wanted: Labels, available: Labels, what: str) -> list[int]:
    """As `positions`, with -1 and a warning for those that are missing, unless all are."""
    known = set(available)
    missing = [label for label in wanted if label not in known]
    found = iter(
        positions([label for label in wanted if label in known] or wanted, available, what)
    )
    if missing:
        count = f"{len(missing):,} of the {len(wanted):,} samples"
        names = some_of(list(map(repr, missing))) + near_match(missing, available)
        warnings.warn(f"the {what} lacks {count}: {names}", OrdinateWarning, stacklevel=4)
    return [next(found) if label in known else -1 for label in wanted]


def near_match(missing: Labels, available: Labels) -> str:
    """The end of a message, if a missing label is there in another spelling. Else it is empty."""
    spellings = {_plainly(label): label for label in available}
    for label in missing:
        if (key := _plainly(label)) in spellings:
            return f"; is {spellings[key]!r} meant for {label!r}?"
    return ""


def warn_of_spellings(groups: Labels, column: Hashable) -> None:
    """Short codes, such as the genotypes Aa and aa, are meant to differ."""
    seen: dict[str, str] = {}
    for name in groups:
        if not isinstance(name, str) or len(name) < 3:
            continue
        if (first := seen.setdefault(_plainly(name.rstrip(".")), name)) != name:
            problem = f"{column!r} has both {first!a} and {name!a}, which count as two groups"
            warnings.warn(problem, OrdinateWarning, stacklevel=5)
            return


def _plainly(label: Hashable) -> str:
    """Without case, accents, padding, a number's idle zeros or the choice of separator."""
    from unicodedata import combining, normalize

    text = "".join(c for c in normalize("NFKD", str(label)) if not combining(c)).casefold().strip()
    if whole_number := re.fullmatch(r"0*(\d+)(\.0+)?", text):
        return whole_number[1]
    return re.sub(r"(?<=.)[ .\-]", "_", text)


def matching(
    wanted: Labels | None, available: Labels | None, what: str, is_carried: bool = False
) -> list[int] | None:
    """As `positions`, or None if the order stands: it is the same, or a side has no labels.

    Labels that a `DistanceArray` carried were never chosen, so there a default index counts as none
    if the other side has none of its numbers.
    """
    if wanted is None or available is None or wanted == available:
        return None
    is_default = is_carried and range(len(available)) in (wanted, available)
    return (
        None
        if is_default and set(wanted).isdisjoint(available)
        else positions(wanted, available, what)
    )


def select(labels: Labels | None, chosen: Sequence[int] | None) -> Labels | None:
    """The labels at these positions, or all. Without labels, the positions stand in."""
    if chosen is None:
        return labels
    return tuple(chosen) if labels is None else tuple(labels[i] for i in chosen)
