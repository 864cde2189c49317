"""What every result can show of itself."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .._input.labels import Labels
from .._stored import Stored
from ..display import Summary, axis_names

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Displayed(Stored, ABC):
    """A result that prints as a summary, and whose tables convert to pandas."""

    _axis_names: list[str] | None = field(default=None, kw_only=True)  # By default PC1 and so on.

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
        names = self._axis_names or axis_names(values.shape[1])
        return pd.DataFrame(values, index=pandas_index(tables[field]), columns=names, copy=True)


def pandas_index(labels: Labels | None) -> Any:
    import pandas as pd

    if labels is None:
        return None
    return pd.Index(labels if isinstance(labels, range) else list(labels))
