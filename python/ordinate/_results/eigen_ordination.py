"""What the maps of eigenvectors have in common."""

import warnings
from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from .. import _backend
from .._errors import OrdinateWarning, computed
from .._export.tables import LabelledTable
from .._input.arrays import Floats
from .._input.labels import Labels
from .._options import Share, check_share, execution
from .._stored import Stored
from ..display import (
    ROWS_SHOWN,
    SHARES_LEFT_OUT,
    Shares,
    Summary,
    axis_names,
    count_axes,
    number_text,
)
from .ordination import Ordination

if TYPE_CHECKING:
    import pandas as pd

    from .._core import Scree


@dataclass(frozen=True)
class SolverReport(Stored):
    """How the eigenproblem was solved.

    `passes` counts the Krylov solver's products with the matrix, and `residual` is the largest
    relative residual at which it stopped. The dense solver is direct, and reports 0.
    """

    method: Literal["dense", "krylov"]
    passes: int
    residual: float


@dataclass(frozen=True, eq=False, repr=False)
class EigenOrdination(Ordination):
    """A map whose axes are eigenvectors."""

    eigenvalues: Floats
    total_inertia: float
    proportion_explained: Floats
    cumulative_proportion: Floats
    squared_norms: Floats
    solver: SolverReport
    _spectrum: Floats | None

    @property
    def spectrum(self) -> Floats:
        """Every eigenvalue, in descending signed order."""
        return self._like_coordinates(self._exact("spectrum"))

    @cached_property
    def contributions(self) -> Floats:
        """Each row's share of each axis."""
        shares = _backend.core.contributions(self.coordinates, self._axes().weights, execution())
        return self._like_coordinates(shares)

    @cached_property
    def cos2(self) -> Floats:
        """Each axis's share of each row's squared distance to the centre."""
        totals = self._exact("squared_norms"), self._exact("eigenvalues")
        return self._like_coordinates(_backend.core.cos2(self.coordinates, *totals, execution()))

    def _names(self) -> list[str]:
        return self._axis_names or axis_names(len(self.eigenvalues))

    def _exact(self, name: str) -> Floats:
        """A field in float64."""
        if name == "spectrum":
            return computed(self._spectrum, "spectrum", "all_eigenvalues")
        return np.asarray(getattr(self, name), np.float64)

    def to_pandas(self, field: str = "coordinates") -> "pd.DataFrame":
        """A field as a labelled frame. "eigenvalues" has a row for each axis, with its shares."""
        if field != "eigenvalues":
            return super().to_pandas(field)
        import pandas as pd

        columns = {"eigenvalue": self.eigenvalues} | self._share_fields()
        return pd.DataFrame(columns, index=self._names())

    def _tables(self) -> dict[str, Labels | None]:
        by_row = dict.fromkeys(("contributions", "cos2"), self.labels)
        return super()._tables() | by_row | {"eigenvalues": None}

    def shares(self, proportion: Share | None = None) -> Shares | None:
        """Those that are shown, or None if they are left out."""
        check_share(proportion)
        return Shares(self.proportion_explained)

    def _share_columns(self, proportion: Share | None) -> list[tuple[str, Floats]]:
        shares = self.shares(proportion)
        return shares.columns() if shares else []

    def axis_titles(self, proportion: Share | None = None) -> list[str]:
        names = self._names()
        if not (shares := self.shares(proportion)):
            return names
        mark = " of trace" if shares.of == "trace" else ""
        return [f"{name} ({shares.values[k]:.1%}{mark})" for k, name in enumerate(names)]

    def _report_tables(self, proportion: Share | None) -> list[LabelledTable]:
        shares = self._share_columns(proportion)
        by_axis = np.column_stack([self.eigenvalues, *(100 * values for _, values in shares)])
        columns = ["eigenvalue", *(f"{name} (%)" for name, _ in shares)]
        return [
            self._map(),
            LabelledTable("Eigenvalues", self._names(), by_axis, columns),
            LabelledTable("Contributions", self.labels, self.contributions, self._axis_names),
            LabelledTable("cos²", self.labels, self.cos2, self._axis_names),
        ]

    def _variances(self, proportion: Share | None) -> tuple[Floats, Floats | None]:
        if shares := self.shares(proportion):
            return self.eigenvalues, shares.values
        warnings.warn(OrdinateWarning(*SHARES_LEFT_OUT), stacklevel=3)
        return self.eigenvalues, None

    @abstractmethod
    def _scree(self) -> Scree: ...

    def _share_fields(self) -> dict[str, Floats]:
        return {
            "proportion_explained": self.proportion_explained,
            "cumulative_proportion": self.cumulative_proportion,
        }

    def _summary_of(self, subject: str, proportion: Share | None) -> Summary:
        count = len(self.eigenvalues)
        summary = Summary(f"{subject} on {count_axes(count)}", self._axis_names)
        columns = self._share_columns(proportion)
        rows = [
            [
                self._axis_names[k] if self._axis_names else str(k + 1),
                number_text(value, 6),
                *(f"{shares[k]:.2%}" for _, shares in columns),
            ]
            for k, value in enumerate(self.eigenvalues[:ROWS_SHOWN])
        ]
        summary.add_grid(["axis", "eigenvalue", *(name for name, _ in columns)], rows, count)
        summary.add_notes(self.notes(proportion))
        return summary
