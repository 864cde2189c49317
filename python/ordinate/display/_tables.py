"""A table of a result, as files and reports take it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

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
