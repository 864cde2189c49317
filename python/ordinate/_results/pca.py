"""The result of a principal component analysis."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _backend
from .._export.tables import LabelledTable
from .._input.arrays import Array, Floats
from .._input.labels import Labels
from .._input.table import Numbers
from .._migration import column_names
from .._options import Progress, Share, execution
from ..display import Summary
from .eigen_ordination import EigenOrdination
from .model import Placing
from .pca_model import Missing, PCAModel
from .points import ActiveVariables, Categories, Rows, Variables, with_type
from .supplementary import Axes, Cos2

if TYPE_CHECKING:
    from .._core import Scree


@dataclass(frozen=True, eq=False, repr=False)
class PCAResult(EigenOrdination, Placing):
    """n active rows and p active variables on k axes. Shares are fractions."""

    _METHOD = "PCA", "Principal Component Analysis"

    loadings: Floats
    mean: Floats
    scale: Floats
    _variable_labels: Labels | None
    _column_inertias: Floats
    _column_weights: Floats
    _weights: Floats | None
    _is_scaled: bool
    _ddof: int
    _missing: Missing
    supplementary_variables: Variables | None = None
    supplementary_categories: Categories | None = None
    supplementary_rows: Rows | None = None
    # With float32, the small arrays as they were, so that nothing is worked out from rounded ones.
    _unrounded: dict[str, Floats] | None = None
    _is_centred: bool = True

    @cached_property
    def variables(self) -> ActiveVariables:
        """The active variables on the axes."""
        placed = self._model._core.variables(self._exact("eigenvalues"), self._column_inertias)
        real = self._exact("loadings") * (self.eigenvalues > 0)
        contributions = _backend.core.contributions(real, None, execution())
        found = ActiveVariables(self._variable_labels, contributions=contributions, **placed)
        return with_type(found, self.coordinates.dtype)

    def inverse_transform(
        self, coordinates: object, *, n_threads: int | None = None, progress: Progress = None
    ) -> Floats:
        """The rows, in the table's units, that have these coordinates and 0 on all later axes."""
        return self._model.inverse_transform(coordinates, n_threads=n_threads, progress=progress)

    def squared_residuals(
        self, new: object, *, n_threads: int | None = None, progress: Progress = None
    ) -> Floats:
        """Each row's squared distance from the span of the axes, in the scaled variables."""
        return self._model.squared_residuals(new, n_threads=n_threads, progress=progress)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state | {"_variable_labels": column_names(state["_variable_labels"])})

    def _rounded(self) -> PCAResult:
        names = "eigenvalues", "loadings", "mean", "scale", "cumulative_proportion"
        rounded = with_type(self, np.dtype(np.float32))
        return replace(rounded, _unrounded={name: getattr(self, name) for name in names})

    def _exact(self, name: str) -> Floats:
        return (
            self._unrounded[name]
            if self._unrounded and name in self._unrounded
            else super()._exact(name)
        )

    @cached_property
    def _model(self) -> PCAModel:
        return PCAModel(
            self._exact("loadings"),
            self._exact("mean"),
            self._exact("eigenvalues"),
            self.total_inertia,
            scale=self._exact("scale"),
            column_weights=self._column_weights,
            missing=self._missing,
            columns=self._variable_labels,
            dtype=self.coordinates.dtype,
        )

    @property
    def _angles(self) -> str:
        return "correlations" if self._is_centred else "cosines"

    def _axes(self) -> Axes:
        return Axes(self.coordinates, self._weights, self._is_scaled, self._ddof, self._is_centred)

    def _category_cos2(self) -> Cos2:
        if self._exact("cumulative_proportion")[-1] < 1 - 1e-12:
            return "it needs all the variables: pass the column to pca as supplementary="
        # The axes hold all the variance, so the table can be had back from them.
        return partial(self._cos2_of_groups, self.inverse_transform(self.coordinates))

    def _cos2_of_groups(self, table: Numbers, centroids: Floats, groups: Array) -> Floats:
        norms = self._model._core.squared_norms(table, groups, self._weights, execution())
        return _backend.core.cos2(centroids, norms, self._exact("eigenvalues"), execution())

    def _scree(self) -> Scree:
        rows = len(self.coordinates) + (not self._is_centred)
        return _backend.core.Scree(self._exact("spectrum"), self._column_inertias, rows, 0)

    def _report_tables(self, proportion: Share | None) -> list[LabelledTable]:
        table, active = LabelledTable, self.variables
        tables = super()._report_tables(proportion)
        tables.append(table(f"Variables: {self._angles}", active.labels, active.correlations))
        tables.append(table("Variables: contributions", active.labels, active.contributions))
        if extra := self.supplementary_variables:
            tables.append(table("Supplementary variables", extra.labels, extra.correlations))
        if rows := self.supplementary_rows:
            tables.append(
                table("Supplementary rows", rows.labels, rows.coordinates, mark="triangle")
            )
        if groups := self.supplementary_categories:
            tables.append(table("Categories", groups.labels, groups.coordinates, mark="square"))
            tables.append(table("Categories: v-tests", groups.labels, groups.v_test))
        return tables

    def _tables(self) -> dict[str, Labels | None]:
        return super()._tables() | {"loadings": self._variable_labels}

    def _summary(self, proportion: Share | None = None) -> Summary:
        n, p = len(self.coordinates), len(self.loadings)
        kind = "standardised" if self._is_scaled else "centred"
        if not self._is_centred:
            kind = "scaled, uncentred" if self._is_scaled else "uncentred"
        summary = self._summary_of(
            f"PCA of {n:,} rows and {p:,} {kind} variable{'s' * (p > 1)}", proportion
        )
        summary.add_axes(self._angles, self._variable_labels, self.variables.correlations)
        if extra := self.supplementary_variables:
            summary.add_axes(f"supplementary {self._angles}", extra.labels, extra.correlations)
        if categories := self.supplementary_categories:
            summary.add_axes("v-tests of categories", categories.labels, categories.v_test)
        if rows := self.supplementary_rows:
            summary.add_axes("supplementary rows", rows.labels, rows.coordinates)
        return summary
