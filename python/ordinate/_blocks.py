"""The steps of a PCoA, as functions of their own."""

import numpy as np

from . import _backend
from ._arrays import Array, Floats, new_array, refuse_dask
from ._distances import as_distances
from ._options import Progress, execution
from ._tables import as_table, as_weights


def double_center(
    distances: object,
    *,
    out: "Floats | None" = None,
    n_threads: int | None = None,
    progress: Progress = None,
) -> Floats:
    """Gower's centred matrix B = -1/2 J (D * D) J, from square or condensed distances.

    `out` is a contiguous float64 array, and may be the input. If the input is refused, nothing
    has been written.
    """
    refuse_dask(distances, "double_center")
    source = as_distances(distances)
    n = _backend.core.count_objects(source.values)
    if out is None:
        out = new_array(
            (n, n), float, "the centred matrix", "pass a mapped file as out=, or call pcoa"
        )
    else:
        _check_out(out, n, source.values)
    source.apply(_backend.core.double_center, out, execution(n_threads, progress))
    return out


def _check_out(out: Floats, n: int, source: Array) -> None:
    if not isinstance(out, np.ndarray) or out.dtype != np.float64:
        found = out.dtype if isinstance(out, np.ndarray) else type(out).__name__
        raise TypeError(f"out must be a float64 array, got {found}")
    if out.shape != (n, n):
        raise ValueError(f"out must have shape {(n, n)}, got {out.shape}")
    if not (out.flags.forc and out.flags.aligned):
        raise ValueError("out must be contiguous and aligned")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    if np.may_share_memory(out, source):
        same = source.ctypes.data == out.ctypes.data and source.dtype == out.dtype
        if not (same and source.shape == out.shape and source.flags.forc):
            raise ValueError("out overlaps the input without being the same matrix")


def lingoes_constant(
    distances: object, *, n_threads: int | None = None, progress: Progress = None
) -> float:
    """The smallest c >= 0 for which sqrt(d**2 + 2c) is Euclidean."""
    running = execution(n_threads, progress)
    return as_distances(distances).apply(_backend.core.lingoes_constant, running)


def cailliez_constant(
    distances: object, *, n_threads: int | None = None, progress: Progress = None
) -> float:
    """The smallest c >= 0 for which d + c is Euclidean."""
    running = execution(n_threads, progress)
    return as_distances(distances).apply(_backend.core.cailliez_constant, running)


def contributions(coordinates: object, *, weights: object = None) -> Floats:
    """Each row's share of each axis. An axis sums to 1, or to 0 if its coordinates are all 0."""
    table = as_table(coordinates)
    row_weights = as_weights(weights, "weights", table.rows, table.shape[0])
    return _backend.core.contributions(table.dense(), row_weights)
