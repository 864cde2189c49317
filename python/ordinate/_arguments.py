"""The one place where an argument becomes a view, whether it lies here or on a Dask cluster."""

from functools import partial
from typing import Any, Protocol

import numpy as np

from ._input.arrays import Array, Floats, check_out, matrix, new_array, numeric_array, vector
from ._input.convert import is_series, local_rows, local_table
from ._input.distances import Distances, local_distances
from ._input.features import Features
from ._input.labels import Labels, matching
from ._input.table import Table
from ._metric import Metric
from ._options import Execution
from .extras import needs_extra


def _dask_for(data: object, whole_for: str = "") -> Any:
    """The `_dask` package if the data needs it. `whole_for` names a job that cannot use it."""
    if not type(data).__module__.startswith("dask."):
        return None
    if whole_for:
        raise ValueError(f"{whole_for} needs the whole matrix in one place: pass its .compute()")
    with needs_extra("dask"):
        from . import _dask

    return _dask


def as_matrix(data: object, name: str, whole_for: str) -> Array:
    if type(data) is not np.ndarray:
        _dask_for(data, whole_for)
    return matrix(data, name)


def as_stack(data: object) -> Array:
    _dask_for(data, "a stack")
    array = numeric_array(data, "the stack")
    if array.ndim != 3:
        raise ValueError(f"the stack must have 3 dimensions, items first, got shape {array.shape}")
    return array


def as_table(
    data: Any, labels: Any = None, *, vector_is_column: bool = False, whole_for: str = ""
) -> Table:
    """`labels` is a sequence, or the name of a frame's column."""
    dask = _dask_for(data, whole_for)
    table: Table = (dask.DaskTable if dask else local_table)(data, vector_is_column)
    if labels is not None:
        table.label_by(labels)
    return table


def as_distances(data: Any, labels: Any = None, *, whole_for: str = "") -> Distances:
    dask = _dask_for(data, whole_for)
    return dask.remote_distances(data, labels) if dask else local_distances(data, labels)


def as_features(data: Any, metric: Metric, labels: Any, *, whole_for: str = "") -> Features:
    dask = _dask_for(data, whole_for)
    return (dask.DaskFeatures if dask else Features).of(as_table(data, labels), metric)


def features_from(fields: dict[str, Any]) -> Features:
    """From those of a pickle."""
    dask = _dask_for(fields["numbers"])
    return (dask.DaskFeatures if dask else Features)(**fields)


def as_weights(given: Any, name: str, labels: Labels | None, count: int) -> Floats | None:
    """A vector of weights. A Series is matched to the labels."""
    if given is None:
        return None
    if is_series(given):
        series = as_table(given, vector_is_column=True)
        given = series.dense(matching(labels, series.rows, f"index of {name}"))[:, 0]
    return vector(given, name, count)


class Fit(Protocol):
    @property
    def eigenvalues(self) -> Floats: ...

    def _place(self, table: Table, out: Array, running: Execution) -> None: ...

    def transform(self, new: object, *, dtype: Any, n_threads: int) -> Floats: ...

    @property
    def _is_remote(self) -> bool:
        """Whether it measures new rows against a table that lies on the workers."""


def place_rows(fit: Fit, data: Any, dtype: Any, out: Array | None, running: Execution) -> Array:
    """The rows of a Dask collection are placed where they lie. A vector gives a vector."""
    if dask := _dask_for(data):
        if data.ndim > 1 and not fit._is_remote:
            placed: Array = dask.by_blocks(partial(fit.transform, dtype=dtype, n_threads=1), data)
            if out is None:
                return placed
            check_out(out, placed.shape)
            out[...] = placed
            return out
        data = data.compute()
    table, is_vector = local_rows(data)
    shape = table.shape[0], len(fit.eigenvalues)
    if out is None:
        out = new_array(shape[is_vector:], dtype, "the result", "pass fewer rows at a time")
    else:
        check_out(out, shape[is_vector:])
    fit._place(table, np.asarray(out).reshape(shape), running)
    return out
