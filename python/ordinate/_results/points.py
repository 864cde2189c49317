"""Variables, categories and rows, as points on the axes of a fit."""

from collections.abc import Hashable
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from .._input.arrays import Floats
from .._input.labels import Labels
from ..display import Arrows, Summary
from .displayed import Displayed


def with_type[T: Displayed](result: T, dtype: Any) -> T:
    """With its public arrays in this type, and those of the results within it."""
    changed: dict[str, Any] = {}
    for name in (own.name for own in fields(result)):
        value = getattr(result, name)
        if isinstance(value, Displayed):
            changed[name] = with_type(value, dtype)
        elif isinstance(value, np.ndarray) and not name.startswith("_"):
            changed[name] = value.astype(dtype, copy=False)
    return replace(result, **changed)


@dataclass(frozen=True, eq=False, repr=False)
class Points(Displayed):
    """Arrows or centroids of a model's terms.

    Attributes
    ----------
    labels, coordinates
        A row for each.

    Examples
    --------
    >>> counts = ordinate.read_table("examples/mites.csv")
    >>> cores = ordinate.read_table("examples/mite_cores.csv")
    >>> ordinate.rda(counts, cores, "Topo").centroids.labels
    (('Topo', 'Blanket'), ('Topo', 'Hummock'))
    """

    labels: Labels | None
    coordinates: Floats

    def _by_axis(self) -> dict[str, Labels | None]:
        return {"coordinates": self.labels}

    def _summary(self) -> Summary:
        summary = Summary(f"{type(self).__name__}: {len(self.coordinates):,}", self._axis_names)
        summary.add_axes("coordinates", self.labels, self.coordinates)
        return summary


@dataclass(frozen=True, eq=False, repr=False)
class Species(Points):
    """`Points`, each at the mean of the rows, weighted by its counts.

    Attributes
    ----------
    totals
        Of each one's counts. Where that is 0, its coordinates are NaN.

    Examples
    --------
    >>> ordinate.pcoa([1, 3, 2]).species_scores([[0], [1], [4]]).totals
    array([5.])
    """

    totals: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Rows(Displayed):
    """Rows that took no part in the fit.

    Attributes
    ----------
    labels, coordinates, cos2
        As for the active rows.

    Examples
    --------
    >>> events = ordinate.read_table("examples/decathlon.csv").iloc[:, :10]
    >>> ordinate.pca(events, 2, supplementary_rows=["Karpov"]).supplementary_rows.labels
    ('Karpov',)
    """

    labels: Labels | None
    coordinates: Floats
    cos2: Floats

    def _by_axis(self) -> dict[str, Labels | None]:
        return dict.fromkeys(("coordinates", "cos2"), self.labels)

    def _summary(self) -> Summary:
        summary = Summary(f"Supplementary rows: {len(self.coordinates):,}")
        summary.add_axes("coordinates", self.labels, self.coordinates)
        return summary


@dataclass(frozen=True, eq=False, repr=False)
class Variables(Displayed):
    """Numeric variables on the axes. A constant one has coordinates of 0, and NaN for the rest.

    Attributes
    ----------
    labels
        Or None.
    coordinates
        Their correlations times their standard deviations, as they were scaled.
    correlations, cos2
        With each axis, and their squares.

    Examples
    --------
    >>> table = ordinate.read_table("examples/decathlon.csv")
    >>> fit = ordinate.pca(table, 3, supplementary=["Rank", "Points", "Competition"])
    >>> fit.supplementary_variables.cos2[:, 0].round(2)
    array([0.45, 0.91])
    """

    _SIGNED = "coordinates", "correlations"

    labels: Labels | None
    coordinates: Floats
    correlations: Floats
    cos2: Floats
    _counts: Floats | None = field(default=None, kw_only=True)  # Of the rows that each one has.

    def _by_axis(self) -> dict[str, Labels | None]:
        return dict.fromkeys(("coordinates", "correlations", "cos2"), self.labels)

    def _summary(self) -> Summary:
        summary = Summary(f"Variables: {len(self.coordinates):,}", self._axis_names)
        summary.add_axes("correlations", self.labels, self.correlations)
        return summary

    def _arrows(self, kind: str = "", in_units: bool = True) -> Arrows:
        tips = self.coordinates if in_units else self.correlations
        return Arrows(kind, self.labels, tips, self.correlations)


@dataclass(frozen=True, eq=False, repr=False)
class ActiveVariables(Variables):
    """The `Variables` that made the axes.

    Attributes
    ----------
    contributions
        Each one's share of each axis.

    Examples
    --------
    >>> table = ordinate.read_table("examples/decathlon.csv")
    >>> fit = ordinate.pca(table, 3, supplementary=["Rank", "Points", "Competition"])
    >>> fit.variables.contributions.sum(axis=0)
    array([1., 1., 1.])
    """

    contributions: Floats

    def _by_axis(self) -> dict[str, Labels | None]:
        return super()._by_axis() | {"contributions": self.labels}


@dataclass(frozen=True, eq=False, repr=False)
class Categories(Displayed):
    """The centroids of categories.

    Attributes
    ----------
    labels
        A pair for each: its variable, and its own name.
    coordinates, cos2
        Of the centroids. Only a PCA gives the second.
    v_test
        How many standard errors each is from the centre. Beyond 2 is unlikely to be chance.
    variables, eta2
        For each variable, the share of each axis that its categories explain.

    Examples
    --------
    >>> table = ordinate.read_table("examples/decathlon.csv")
    >>> fit = ordinate.pca(table, 3, supplementary=["Rank", "Points", "Competition"])
    >>> abs(fit.supplementary_categories.v_test[:, 0]).round(2)
    array([1.43, 1.43])
    """

    _SIGNED = "coordinates", "v_test"

    labels: tuple[tuple[Hashable, Hashable], ...]
    variables: Labels
    coordinates: Floats
    v_test: Floats
    eta2: Floats
    _cos2: Floats | str  # Or the reason that there is none.

    @property
    def cos2(self) -> Floats:
        """Each axis's share of each centroid's squared distance to the centre."""
        if isinstance(self._cos2, str):
            raise ValueError(f"cos2 was not computed: {self._cos2}")
        return self._cos2.astype(self.coordinates.dtype, copy=False)

    def _by_axis(self) -> dict[str, Labels | None]:
        tables: dict[str, Labels | None] = {"eta2": self.variables}
        return dict.fromkeys(("coordinates", "cos2", "v_test"), self.labels) | tables

    def _summary(self) -> Summary:
        summary = Summary(f"Categories: {len(self.labels):,}", self._axis_names)
        summary.add_axes("coordinates", self.labels, self.coordinates)
        summary.add_axes("v-test", self.labels, self.v_test)
        summary.add_axes("eta2", self.variables, self.eta2)
        return summary
