"""Gower's centring."""

import numpy as np

from .. import _backend
from .._arguments import as_distances
from .._input.arrays import Floats, check_out, new_array
from .._input.distances import count_objects
from .._options import Progress, execution


def double_center(
    distances: object,
    *,
    out: Floats | None = None,
    n_threads: int | None = None,
    progress: Progress = None,
) -> Floats:
    """Gower's centred matrix B = -1/2 J (D * D) J, whose eigenvectors a PCoA finds.

    Parameters
    ----------
    distances
        Square or condensed.
    out
        A contiguous float64 array for the result, which may be the input. If the input is refused,
        nothing has been written.
    n_threads, progress
        As for `pcoa`.

    Returns
    -------
    numpy.ndarray
        n x n.

    Examples
    --------
    >>> ordinate.double_center([2])
    array([[ 1., -1.], [-1.,  1.]])
    """
    source = as_distances(distances, whole_for="double_center")
    values = source.values
    shape = (count_objects(values.shape),) * 2
    if out is None:
        out = new_array(
            shape, float, "the centred matrix", "pass a mapped file as out=, or call pcoa"
        )
    if not isinstance(out, np.ndarray) or out.dtype != np.float64:
        raise TypeError(
            f"out must be a float64 array, got {getattr(out, 'dtype', type(out).__name__)}"
        )
    check_out(out, shape, any_order=True)
    if np.may_share_memory(out, values):
        same = values.ctypes.data == out.ctypes.data and values.dtype == out.dtype
        if not (same and values.shape == shape and values.flags.forc):
            raise ValueError("out overlaps the input without being the same matrix")
    source.apply(_backend.core.double_center, out, execution(n_threads, progress))
    return out
