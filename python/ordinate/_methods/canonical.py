"""Canonical correlation analysis."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from .._backend import core
from .._errors import warn_of_empty_axes
from .._options import Progress, execution, optional_integer, real_number
from .._results.canonical import CanonicalResult, WilksTest
from .._results.points import Variables
from .two_tables import TwoTables


def canonical_correlation(
    x: object,
    y: object,
    n_components: int | None = None,
    *,
    ridge: float | tuple[float, float] = 0,
    labels: Iterable[Hashable] | None = None,
    n_threads: int | None = None,
    progress: Progress = None,
) -> CanonicalResult:
    """The pairs of axes, one of each table, that are most correlated, as R's `cancor`.

    Parameters
    ----------
    x, y, labels, n_threads, progress
        As for `pls`.
    n_components
        The number of pairs: by default, the lesser of the tables' ranks.
    ridge
        What is added to the diagonal of both correlation matrices, or of each. Tables whose ranks
        add up to the number of rows need one.

    Returns
    -------
    CanonicalResult

    Examples
    --------
    >>> table = ordinate.read_table("examples/decathlon.csv")
    >>> runs, throws = table[["100m", "400m"]], table[["Shot.put", "Discus"]]
    >>> ordinate.canonical_correlation(runs, throws).correlations.round(3)
    array([0.361, 0.047])
    """
    tables = TwoTables(x, y, labels, "canonical_correlation")
    given: Any = ridge if isinstance(ridge, tuple | list) and len(ridge) == 2 else (ridge, ridge)
    ridges = real_number(given[0], "ridge"), real_number(given[1], "ridge")
    count, running = optional_integer(n_components, "n_components"), execution(n_threads, progress)
    fields = tables.call(core.canonical_correlation, count, *ridges, running)
    names = [f"CC{k + 1}" for k in range(len(fields["pair_correlations"]))]
    warn_of_empty_axes(fields.pop("real_axes"), len(names), what="a correlation")
    for side, columns in ("", tables.x.columns), ("y_", tables.responses):
        for kind in side, f"{side}cross_":
            r = fields.pop(f"{kind}correlations")
            fields[f"{kind}variables"] = Variables(
                columns, np.nan_to_num(r), r, r**2, _axis_names=names
            )
    test = fields.pop("wilks", None)
    return CanonicalResult(
        labels=tables.labels,
        correlations=fields.pop("pair_correlations"),
        ridge=ridges,
        _y_columns=tables.y_columns,
        _wilks=test and WilksTest(**test | {"df": test["df"].astype(int)}),
        _source=tables.source,
        _axis_names=names,
        **fields,
    )
