"""Principal component analysis."""

import warnings
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np

from .._arguments import as_table, as_weights
from .._backend import core
from .._errors import ConvergenceWarning, OrdinateWarning, naming_cells, some_of, warn_of_empty_axes
from .._input.arrays import Array, float_type
from .._input.convert import source_of
from .._input.labels import Labels, checked_labels, chosen_positions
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
    flag,
    member,
    scaling,
    solving,
)
from .._results.eigen_ordination import SolverReport
from .._results.pca import PCAResult
from .._results.pca_model import Missing, PCAModel
from .._results.points import Rows
from .._results.supplementary import (
    Cos2,
    Factor,
    Quantities,
    by_kind,
    place_categories,
    place_variables,
)
from .row_summary import RowSummary

type Count = int | float | Rule | Literal["all"] | None

_NO_COS2 = "it needs the table in one place"


def pca(
    data: object,
    n_components: Count = None,
    *,
    center: bool = True,
    scale: bool = True,
    ddof: int = 0,
    weights: object = None,
    column_weights: object = None,
    supplementary: Iterable[Hashable] = (),
    supplementary_rows: Iterable[Hashable] = (),
    categorical: Iterable[Hashable] = (),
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
    center
        If False, the axes pass through the origin. With `scale=False` too, they are those of the
        SVD of the table itself, as in scikit-learn's `TruncatedSVD`.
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
    categorical
        Columns whose numbers are codes for categories. They are supplementary.
    missing
        "iterative" predicts a missing value from the rest of its row, as missMDA's `imputePCA`
        does, on `n_components` axes: by default 2. "mean" fills in its column's mean. Either
        serves new rows too.
    labels
        One for each row, or the name of the frame's column that holds them.
    dtype
        float32 gives arrays of that type, and multiplies in it wherever each eigenvalue then stays
        within 1e-5 of itself. With a number of axes, `spectrum` then defaults to "top".
    spectrum, solver, tol, n_threads, progress
        As for `pcoa`.

    Returns
    -------
    PCAResult

    Examples
    --------
    >>> table = ordinate.read_table("examples/decathlon.csv")
    >>> fit = ordinate.pca(table, 3, supplementary=["Rank", "Points", "Competition"])
    >>> fit.eigenvalues.round(3)
    array([3.272, 1.737, 1.405])
    """
    center, (scale, ddof) = flag(center, "center"), scaling(scale, ddof)
    floats = dtype is not np.float64 and float_type(dtype) == np.float32
    table = as_table(data, labels)
    table.text_kind = "supplementary"
    n, p = table.shape
    if table.rows is not None:
        checked_labels(table.rows, n, "rows")
    row_weights = as_weights(weights, "weights", table.rows, n)
    rows, extra_rows = _split(supplementary_rows, table.rows, n, "rows")
    coded = chosen_positions(categorical, table.columns, p, "columns")
    columns, extra_columns = _split(supplementary, table.columns, p, "columns", coded)
    active = Part(table, rows, columns)
    row_labels, variable_labels = active.row_labels(), active.column_labels()
    if row_weights is not None:
        row_weights = row_weights.copy() if rows is None else row_weights[rows]

    numbers = table.in_place(rows, columns)
    running = execution(n_threads, progress)
    fields = _analyse(
        (row_labels, variable_labels),
        numbers,
        n_components,
        center=center,
        scale=scale,
        ddof=ddof,
        weights=row_weights,
        column_weights=as_weights(
            column_weights, "column_weights", variable_labels, p - len(extra_columns)
        ),
        epsilons=table.epsilons(columns),
        missing=missing,
        how=solving(spectrum, solver, tol),
        running=running,
        floats=floats,
        keeps_rows=True,
    )
    result = PCAResult(
        labels=row_labels,
        solver=SolverReport._of(fields.pop("solver")),
        _source=source_of(data),
        _variable_labels=variable_labels,
        _weights=row_weights,
        _is_scaled=scale,
        _ddof=ddof,
        _missing=missing,
        _is_centred=center,
        **fields,
    )
    if extra_rows:
        placed = _place_rows(result, Part(table, extra_rows, columns), running)
        result = replace(result, supplementary_rows=placed)
    if extra_columns:
        cos2_of = _NO_COS2 if table.is_remote else partial(result._cos2_of_groups, numbers)
        extra = by_kind(Part(table, rows, extra_columns), coded)
        result = _with_columns(result, cos2_of, *extra, running)
    return result._rounded() if floats else result


def pca_model(
    data: object,
    n_components: Count = None,
    *,
    center: bool = True,
    scale: bool = True,
    ddof: int = 0,
    weights: object = None,
    column_weights: object = None,
    missing: Missing = "error",
    dtype: Any = np.float64,
    spectrum: Spectrum = "auto",
    solver: Solver = "auto",
    tol: float = DEFAULT_TOL,
    n_threads: int | None = None,
    progress: Progress = None,
) -> PCAModel:
    """The axes that `pca` finds, without the pass that places the rows or the memory for them.

    Parameters
    ----------
    data
        As for `pca`, or a `RowSummary`, which takes no `weights` and is centred.
    n_components, center, scale, ddof, weights, column_weights, missing
        As for `pca`.
    dtype, spectrum, solver, tol, n_threads, progress
        As for `pca`.

    Returns
    -------
    PCAModel

    Examples
    --------
    >>> events = ordinate.read_table("examples/decathlon.csv").iloc[:, :10]
    >>> ordinate.pca_model(events, 2).transform(events).shape
    (41, 2)
    """
    dtype = float_type(dtype)
    center, (scale, ddof) = flag(center, "center"), scaling(scale, ddof)
    with _rows_of(data) as (numbers, epsilons, rows, columns, (n, p)):
        fields = _analyse(
            (rows, columns),
            numbers,
            n_components,
            center=center,
            scale=scale,
            ddof=ddof,
            weights=as_weights(weights, "weights", rows, n),
            column_weights=as_weights(column_weights, "column_weights", columns, p),
            epsilons=epsilons,
            missing=missing,
            how=solving(spectrum, solver, tol),
            running=execution(n_threads, progress),
            floats=dtype == np.float32,
            keeps_rows=False,
        )
    return PCAModel(
        *(fields[name] for name in ("loadings", "mean", "eigenvalues", "total_inertia")),
        scale=fields["scale"] if scale else None,
        column_weights=None if column_weights is None else fields["_column_weights"],
        missing=missing,
        columns=columns,
        dtype=np.dtype(dtype).type,
        spectrum=fields["_spectrum"],
        imputation=fields.get("_imputation"),
        _source=source_of(data),
    )


@contextmanager
def _rows_of(data: object) -> Iterator[tuple[Any, ...]]:
    """What the core reads, its epsilons, both labels and the shape. No row is added meanwhile."""
    if isinstance(data, RowSummary):
        with data._lock:
            yield data._core, None, None, data.columns, data.shape
    else:
        table = as_table(data)
        yield table.in_place(), table.epsilons(), table.rows, table.columns, table.shape


def _analyse(
    labels: tuple[Labels | None, Labels | None],
    numbers: Any,
    count: Count,
    *,
    center: bool,
    scale: bool,
    ddof: int,
    weights: Array | None,
    column_weights: Array | None,
    epsilons: Array | None,
    missing: Missing,
    how: tuple[Any, ...],
    running: Execution,
    floats: bool,
    keeps_rows: bool,
) -> dict[str, Any]:
    """The core's fields. It warns of constant columns and empty axes."""
    keeps_all = isinstance(count, str) and count == "all"
    axes = *count_or_rule(None if keeps_all else count), keeps_all
    cells = scale, ddof, weights, column_weights, epsilons, member(core.Missing, "missing", missing)
    options = *axes, *cells, *how, running, floats, center, keeps_rows
    fields = naming_cells(*labels, core.pca, numbers, *options)
    if scale and not fields["_column_inertias"].all():
        constant = np.flatnonzero(fields["_column_inertias"] == 0).tolist()
        names = some_of([repr(labels[1][j] if labels[1] else j) for j in constant])
        message = f"constant columns cannot be scaled, and get loadings of 0: {names}"
        warnings.warn(message, OrdinateWarning, stacklevel=3)
    if not fields.pop("converged", True):
        problem = "the missing values had not settled after 2,000 iterations: ask for fewer axes"
        warnings.warn(problem, ConvergenceWarning, stacklevel=3)
    real_axes = fields.pop("real_axes")
    if not keeps_all:
        warn_of_empty_axes(real_axes, len(fields["eigenvalues"]), depth=2)
    return fields


def _split(
    chosen: Any, labels: Labels | None, count: int, what: str, also: Sequence[int] = ()
) -> tuple[Selection, list[int]]:
    """The positions of the active rows or columns (None if all), and of the supplementary ones."""
    extra = chosen_positions(chosen, labels, count, what)
    extra += [at for at in also if at not in extra]
    return np.delete(np.arange(count), extra).tolist() if extra else None, extra


def _place_rows(fit: PCAResult, part: Part, running: Execution) -> Rows:
    labels, numbers = part.row_labels(), part.numbers()
    coordinates = naming_cells(
        labels, part.column_labels(), fit._model._core.transform, numbers, running
    )
    norms = fit._model._core.squared_norms(numbers, None, None, running)
    # These rows can lie along an axis that has no variance.
    cos2 = core.cos2(coordinates, norms, np.ones_like(fit.eigenvalues), running)
    return Rows(labels, coordinates, cos2)


def _with_columns(
    fit: PCAResult,
    cos2_of: Cos2,
    quantities: Quantities | None,
    factors: list[Factor],
    running: Execution,
) -> PCAResult:
    if quantities:
        variables = place_variables(fit._axes(), fit.labels, quantities, running)
        labels, numbers, epsilons = quantities
        kept = labels, numbers.copy(), epsilons
        fit = replace(fit, supplementary_variables=variables, _quantities=kept)
    if factors:
        categories = place_categories(fit._axes(), factors, cos2_of)
        fit = replace(fit, supplementary_categories=categories, _factors=factors)
    return fit
