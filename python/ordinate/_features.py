"""A table of observations, ready to be measured with a metric."""

from collections.abc import Hashable
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from . import _backend
from ._arrays import Array, Floats, new_array
from ._errors import CellError, some_of
from ._labels import Labels, checked_labels, matching, near_match
from ._mixed_columns import Codes, Scales, as_numbers, classify
from ._options import Execution
from ._tables import Numbers, Table, as_scipy, as_table, labelled_table

Metric: TypeAlias = Literal[
    "euclidean", "cityblock", "cosine", "braycurtis", "jaccard", "hellinger", "gower"
]
_COUNT_METRICS = ("braycurtis", "jaccard", "hellinger")
_TOO_LARGE = "write it to a mapped file with pairwise_distances(out=), or give pcoa a Dask table"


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
    scales: Scales | None = None
    epsilons: "Floats | None" = None
    ranges_of: "Array | None" = None  # Rows that set Gower's ranges in place of these.

    @staticmethod
    def of(table: Table, metric: Metric) -> "Features":
        is_mixed = checked_metric(metric) == "gower"
        table.text_advice = "" if is_mixed else '; only metric="gower" accepts text'
        codes, scales = classify(table) if is_mixed else ({}, {})
        epsilons = table.epsilons() if is_mixed else None
        numbers = as_numbers(table, None, codes, scales)
        labels = table.rows, table.columns
        return Features(
            metric, numbers, table.shape, *labels, codes, table.label_column, scales, epsilons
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
            _check_overlap(columns, table.columns)
            known = set(columns)
            columns = (*columns, *(name for name in table.columns if name not in known))
            own = self._widened(columns)
            return own, Features.of(table, self.metric)._widened(columns)
        order = matching(columns, table.columns, "columns of the other table")
        if order is None and table.shape[1] != self.shape[1]:
            raise ValueError(f"the rows must have {self.shape[1]} columns, got {table.shape[1]}")
        codes = {column: dict(known) for column, known in self.codes.items()}
        numbers = as_numbers(table, order, codes, self.scales or {})
        shape = table.shape[0], self.shape[1]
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
                self.numbers,
                second,
                self.metric,
                categorical,
                self.ranges_of,
                self.epsilons,
                out,
                running,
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
        if isinstance(self.numbers, tuple):
            own = as_scipy(self.numbers).tocsr()
            values = type(own)((own.data, np.array(places)[own.indices], own.indptr), shape)
        else:
            values = np.zeros(shape)
            values[:, places] = self.numbers
        return self._replace(numbers=as_table(values).numbers(), shape=shape, columns=columns)


def _check_overlap(own: Labels, other: Labels) -> None:
    """Refuses two tables of counts whose columns were surely meant to match, and do not."""
    known, offered = set(own), set(other)
    new = [name for name in other if name not in known]
    hint = near_match([name for name in own if name not in offered], new)
    if len(new) == len(other):
        raise ValueError(
            f"the two tables share no column: the first has {len(own):,} "
            f"({some_of(list(map(repr, own)))}), and the other {len(other):,} "
            f"({some_of(list(map(repr, other)))}){hint}"
        )
    if hint:
        raise ValueError(
            f"the two tables spell a column in two ways{hint} Rename it or, if they are two "
            "features, add the missing one as a column of zeros"
        )
