"""What every result can show of itself."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from .._input.arrays import Floats
from .._input.labels import Labels
from .._stored import Stored
from ..display import LabelledTable, Summary, axis_names

if TYPE_CHECKING:
    import pandas as pd

_TITLES = {
    "cos2": "cos²",
    "eta2": "η²",
    "v_test": "v-tests",
    "fitted": "fitted coordinates",
    "y_coordinates": "coordinates of y",
    "y_loadings": "loadings of y",
    "y_coefficients": "coefficients of y",
}


@dataclass(frozen=True, eq=False, repr=False)
class Displayed(Stored, ABC):
    """A result that prints as a summary, and whose tables convert to pandas."""

    _SIGNED: ClassVar[tuple[str, ...]] = ("coordinates",)  # The fields that turn with an axis.

    _axis_names: list[str] | None = field(default=None, kw_only=True)  # By default PC1 and so on.

    @abstractmethod
    def _summary(self) -> Summary: ...

    @abstractmethod
    def _by_axis(self) -> dict[str, Labels | None]:
        """The fields that have a column for each axis, with the labels of their rows."""

    def _names(self: Any) -> list[str]:
        names: list[str] = self._axis_names or axis_names(self.coordinates.shape[1])
        return names

    def _axis_tables(self, field: str = "", title: str = "") -> Iterator[LabelledTable]:
        """With the name and title of the result's field that holds this one, if any."""
        for name, labels in self._by_axis().items():
            try:
                values = getattr(self, name)
            except ValueError:  # It was not computed.
                continue
            own, columns = _TITLES.get(name, name), self._names()
            yield LabelledTable(
                f"{field}.{name}" if field else name,
                f"{title}: {own}" if title else own[0].upper() + own[1:],
                labels,
                columns,
                values,
                shares=range(len(columns) * (name == "contributions")),
            )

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
        """A field as a labelled frame, with a column for each axis.

        Parameters
        ----------
        field
            The name of an attribute.

        Returns
        -------
        pandas.DataFrame
        """
        fields = self._by_axis()
        if field not in fields:
            raise ValueError(f"field must be one of {', '.join(map(repr, fields))}, got {field!r}")
        return frame_of(
            LabelledTable(field, "", fields[field], self._names(), getattr(self, field))
        )


def frame_of(table: LabelledTable) -> "pd.DataFrame":
    import pandas as pd

    axes = pandas_index(table.labels), pandas_index(table.columns)
    return pd.DataFrame(table.values, *axes, copy=True).infer_objects()


def with_signs(values: Any, signs: Floats) -> Any:
    """Adding 0 turns -0 into 0."""
    return values * signs.astype(values.dtype) + 0


def pandas_index(labels: Labels | None) -> Any:
    import pandas as pd

    if labels is None:
        return None
    return pd.Index(labels if isinstance(labels, range) else list(labels))
