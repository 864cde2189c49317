"""The interface that arrays, sparse matrices and data frames all have."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from .._errors import TextColumnError, all_such
from .arrays import Array, Floats
from .labels import Labels, checked_labels, matching, select

type Numbers = Any  # What the core reads: an array, or a CSR or CSC matrix of SciPy.
type Selection = Sequence[int] | None


class Table(ABC):
    shape: tuple[int, int]
    rows: Labels | None = None
    columns: Labels | None = None
    label_column: Hashable = None  # The column that `rows` were taken from.
    text_kind = ""  # That of the error about a column of text.
    is_carried = False  # Whether its labels came with a DistanceArray.
    is_remote = False

    @abstractmethod
    def numbers(self, rows: Selection = None, columns: Selection = None) -> Numbers:
        """The chosen cells, with NaN where one is missing. A whole array is not copied."""

    @abstractmethod
    def cells(self, column: int) -> list[Any]:
        """A column's values, with None where one is missing."""

    @abstractmethod
    def is_quantity(self, column: int) -> bool:
        """Whether the column holds numbers, as against text or truth values."""

    def is_boolean(self, column: int) -> bool:
        """Whether the column's type is that of truth values."""
        return False

    def types(self) -> list[np.dtype[Any]] | None:
        """NumPy's nearest type to each column's own, unless `numbers` keeps the type of all."""
        return None

    def is_categorical(self, column: int) -> bool:
        """Whether the column's type says that it holds categories."""
        return False

    def levels(self, column: int) -> list[Any] | None:
        """The categories of an ordered column, from the lowest."""
        return None

    def epsilons(self, columns: Selection = None) -> Floats | None:
        """How finely each column was stored, where `numbers` does not show it."""
        types = self.types()
        if types is None:
            return None
        known = {
            t: np.finfo(t if t.kind == "f" else float).eps * (t.kind in "fO") for t in set(types)
        }
        return np.array([known[types[j]] for j in self.all_or(columns)], float)

    def with_labels(self, rows: Labels | None, columns: Labels | None) -> Table:
        self.rows, self.columns = rows, columns
        return self

    def label_by(self, labels: Any) -> None:
        """By a sequence, or the name of a frame's column."""
        self.rows = checked_labels(labels, self.shape[0], "rows")

    def columns_like(self, wanted: Labels | None, what: str) -> list[int] | None:
        return matching(wanted, self.columns, what, self.is_carried)

    def all_or(self, columns: Selection) -> Sequence[int]:
        return range(self.shape[1]) if columns is None else columns

    def dense(self, rows: Selection = None, columns: Selection = None) -> Array:
        values = self.numbers(rows, columns)
        return values if isinstance(values, np.ndarray) else values.toarray()

    def for_columns[T](self, read: Callable[[int], T], columns: Iterable[int]) -> list[T]:
        """If some of the columns hold text, the first error counts the others."""
        results, faults = [], {}
        for column in columns:
            try:
                results.append(read(column))
            except TextColumnError as error:
                faults[self.name(column)] = error
        for first in faults.values():
            first.problem += all_such("columns", list(faults))
            raise first
        return results

    def cell_error(
        self, row: int, column: int, expected: str, kind: str, hint: str = ""
    ) -> TextColumnError:
        label = self.rows[row] if self.rows else row
        error = TextColumnError(
            f"column {self.name(column)!r} is not {expected}: "
            f"row {label!r} holds {self.cells(column)[row]!r}{hint}",
            kind,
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
        raise self.cell_error(row, column, "numeric", self.text_kind)

    def _holds_quantities(self, column: int) -> bool:
        cells = self.cells(column)
        return all(_is_number_or_none(c) and not isinstance(c, bool | np.bool_) for c in cells)


def _is_number_or_none(cell: object) -> bool:
    is_number = isinstance(cell, Number | np.bool_) and not isinstance(cell, np.timedelta64)
    return cell is None or is_number


def reads_as_number(cell: Any) -> bool:
    try:
        return bool(np.isfinite(float(cell.replace(",", ".") if isinstance(cell, str) else cell)))
    except TypeError, ValueError:
        return False


def none_for_nan(cells: list[Any]) -> list[Any]:
    """NaN and NaT differ from themselves, and pandas's NA gives itself when compared."""
    return [c if (unequal := c != c) is False or unequal is np.False_ else None for c in cells]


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
