"""What the results of the methods have in common."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from .. import _backend
from .._arguments import as_distances
from .._errors import OptionError, naming_cells
from .._input.arrays import Floats
from .._input.distances import count_objects
from .._input.labels import chosen_positions, near_match, positions
from .._options import Progress, Share, check_share, execution, integer, real_number
from .description import AxisDescription, describe
from .displayed import Displayed
from .points import Categories, Species, Variables, with_type
from .shown import Shown
from .supplementary import (
    Axes,
    Cos2,
    Factor,
    by_kind,
    factors_of,
    place_categories,
    place_variables,
    quantities_of,
)


@dataclass(frozen=True, eq=False, repr=False)
class Ordination(Shown):
    """A map of n objects on k axes."""

    def project_variables(
        self,
        table: object,
        *,
        labels: Iterable[Hashable] | None = None,
        n_threads: int | None = None,
        progress: Progress = None,
    ) -> Variables:
        """Correlates each column of a table with the axes, as for the arrows of a biplot.

        Rows are matched by label if both sides have them. `labels` gives the table's, or names the
        column that holds them. A missing value leaves its row out for that column alone.
        """
        rows, running = self._own_rows(table, labels), execution(n_threads, progress)
        found = place_variables(self._axes(), rows.row_labels(), quantities_of(rows), running)
        return self._on_these_axes(found)

    def project_categories(
        self, table: object, *, labels: Iterable[Hashable] | None = None
    ) -> Categories:
        """Places the categories of each column of a table at their centroids.

        Rows are matched, and missing values left out, as in `project_variables`.
        """
        factors = factors_of(self._own_rows(table, labels))
        return self._on_these_axes(place_categories(self._axes(), factors, self._category_cos2()))

    def describe_axes(
        self,
        table: object = None,
        *,
        alpha: float = 0.05,
        categorical: Iterable[Hashable] = (),
        labels: Iterable[Hashable] | None = None,
        n_threads: int | None = None,
    ) -> AxisDescription:
        """The variables and categories that go with each axis, as FactoMineR's `dimdesc`.

        They are the columns of `table`, which is matched as in `project_variables`, or by default
        a PCA's own, the supplementary ones included. `categorical` names numeric columns that hold
        categories. P-values above `alpha` are left out.
        """
        axes, running = self._axes()._replace(center=True), execution(n_threads)
        if table is None:
            variables, factors = self._own_columns()
        else:
            part = self._own_rows(table, labels)
            names, count = part.table.columns, part.table.shape[1]
            numbers, factors = by_kind(part, chosen_positions(categorical, names, count, "columns"))
            rows = part.row_labels()
            variables = [place_variables(axes, rows, numbers, running)] if numbers else []
        alpha = real_number(alpha, "alpha")
        return describe(axes, self._count_rows(), variables, factors, alpha, running)

    def flipped(self, axes: int | Iterable[int]) -> Self:
        """The same result with these axes reversed, in every table and in `transform`.

        They are counted from 1.
        """
        k = self.coordinates.shape[1]
        chosen = [
            integer(axis, "axes") for axis in (axes if isinstance(axes, Iterable) else [axes])
        ]
        if len(set(chosen)) < len(chosen) or not all(1 <= axis <= k for axis in chosen):
            raise OptionError(f"must be different ones from 1 to {k}, got {chosen}", "axes")
        return self._flipped(np.where(np.isin(range(1, k + 1), chosen), -1.0, 1.0))

    def species_scores(
        self,
        counts: object,
        *,
        labels: Iterable[Hashable] | None = None,
        n_threads: int | None = None,
    ) -> Species:
        """Places each column of counts at the weighted average of the rows, as vegan's `wascores`.

        Rows are matched as in `project_variables`.
        """
        part = self._own_rows(counts, labels)
        numbers, names = part.numbers(), part.column_labels()
        arguments = self.coordinates, numbers, execution(n_threads)
        scores = naming_cells(self.labels, names, _backend.core.weighted_averages, *arguments)
        totals = np.asarray(numbers.sum(axis=0, dtype=float)).ravel()
        return self._on_these_axes(Species(names, scores, totals))

    def aligned_to(self, reference: Ordination, *, n_threads: int | None = None) -> Floats:
        """The coordinates, turned or reflected and shifted to fit another result's.

        The fit is by least squares on the objects that both have. Distances do not change.
        """
        if not isinstance(reference, Ordination):
            raise TypeError(f"reference must be a result, got {type(reference).__name__}")
        source, target = self.coordinates, reference.coordinates
        if self.labels is not None and reference.labels is not None:
            known = set(reference.labels)
            shared = [label for label in self.labels if label in known]
            if len(shared) < 2:
                hint = near_match([a for a in self.labels if a not in known], reference.labels)
                raise ValueError(
                    f"the results must share at least 2 labels, not {len(shared)}{hint}"
                )
            source = source[positions(shared, self.labels, "result")]
            target = target[positions(shared, reference.labels, "reference")]
        elif len(source) != len(target):
            raise ValueError(f"to align {len(source)} objects to {len(target)}, both need labels")
        moved = _backend.core.procrustes(self.coordinates, source, target, execution(n_threads))
        return self._like_coordinates(moved)

    def to_skbio(self, proportion: Share | None = None) -> Any:
        """As scikit-bio's `OrdinationResults`, with the share that `proportion` names."""
        import pandas as pd
        from skbio import OrdinationResults

        check_share(proportion)
        names, own = self._names(), self._own_map()
        eigenvalues, shares = self._variances(proportion)
        has_features = "loadings" in self._by_axis()
        return OrdinationResults(
            *self._METHOD,
            pd.Series(eigenvalues, names, copy=True),
            samples=pd.DataFrame(own.values, own.row_names(), names, copy=True),
            features=self.to_pandas("loadings").rename(index=str) if has_features else None,
            proportion_explained=None if shares is None else pd.Series(shares, names, copy=True),
        )

    def input_distances(self, distances: object, objects: Sequence[int]) -> Floats:
        """From a matrix of all the objects, the condensed distances of those at these positions."""
        given, n = as_distances(distances, whole_for="shepard"), len(self.coordinates)
        if count_objects(given.values.shape) != n:
            raise ValueError(
                f"the distances must be those of the {n} objects, got {given.values.shape}"
            )
        return given.like(self.labels, "distances", np.asarray(objects))  # type: ignore[no-any-return]

    def _on_these_axes[T: Displayed](self, points: T) -> T:
        return replace(with_type(points, self.coordinates.dtype), _axis_names=self._axis_names)

    def _like_coordinates(self, values: Floats) -> Floats:
        return values.astype(self.coordinates.dtype, copy=False)

    def _axes(self) -> Axes:
        return Axes(self.coordinates)

    def _count_rows(self) -> int:
        weights = self._axes().weights
        return len(self.coordinates) if weights is None else int(np.count_nonzero(weights))

    def _own_columns(self) -> tuple[list[Variables], list[Factor]]:
        raise TypeError("this result has no variables to test: pass a table to describe_axes")

    def _category_cos2(self) -> Cos2:
        return "categories have one only in a PCA"
