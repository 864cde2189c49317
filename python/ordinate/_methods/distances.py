"""Distances between the rows of a table."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from .._arguments import as_table
from .._input.arrays import Array, float_type
from .._input.convert import source_of
from .._input.distance_array import DistanceArray
from .._input.features import Features
from .._metric import Metric
from .._options import Progress, execution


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
    dtype = float_type(dtype, out)
    running = execution(n_threads, progress)
    features, second = Features.of(as_table(table, labels), metric), None
    if other is not None:
        features, second = features.beside(as_table(other))
    values = features.distances(second, running, dtype, out)
    other_labels = second.rows if second else None
    if features.rows is None and other_labels is None:
        return values
    return DistanceArray(values, features.rows, other_labels, source_of(table))
