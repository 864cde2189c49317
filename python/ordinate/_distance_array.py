"""The NumPy array with labels that `pairwise_distances` returns."""

from collections.abc import Callable
from typing import Any, SupportsIndex

import numpy as np

from . import _backend
from ._arrays import Array
from ._labels import Labels, matching

_ELEMENT_WISE = np.where, np.nan_to_num, np.round, np.around


class DistanceArray(np.ndarray[Any, np.dtype[Any]]):
    """Distances that know the `labels` of their objects, and with `other=` the `other_labels`.

    The labels last through element-wise arithmetic, copying and pickling, and two such arrays are
    combined by label. A slice, or any other rearrangement, has None.
    """

    labels: Labels | None = None
    other_labels: Labels | None = None
    path: str | None = None  # The file that the table was read from.

    def __new__(
        cls,
        values: Array,
        labels: Labels | None,
        other_labels: Labels | None = None,
        path: str | None = None,
    ) -> "DistanceArray":
        array = np.asarray(values).view(cls)
        array.labels, array.other_labels, array.path = labels, other_labels, path
        return array

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return DistanceArray, (np.asarray(self), self.labels, self.other_labels, self.path)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        is_element_wise = method == "__call__" and ufunc.signature is None
        return _call(getattr(ufunc, method), inputs, options, is_element_wise)

    def __array_function__(self, function: Any, types: Any, inputs: Any, options: Any) -> Any:
        if function in _ELEMENT_WISE:
            return _call(function, inputs, dict(options), True)
        return super().__array_function__(function, types, inputs, options)

    def astype(self, *arguments: Any, **options: Any) -> Any:
        return self._label(super().astype(*arguments, **options))

    def round(self, *arguments: Any, **options: Any) -> Any:
        return np.round(self, *arguments, **options)

    def copy(self, order: Any = "C") -> Any:
        return self._label(super().copy(order))

    def __copy__(self) -> Any:
        return self.copy()

    def __deepcopy__(self, memo: Any) -> Any:
        return self.copy()

    def sort(self, *arguments: Any, **options: Any) -> None:
        super().sort(*arguments, **options)
        self.labels = self.other_labels = None

    def partition(self, *arguments: Any, **options: Any) -> None:
        super().partition(*arguments, **options)
        self.labels = self.other_labels = None

    def _label(self, result: Any) -> Any:
        if type(result) not in (np.ndarray, DistanceArray) or result.shape != self.shape:
            return result
        return DistanceArray(result, self.labels, self.other_labels, self.path)

    def _in_order_of(self, lead: "DistanceArray") -> Array:
        values = np.asarray(self)
        rows = carried_order(lead.labels, self.labels, "other distances")
        if values.ndim == 1:
            return values if rows is None else among(values, np.array(rows))
        columns = carried_order(lead.other_labels, self.other_labels, "other distances")
        values = values if rows is None else values[rows]
        return values if columns is None else values[:, columns]


def _call(function: Callable[..., Any], inputs: Any, options: Any, is_element_wise: bool) -> Any:
    """On plain arrays, in the order of the first that has labels."""
    out = options.get("out")
    targets = out if isinstance(out, tuple) else () if out is None else (out,)
    labelled = [x for x in (*targets, *inputs) if isinstance(x, DistanceArray) and x.labels]
    lead = labelled[0] if labelled and is_element_wise else None

    def plain(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(plain, value))
        if not isinstance(value, DistanceArray):
            return value
        if lead is None or value.shape != lead.shape:
            return np.asarray(value)
        return value._in_order_of(lead)

    result = function(*map(plain, inputs), **{name: plain(x) for name, x in options.items()})
    if len(targets) == 1:
        return targets[0]
    return result if lead is None else lead._label(result)


def carried_order(wanted: Labels | None, carried: Labels | None, what: str) -> list[int] | None:
    """As `matching`, but the order stands if no label is shared and one side's only count rows."""
    if wanted and carried and range(len(carried)) in (wanted, carried):
        return None if set(wanted).isdisjoint(carried) else matching(wanted, carried, what)
    return matching(wanted, carried, what)


def among(distances: Array, objects: Array) -> Array:
    """The condensed distances among the objects at these positions, in this order."""
    i, j = np.sort(objects[np.array(np.triu_indices(len(objects), 1))], axis=0)
    n = _backend.core.count_objects(distances)
    pairs = (i, j) if distances.ndim == 2 else i * (2 * n - i - 1) // 2 + j - i - 1
    return np.asarray(distances[pairs])
