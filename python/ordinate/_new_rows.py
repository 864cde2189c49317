"""Rows for a fit to place."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ._arrays import Floats
from ._distance_array import DistanceArray, carried_order
from ._files import needs_extra
from ._labels import Labels, matching
from ._tables import Numbers, as_table, is_distance_matrix, is_series


class NewRows(NamedTuple):
    numbers: Numbers
    labels: Labels | None
    is_vector: bool


def as_rows(data: Any) -> tuple[object, bool]:
    """A table, and whether it was given as a single row."""
    if is_series(data):
        return data.to_frame().T if hasattr(data, "index") else [data.to_list()], True
    if isinstance(data, list | tuple | np.ndarray) and np.ndim(data) == 1:
        return data[None] if isinstance(data, np.ndarray) else [data], True
    return data, False


def placed_by_blocks(fit: Any, data: Any) -> Floats:
    """Places the rows of a Dask collection where they lie."""
    if data.ndim == 1:
        return np.asarray(fit.transform(data.compute()))
    with needs_extra("dask"):
        from ._dask.table import by_blocks

    return by_blocks(partial(fit.transform, n_threads=1), data)


def new_rows(data: Any, columns: Labels | None, *, dense: bool = False) -> NewRows:
    """With their columns in the order of the fit's labels."""
    if isinstance(data, DistanceArray) and data.ndim == 2:
        order = carried_order(columns, data.other_labels, "columns of the new rows")
        return NewRows(as_table(data).numbers(None, order), data.labels, False)
    if is_distance_matrix(data):
        order = matching(columns, data.ids, "new rows")
        return NewRows(as_table(data.redundant_form()).numbers(None, order), data.ids, False)
    data, is_vector = as_rows(data)
    table = as_table(data)
    order = matching(columns, table.columns, "columns of the new rows")
    is_dense = dense and not hasattr(data, "tocsr")
    numbers = table.dense(None, order) if is_dense else table.numbers(None, order)
    return NewRows(numbers, table.rows, is_vector)
