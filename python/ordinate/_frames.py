"""pandas, Polars and other data frames, through narwhals. Loaded when one first appears."""

from collections.abc import Hashable
from typing import Any, cast

import narwhals as nw
import numpy as np
from narwhals.exceptions import DuplicateError

from ._arrays import Array, numeric_array
from ._labels import Labels, checked_labels, positions, to_labels
from ._tables import Selection, SparseTable, Table, is_series, none_for_nan


def _axis_labels(index: Any) -> Labels:
    if hasattr(index, "step"):
        return range(index.start, index.stop, index.step)
    return to_labels(index)


def frame_table(data: Any) -> Table:
    """A pandas frame whose columns are all sparse stays sparse."""
    if not (nw.dependencies.is_pandas_dataframe(data) and _is_sparse(data)):
        return FrameTable(data)
    table = SparseTable(cast(Any, data).sparse.to_coo())
    table.rows = _axis_labels(data.index)
    table.columns = checked_labels(_axis_labels(data.columns), data.shape[1], "columns")
    return table


def _is_sparse(frame: Any) -> bool:
    return frame.shape[1] > 0 and all(getattr(t, "fill_value", None) == 0 for t in frame.dtypes)


class FrameTable(Table):
    def __init__(self, data: Any) -> None:
        native = data.to_frame() if is_series(data) else data
        try:
            self._frame = nw.from_native(native, eager_only=True)
        except DuplicateError:
            checked_labels(native.columns, len(native.columns), "columns")
            raise
        index = nw.maybe_get_index(self._frame)
        self.rows = None if index is None else _axis_labels(index)
        self.columns = _axis_labels(native.columns)
        self.shape = self._frame.shape

    def take_labels_from(self, name: Hashable) -> None:
        """Turns a column into the labels of the rows."""
        names = self._frame.columns
        (position,) = positions([name], names, "columns")
        self.label_column = name
        self.rows = tuple(self.cells(position))
        self._frame = self._frame.drop(names[position])
        self.columns = tuple(self._frame.columns)
        self.shape = self._frame.shape

    def numbers(self, rows: Selection = None, columns: Selection = None) -> Array:
        frame = self._frame if columns is None else self._frame[:, list(columns)]
        values = self._in_one_piece(frame)
        if values is None:
            chosen = range(self.shape[1]) if columns is None else columns
            values = np.empty((self.shape[0], len(chosen)), order="F")
            for at, column in enumerate(chosen):
                values[:, at] = self.dense_column(column)
        return numeric_array(values if rows is None else values[rows, :], "the table")

    @staticmethod
    def _in_one_piece(frame: Any) -> "Array | None":
        """The frame's own array, a view where it can be, if all its columns are plainly numeric."""
        native = frame.to_native()
        if nw.dependencies.is_pandas_dataframe(native):
            # Asking narwhals for each column's type would take longer than the analysis.
            plain = all(isinstance(t, np.dtype) and t.kind in "fiu" for t in set(native.dtypes))
        else:
            plain = all(t.is_float() or t.is_integer() for t in frame.schema.dtypes())
        return np.asarray(native) if plain and frame.shape[1] else None

    def dense_column(self, column: int) -> Array:
        series = self._frame[:, column]
        if hasattr(series.to_native().dtype, "fill_value"):
            return np.asarray(series.to_native(), float)
        if series.dtype.is_numeric() or series.dtype == nw.Boolean:
            return np.asarray(series.cast(nw.Float64).to_numpy(), float)
        if series.dtype in (nw.Categorical, nw.Enum) and self._holds_quantities(column):
            raise ValueError(f"column {self.name(column)!r} is categorical{self.text_advice}")
        return np.array(self._cells_as_numbers(column), float)

    def cells(self, column: int) -> list[Any]:
        series = self._frame[:, column]
        pairs = zip(series.to_list(), series.is_null().to_list(), strict=True)
        return none_for_nan([None if is_null else cell for cell, is_null in pairs])

    def _factorised(self, column: int) -> tuple[list[Any], Array]:
        series = self._frame[:, column].to_native()
        if not hasattr(series, "factorize"):
            return super()._factorised(column)
        codes, distinct = series.factorize()
        return distinct.tolist(), codes

    def is_quantity(self, column: int) -> bool:
        dtype = self._frame[:, column].dtype
        return (
            self._holds_quantities(column)
            if dtype in (nw.Object, nw.Unknown)
            else bool(dtype.is_numeric())
        )
