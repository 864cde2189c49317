"""Tells which kind of table an argument is."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from .array_tables import ArrayTable, ColumnsTable, SparseTable
from .arrays import Array, numeric_array
from .distance_array import DistanceArray
from .labels import to_labels
from .table import Table


def is_frame(data: object) -> bool:
    return hasattr(type(data), "columns")


def is_series(data: object) -> bool:
    """An index of pandas is not: it would be its own labels."""
    kind = type(data)
    return hasattr(kind, "to_frame") and not is_frame(data) and not hasattr(kind, "get_loc")


def is_sparse(data: object) -> bool:
    """One of SciPy's matrices, or a `biom.Table`."""
    return hasattr(type(data), "tocsr") or hasattr(type(data), "matrix_data")


def local_table(data: Any, vector_is_column: bool = False) -> Table:
    if type(data) is not np.ndarray:
        if hasattr(type(data), "matrix_data"):  # BIOM has a column for each sample.
            labels = to_labels(data.ids()), to_labels(data.ids("observation"))
            return SparseTable(data.matrix_data.T).with_labels(*labels)
        if is_sparse(data):
            return SparseTable(data)
        if hasattr(type(data), "redundant_form"):  # scikit-bio's distances.
            return ArrayTable(data.redundant_form()).with_labels(data.ids, data.ids)
        if isinstance(data, DistanceArray) and data.ndim == 2:
            table = ArrayTable(np.asarray(data)).with_labels(data.labels, data.other_labels)
            table.is_carried = True
            return table
        if is_frame(data) or (vector_is_column and is_series(data)):
            from .frames import FrameTable

            return FrameTable(data.to_frame() if is_series(data) else data)
        if isinstance(data, Mapping):
            return ColumnsTable(data)
        data = _as_array(data)
    if data.ndim == 1 and vector_is_column:
        data = data[:, None]
    if data.ndim != 2:
        raise ValueError(f"a table must have 2 dimensions, got shape {data.shape}")
    return ArrayTable(data)


def local_rows(data: Any) -> tuple[Table, bool]:
    """A table, and whether it was given as a single row."""
    if is_series(data):
        return local_table(data.to_frame().T if hasattr(data, "index") else [data.to_list()]), True
    if isinstance(data, list | tuple | np.ndarray) and np.ndim(data) == 1:
        return local_table(data[None] if isinstance(data, np.ndarray) else [data]), True
    return local_table(data), False


def _as_array(data: Any) -> Array:
    if hasattr(data, "_mask"):
        return numeric_array(data, "the table")
    array = np.asarray(data)
    if array.ndim == 0:
        raise TypeError(f"a table must be an array or a data frame, got {type(data).__name__}")
    # NumPy would turn the numbers of a mixed list into text.
    return np.array(data, object) if array.dtype.kind == "U" else array


def source_of(data: object) -> str | None:
    """The file that the data was read from, which a result must not be written over."""
    attributes = getattr(data, "attrs", None)
    path = attributes.get("path") if isinstance(attributes, dict) else getattr(data, "path", None)
    path = path or getattr(data, "filename", None)  # A memory map's.
    return os.fspath(path) if path and isinstance(path, str | os.PathLike) else None
