"""Arrays, sparse matrices and data frames behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from numbers import Number
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from ._arrays import Array, Floats, is_dask, matrix, numeric_array, vector
from ._distance_array import DistanceArray
from ._errors import TextColumnError, all_such
from ._files import needs_extra
from ._labels import Labels, checked_labels, matching, select, to_labels

# What the core reads: an array, or (data, indices, indptr, rows, columns, is_csr).
Numbers: TypeAlias = "Array | tuple[Array, Array, Array, int, int, bool]"
Selection: TypeAlias = Sequence[int] | None
T = TypeVar("T")


class Table(ABC):
    shape: tuple[int, int]
    rows: Labels | None = None
    columns: Labels | None = None
    label_column: Hashable = None  # The column that `rows` were taken from.
    # What to add to the error about a column of text.
    text_advice = ""

    @abstractmethod
    def numbers(self, rows: Selection = None, columns: Selection = None) -> Numbers:
        """The chosen cells, with NaN where one is missing. A whole array is not copied."""

    @abstractmethod
    def cells(self, column: int) -> list[Any]:
        """A column's values, with None where one is missing."""

    @abstractmethod
    def is_quantity(self, column: int) -> bool:
        """Whether the column holds numbers, as against text or truth values."""

    def types(self) -> "list[np.dtype[Any]] | None":
        """NumPy's nearest type to each column's own, unless `numbers` keeps the type of all."""
        return None

    def is_categorical(self, column: int) -> bool:
        """Whether the column's type says that it holds categories."""
        return False

    def levels(self, column: int) -> list[Any] | None:
        """The categories of an ordered column, from the lowest."""
        return None

    def epsilons(self, columns: Selection = None) -> "Floats | None":
        """How finely each column was stored, where `numbers` does not show it."""
        types = self.types()
        if types is None:
            return None
        known = {
            t: np.finfo(t if t.kind == "f" else float).eps * (t.kind in "fO") for t in set(types)
        }
        return np.array([known[types[j]] for j in self.all_or(columns)], float)

    def with_labels(self, rows: Labels | None, columns: Labels | None) -> "Table":
        self.rows, self.columns = rows, columns
        return self

    def all_or(self, columns: Selection) -> Sequence[int]:
        return range(self.shape[1]) if columns is None else columns

    def dense(self, rows: Selection = None, columns: Selection = None) -> Array:
        values = self.numbers(rows, columns)
        return as_scipy(values).toarray() if isinstance(values, tuple) else values

    def for_columns(self, read: Callable[[int], T], columns: Iterable[int]) -> list[T]:
        """If some of the columns hold text, the first error counts the others."""
        results, faults = [], {}
        for column in columns:
            try:
                results.append(read(column))
            except TextColumnError as error:
                faults[self.name(column)] = error
        for first in faults.values():
            first.args = (f"{first}{all_such('columns', list(faults))}",)
            raise first
        return results

    def cell_error(self, row: int, column: int, kind: str, advice: str) -> TextColumnError:
        label = self.rows[row] if self.rows else row
        error = TextColumnError(
            f"column {self.name(column)!r} is not {kind}: "
            f"row {label!r} holds {self.cells(column)[row]!r}{advice}"
        )
        error.row = label
        return error

    def in_place(self, rows: Selection = None, columns: Selection = None) -> Any:
        """As `numbers`, or what stands for them if they lie on other machines."""
        return self.numbers(rows, columns)

    def groups(self, column: int, rows: Selection = None) -> tuple[list[Any], Array]:
        """The sorted categories of these rows, and each row's place among them: -1 for none."""
        distinct, codes = self._factorised(column)
        if rows is not None:
            codes = codes[rows]
        used = np.flatnonzero(np.bincount(codes + 1)[1:]).tolist()
        try:
            used.sort(key=lambda code: distinct[code])
        except TypeError:
            used.sort(key=lambda code: (str(distinct[code]), type(distinct[code]).__name__))
        places = np.full(len(distinct) + 1, -1, np.intp)
        places[used] = range(len(used))
        return [distinct[code] for code in used], places[codes]

    def _factorised(self, column: int) -> tuple[list[Any], Array]:
        """A column's distinct values in any order, and each cell's number: -1 if it is missing."""
        cells = self.cells(column)
        distinct = list(dict.fromkeys(cell for cell in cells if cell is not None))
        numbers = {cell: number for number, cell in enumerate(distinct)} | {None: -1}
        return distinct, np.array([numbers[cell] for cell in cells], np.intp)

    def dense_column(self, column: int) -> Array:
        return np.array(self._cells_as_numbers(column), float)

    def name(self, column: int) -> Hashable:
        return column if self.columns is None else self.columns[column]

    def _cells_as_numbers(self, column: int) -> list[Any]:
        """For a column whose type does not say that it is numeric."""
        cells = self.cells(column)
        others = [row for row, cell in enumerate(cells) if not _is_number_or_none(cell)]
        if not others:
            return cells
        row = next((row for row in others if not reads_as_number(cells[row])), others[0])
        raise self.cell_error(row, column, "numeric", self.text_advice)

    def _holds_quantities(self, column: int) -> bool:
        cells = self.cells(column)
        return all(_is_number_or_none(c) and not isinstance(c, bool | np.bool_) for c in cells)


def _is_number_or_none(cell: object) -> bool:
    is_number = isinstance(cell, Number | np.bool_) and not isinstance(cell, np.timedelta64)
    return cell is None or is_number


def reads_as_number(cell: Any) -> bool:
    try:
        return bool(np.isfinite(float(cell.replace(",", ".") if isinstance(cell, str) else cell)))
    except (TypeError, ValueError):
        return False


def _take(values: Any, rows: Selection, columns: Selection) -> Any:
    if columns is not None:
        values = values[:, columns]
    return values if rows is None else values[rows, :]


def none_for_nan(cells: list[Any]) -> list[Any]:
    """NaN and NaT differ from themselves, and pandas's NA gives itself when compared."""
    return [c if (unequal := c != c) is False or unequal is np.False_ else None for c in cells]


def as_scipy(parts: Any) -> Any:
    from scipy.sparse import csc_array, csr_array

    *arrays, rows, columns, is_csr = parts
    return (csr_array if is_csr else csc_array)(tuple(arrays), (rows, columns))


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

    def types(self) -> "list[np.dtype[Any]] | None":
        return [self._values.dtype] * self.shape[1] if self._values.dtype.char in "eUST" else None

    def is_quantity(self, column: int) -> bool:
        return self._holds_quantities(column) if self._is_mixed else self._values.dtype != bool


class ColumnsTable(ArrayTable):
    """From a mapping of names to columns."""

    def __init__(self, columns: Mapping[Hashable, Any]) -> None:
        if any(is_series(values) and hasattr(values, "index") for values in columns.values()):
            raise TypeError("to match several Series by label, put them in a DataFrame")
        if len({len(values) for values in columns.values()}) != 1:
            raise ValueError("a table needs columns that are all of one length")
        super().__init__(np.array([list(values) for values in columns.values()], object).T)
        self.columns = tuple(columns)
        self._own_types = [getattr(values, "dtype", None) for values in columns.values()]

    def types(self) -> "list[np.dtype[Any]]":
        return [
            t if isinstance(t, np.dtype) and t.kind in "fiu" else np.dtype(object)
            for t in self._own_types
        ]

    def levels(self, column: int) -> list[Any] | None:
        own: Any = self._own_types[column]
        return list(own.categories) if getattr(own, "ordered", False) else None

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
        return (
            np.ascontiguousarray(numeric_array(values.data, "the table")),
            np.ascontiguousarray(values.indices, index_type),
            np.ascontiguousarray(values.indptr, index_type),
            values.shape[0],
            values.shape[1],
            values.format == "csr",
        )

    def cells(self, column: int) -> list[Any]:
        return none_for_nan(self._values[:, [column]].toarray().ravel().tolist())

    def is_quantity(self, column: int) -> bool:
        return bool(self._values.dtype != bool)


def is_frame(data: object) -> bool:
    return hasattr(type(data), "columns")


def is_distance_matrix(data: object) -> bool:
    """Whether it is one of scikit-bio's."""
    return hasattr(type(data), "redundant_form")


def is_biom(data: object) -> bool:
    return hasattr(type(data), "matrix_data")


def is_series(data: object) -> bool:
    return hasattr(type(data), "to_frame") and not is_frame(data)


def as_table(data: Any, *, vector_is_column: bool = False) -> Table:
    if type(data) is not np.ndarray:
        if is_dask(data):
            with needs_extra("dask"):
                from ._dask.table import DaskTable

            return DaskTable(
                data.to_frame() if vector_is_column and is_series(data) else data, vector_is_column
            )
        if hasattr(type(data), "tocsr"):
            return SparseTable(data)
        if is_biom(data):  # It has a column for each sample.
            return SparseTable(data.matrix_data.T).with_labels(
                to_labels(data.ids()), to_labels(data.ids("observation"))
            )
        if isinstance(data, DistanceArray) and data.ndim == 2:
            return ArrayTable(np.asarray(data)).with_labels(data.labels, data.other_labels)
        if is_frame(data) or (vector_is_column and is_series(data)):
            from ._frames import FrameTable

            return FrameTable(data)
        if isinstance(data, Mapping):
            return ColumnsTable(data)
        data = _as_array(data)
    if data.ndim == 1 and vector_is_column:
        data = data[:, None]
    if data.ndim != 2:
        raise ValueError(f"a table must have 2 dimensions, got shape {data.shape}")
    return ArrayTable(data)


def _as_array(data: Any) -> Array:
    if hasattr(data, "_mask"):
        return numeric_array(data, "the table")
    array = np.asarray(data)
    if array.ndim == 0:
        raise TypeError(f"a table must be an array or a data frame, got {type(data).__name__}")
    # NumPy would turn the numbers of a mixed list into text.
    return np.array(data, object) if array.dtype.kind == "U" else array


class Part(NamedTuple):
    """Some rows and columns of a table, in a given order. None stands for all."""

    table: Table
    rows: Selection = None
    columns: Selection = None

    def numbers(self) -> Numbers:
        return self.table.numbers(self.rows, self.columns)

    def row_labels(self) -> Labels | None:
        return select(self.table.rows, self.rows)

    def column_labels(self) -> Labels | None:
        return select(self.table.columns, self.columns)


def labelled_table(data: object, labels: Any, *, vector_is_column: bool = False) -> Table:
    """A table whose rows have these labels, if any: a sequence, or the name of a frame's column."""
    table = as_table(data, vector_is_column=vector_is_column)
    if isinstance(labels, str) and hasattr(table, "take_labels_from"):
        table.take_labels_from(labels)
    elif labels is not None:
        table.rows = checked_labels(labels, table.shape[0], "rows")
    return table


def as_weights(given: Any, name: str, labels: Labels | None, count: int) -> "Floats | None":
    """A vector of weights. A Series is matched to the labels."""
    if given is None:
        return None
    if is_series(given):
        series = as_table(given, vector_is_column=True)
        given = series.dense(matching(labels, series.rows, f"index of {name}"))[:, 0]
    return vector(given, name, count)
