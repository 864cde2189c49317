"""Two tables, with their rows matched."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np

from .._arguments import as_table
from .._errors import naming_cells
from .._input.convert import is_series, source_of
from .._input.design import Objects, shared_labels
from .._results.regression import response_names


class TwoTables:
    def __init__(self, x: Any, y: Any, labels: Iterable[Hashable] | None, job: str) -> None:
        labels, column = shared_labels(labels, x, y)
        self.x = as_table(x, labels, vector_is_column=True, whole_for=job)
        self.y = as_table(y, vector_is_column=True, whole_for=job)
        self.objects = Objects.of_table(self.x, column)
        self._order = self.objects.order_of(self.y, "table y")
        self.labels = self.objects.labels
        self.source = source_of(x)
        self.y_is_vector = self.y.shape[1] == 1 and (is_series(y) or np.ndim(y) == 1)
        is_unnamed = is_series(y) and not y.name
        self.y_columns = None if is_unnamed else self.y.columns
        self.responses = response_names(self.y_columns, self.y.shape[1])

    def call(self, function: Callable[..., dict[str, Any]], *arguments: Any) -> dict[str, Any]:
        """The fields of y come back with that prefix."""
        columns = [*(self.x.columns or range(self.x.shape[1])), *self.responses]
        tables = self.x.numbers(), self.y.numbers(self._order), self.x.epsilons(), self.y.epsilons()
        fields = naming_cells(self.labels, columns, function, *tables, *arguments)
        of_x, of_y = fields.pop("x"), fields.pop("y")
        return {**fields, **of_x, **{f"y_{name}": value for name, value in of_y.items()}}
