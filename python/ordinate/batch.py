"""Many small problems of one shape at once: bootstraps, rolling windows, normals of point clouds.

Each function takes an array of 3 dimensions, and returns arrays with the same leading axis. Item i
of each is what the single call gives for `stack[i]`, to rounding.
"""

import warnings
from dataclasses import dataclass, field
from typing import Any

from . import _backend
from ._arguments import as_stack
from ._errors import NegativeEigenvalueWarning
from ._input.arrays import Floats
from ._options import Progress, execution, optional_integer, scaling
from ._stored import Stored

__all__ = ["EigenStack", "PCAStack", "PCoAStack", "pca", "pcoa", "symmetric_eigen"]


@dataclass(frozen=True, eq=False)
class EigenStack(Stored):
    """What `batch.symmetric_eigen` returns.

    Attributes
    ----------
    eigenvalues, eigenvectors
        Items x k, descending, and items x n x k.

    Examples
    --------
    >>> ordinate.batch.symmetric_eigen(np.ones((5, 3, 3)), 2).eigenvectors.shape
    (5, 3, 2)
    """

    eigenvalues: Floats
    eigenvectors: Floats = field(repr=False)


@dataclass(frozen=True, eq=False)
class PCAStack(Stored):
    """What `batch.pca` returns.

    Attributes
    ----------
    eigenvalues, loadings, coordinates
        Items x k, items x p x k and items x n x k.
    mean, scale, total_inertia
        Items x p, the same, and one for each item.

    Examples
    --------
    >>> ordinate.batch.pca(np.random.default_rng(0).random((5, 9, 3))).total_inertia
    array([3., 3., 3., 3., 3.])
    """

    eigenvalues: Floats
    loadings: Floats = field(repr=False)
    coordinates: Floats = field(repr=False)
    mean: Floats = field(repr=False)
    scale: Floats = field(repr=False)
    total_inertia: Floats = field(repr=False)


@dataclass(frozen=True, eq=False)
class PCoAStack(Stored):
    """What `batch.pcoa` returns.

    Attributes
    ----------
    eigenvalues, coordinates, total_inertia
        Items x k, items x n x k, and one for each item.

    Examples
    --------
    >>> ordinate.batch.pcoa([[[0, 2], [2, 0]]]).coordinates
    array([[[ 1.], [-1.]]])
    """

    eigenvalues: Floats
    coordinates: Floats = field(repr=False)
    total_inertia: Floats = field(repr=False)


def symmetric_eigen(
    stack: object,
    n_components: int | None = None,
    *,
    n_threads: int | None = None,
    progress: Progress = None,
) -> EigenStack:
    """The largest eigenvalues of each symmetric matrix, with their vectors.

    Parameters
    ----------
    stack
        Items x n x n.
    n_components
        How many, by default all.
    n_threads, progress
        As for `ordinate.pcoa`.

    Returns
    -------
    EigenStack

    Examples
    --------
    >>> ordinate.batch.symmetric_eigen([[[2, 1], [1, 2]], [[5, 0], [0, 7]]]).eigenvalues
    array([[3., 1.], [7., 5.]])
    """
    array, count = as_stack(stack), optional_integer(n_components, "n_components")
    found = _backend.core.batch_symmetric_eigen(array, count, execution(n_threads, progress))
    return EigenStack(**_by_item(found, {"eigenvectors": array.shape[1]}, trims=False))


def pca(
    stack: object,
    n_components: int | None = None,
    *,
    scale: bool = True,
    ddof: int = 0,
    n_threads: int | None = None,
    progress: Progress = None,
) -> PCAStack:
    """The PCA of each table.

    Parameters
    ----------
    stack
        Items x n x p.
    n_components
        By default, every axis on which some item has variance.
    scale, ddof, n_threads, progress
        As for `ordinate.pca`.

    Returns
    -------
    PCAStack

    Examples
    --------
    >>> patches = np.random.default_rng(0).random((100, 30, 3)) * [1, 1, 0]  # Points in planes.
    >>> normals = ordinate.batch.pca(patches, 3, scale=False).loadings[:, :, 2]
    >>> np.allclose(normals, [0, 0, 1])
    True
    """
    array, count = as_stack(stack), optional_integer(n_components, "n_components")
    running = execution(n_threads, progress)
    found = _backend.core.batch_pca(array, count, *scaling(scale, ddof), running)
    rows = {"coordinates": array.shape[1], "loadings": array.shape[2]}
    return PCAStack(**_by_item(found, rows, trims=count is None))


def pcoa(
    stack: object,
    n_components: int | None = None,
    *,
    n_threads: int | None = None,
    progress: Progress = None,
) -> PCoAStack:
    """The PCoA of each square matrix of distances.

    Parameters
    ----------
    stack
        Items x n x n.
    n_components
        By default, every axis on which some item has a positive eigenvalue. The others are 0 on it.
    n_threads, progress
        As for `ordinate.pcoa`.

    Returns
    -------
    PCoAStack

    Examples
    --------
    >>> ordinate.batch.pcoa([[[0, 2], [2, 0]], [[0, 4], [4, 0]]]).eigenvalues
    array([[2.], [8.]])
    """
    array, count = as_stack(stack), optional_integer(n_components, "n_components")
    found = _backend.core.batch_pcoa(array, count, execution(n_threads, progress))
    if spoiled := found.pop("spoiled_planes"):
        problem = (
            f"in {spoiled:,} of {len(array):,} items a negative eigenvalue is at least as large as "
            "the second axis's, so the first plane distorts their distances"
        )
        warnings.warn(NegativeEigenvalueWarning(problem), stacklevel=2)
    return PCoAStack(**_by_item(found, {"coordinates": array.shape[1]}, trims=count is None))


def _by_item(columns: dict[str, Any], rows: dict[str, int], *, trims: bool) -> dict[str, Any]:
    """Views of the core's columns. `rows` has the height of each field that is a matrix."""
    fields = {name: values.T for name, values in columns.items()}
    items, axes = fields["eigenvalues"].shape
    kept = axes
    while trims and items and not fields["eigenvalues"][:, kept - 1].any():
        kept -= 1
    fields["eigenvalues"] = fields["eigenvalues"][:, :kept]
    for name, height in rows.items():
        fields[name] = fields[name].reshape(items, axes, height)[:, :kept].swapaxes(1, 2)
    if "total_inertia" in fields:
        fields["total_inertia"] = fields["total_inertia"][:, 0]
    return fields
