"""Principal component analysis."""

import warnings
from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np

from .. import _backend
from .._arguments import as_table, as_weights
from .._errors import OrdinateWarning, naming_cells, some_of, warn_of_empty_axes
from .._input.arrays import float_type
from .._input.convert import source_of
from .._input.labels import Labels, checked_labels, positions, to_labels
from .._input.table import Part, Selection
from .._options import (
    DEFAULT_TOL,
    Execution,
    Progress,
    Rule,
    Solver,
    Spectrum,
    count_or_rule,
    execution,
    member,
    scaling,
    solving,
)
from .._results.eigen_ordination import SolverReport
from .._results.pca import Missing, PCAResult
from .._results.points import Rows
from .._results.supplementary import Cos2, place_categories, place_variables

_NO_COS2 = "it needs the table in one place"


def pca(
    data: object,
    n_components: int | float | Rule | Literal["all"] | None = None,
    *,
    scale: bool = True,
    ddof: int = 0,
    weights: object = None,
    column_weights: object = None,
    supplementary: Iterable[Hashable] = (),
    supplementary_rows: Iterable[Hashable] = (),
    missing: Missing = "error",
    labels: Iterable[Hashable] | None = None,
    dtype: Any = np.float64,
    spectrum: Spectrum = "auto",
    solver: Solver = "auto",
    tol: float = DEFAULT_TOL,
    n_threads: int | None = None,
    progress: Progress = None,
) -> PCAResult:
    """Principal component analysis of a table with a row for each observation.

    Parameters
    ----------
    data
        An array, a SciPy sparse matrix or a data frame.
    n_components
        The number of axes. None gives every axis with a positive eigenvalue. A share between
        0 and 1, or a rule's name, picks the number as `choose_components` does. "all" gives
        min(n, p) axes, those with no variance included.
    scale
        Whether to divide each column by its standard deviation.
    ddof
        Variances divide by n - ddof. The default is FactoMineR's; `scale=False, ddof=1` gives
        the numbers of scikit-learn and `prcomp`.
    weights
        One for each row of `data`. Those of supplementary rows are ignored.
    column_weights
        One for each active column.
    supplementary, supplementary_rows
        Labels, or positions where there are none, of what to place on the axes without letting it
        shape them. A numeric column becomes a variable, and any other a set of categories.
    missing
        "mean" fills in a missing value with its column's mean, in new rows too.
    labels
        One for each row, or the name of the frame's column that holds them.
    dtype
        float32 gives arrays of that type, and multiplies in it wherever each eigenvalue then stays
        within 1e-5 of itself. With a number of axes, `spectrum` then defaults to "top".
    spectrum, solver, tol, n_threads, progress
        As for `pcoa`.
    """
    scale, ddof = scaling(scale, ddof)
    floats = dtype is not np.float64 and float_type(dtype) == np.float32
    table = as_table(data, labels)
    table.text_kind = "supplementary"
    n, p = table.shape
    if table.rows is not None:
        checked_labels(table.rows, n, "rows")
    row_weights = as_weights(weights, "weights", table.rows, n)
    rows, extra_rows = _split(supplementary_rows, table.rows, n, "rows")
    columns, extra_columns = _split(supplementary, table.columns, p, "columns")
    active = Part(table, rows, columns)
    row_labels, variable_labels = active.row_labels(), active.column_labels()
    if row_weights is not None:
        row_weights = row_weights.copy() if rows is None else row_weights[rows]

    numbers = table.in_place(rows, columns)
    core, running = _backend.core, execution(n_threads, progress)
    keeps_all = isinstance(n_components, str) and n_components == "all"
    fields = naming_cells(
        row_labels,
        variable_labels,
        core.pca,
        numbers,
        *count_or_rule(None if keeps_all else n_components),
        keeps_all,
        scale,
        ddof,
        row_weights,
        as_weights(column_weights, "column_weights", variable_labels, p - len(extra_columns)),
        table.epsilons(columns),
        member(core.Missing, "missing", missing),
        *solving(spectrum, solver, tol),
        running,
        floats,
    )
    real_axes = fields.pop("real_axes")
    result = PCAResult(
        labels=row_labels,
        solver=SolverReport._of(fields.pop("solver")),
        _source=source_of(data),
        _variable_labels=variable_labels,
        _weights=row_weights,
        _is_scaled=scale,
        _ddof=ddof,
        _missing=missing,
        **fields,
    )
    if extra_rows:
        placed = _place_rows(result, Part(table, extra_rows, columns), running)
        result = replace(result, supplementary_rows=placed)
    if extra_columns:
        cos2_of = _NO_COS2 if table.is_remote else partial(result._cos2_of_groups, numbers)
        result = _with_columns(result, cos2_of, Part(table, rows, extra_columns), running)
    if scale:
        _warn_of_constant_columns(result)
    if not keeps_all:
        warn_of_empty_axes(real_axes, len(result.eigenvalues))
    return result._rounded() if floats else result


def _split(
    chosen: Any, labels: Labels | None, count: int, what: str
) -> tuple[Selection, list[int]]:
    """The positions of the active rows or columns (None if all), and of the supplementary ones."""
    is_single = isinstance(chosen, str) or not isinstance(chosen, Iterable)
    wanted = [] if chosen is None else [chosen] if is_single else to_labels(chosen)
    if not wanted:
        return None, []
    if any(isinstance(label, bool) for label in wanted):
        raise TypeError(f"supplementary {what} are given by label or position, not by a mask")
    checked_labels(wanted, len(wanted), f"supplementary {what}")
    extra = positions(wanted, range(count) if labels is None else labels, what)
    return np.delete(np.arange(count), extra).tolist(), extra


def _place_rows(fit: PCAResult, part: Part, running: Execution) -> Rows:
    labels, numbers = part.row_labels(), part.numbers()
    coordinates = naming_cells(labels, part.column_labels(), fit._model.transform, numbers, running)
    norms = fit._model.squared_norms(numbers, None, None, running)
    # These rows can lie along an axis that has no variance.
    cos2 = _backend.core.cos2(coordinates, norms, np.ones_like(fit.eigenvalues), running)
    return Rows(labels, coordinates, cos2)


def _with_columns(fit: PCAResult, cos2_of: Cos2, part: Part, running: Execution) -> PCAResult:
    columns = part.columns or []
    if numeric := [column for column in columns if part.table.is_quantity(column)]:
        variables = place_variables(fit._axes(), part._replace(columns=numeric), running)
        fit = replace(fit, supplementary_variables=variables)
    if others := [column for column in columns if column not in numeric]:
        categories = place_categories(fit._axes(), part._replace(columns=others), cos2_of)
        fit = replace(fit, supplementary_categories=categories)
    return fit


def _warn_of_constant_columns(fit: PCAResult) -> None:
    if fit._column_inertias.all():
        return
    constant = np.flatnonzero(fit._column_inertias == 0).tolist()
    labels = fit._variable_labels
    names = some_of([repr(labels[j] if labels else j) for j in constant])
    message = f"constant columns cannot be scaled, and get loadings of 0: {names}"
    warnings.warn(message, OrdinateWarning, stacklevel=3)
