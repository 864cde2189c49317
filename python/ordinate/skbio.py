"""A replacement for scikit-bio's `pcoa`, with its signature, result and conventions."""

import warnings
from numbers import Integral
from typing import Any

import numpy as np

from . import CellError, OrdinateWarning, PCoAResult
from . import pcoa as exact_pcoa
from .extras import needs_extra

with needs_extra("skbio"):
    import pandas as pd
    from skbio import DistanceMatrix, OrdinationResults, get_config

__all__ = ["pcoa"]


def pcoa(
    distmat: Any = None,
    method: str = "eigh",
    dimensions: float = 0,
    inplace: bool = False,
    seed: object = None,
    warn_neg_eigval: bool | float = 0.01,
    output_format: str | None = None,
    engine: object = None,
    *,
    distance_matrix: Any = None,
    number_of_dimensions: float | None = None,
) -> Any:
    """A replacement for `skbio.stats.ordination.pcoa`.

    Parameters
    ----------
    distmat, dimensions, warn_neg_eigval, output_format
        As in scikit-bio.
    method, inplace, seed, engine
        They change nothing: both methods are exact here, and the input is not changed.
    distance_matrix, number_of_dimensions
        Older names of `distmat` and `dimensions`.

    Returns
    -------
    skbio.OrdinationResults
        Axes with a negative eigenvalue are zeros. Shares are of the positive eigenvalues if
        `dimensions` is 0, a share or the number of samples, and else of the trace.

    Examples
    --------
    >>> from ordinate.skbio import pcoa
    >>> pcoa([[0, 2], [2, 0]]).eigvals.round(9).tolist()
    [2.0, 0.0]
    """
    distmat = distance_matrix if distmat is None else distmat
    dimensions = dimensions if number_of_dimensions is None else number_of_dimensions
    if distmat is None:
        raise TypeError("pcoa needs a distance matrix")
    values, ids = _square_or_condensed(distmat)
    n = len(ids)
    _check(method, dimensions, n, warn_neg_eigval)
    is_share = 0 < dimensions < 1
    count = n if is_share else int(dimensions) or n
    if method == "fsvd" and dimensions == 0 and n > 10:
        _warn("with no value for dimensions, every axis is found, which is far slower than a few")

    eigenvalues, coordinates, shares = (
        np.zeros(count),
        np.zeros((n, count), order="F"),
        np.full(count, np.nan),
    )
    if fit := _fit(values, None if count == n else count):
        found = len(fit.eigenvalues)
        eigenvalues[:found], coordinates[:, :found] = fit.eigenvalues, fit.coordinates
        shares = eigenvalues / (eigenvalues.sum() if count == n else fit.total_inertia)
        # It looks only at the eigenvalues that were asked for.
        if warn_neg_eigval and eigenvalues[-1] == 0:
            lowest = (fit if count == n else _fit(values, 1, spectrum="all")).spectrum[count - 1]  # type: ignore[union-attr]
            if -lowest > (0 if warn_neg_eigval is True else warn_neg_eigval) * eigenvalues[0]:
                _warn(
                    "The result contains negative eigenvalues, so the map may distort these "
                    f"distances: the lowest is {lowest:.6g}, and the highest {eigenvalues[0]:.6g}."
                )
    if is_share:
        count = min(n, int(np.searchsorted(np.cumsum(shares), dimensions)) + 1)
    dtype = np.float32 if values.dtype == np.float32 else float
    eigenvalues, coordinates, shares = (
        part[..., :count].astype(dtype, copy=is_share)
        for part in (eigenvalues, coordinates, shares)
    )
    vector, matrix = _table_makers(output_format or get_config("table_output"), ids, count)
    return OrdinationResults(
        "PCoA",
        "Principal Coordinate Analysis",
        vector(eigenvalues),
        matrix(coordinates),
        proportion_explained=vector(shares),
    )


def _square_or_condensed(distmat: Any) -> tuple[Any, Any]:
    """The values and ids. scikit-bio's own checks of an array would take longer than the fit."""
    if type(distmat) is np.ndarray and distmat.ndim == 2 and 0 < len(distmat) == distmat.shape[1]:
        return distmat, [str(i) for i in range(len(distmat))]
    if not isinstance(distmat, DistanceMatrix):
        distmat = DistanceMatrix(distmat)
    return np.asarray(distmat.data), distmat.ids


def _check(method: str, dimensions: float, n: int, warn_neg_eigval: float) -> None:
    """Programs may match scikit-bio's messages, so these say the same."""
    if not 0 <= dimensions <= n:
        raise ValueError(f"dimensions must be from 0 to {n}, got {dimensions}")
    if dimensions > 1 and not isinstance(dimensions, Integral):
        raise ValueError("A floating-point number greater than 1 cannot be a number of dimensions.")
    if warn_neg_eigval and not 0 <= warn_neg_eigval <= 1:
        raise ValueError(
            "warn_neg_eigval must be Boolean or a floating-point number between 0 and 1."
        )
    if method not in ("eigh", "fsvd"):
        raise ValueError(f"PCoA eigendecomposition method {method} not supported.")


def _fit(values: Any, count: int | None, **options: Any) -> PCoAResult | None:
    """None if every distance is 0."""
    if not values[:1].any() and not values.any():
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", OrdinateWarning)
            return exact_pcoa(values, count, **options)
    except CellError as error:
        DistanceMatrix(values)  # It raises scikit-bio's own error, if it has one for this.
        if -1e-6 * values.max() < values.min() < 0:  # Rounding, which it squares away.
            return _fit(np.abs(values), count, **options)
        error.kind = ""  # The options that it names are not this function's.
        raise


def _warn(problem: str) -> None:
    warnings.warn(problem, RuntimeWarning, stacklevel=3)


def _table_makers(kind: str, ids: Any, count: int) -> tuple[Any, Any]:
    """For a value on each axis, and for the coordinates."""
    if kind == "numpy":
        return np.asarray, np.asarray
    names = [f"PC{k + 1}" for k in range(count)]
    if kind == "polars":
        import polars as pl

        return pl.Series, lambda values: pl.DataFrame(values, names, orient="row")
    if kind != "pandas":
        raise ValueError(f"output_format must be 'pandas', 'polars' or 'numpy', got {kind!r}")
    axes = pd.Index(names)  # Once: making it takes longer than a small fit.
    return (
        lambda values: pd.Series(values, axes.view(), copy=False),
        lambda values: pd.DataFrame(values, ids, axes, copy=False),
    )
