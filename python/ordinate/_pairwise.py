"""Distances between the rows of a table."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from ._arrays import Array
from ._distance_array import DistanceArray
from ._features import Features, Metric
from ._files import source_of
from ._options import Progress, execution
from ._tables import labelled_table


def pairwise_distances(
    table: object,
    metric: Metric,
    *,
    other: object = None,
    labels: Iterable[Hashable] | None = None,
    dtype: Any = np.float64,
    out: "Array | None" = None,
    n_threads: int | None = None,
    progress: Progress = None,
) -> Array:
    """The distances between all rows of an array, sparse matrix or frame, in condensed order.

    With `other`, the result has a row for each row of `table` and a column for each row of
    `other`, and Gower's ranges are those of `table`. `dtype` is float64 or float32; the arithmetic
    is in float64 either way. `out`, such as a mapped file, takes the result and sets its type.

    With a frame, or `labels` as for `pcoa`, the result is a `DistanceArray`: it carries `.labels`,
    which whatever takes distances uses.
    """
    if out is not None:
        if not isinstance(out, np.ndarray):
            raise TypeError(f"out must be an array, got {type(out).__name__}")
        if not out.flags.carray:
            raise ValueError("out must be writeable, aligned and contiguous in C order")
        dtype = out.dtype
    if np.dtype(dtype) not in (np.float64, np.float32):
        raise ValueError(f"dtype must be float64 or float32, got {np.dtype(dtype)}")
    running = execution(n_threads, progress)
    features, second = Features.of(labelled_table(table, labels), metric), None
    if other is not None:
        features, second = features.beside(other)
    values = features.distances(second, dtype, running, out)
    other_labels = second.rows if second else None
    if features.rows is None and other_labels is None:
        return values
    return DistanceArray(values, features.rows, other_labels, source_of(table))
