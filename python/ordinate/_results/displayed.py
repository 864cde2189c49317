"""What every result can show of itself."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from .._input.arrays import Floats
from .._input.labels import Labels
from .._stored import Stored
from ..display import Summary, axis_names

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Displayed(Stored, ABC):
    """A result that prints as a summary, and whose tables convert to pandas."""

    _SIGNED: ClassVar[tuple[str, ...]] = ("coordinates",)  # The fields that turn with an axis.

    _axis_names: list[str] | None = field(default=None, kw_only=True)  # By default PC1 and so on.

    @abstractmethod
    def _summary(self) -> Summary: ...

    @abstractmethod
    def _tables(self) -> dict[str, Labels | None]:
        """The fields that have a column for each axis, with the labels of their rows."""

    def _flipped(self, signs: Floats) -> Self:
        changed: dict[str, Any] = {}
        for name in (own.name for own in fields(self)):
            value = getattr(self, name)
            if isinstance(value, Displayed):
                changed[name] = value._flipped(signs)
            elif name in self._SIGNED and value is not None:
                changed[name] = with_signs(value, signs)
        return replace(self, **changed)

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


def with_signs(values: Any, signs: Floats) -> Any:
    """Adding 0 turns -0 into 0."""
    return values * signs.astype(values.dtype) + 0


def pandas_index(labels: Labels | None) -> Any:
    import pandas as pd

    if labels is None:
        return None
    return pd.Index(labels if isinstance(labels, range) else list(labels))
