"""Principal component analysis of a covariance or correlation matrix."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from .._arguments import as_distances, as_weights
from .._backend import core
from .._errors import InputError, OptionError, warn_of_empty_axes
from .._input.convert import source_of
from .._options import Progress, Rule, count_or_rule, execution, flag, optional_integer
from .._results.eigen_ordination import SolverReport
from .._results.pca import PCAResult
from .._results.pca_model import PCAModel
from ..display import LabelledTable

if TYPE_CHECKING:
    from .._core import Scree


@dataclass(frozen=True, eq=False, repr=False)
class CovarianceResult(PCAResult):
    """A `PCAResult` with no rows. Its files and its report have the variables' coordinates instead.

    Attributes
    ----------
    n_rows
        That of the table, if it was given.

    Examples
    --------
    >>> fit = ordinate.pca_from_covariance([[1, 0.5], [0.5, 1]], 1, n_rows=20)
    >>> fit.variables.cos2
    array([[0.75], [0.75]])
    """

    n_rows: int | None = None
    _has_mean: bool = False

    @cached_property
    def _model(self) -> PCAModel:
        if not self._has_mean:
            raise InputError("rows cannot be placed without a centre", "needs_mean")
        return self._axes_model

    def _count_rows(self) -> int:
        if self.n_rows is None:
            raise OptionError("is needed for p-values", "n_rows")
        return self.n_rows

    def _scree(self) -> Scree:
        return core.Scree(self._exact("spectrum"), self._column_inertias, self.n_rows or 0, 0)

    def _own_map(self) -> LabelledTable:
        return next(self.variables._axis_tables())

    def _origin(self) -> str:
        return f"the {'correlations' if self._is_scaled else 'covariances'} of"


def pca_from_covariance(
    matrix: object,
    n_components: int | float | Rule | None = None,
    *,
    scale: bool = True,
    n_rows: int | None = None,
    mean: object = None,
    labels: Iterable[Hashable] | None = None,
    n_threads: int | None = None,
    progress: Progress = None,
) -> CovarianceResult:
    """The PCA of a table of which only the covariances, or the correlations, are known.

    Parameters
    ----------
    matrix, labels
        A square matrix or frame, and the names of its variables.
    n_components, n_threads, progress
        As for `pca`.
    scale
        Whether to turn covariances into correlations.
    n_rows
        That of the table. The rules "horn" and "mle", and `describe_axes`, need it.
    mean
        That of each column. With it, and covariances, `transform` places rows.

    Returns
    -------
    CovarianceResult

    Examples
    --------
    >>> ordinate.pca_from_covariance([[1, 0.5], [0.5, 1]]).eigenvalues
    array([1.5, 0.5])
    """
    given = as_distances(matrix, labels, whole_for="pca_from_covariance")
    if given.values.ndim != 2:
        raise ValueError(f"the matrix must be square, got shape {given.values.shape}")
    rows = optional_integer(n_rows, "n_rows") or None
    means = as_weights(mean, "mean", given.labels, len(given.values))
    is_correlation = np.allclose(given.values.diagonal(), 1, rtol=0, atol=1e-6)
    if means is not None and is_correlation and not np.allclose(means, 0, atol=1e-6):
        raise InputError(
            "correlations lack the columns' units: pass the covariances, or standardise the rows "
            "and pass means of 0"
        )
    fields = given.apply(
        core.pca_from_covariance,
        *count_or_rule(n_components),
        flag(scale, "scale"),
        rows or 0,
        means,
        execution(n_threads, progress),
    )
    warn_of_empty_axes(fields.pop("real_axes"), len(fields["eigenvalues"]))
    return CovarianceResult(
        labels=None,
        solver=SolverReport._of(fields.pop("solver")),
        n_rows=rows,
        _has_mean=mean is not None,
        _source=source_of(matrix),
        _variable_labels=given.labels,
        _weights=None,
        _is_scaled=bool(scale),
        _ddof=1,
        _missing="error",
        **fields,
    )
