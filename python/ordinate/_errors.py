"""Exceptions and warnings."""

import warnings
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

T = TypeVar("T")


class ConvergenceError(RuntimeError):
    """A solver could not reach the accuracy asked of it."""


class OrdinateWarning(UserWarning):
    """The base of every warning that ordinate gives."""


class NegativeEigenvalueWarning(OrdinateWarning):
    """The distances are so far from Euclidean that the first plane misleads."""


class EmptyAxesWarning(OrdinateWarning):
    """More axes were asked for than have a positive eigenvalue."""


class ConvergenceWarning(OrdinateWarning):
    """An MDS stopped before it had converged."""


class SeparateGroupsWarning(OrdinateWarning):
    """Groups of objects are so far apart that an ordinal map alone would shrink them to points."""


def some_of(names: Sequence[str], most: int = 10) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def all_such(what: str, labels: Sequence[Hashable]) -> str:
    """The end of a message about the first of these, if there are more."""
    if len(labels) < 2:
        return ""
    return f"; there are {len(labels):,} such {what}: {some_of(list(map(repr, labels)))}"


def named_groups(numbers: Sequence[int], labels: Sequence[Hashable] | None) -> list[str]:
    """Given each object's group. The smallest come first."""
    groups: dict[int, list[str]] = {}
    for position, number in enumerate(numbers):
        groups.setdefault(number, []).append(repr(labels[position] if labels else position))
    return [f"[{some_of(group)}]" for group in sorted(groups.values(), key=len)]


class TextColumnError(ValueError):
    """A column that should hold numbers does not. `row` labels the first cell at fault."""

    row: Hashable = None


class DisconnectedError(ValueError):
    """No observed distance links these groups. Its arguments are each object's group and label."""

    def __str__(self) -> str:
        groups = named_groups(*self.args)
        return f"the observed pairs fall into {len(groups)} disconnected groups: {some_of(groups)}"


class CellError(ValueError):
    """A bad value in the input. A fault of a whole row has no column, and may have other rows."""

    def __init__(
        self, row: Hashable, column: Hashable, problem: str, others: Sequence[Hashable] = ()
    ) -> None:
        super().__init__(row, column, problem, others)

    def __str__(self) -> str:
        row, column, problem, others = self.args
        if column is None:
            return f"row {row!r} {problem}{all_such('rows', [row, *others])}"
        return f"cell ({row!r}, {column!r}) {problem}"

    def name_by(self, rows: Sequence[Hashable] | None, columns: Sequence[Hashable] | None) -> None:
        """Replaces its positions by labels, where there are any."""
        row, column, problem, others = self.args
        if columns and column is not None:
            column = columns[column]
        if rows:
            row, others = rows[row], [rows[other] for other in others]
        self.args = row, column, problem, others


def naming_cells(
    rows: Sequence[Hashable] | None,
    columns: Sequence[Hashable] | None,
    function: Callable[..., T],
    *arguments: Any,
) -> T:
    """Calls a function of the core, which knows a bad cell only by its position."""
    try:
        return function(*arguments)
    except CellError as error:
        error.name_by(rows, columns)
        raise
    except DisconnectedError as error:
        error.args = (error.args[0], rows)
        raise


def not_computed(field: str, spectrum: str) -> ValueError:
    return ValueError(f'{field} was not computed: pass spectrum="{spectrum}"')


def warn_of_empty_axes(real: int, asked: int) -> None:
    if real < asked:
        warnings.warn(
            f"only {real} of the {asked} axes asked for {'has' if real == 1 else 'have'} "
            "a positive eigenvalue; the others have coordinates of 0",
            EmptyAxesWarning,
            stacklevel=3,
        )
