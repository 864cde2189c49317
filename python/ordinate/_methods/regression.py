"""Predicting one table from a few axes of another."""

from collections.abc import Hashable, Iterable
from typing import Any, Literal

import numpy as np

from .._backend import core
from .._errors import OptionError, warn_of_empty_axes
from .._input.design import Design
from .._options import Progress, execution, flag, integer, optional_integer, seed_of
from .._results.regression import METHODS, CrossValidation, RegressionResult
from .two_tables import TwoTables


def pls(
    x: object,
    y: object,
    n_components: int | Literal["cv"],
    *,
    scale: bool = True,
    folds: object = 10,
    seed: int = 0,
    max_components: int | None = None,
    labels: Iterable[Hashable] | None = None,
    n_threads: int | None = None,
    progress: Progress = None,
) -> RegressionResult:
    """Partial least squares: each axis of x has the largest covariance with what is left of y.

    Parameters
    ----------
    x, y
        Arrays, sparse matrices or frames, and y may be a vector. Its rows are matched to those of
        x by label, if both have labels.
    n_components
        The number of axes, or "cv" for the one with the least error in cross-validation.
    scale
        Whether to divide each column of both tables by its standard deviation, over n - 1.
    folds, seed
        For "cv": how many random folds to make, or each row's fold. Give those where rows come in
        groups, such as repeated measurements.
    max_components
        The most that "cv" tries. By default, as many as it takes to pass the best number.
    labels, n_threads, progress
        As for `pca`.

    Returns
    -------
    RegressionResult

    Examples
    --------
    >>> table = ordinate.read_table("examples/decathlon.csv")
    >>> fit = ordinate.pls(table.iloc[:, :3], table["Points"], 3)  # On every axis, least squares.
    >>> fit.coefficients.round(1)
    array([-278.8,  555.3,  189.8])
    """
    return _regress("pls", **locals())


def pcr(
    x: object,
    y: object,
    n_components: int | Literal["cv"],
    *,
    scale: bool = True,
    folds: object = 10,
    seed: int = 0,
    max_components: int | None = None,
    labels: Iterable[Hashable] | None = None,
    n_threads: int | None = None,
    progress: Progress = None,
) -> RegressionResult:
    """Least squares on the first principal components of x.

    Parameters
    ----------
    x, y, n_components, scale, folds, seed, max_components, labels, n_threads, progress
        As for `pls`.

    Returns
    -------
    RegressionResult

    Examples
    --------
    >>> x, y = [[0, 1], [1, 0], [2, 2], [3, 1], [4, 3], [5, 0]], [1, 3, 5, 7, 9, 11]
    >>> ordinate.pcr(x, y, 2).predict([[10, 0]]).round(9)
    array([21.])
    """
    return _regress("pcr", **locals())


def reduced_rank_regression(
    x: object,
    y: object,
    n_components: int | Literal["cv"],
    *,
    scale: bool = False,
    folds: object = 10,
    seed: int = 0,
    max_components: int | None = None,
    labels: Iterable[Hashable] | None = None,
    n_threads: int | None = None,
    progress: Progress = None,
) -> RegressionResult:
    """Least squares, projected on the leading axes of its fitted values, which are `rda`'s.

    Parameters
    ----------
    x, y, n_components, folds, seed, max_components, labels, n_threads, progress
        As for `pls`.
    scale
        Whether to standardise y. The units of x make no difference.

    Returns
    -------
    RegressionResult

    Examples
    --------
    >>> x, y = [[0, 1], [1, 0], [2, 2], [3, 1], [4, 3], [5, 0]], [1, 3, 5, 7, 9, 11]
    >>> ordinate.reduced_rank_regression(x, np.outer(y, [1, 2]), 1).predict([[10, 0]]).round(9)
    array([[21., 42.]])
    """
    return _regress("reduced_rank_regression", **locals())


def _regress(
    method: Any, x: object, y: object, n_components: Any, **given: Any
) -> RegressionResult:
    if isinstance(n_components, str) and n_components != "cv":
        raise OptionError(f'must be a number or "cv", got {n_components!r}', "n_components")
    tables, scale = TwoTables(x, y, given["labels"], method), flag(given["scale"], "scale")
    folds = given["folds"]
    is_count = np.ndim(folds) == 0
    fields = tables.call(
        getattr(core, method),
        None if isinstance(n_components, str) else integer(n_components, "n_components"),
        scale,
        integer(folds, "folds") if is_count else 0,
        None if is_count else Design.of_groups(tables.objects, folds, "folds").values[0],
        seed_of(given["seed"]),
        optional_integer(given["max_components"], "max_components"),
        execution(given["n_threads"], given["progress"]),
    )
    k = len(fields["eigenvalues"])
    warn_of_empty_axes(fields.pop("real_axes"), k, 2, "anything left to explain")
    if errors := fields.pop("cross_validation", None):
        rmse = errors["rmse"][:, 0] if tables.y_is_vector else errors["rmse"]
        errors = CrossValidation(rmse, errors["q2"], errors["folds"], tables.responses)
    del fields["r2"]
    return RegressionResult(
        labels=tables.labels,
        method=method,
        columns=tables.x.columns,
        y_columns=tables.y_columns,
        cross_validation=errors,
        _r2=fields.pop("y_r2"),
        _inertias=(fields.pop("column_inertias"), fields.pop("y_column_inertias")),
        _y_is_vector=tables.y_is_vector,
        _is_scaled=scale,
        _source=tables.source,
        _axis_names=[f"{METHODS[method][0]}{i + 1}" for i in range(k)],
        **fields,
    )
