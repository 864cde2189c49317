"""A table of observations, ready to be measured with a metric."""

from collections.abc import Hashable
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from . import _backend
from ._arrays import Array, new_array
from ._errors import CellError
from ._labels import Labels, checked_labels, matching
from ._options import Execution
from ._tables import Numbers, Table, as_table, labelled_table

Metric: TypeAlias = Literal[
    "euclidean", "cityblock", "cosine", "braycurtis", "jaccard", "hellinger", "gower"
]
_COUNT_METRICS = ("braycurtis", "jaccard", "hellinger")
_TOO_LARGE = "write it to a mapped file with pairwise_distances(out=), or give pcoa a Dask table"
# For each categorical column, the number that stands for each category.
Codes: TypeAlias = dict[int, dict[Hashable, int]]


def checked_metric(metric: Metric) -> Metric:
    if metric not in get_args(Metric):
        names = ", ".join(map(repr, get_args(Metric)))
        raise ValueError(f"metric must be one of {names}, got {metric!r}")
    return metric


class Features(NamedTuple):
    metric: Metric
    numbers: Numbers
    shape: tuple[int, int]
    rows: Labels | None
    columns: Labels | None
    codes: Codes
    label_column: Hashable = None

    @staticmethod
    def of(table: Table, metric: Metric) -> "Features":
        table.text_advice = '; only metric="gower" accepts text'
        columns = range(table.shape[1] if metric == "gower" else 0)
        codes: Codes = {j: {} for j in columns if not table.is_quantity(j)}
        return Features(
            checked_metric(metric),
            _coded(table, None, codes),
            table.shape,
            table.rows,
            table.columns,
            codes,
            table.label_column,
        )

    def is_linear(self) -> bool:
        """Whether its PCoA is a projection of the rows, which needs no distances."""
        return self.metric in ("euclidean", "hellinger")

    def in_place(self) -> Any:
        return self.numbers

    def without_rows(self) -> "Features":
        shape = 0, self.shape[1]
        return Features(*self._replace(numbers=np.empty(shape), shape=shape, rows=None))

    def kept(self) -> "Features":
        """A copy that later changes to the caller's table do not reach."""
        if isinstance(self.numbers, tuple):
            data, indices, starts, *rest = self.numbers
            parts: Any = (data.copy(), indices.copy(), starts.copy(), *rest)
            return self._replace(numbers=parts)
        return self._replace(numbers=np.array(self.numbers))

    def beside(self, data: object) -> tuple["Features", "Features"]:
        """These features and those of another table, with the same columns in the same order."""
        table = as_table(data)
        if self.label_column is not None and self.label_column in (table.columns or ()):
            table = labelled_table(data, self.label_column)
        own, columns = self, self.columns
        if self.metric in _COUNT_METRICS and columns and table.columns and table.columns != columns:
            # A feature that only one table has was counted 0 times in the other.
            known = set(columns)
            columns = (*columns, *(name for name in table.columns if name not in known))
            own = self._widened(columns)
            return own, Features.of(table, self.metric)._widened(columns)
        order = matching(columns, table.columns, "columns of the other table")
        if order is None and table.shape[1] != self.shape[1]:
            raise ValueError(f"the rows must have {self.shape[1]} columns, got {table.shape[1]}")
        codes = {column: dict(known) for column, known in self.codes.items()}
        numbers, shape = _coded(table, order, codes), (table.shape[0], self.shape[1])
        return own, Features(self.metric, numbers, shape, table.rows, columns, codes)

    def all_distances(self, running: Execution) -> Any:
        return self.distances(None, np.float64, running)

    def distances_to(self, data: object, running: Execution) -> tuple[Array, Labels | None]:
        """With a column for each row of another table, whose labels come too."""
        own, other = self.beside(data)
        return own.distances(other, np.float64, running), other.rows

    def distances(
        self, other: "Features | None", dtype: Any, running: Execution, out: "Array | None" = None
    ) -> Array:
        """Condensed, or with a column for each row of `other`."""
        n = self.shape[0]
        shape = (n * (n - 1) // 2,) if other is None else (n, other.shape[0])
        if out is None:
            out = new_array(shape, dtype, "the distance matrix", _TOO_LARGE)
        elif out.shape != shape:
            raise ValueError(f"out must have shape {shape}, got {out.shape}")
        elif any(np.may_share_memory(out, side._values()) for side in (self, other or self)):
            raise ValueError("out overlaps the table")
        second = None if other is None else other.numbers
        categorical = np.array(list(self.codes), np.intp)
        try:
            _backend.core.pairwise_distances(
                self.numbers, second, self.metric, categorical, out, running
            )
        except CellError as error:
            # The core numbers the other table's rows on from this one's.
            others = () if other is None else other.rows or range(other.shape[0])
            error.name_by((*(self.rows or range(n)), *others), self.columns)
            raise
        return out

    def checked_rows(self) -> Labels | None:
        return None if self.rows is None else checked_labels(self.rows, self.shape[0], "rows")

    def _values(self) -> Array:
        return self.numbers[0] if isinstance(self.numbers, tuple) else self.numbers

    def _widened(self, columns: Labels) -> "Features":
        places = matching(self.columns, columns, "columns")
        if places is None:
            return self
        shape = self.shape[0], len(columns)
        if isinstance(self.numbers, tuple):  # Labelled and sparse, so a frame's, and CSR.
            from scipy.sparse import csr_array

            data, indices, starts, *_ = self.numbers
            values = csr_array((data, np.array(places)[indices], starts), shape)
        else:
            values = np.zeros(shape)
            values[:, places] = self.numbers
        return self._replace(numbers=as_table(values).numbers(), shape=shape, columns=columns)


def _coded(table: Table, order: list[int] | None, codes: Codes) -> Numbers:
    """The columns in this order, with categories as numbers. New ones are added to `codes`."""
    if not codes:
        return table.numbers(None, order)
    sources = range(table.shape[1]) if order is None else order
    values = np.empty((table.shape[0], len(sources)), order="F")
    for at, source in enumerate(sources):
        if at in codes:
            known = codes[at]
            names, groups = table.groups(source)
            numbers = [known.setdefault(name, len(known)) for name in names]
            values[:, at] = np.array([*numbers, np.nan])[groups]
        else:
            values[:, at] = table.dense_column(source)
    return values
