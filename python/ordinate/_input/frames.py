"""pandas, Polars and other data frames, through narwhals. Loaded when one first appears."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any

import narwhals as nw
import numpy as np
from narwhals.exceptions import DuplicateError

from .._errors import TextColumnError
from .array_tables import SparseTable
from .arrays import Array, numeric_array
from .labels import Labels, checked_labels, positions, to_labels
from .table import Numbers, Selection, Table, none_for_nan


def _axis_labels(index: Any) -> Labels:
    if hasattr(index, "step"):
        return range(index.start, index.stop, index.step)
    return to_labels(index)


def numpy_type(own: Any) -> np.dtype[Any]:
    """For a numeric or boolean type of pandas or narwhals, and object for any other."""
    if isinstance(own, nw.dtypes.DType):
        is_number = (own.is_float() or own.is_integer()) and not str(own).endswith("128")
        return np.dtype(str(own).lower() if is_number else bool if own == nw.Boolean else object)
    stored = own.subtype if hasattr(own, "fill_value") else getattr(own, "numpy_dtype", own)
    return stored if isinstance(stored, np.dtype) and stored.kind in "fiub" else np.dtype(object)


class FrameTable(Table):
    def __init__(self, native: Any) -> None:
        self._is_pandas = nw.dependencies.is_pandas_dataframe(native)
        names = getattr(native, "column_names", None) if not self._is_pandas else None
        self.columns = _axis_labels(native.columns if names is None else names)
        try:
            self._frame = nw.from_native(native, eager_only=True)
        except DuplicateError:
            checked_labels(self.columns, len(self.columns), "columns")
            raise
        index = nw.maybe_get_index(self._frame)
        self.rows = None if index is None else _axis_labels(index)
        self.shape = self._frame.shape
        self._dtypes: dict[Any, Any] = {}
        self._factors: dict[int, tuple[list[Any], Array]] = {}
        if names is not None:
            self._restore_index(native.schema.pandas_metadata or {})

    def _restore_index(self, metadata: dict[str, Any]) -> None:
        """pyarrow keeps the index of a pandas frame among its columns, or as a range."""
        stored = metadata.get("index_columns", [])
        if levels := [self._take_column(name) for name in stored if name in self._frame.columns]:
            self.rows = levels[0] if len(levels) == 1 else tuple(zip(*levels, strict=True))
            self.label_column = stored[0]
        elif stored and isinstance(stored[0], dict):
            rows = range(stored[0]["start"], stored[0]["stop"], stored[0]["step"])
            self.rows = rows if len(rows) == self.shape[0] else None

    def label_by(self, labels: Any) -> None:
        if not isinstance(labels, str):
            super().label_by(labels)
        elif labels != self.label_column:
            self.rows, self.label_column = self._take_column(labels), labels

    def _take_column(self, name: Hashable) -> Labels:
        names = self._frame.columns
        (position,) = positions([name], names, "columns")
        cells = tuple(self.cells(position))
        self._frame = self._frame.drop(names[position])
        self.columns = tuple(self._frame.columns)
        self.shape = self._frame.shape
        for cached in "_names", "_own_types", "_numpy_types":
            vars(self).pop(cached, None)
        self._factors.clear()
        return cells

    @cached_property
    def _names(self) -> list[Any]:
        return self._frame.columns  # type: ignore[no-any-return]

    @cached_property
    def _own_types(self) -> list[Any]:
        frame = self._frame
        return frame.to_native().dtypes.tolist() if self._is_pandas else frame.schema.dtypes()  # type: ignore[no-any-return]

    @cached_property
    def _numpy_types(self) -> list[np.dtype[Any]]:
        known = {id(own): numpy_type(own) for own in _distinct(self._own_types)}
        return [known[id(own)] for own in self._own_types]

    def types(self) -> list[np.dtype[Any]]:
        return self._numpy_types

    def numbers(self, rows: Selection = None, columns: Selection = None) -> Numbers:
        """A view where it can be, and sparse if most of the columns are."""
        chosen = self.all_or(columns)
        own = self._own_types if columns is None else [self._own_types[j] for j in chosen]
        distinct = _distinct(own)
        types = set(map(numpy_type, distinct))
        kinds = {t.kind for t in types}
        dtype = np.float32 if types == {np.dtype(np.float32)} else np.float64
        frame = self._frame if columns is None else self._frame[:, list(columns)]
        is_plain = not self._is_pandas or all(isinstance(t, np.dtype) for t in distinct)
        if is_plain and kinds and (kinds <= set("fiu") or kinds == {"b"}):
            values = np.asarray(frame.to_native())
        elif 2 * sum(map(_omits_zeros, own)) > len(own):
            return SparseTable(self._sparse(chosen, dtype)).numbers(rows)
        elif kinds and kinds <= set("fiub") and not any(hasattr(t, "fill_value") for t in distinct):
            values = self._as_floats(frame, dtype)
        else:
            self._check_gaps(chosen)
            values = np.empty((self.shape[0], len(chosen)), dtype, order="F")
            places = dict(zip(chosen, values.T, strict=True))
            self.for_columns(lambda j: np.copyto(places[j], self.dense_column(j)), chosen)
        return numeric_array(values if rows is None else values[rows, :], "the table")

    def _as_floats(self, frame: Any, dtype: Any) -> Array:
        """Of numbers and truth values, in one call."""
        if self._is_pandas:
            return frame.to_native().to_numpy(dtype, na_value=np.nan)  # type: ignore[no-any-return]
        return np.asarray(frame.select(nw.all().cast(nw.Float64)).to_native())

    def _check_gaps(self, chosen: Sequence[int]) -> None:
        """pandas 3.0 makes such columns of a sparse matrix, so the cells left out may be zeros."""
        fills = [getattr(self._own_types[column], "fill_value", 0) for column in chosen]
        are_gaps = set(none_for_nan(fills)) == {None}
        if are_gaps and nw.dependencies.get_pandas().__version__.startswith("3.0."):
            raise ValueError(
                "this sparse frame leaves out NaN, as pandas 3.0 does for a matrix's zeros: "
                "pass its .fillna(0) if they are zeros, or .sparse.to_dense() if missing"
            )

    def _sparse(self, chosen: Sequence[int], dtype: Any) -> Any:
        from scipy.sparse import csc_array

        arrays = [series.array for _, series in self._frame.to_native().items()]

        def entries(column: int) -> tuple[Array, Array]:
            own = self._own_types[column]
            if _omits_zeros(own) and own.subtype.kind in "fiub":
                return arrays[column].sp_values, arrays[column].sp_index.to_int_index().indices
            values = self.dense_column(column)
            return values[values != 0], np.flatnonzero(values)

        values, rows = zip(*self.for_columns(entries, chosen), strict=True)
        starts = np.cumsum([0, *map(len, rows)])
        parts = np.concatenate(values, dtype=dtype), np.concatenate(rows), starts
        return csc_array(parts, (self.shape[0], len(chosen))).tocsr()

    def _native(self, column: int) -> Any:
        """A pandas column. Going through narwhals for each would take longer than the analysis."""
        return self._frame.to_native().iloc[:, column]

    def _series(self, column: int) -> Any:
        return self._frame.get_column(self._names[column])

    def _dtype(self, column: int) -> Any:
        own = self._own_types[column]
        if not self._is_pandas:
            return own
        if isinstance(own, np.dtype) and own.kind == "O":
            return nw.Object
        if own not in self._dtypes:
            self._dtypes[own] = self._series(column).dtype
        return self._dtypes[own]

    def dense_column(self, column: int) -> Array:
        own, dtype = self._own_types[column], self._dtype(column)
        if hasattr(own, "fill_value") and own.subtype.kind in "fiub":
            return np.asarray(self._native(column), float)
        if dtype.is_numeric() or dtype == nw.Boolean:
            return np.asarray(self._series(column).cast(nw.Float64).to_numpy(), float)
        if self.is_categorical(column) and self._holds_quantities(column):
            raise TextColumnError(f"column {self.name(column)!r} is categorical", self.text_kind)
        return super().dense_column(column)

    def cells(self, column: int) -> list[Any]:
        series = self._series(column)
        if not self._is_pandas:
            is_fine = self._dtype(column) == nw.Duration("ns")  # Python's are too coarse.
            return none_for_nan(list(series.to_numpy()) if is_fine else series.to_list())
        pairs = zip(series.to_list(), series.is_null().to_list(), strict=True)
        return none_for_nan([None if is_null else cell for cell, is_null in pairs])

    def _factorised(self, column: int) -> tuple[list[Any], Array]:
        if column not in self._factors:
            if self._is_pandas:
                codes, distinct = self._native(column).factorize()
                self._factors[column] = distinct.tolist(), codes
            else:
                self._factors[column] = super()._factorised(column)
        return self._factors[column]

    def is_quantity(self, column: int) -> bool:
        if (kind := self._numpy_types[column].kind) != "O":
            return kind != "b"
        if (dtype := self._dtype(column)) not in (nw.Object, nw.Unknown):
            return bool(dtype.is_numeric())
        is_text = self.shape[0] > 0 and isinstance(self._frame.item(0, column), str)
        return not is_text and self._holds_quantities(column)

    def is_boolean(self, column: int) -> bool:
        return self._numpy_types[column].kind == "b"

    def is_categorical(self, column: int) -> bool:
        # A file can declare it, and its reader then says so without changing the column's type.
        declared = self._frame.to_native().attrs.get("categorical", ()) if self._is_pandas else ()
        return self.name(column) in declared or self._dtype(column) in (nw.Categorical, nw.Enum)

    def levels(self, column: int) -> list[Any] | None:
        dtype = self._dtype(column)
        if isinstance(dtype, nw.Enum):
            return list(dtype.categories)
        if dtype != nw.Categorical:
            return None
        own = self._own_types[column] if self._is_pandas else self._series(column).to_native()
        arrow_type = getattr(own, "pyarrow_dtype", None) or getattr(own, "type", None)
        if getattr(arrow_type, "ordered", False) is True:
            return list(self._series(column).to_arrow().dictionary.to_pylist())
        return None


def _distinct(types: list[Any]) -> list[Any]:
    """By identity, since a categorical type is slow to hash."""
    return list(dict(zip(map(id, types), types, strict=True)).values())


def _omits_zeros(own_type: Any) -> bool:
    fill = getattr(own_type, "fill_value", None)
    return isinstance(fill, int | float | np.generic) and bool(fill == 0)
