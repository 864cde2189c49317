"""The result of a redundancy analysis."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, NoReturn

import numpy as np

from .._backend import core
from .._errors import InputError, warn_of_empty_axes
from .._input.arrays import Floats
from .._input.design import Design, Objects
from .._input.labels import Labels
from .._metric import Metric
from .._options import Execution, Progress, Share, Similarity, execution, member
from ..display import Arrows, LabelledTable, Marks, Note, Summary, counted, listed
from .eigen_ordination import EigenOrdination, SolverReport
from .permutation_tests import AnovaResult
from .points import Points
from .tabulated import table_of
from .wording import distances_text


class Response(NamedTuple):
    """What is explained: distances, or a table if `scale` is not None."""

    values: Any
    objects: Objects
    columns: Labels | None
    source: str | None
    similarity: Similarity | None = None
    scale: bool | None = None
    metric: Metric | None = None

    def call(self, design: Design, function: Callable[..., Any], *arguments: Any) -> Any:
        return design.call(self.objects.labels, self.columns, function, self.values, *arguments)

    def fit(self, design: Design, count: int | None, running: Execution) -> ConstrainedResult:
        if self.scale is None:
            conversion = member(core.Similarity, "similarity", self.similarity)
            fields = self.call(design, core.dbrda, design.for_core(), count, conversion, running)
        else:
            fields = self.call(design, core.rda, design.for_core(), count, self.scale, running)
        k, own = len(fields["eigenvalues"]), fields["constrained_axes"]
        warn_of_empty_axes(fields.pop("real_axes"), k, depth=2)
        first, rest = ("dbRDA", "MDS") if self.scale is None else ("RDA", "PC")
        names = [f"{first}{i + 1}" if i < own else f"{rest}{i + 1 - own}" for i in range(k)]
        for kind in "arrows", "centroids":
            terms, members, coordinates = fields[kind]
            labels = tuple(map(design.cell_name, terms, members, strict=True))
            fields[kind] = Points(labels, coordinates, _axis_names=names)
        return ConstrainedResult(
            labels=self.objects.labels,
            solver=SolverReport._of(fields.pop("solver")),
            _spectrum=None,
            _response=self,
            _design=design,
            _source=self.source,
            _axis_names=names,
            **fields,
        )


@dataclass(frozen=True, eq=False, repr=False)
class ConstrainedResult(EigenOrdination):
    """The `EigenOrdination` from `dbrda` or `rda`. Shares are of the total inertia.

    Attributes
    ----------
    constrained_axes
        How many of the first axes are the model's. Any others are those of its residuals.
    coordinates, fitted
        The objects projected on the axes, and where the model puts them: vegan's WA and LC scores.
    conditioned_inertia, constrained_inertia, residual_inertia
        The three parts of the total.
    r2, adjusted_r2, df, residual_df
        Of the model, as vegan's `RsquareAdj` gives the first two.
    arrows, centroids
        `Points`: the correlations of the quantities with `fitted`, and its means in the groups.
    loadings
        Of an `rda`: a unit column for each axis, with a row for each variable of the table.

    Examples
    --------
    >>> counts = ordinate.read_table("examples/mites.csv")
    >>> cores = ordinate.read_table("examples/mite_cores.csv")
    >>> fit = ordinate.dbrda(counts, cores, "WatrCont + Shrub", metric="braycurtis")
    >>> fit.df, round(fit.residual_inertia, 2)
    (3, 10.13)
    """

    _SIGNED = "coordinates", "fitted", "_loadings"

    fitted: Floats
    constrained_axes: int
    conditioned_inertia: float
    constrained_inertia: float
    residual_inertia: float
    df: int
    residual_df: int
    r2: float
    adjusted_r2: float
    arrows: Points
    centroids: Points
    _loadings: Floats
    _response: Response
    _design: Design

    @property
    def loadings(self) -> Floats:
        """Of an `rda`: a unit column for each axis, with a row for each variable of the table."""
        if self._response.scale is None:
            raise AttributeError("distances have no loadings: use species_scores")
        return self._loadings

    def anova(
        self,
        by: Literal["terms", "margin"] | None = None,
        *,
        permutations: object = 999,
        strata: object = None,
        seed: int = 0,
        n_threads: int | None = None,
        progress: Progress = None,
    ) -> AnovaResult:
        """Tests the model, as `permanova` does. What the conditions leave is permuted.

        Parameters
        ----------
        by
            None for the whole model, or "terms" or "margin" for each term.
        permutations, seed, n_threads, progress
            As for `permanova`.
        strata
            A group for each object, or the name of one of the model's columns.

        Returns
        -------
        AnovaResult

        Examples
        --------
        >>> counts = ordinate.read_table("examples/mites.csv")
        >>> cores = ordinate.read_table("examples/mite_cores.csv")
        >>> ordinate.dbrda(counts, cores, "Topo", metric="braycurtis").anova().f.round(2)
        array([12.71])
        """
        response, design = self._response, self._design
        if isinstance(strata, str):
            if strata not in design.names:
                raise InputError(
                    f"{strata!r} is not in the model: pass the column itself as strata"
                )
            strata = design.values[design.names.index(strata)]
        options = core.TestOptions(
            response.objects.permutations(permutations, strata, seed),
            member(core.Similarity, "similarity", response.similarity),
            execution(n_threads, progress),
        )
        arguments = design.for_core(), member(core.By, "by", by), options
        if response.scale is None:
            fields = response.call(design, core.permanova, *arguments)
        else:
            fields = response.call(design, core.rda_anova, response.scale, *arguments)
        return AnovaResult._by(f"{self._METHOD[0]} test", by, fields)

    def with_axes(self, count: int) -> ConstrainedResult:
        if count <= len(self.eigenvalues):
            return self
        more = self._response.fit(self._design, count, execution())
        agreement = (more.fitted[:, : len(self.eigenvalues)] * self.fitted).sum(axis=0)
        return more.flipped(k + 1 for k, product in enumerate(agreement) if product < 0)

    def notes(self, proportion: Share | None = None) -> list[Note]:
        texts = [f"R² = {self.r2:.4f}, adjusted {self.adjusted_r2:.4f}, with {self.df:,} df"]
        if self._design.conditions:
            names = ", ".join(self._design.names[j] for j in self._design.conditions)
            share = self.conditioned_inertia / self.total_inertia
            texts.append(f"Partialled out: {names}, with {share:.2%} of the total")
        return [Note(text) for text in texts]

    @property
    def _METHOD(self) -> tuple[str, str]:  # type: ignore[override]
        if self._response.scale is None:
            return "db-RDA", "Distance-based Redundancy Analysis"
        return "RDA", "Redundancy Analysis"

    def __getstate__(self) -> dict[str, Any]:
        response = self._response._asdict() | {"objects": self._response.objects._asdict()}
        return super().__getstate__() | {"_response": response, "_design": self._design._asdict()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        response = state["_response"] | {"objects": Objects(**state["_response"]["objects"])}
        kept = {"_response": Response(**response), "_design": Design(**state["_design"])}
        super().__setstate__(state | kept)

    def _exact(self, name: str) -> Floats:
        return self._scree() if name == "spectrum" else super()._exact(name)

    def _scree(self) -> NoReturn:
        raise InputError(
            "a constrained ordination has two sets of eigenvalues, and no one spectrum"
        )

    def _by_axis(self) -> dict[str, Labels | None]:
        loadings = {} if self._response.scale is None else {"loadings": self._response.columns}
        return super()._by_axis() | {"fitted": self.labels} | loadings

    def _further_tables(self) -> Iterator[LabelledTable]:
        yield from self.arrows._axis_tables("arrows", "Arrows of the quantities")
        yield from self.centroids._axis_tables("centroids", "Centroids of the groups")
        parts = "conditioned", "constrained", "residual", "total"
        inertias = np.array([getattr(self, f"{part}_inertia") for part in parts])
        columns = {"inertia": inertias, "share": inertias / self.total_inertia}
        yield table_of("inertia", "Partition of the inertia", "part", parts, columns, ["share"])

    def _own_arrows(self) -> list[Arrows]:
        tips = self.arrows.coordinates
        sets = [Arrows("", self.arrows.labels, tips, tips)]
        if self._response.scale is not None:
            spreads = self.loadings * self.eigenvalues**0.5
            spreads /= np.abs(spreads).max() or 1
            sets.append(Arrows("variable of the table", self._response.columns, spreads, None))
        return sets

    def _own_marks(self) -> list[Marks]:
        return [Marks("category", self.centroids.labels, self.centroids.coordinates)]

    def _how_made(self) -> str:
        design, response, n = self._design, self._response, len(self.coordinates)
        if response.scale is None:
            subject = distances_text(response.metric, response.similarity, n)
        else:
            kind = "standardised" if response.scale else "centred"
            subject = f"{n:,} rows and {counted(len(self._loadings), f'{kind} variable')}"
        terms = [":".join(design.names[j] for j in term) for term in design.terms]
        text = f"A {self._METHOD[1].lower()} ({self._METHOD[0]}) of {subject}, on {listed(terms)}"
        aside = listed([design.names[j] for j in design.conditions])
        return f"{text}, with {aside} partialled out," if aside else f"{text},"

    def _how_good(self, proportion: Share | None) -> str:
        model = f"The model explains {self.r2:.1%} (adjusted R² = {self.adjusted_r2:.3f})."
        return f"{super()._how_good(proportion)} {model}"

    def _summary(self, proportion: Share | None = None) -> Summary:
        subject = f"{self._METHOD[0]} of {len(self.coordinates):,} objects"
        summary = self._summary_of(subject, proportion)
        for name, points in ("arrows", self.arrows), ("centroids", self.centroids):
            if points.labels:
                summary.add_axes(name, points.labels, points.coordinates)
        return summary
