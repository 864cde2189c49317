"""A distance matrix and its labels, from whatever the caller has."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .. import _backend
from .._errors import InputError, advice, naming_cells
from .._stored import Stored
from .arrays import Array, numeric_array
from .convert import is_frame, is_sparse, local_table
from .distance_array import DistanceArray, among
from .labels import Labels, checked_labels, matching
from .table import Table


@dataclass(frozen=True, eq=False)
class LabelledDistances(Stored):
    """What `read_distances` returns, and whatever takes distances accepts.

    Attributes
    ----------
    values
        Square, with NaN for a missing pair, unless a binary file held them condensed.
    labels
        None if the file had none.
    size
        The number of objects.
    similarity
        How `values` become distances, if they are not.
    description, path
        What was read, and from where.
    lines, has_diagonal
        Where each object's row starts, and whether the file gave the diagonal.

    Examples
    --------
    >>> ordinate.read_distances("examples/eurodist.csv").size
    21
    """

    values: Array = field(repr=False)
    labels: tuple[str, ...] | None
    # Where each object's row starts, and whether the file gave the diagonal or it was set to 0.
    lines: tuple[int, ...] = field(default=(), repr=False)
    has_diagonal: bool = field(default=True, repr=False)
    path: str | None = None
    similarity: Any = None
    description: str = field(default="", repr=False)

    @property
    def size(self) -> int:
        """The number of objects."""
        return count_objects(self.values.shape)


class Distances(NamedTuple):
    values: Any  # An array, or what stands for one on other machines.
    labels: Labels | None
    is_carried: bool = False  # Whether the labels came with a DistanceArray.

    @property
    def size(self) -> int:
        return count_objects(self.values.shape)

    def apply[T](self, function: Callable[..., T], *arguments: Any) -> T:
        """Calls a function of the core on the values."""
        return naming_cells(self.labels, self.labels, function, self.values, *arguments)

    def like(self, labels: Labels | None, what: str, chosen: Array | None = None) -> Any:
        """In the order of these labels; condensed if `chosen` picks some of them by position."""
        order = matching(labels, self.labels, what, self.is_carried)
        if chosen is None:
            return self.values if order is None else among(self.values, order)
        return among(self.values, chosen if order is None else np.array(order)[chosen])


def count_objects(shape: tuple[int, ...]) -> int:
    if len(shape) != 2:
        return _backend.core.count_objects(np.broadcast_to(0.0, shape))
    if shape[0] != shape[1]:
        raise InputError("the matrix must be square, got {} x {}".format(*shape), "needs_metric")
    return shape[0]


def similarity_of(data: object, given: Any) -> Any:
    return data.similarity if given is None and isinstance(data, LabelledDistances) else given


def local_distances(data: Any, labels: Any) -> Distances:
    own, is_carried = None, isinstance(data, DistanceArray)
    if type(data) is np.ndarray:
        pass
    elif is_sparse(data):
        raise TypeError(f"a sparse matrix leaves out some distances{advice('needs_metric')}")
    elif is_frame(data) or (is_carried and data.ndim == 2):
        table = local_table(data)
        order, labels = square_of(table, labels)
        data = table.dense(None, order)
    elif is_carried:
        own = data.labels
    elif isinstance(data, LabelledDistances):
        data, own = data.values, data.labels
    elif hasattr(type(data), "redundant_form"):  # scikit-bio's.
        data, own = data.data, data.ids
    values = numeric_array(data, "the distances")
    labels = own if labels is None else labels
    if labels is not None or values.ndim == 2:
        n = count_objects(values.shape)
        labels = None if labels is None else checked_labels(labels, n, "objects")
    return Distances(values, labels, is_carried)


def square_of(table: Table, labels: Any) -> tuple[list[int] | None, Any]:
    """Where each row's column is, unless the order stands, and the labels, if none are given."""
    if isinstance(labels, str):
        table.label_by(labels)
    order, own = _columns_in_order(table)
    return order, own if labels is None or isinstance(labels, str) else labels


def _columns_in_order(table: Table) -> tuple[list[int] | None, Labels | None]:
    table.text_kind = "label_column"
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
        raise InputError(str(error), "needs_metric") from None
