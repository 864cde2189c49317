"""A distance matrix and its labels, from whatever the caller has."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, TypeVar

from . import _backend
from ._arrays import Array, numeric_array
from ._errors import CellError
from ._labels import Labels, as_labels

T = TypeVar("T")


class Distances(NamedTuple):
    values: Array
    labels: Labels | None

    def apply(self, function: Callable[..., T], *arguments: Any) -> T:
        """Calls a function of the core on the values, and names a bad cell by its labels."""
        try:
            return function(self.values, *arguments)
        except CellError as error:
            error.label(self.labels, self.labels)
            raise


def as_distances(data: object, labels: Iterable[Hashable] | None = None) -> Distances:
    values = numeric_array(data, "the distances")
    if labels is None:
        return Distances(values, None)
    return Distances(values, as_labels(labels, _backend.core.count_objects(values), "objects"))
