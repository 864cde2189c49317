"""The NumPy array with labels that `pairwise_distances` returns."""

from collections.abc import Callable
from typing import Any, SupportsIndex

import numpy as np

from .. import _backend
from .._options import execution
from .arrays import Array
from .labels import Labels, matching

_ELEMENT_WISE = np.copy, np.where, np.nan_to_num, np.round, np.around


class DistanceArray(np.ndarray[Any, np.dtype[Any]]):
    """A NumPy array of distances that knows its objects, from `pairwise_distances`.

    The labels last through element-wise arithmetic, copying, `.T` and pickling, and two such arrays
    are combined by label. A slice, or any other rearrangement, has None.

    Attributes
    ----------
    labels, other_labels
        Of the objects, and of the rows of `other=`.
    path
        The file that the table was read from.

    Examples
    --------
    >>> counts = ordinate.read_table("examples/mites.csv")
    >>> distances = ordinate.pairwise_distances(counts, "braycurtis")
    >>> np.sqrt(distances).labels[:2]
    ('core01', 'core02')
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
    ) -> DistanceArray:
        array = np.asarray(values).view(cls)
        array.labels, array.other_labels, array.path = labels, other_labels, path
        return array

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return DistanceArray, (np.asarray(self), self.labels, self.other_labels, self.path)

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, /, *inputs: Any, **options: Any) -> Any:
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

    def transpose(self, *axes: Any) -> Any:
        turned = np.asarray(self).transpose(*axes)
        if turned.strides == self.strides and turned.shape == self.shape:
            return self._label(turned)
        return DistanceArray(turned, self.other_labels, self.labels, self.path)

    T = property(transpose)

    def __setitem__(self, key: Any, value: Any) -> None:
        if isinstance(key, DistanceArray) and key.shape == self.shape:
            key, own = key._in_order_of(self), key
            if np.ndim(value) and not np.array_equal(key, own):
                raise ValueError("the mask's labels are in another order: use np.where")
        super().__setitem__(key, value)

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

    def _in_order_of(self, lead: DistanceArray) -> Array:
        values = np.asarray(self)
        rows = matching(lead.labels, self.labels, "other distances", is_carried=True)
        if values.ndim == 1:
            return values if rows is None else among(values, rows).astype(values.dtype, copy=False)
        columns = matching(lead.other_labels, self.other_labels, "other distances", is_carried=True)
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


def among(distances: Array, objects: Any) -> Array:
    """The condensed distances among the objects at these positions, in this order."""
    return _backend.core.select_objects(distances, np.array(objects, np.intp), execution())


def part_of(distances: Array, objects: Any) -> Array:
    """The same, but square if they are."""
    return distances[np.ix_(objects, objects)] if distances.ndim == 2 else among(distances, objects)
