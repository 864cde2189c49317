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


class CellError(ValueError):
    """A bad value in the input."""

    def __init__(self, row: Hashable, column: Hashable, problem: str) -> None:
        super().__init__(row, column, problem)

    def __str__(self) -> str:
        row, column, problem = self.args
        return f"cell ({row!r}, {column!r}) {problem}"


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
        row, column, problem = error.args
        error.args = (rows[row] if rows else row, columns[column] if columns else column, problem)
        raise


def not_computed(field: str, spectrum: str) -> ValueError:
    return ValueError(f'{field} was not computed: pass spectrum="{spectrum}"')


def warn_of_empty_axes(real: int, asked: int) -> None:
    if real < asked:
        warnings.warn(
            f"only {real} of the {asked} axes asked for {'has' if real == 1 else 'have'} "
            "a positive eigenvalue; the others are 0",
            OrdinateWarning,
            stacklevel=3,
        )
