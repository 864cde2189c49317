"""A table of a result, as files and reports take it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ._text import label_text


class LabelledTable(NamedTuple):
    """`values` is an array of numbers, or of objects if some columns are text."""

    name: str  # What `table=` calls it.
    title: str
    labels: Sequence[object] | None
    columns: Sequence[object]
    values: Any
    shares: Sequence[int] = ()  # The columns that are shown as percentages.
    corner: str = "id"

    def row_names(self) -> list[str]:
        return [label_text(label) for label in self.labels or range(len(self.values))]

    def column_names(self) -> list[str]:
        return list(map(label_text, self.columns))

    def with_taxa(self, taxonomy: Mapping[Any, Any] | None) -> LabelledTable:
        """With a last column that names its rows, if they are features."""
        is_of_features = self.name.startswith(("projected.", "species.", "variables.", "loadings"))
        if not (taxonomy and is_of_features):
            return self
        taxa = np.array([str(taxonomy.get(label) or "") for label in self.row_names()], object)
        values = np.column_stack([self.values.astype(object), taxa])
        return self._replace(columns=[*self.columns, "taxon"], values=values)
