"""What every result can show of itself."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from .._input.labels import Labels
from .._stored import Stored
from ..display import Summary, axis_names

if TYPE_CHECKING:
    import pandas as pd


class Displayed(Stored, ABC):
    """A result that prints as a summary, and whose tables convert to pandas."""

    @abstractmethod
    def _summary(self) -> Summary: ...

    @abstractmethod
    def _tables(self) -> dict[str, Labels | None]:
        """The fields that have a column for each axis, with the labels of their rows."""

    def __repr__(self) -> str:
        return self._summary().text()

    def _repr_html_(self) -> str:
        return self._summary()._repr_html_()

    def to_pandas(self, field: str = "coordinates") -> "pd.DataFrame":
        """A field as a labelled frame, with a column for each axis."""
        import pandas as pd

        tables = self._tables()
        if field not in tables:
            raise ValueError(f"field must be one of {', '.join(map(repr, tables))}, got {field!r}")
        values = getattr(self, field)
        labels: Any = tables[field]
        index = (
            None
            if labels is None
            else pd.Index(labels if isinstance(labels, range) else list(labels))
        )
        return pd.DataFrame(values, index=index, columns=axis_names(values.shape[1]), copy=True)
