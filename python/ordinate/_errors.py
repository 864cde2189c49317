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


class TextColumnError(ValueError):
    """A column that should hold numbers does not. `row` labels the first cell at fault."""

    row: Hashable = None


class DisconnectedError(ValueError):
    """No observed distance links these groups. Its arguments are each object's group and label."""

    def __str__(self) -> str:
        numbers, labels = self.args
        groups: dict[int, list[Hashable]] = {}
        for position, number in enumerate(numbers):
            groups.setdefault(number, []).append(labels[position] if labels else position)
        named = [f"[{some_of(list(map(repr, group)))}]" for group in groups.values()]
        return f"the observed pairs fall into {len(groups)} disconnected groups: {some_of(named)}"


def some_of(names: Sequence[str], most: int = 10) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


class CellError(ValueError):
    """A bad value in the input."""

    def __init__(self, row: Hashable, column: Hashable, problem: str) -> None:
        super().__init__(row, column, problem)

    def __str__(self) -> str:
        row, column, problem = self.args
        if column is None:
            return f"row {row!r} {problem}"
        return f"cell ({row!r}, {column!r}) {problem}"

    def name_by(self, rows: Sequence[Hashable] | None, columns: Sequence[Hashable] | None) -> None:
        """Replaces its positions by labels, where there are any."""
        row, column, problem = self.args
        if columns and column is not None:
            column = columns[column]
        self.args = (rows[row] if rows else row, column, problem)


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
            "a positive eigenvalue; the others are 0",
            EmptyAxesWarning,
            stacklevel=3,
        )
