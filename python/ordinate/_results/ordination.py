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
    """A map of n objects on k axes. It prints as a summary, and as HTML in a notebook.

    Attributes
    ----------
    coordinates
        n x k.
    labels
        A tuple, a range for a default index, or None. Where supplementary rows were taken out of an
        array, they are the original positions.

    Examples
    --------
    >>> roads = ordinate.read_distances("examples/eurodist.csv")
    >>> isinstance(ordinate.pcoa(roads, 2), ordinate.Ordination)
    True
    """

    def project_variables(
        self,
        table: object,
        *,
        labels: Iterable[Hashable] | None = None,
        n_threads: int | None = None,
        progress: Progress = None,
    ) -> Variables:
        """Correlates each column of a table with the axes, as for the arrows of a biplot.

        Parameters
        ----------
        table
            Rows are matched by label if both sides have them. A missing value leaves its row out
            for that column alone.
        labels
            The table's, or the name of the column that holds them.
        n_threads, progress
            As for `pcoa`.

        Returns
        -------
        Variables

        Examples
        --------
        >>> ordinate.pcoa([1, 3, 2]).project_variables([30, 20, 0]).correlations
        array([[-1.]])
        """
        rows, running = self._own_rows(table, labels), execution(n_threads, progress)
        found = place_variables(self._axes(), rows.row_labels(), quantities_of(rows), running)
        return self._on_these_axes(found)

    def project_categories(
        self, table: object, *, labels: Iterable[Hashable] | None = None
    ) -> Categories:
        """Places the categories of each column of a table at their centroids.

        Parameters
        ----------
        table, labels
            As for `project_variables`.

        Returns
        -------
        Categories

        Examples
        --------
        >>> 6 * ordinate.pcoa([1, 3, 2]).project_categories(["a", "a", "b"]).coordinates
        array([[-5.], [10.]])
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

        Parameters
        ----------
        table, labels, n_threads
            As for `project_variables`. By default a PCA's own columns, the supplementary ones
            included.
        alpha
            P-values above it are left out.
        categorical
            Numeric columns that hold categories.

        Returns
        -------
        AxisDescription

        Examples
        --------
        >>> table = ordinate.read_table("examples/decathlon.csv")
        >>> fit = ordinate.pca(table, 3, supplementary=["Rank", "Points", "Competition"])
        >>> fit.describe_axes().to_pandas().query("axis == 1")["value"].abs().idxmax()
        'Points'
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
        """The same result with some axes reversed, in every table and in `transform`.

        Parameters
        ----------
        axes
            Counted from 1.

        Returns
        -------
        Ordination
            Of the same class.

        Examples
        --------
        >>> 3 * ordinate.pcoa([1, 3, 2]).flipped(1).coordinates[:, 0]
        array([ 4.,  1., -5.])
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

        Parameters
        ----------
        counts, labels, n_threads
            As for `project_variables`.

        Returns
        -------
        Species

        Examples
        --------
        >>> 3 * ordinate.pcoa([1, 3, 2]).species_scores([[0], [1], [1]]).coordinates
        array([[2.]])
        """
        part = self._own_rows(counts, labels)
        numbers, names = part.numbers(), part.column_labels()
        arguments = self.coordinates, numbers, execution(n_threads)
        scores = naming_cells(self.labels, names, _backend.core.weighted_averages, *arguments)
        totals = np.asarray(numbers.sum(axis=0, dtype=float)).ravel()
        return self._on_these_axes(Species(names, scores, totals))

    def aligned_to(self, reference: Ordination, *, n_threads: int | None = None) -> Floats:
        """The coordinates, turned or reflected and shifted to fit another result's.

        Parameters
        ----------
        reference
            The fit is by least squares on the objects that both have.
        n_threads
            As for `pcoa`.

        Returns
        -------
        numpy.ndarray
            Its distances are those of `coordinates`.

        Examples
        --------
        >>> fit = ordinate.pcoa([3, 4, 5])
        >>> np.allclose(fit.flipped(2).aligned_to(fit), fit.coordinates)
        True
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
        """As scikit-bio's result. For an MDS, each axis's sum of squares stands in for its
        eigenvalue.

        Parameters
        ----------
        proportion
            The share that it carries, as in `pcoa`.

        Returns
        -------
        skbio.OrdinationResults

        Examples
        --------
        >>> ordinate.pcoa([3, 4, 5]).to_skbio().samples.shape
        (3, 2)
        """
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
        """The condensed distances among some of the objects, for a Shepard plot.

        Parameters
        ----------
        distances
            Those of all the objects, matched by label.
        objects
            Positions among the result's rows.

        Returns
        -------
        numpy.ndarray
        """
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
