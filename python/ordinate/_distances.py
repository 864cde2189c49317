"""A distance matrix and its labels, from whatever the caller has."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from . import _backend
from ._arrays import is_dask, numeric_array
from ._distance_array import DistanceArray
from ._errors import naming_cells
from ._features import Features, Metric
from ._files import needs_extra
from ._labels import Labels, checked_labels, matching
from ._options import Execution
from ._tables import Table, is_biom, is_distance_matrix, is_frame, labelled_table

T = TypeVar("T")

_IF_TABLE = "; if this is a table of observations, pcoa and mds take it with metric="


class Distances(NamedTuple):
    values: Any  # An array, or what stands for one on other machines.
    labels: Labels | None

    @staticmethod
    def between(features: Features, running: Execution) -> "Distances":
        labels = features.checked_rows()
        return Distances(features.all_distances(running), labels)

    def apply(self, function: Callable[..., T], *arguments: Any) -> T:
        """Calls a function of the core on the values."""
        return naming_cells(self.labels, self.labels, function, self.values, *arguments)


def as_distances(data: Any, labels: Iterable[Hashable] | None = None) -> Distances:
    own: Iterable[Hashable] | None = None
    if hasattr(data, "tocsr") or is_biom(data):
        raise TypeError(f"a sparse matrix leaves out some distances, and all are needed{_IF_TABLE}")
    if isinstance(data, DistanceArray) and data.ndim == 1:
        own = data.labels
    elif is_frame(data) or isinstance(data, DistanceArray):
        column, labels = (labels, None) if isinstance(labels, str) else (None, labels)
        table: Any = labelled_table(data, column)
        order, own = _columns_in_order(table)
        data = table.lazy(None, order) if is_dask(data) else table.dense(None, order)
    elif is_distance_matrix(data):
        data, own = data.data, data.ids
    elif hasattr(data, "has_diagonal"):  # From read_distances.
        data, own = data.values, data.labels
    values = data if is_dask(data) else numeric_array(data, "the distances")
    if values.ndim == 2 and values.shape[0] != values.shape[1] and not np.isnan(values.shape).any():
        raise ValueError("the matrix must be square, got {} x {}".format(*values.shape) + _IF_TABLE)
    if is_dask(data):
        values = _remote(data)
    labels = own if labels is None else labels
    if labels is None:
        return Distances(values, None)
    n = values.shape[0] if is_dask(data) else _backend.core.count_objects(values)
    return Distances(values, checked_labels(labels, n, "objects"))


def _remote(data: Any) -> Any:
    with needs_extra("dask"):
        from ._dask.arrays import remote_distances

    return remote_distances(data)


def as_features(
    data: object, metric: Metric, similarity: object, labels: Iterable[Hashable] | None
) -> Features:
    if similarity is not None:
        raise ValueError("give either metric=, for a table, or similarity=, for a square matrix")
    table: Any = labelled_table(data, labels)
    if is_dask(data):
        from ._dask.features import DaskFeatures

        return DaskFeatures.lazily_of(table, metric)
    return Features.of(table, metric)


def _columns_in_order(table: Table) -> tuple[list[int] | None, Labels | None]:
    """Where each row's column is, unless the order stands, and the labels."""
    table.text_advice = "; if it holds the labels, pass its name as labels=" + _IF_TABLE
    n = table.shape[0]
    rows, columns = table.rows, table.columns
    if table.shape[1] != n or rows is None or columns is None:
        return None, columns
    checked_labels(rows, n, "rows")
    if set(rows) != set(columns):
        # A file's header is read as text, even where its first column is read as numbers.
        if set(map(str, rows)) == set(map(str, columns)):
            return matching(tuple(map(str, rows)), tuple(map(str, columns)), "columns"), rows
        if range(n) in (rows, columns):  # pandas numbers an axis that was given no labels.
            return None, columns if rows == range(n) else rows
    try:
        return matching(rows, columns, "columns"), rows
    except ValueError as error:
        raise ValueError(f"{error}{_IF_TABLE}") from None
