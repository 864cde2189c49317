"""Tables from NumPy arrays, mappings of columns and SciPy's sparse matrices."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from .arrays import Array, matrix, numeric_array
from .table import Numbers, Selection, Table, none_for_nan


def _take(values: Any, rows: Selection, columns: Selection) -> Any:
    if rows is not None and 2 * len(rows) < values.shape[0]:
        values, rows = values[rows, :], None
    if columns is not None:
        values = values[:, columns]
    return values if rows is None else values[rows, :]


class ArrayTable(Table):
    def __init__(self, values: Array) -> None:
        self._values = values
        self._is_mixed = values.dtype.kind in "OUSTMm"
        self.shape = values.shape

    def numbers(self, rows: Selection = None, columns: Selection = None) -> Array:
        if not self._is_mixed:
            return numeric_array(_take(self._values, rows, columns), "the table")
        converted = np.array(self.for_columns(self._cells_as_numbers, self.all_or(columns)), float)
        return matrix(_take(converted.reshape(-1, self.shape[0]).T, rows, None), "the table")

    def cells(self, column: int) -> list[Any]:
        values = self._values[:, column]
        return none_for_nan(list(values) if values.dtype.kind in "Mm" else values.tolist())

    def types(self) -> list[np.dtype[Any]] | None:
        return [self._values.dtype] * self.shape[1] if self._values.dtype.char in "eUST" else None

    def is_quantity(self, column: int) -> bool:
        return self._holds_quantities(column) if self._is_mixed else self._values.dtype != bool

    def is_boolean(self, column: int) -> bool:
        return self._values.dtype.kind == "b"


class ColumnsTable(ArrayTable):
    """From a mapping of names to columns."""

    def __init__(self, columns: Mapping[Hashable, Any]) -> None:
        if any(
            hasattr(values, "to_frame") and hasattr(values, "index") for values in columns.values()
        ):
            raise TypeError("to match several Series by label, put them in a DataFrame")
        if len({len(values) for values in columns.values()}) != 1:
            raise ValueError("a table needs columns that are all of one length")
        super().__init__(np.array([list(values) for values in columns.values()], object).T)
        self.columns = tuple(columns)
        self._own_types = [getattr(values, "dtype", None) for values in columns.values()]

    def types(self) -> list[np.dtype[Any]]:
        return [
            t if isinstance(t, np.dtype) and t.kind in "fiu" else np.dtype(object)
            for t in self._own_types
        ]

    def levels(self, column: int) -> list[Any] | None:
        own: Any = self._own_types[column]
        is_ordered = getattr(own, "ordered", type(own).__name__ == "Enum")
        return list(own.categories) if is_ordered else None

    def is_categorical(self, column: int) -> bool:
        return hasattr(self._own_types[column], "categories")

    def is_quantity(self, column: int) -> bool:
        return super().is_quantity(column) and not self.is_categorical(column)


class SparseTable(Table):
    def __init__(self, values: Any) -> None:
        if values.ndim != 2:
            raise ValueError(f"a sparse table must have 2 dimensions, got shape {values.shape}")
        self._values = values if values.format in ("csr", "csc") else values.tocsr()
        self.shape = values.shape

    def numbers(self, rows: Selection = None, columns: Selection = None) -> Numbers:
        values = _take(self._values, rows, columns)
        if not values.has_canonical_format:
            values = values.copy()
            values.sum_duplicates()
        index_type = np.promote_types(values.indices.dtype, values.indptr.dtype)
        data = np.ascontiguousarray(numeric_array(values.data, "the table"))
        indices, starts = (
            np.ascontiguousarray(a, index_type) for a in (values.indices, values.indptr)
        )
        if data is values.data and indices is values.indices and starts is values.indptr:
            return values
        return type(values)((data, indices, starts), values.shape)

    def cells(self, column: int) -> list[Any]:
        return none_for_nan(self._values[:, [column]].toarray().ravel().tolist())

    def is_quantity(self, column: int) -> bool:
        return not self.is_boolean(column)

    def is_boolean(self, column: int) -> bool:
        return bool(self._values.dtype.kind == "b")
