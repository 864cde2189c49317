"""The result of a principal component analysis."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from . import _backend
from ._arrays import Array, Floats, is_dask
from ._errors import naming_cells
from ._labels import Labels
from ._new_rows import as_rows, new_rows, placed_by_blocks
from ._options import Progress, Share, execution, is_plain_call
from ._ordination import EigenOrdination
from ._points import ActiveVariables, Categories, Rows, Variables
from ._summary import Summary, axis_names
from ._supplementary import Axes, Cos2
from ._tables import Numbers, as_table, is_frame

if TYPE_CHECKING:
    from ._core import PcaModel, Scree

Missing: TypeAlias = Literal["error", "mean"]


@dataclass(frozen=True, eq=False, repr=False)
class PCAResult(EigenOrdination):
    """n active rows and p active variables on k axes. Shares are fractions."""

    _METHOD = "PCA", "Principal Component Analysis"

    loadings: Floats
    mean: Floats
    scale: Floats
    _variable_labels: Labels | None
    _column_inertias: Floats
    _column_weights: Floats
    _weights: "Floats | None"
    _is_scaled: bool
    _ddof: int
    _missing: Missing
    supplementary_variables: Variables | None = None
    supplementary_categories: Categories | None = None
    supplementary_rows: Rows | None = None

    @cached_property
    def variables(self) -> ActiveVariables:
        """The active variables on the axes."""
        core = _backend.core
        placed = core.pca_variables(self._model, self.eigenvalues, self._column_inertias)
        contributions = core.contributions(self.loadings * (self.eigenvalues > 0), None)
        return ActiveVariables(self._variable_labels, *placed, contributions)

    def transform(
        self, new: object, *, n_threads: int | None = None, progress: Progress = None
    ) -> Floats:
        """Places new rows, centred and scaled as the fitted ones were.

        A frame's columns are matched by label, and others ignored. A vector gives a vector.
        """
        if is_plain_call(n_threads, progress):
            one = _backend.core.pca_transform_one(new, self._model)
            if one is not None:
                return one
        if is_dask(new):
            nothing = np.empty(0)
            model = replace(
                self, coordinates=nothing, squared_norms=nothing, labels=None, _weights=None
            )
            return placed_by_blocks(model, new)
        rows = new_rows(new, self._variable_labels)
        placed = naming_cells(
            rows.labels,
            self._variable_labels,
            _backend.core.pca_transform,
            rows.numbers,
            self._model,
            execution(n_threads, progress),
        )
        return placed[0] if rows.is_vector else placed

    def inverse_transform(
        self, coordinates: object, *, n_threads: int | None = None, progress: Progress = None
    ) -> Floats:
        """The rows, in the table's units, that have these coordinates and 0 on all later axes."""
        names = axis_names(len(self.eigenvalues))
        frame: Any = as_rows(coordinates)[0]
        given = as_table(frame).columns or () if is_frame(frame) else ()
        is_named = len(given) > 0 and set(given) <= set(names)
        rows = new_rows(coordinates, names[: len(given)] if is_named else None, dense=True)
        if isinstance(rows.numbers, tuple):
            raise TypeError("the coordinates must be dense")
        running = execution(n_threads, progress)
        table = _backend.core.pca_inverse_transform(rows.numbers, self._model, running)
        return table[0] if rows.is_vector else table

    @cached_property
    def _model(self) -> "PcaModel":
        loadings = np.asfortranarray(self.loadings)
        return loadings, self.mean, self.scale, self._column_weights, self._missing

    def _axes(self) -> Axes:
        return Axes(self.coordinates, self._weights, self._is_scaled, self._ddof)

    def _category_cos2(self) -> Cos2:
        if self.cumulative_proportion[-1] < 1 - 1e-12:
            return "it needs all the variables: pass the column to pca as supplementary="
        # The axes hold all the variance, so the table can be had back from them.
        return partial(self._cos2_of_groups, self.inverse_transform(self.coordinates))

    def _cos2_of_groups(self, table: Numbers, centroids: Floats, groups: Array) -> Floats:
        core = _backend.core
        norms = core.pca_squared_norms(table, self._model, groups, self._weights, (None, None))
        return core.cos2(centroids, norms, self.eigenvalues)

    def _scree(self) -> "Scree":
        return self.spectrum, self._column_inertias, len(self.coordinates), 0.0

    def _tables(self) -> dict[str, Labels | None]:
        return super()._tables() | {"loadings": self._variable_labels}

    def _summary(self, proportion: Share | None = None) -> Summary:
        n, p = len(self.coordinates), len(self.loadings)
        kind = "standardised" if self._is_scaled else "centred"
        summary = self._summary_of(
            f"PCA of {n:,} rows and {p:,} {kind} variable{'s' * (p > 1)}", proportion
        )
        summary.add_axes("correlations", self._variable_labels, self.variables.correlations)
        if extra := self.supplementary_variables:
            summary.add_axes("supplementary correlations", extra.labels, extra.correlations)
        if categories := self.supplementary_categories:
            summary.add_axes("v-tests of categories", categories.labels, categories.v_test)
        if rows := self.supplementary_rows:
            summary.add_axes("supplementary rows", rows.labels, rows.coordinates)
        return summary
