"""Iterative multidimensional scaling."""

import warnings
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from .. import _backend
from .._arguments import as_distances, as_table
from .._errors import (
    ConvergenceWarning,
    SeparateGroupsWarning,
    computed,
    named_groups,
    naming_cells,
    some_of,
)
from .._input.arrays import Array, Floats
from .._input.convert import source_of
from .._input.labels import Labels, matching
from .._metric import Metric
from .._options import Progress, Share, Similarity, execution, integer, member, real_number, seed_of
from .._results.ordination import Ordination
from .._results.wording import distances_text
from ..display import LabelledTable, Note, Summary, count_axes
from .measuring import Measuring

Kind = Literal["metric", "ordinal"]


@dataclass(frozen=True, eq=False, repr=False)
class MDSResult(Ordination):
    """A centred map on its principal axes, in the input's units. It is an `Ordination`.

    Attributes
    ----------
    kind
        "metric" or "ordinal".
    stress
        Kruskal's stress-1: 0 for a perfect map.
    object_stress
        How badly each object is placed. Their squares add up to that of `stress`.
    n_iter, converged
        How the best start ended.

    Examples
    --------
    >>> fit = ordinate.mds([3, 4, 5])
    >>> fit.coordinates.shape, fit.converged
    ((3, 2), True)
    """

    _METHOD = "MDS", "Multidimensional Scaling"

    kind: Kind
    stress: float
    n_iter: int
    converged: bool
    _separate_groups: Sequence[int] = ()
    _object_stress: Floats | None = None
    _metric: Metric | None = None
    _similarity: Similarity | None = None

    @property
    def object_stress(self) -> Floats:
        """How badly each object is placed. Their squares add up to that of `stress`."""
        return computed(self._object_stress, "object_stress", "")

    def axis_titles(self, proportion: Share | None = None) -> list[str]:
        return [f"{name} of the {self.kind} MDS" for name in self._names()]

    def notes(self, proportion: Share | None = None) -> list[Note]:
        state = "converged" if self.converged else "not converged"
        texts = [f"stress {self.stress:.4g}, {state} after {self.n_iter:,} iterations"]
        if groups := named_groups(self._separate_groups, self.labels):
            texts.append(
                f"{len(groups):,} groups share too little for an ordinal map, which would shrink "
                "each to a point, so the sizes of the distances were given some weight too; "
                f"consider a map of each group: {some_of(groups)}"
            )
        return [Note(text) for text in texts]

    def _tables(self, proportion: Share | None) -> Iterator[LabelledTable]:
        yield from self._axis_tables()
        if self._object_stress is not None:
            values = self._object_stress[:, None]
            yield LabelledTable(
                "object_stress", "Stress of each object", self.labels, ["stress"], values
            )

    def _how_made(self) -> str:
        n, k = self.coordinates.shape
        kind = "non-metric" if self.kind == "ordinal" else "metric"
        subject = distances_text(self._metric, self._similarity, n)
        return f"A {kind} multidimensional scaling of {subject}, on {count_axes(k)},"

    def _how_good(self, proportion: Share | None) -> str:
        return f"Kruskal's stress-1 is {self.stress:.3g}."

    def _summary(self, proportion: Share | None = None) -> Summary:
        n, k = self.coordinates.shape
        summary = Summary(f"{self.kind.title()} MDS of {n:,} objects on {count_axes(k)}")
        summary.add_notes(self.notes())
        summary.add_axes("coordinates", self.labels, self.coordinates)
        return summary


def mds(
    data: object,
    n_components: int = 2,
    *,
    kind: Kind = "metric",
    similarity: Similarity | None = None,
    metric: Metric | None = None,
    tree: object = None,
    pseudocount: float = 1,
    weights: object = None,
    init: object = None,
    n_starts: int = 1,
    seed: int = 0,
    labels: Iterable[Hashable] | None = None,
    max_iter: int = 1000,
    tol: float = 1e-7,
    n_threads: int | None = None,
    progress: Progress = None,
) -> MDSResult:
    """The map that minimises Kruskal's stress-1. NaN marks a missing distance.

    Parameters
    ----------
    data, similarity, metric, tree, pseudocount, labels, n_threads, progress
        As for `pcoa`.
    n_components
        The number of axes. The map depends on it: two of three axes are not the map in two.
    kind
        "metric" makes distances in the map proportional to the input; "ordinal" keeps their order.
        There, inputs within 1e-12 of the largest (or 1e-9 of their own size, if that is less) of
        each other are tied, and may be untied in the map.
    weights
        One for each pair, square or condensed. A weight of 0 makes its pair missing.
    init
        The first start: n x k coordinates, or a result. By default it is the PCoA.
    n_starts, seed
        Starts after the first are random. The one that ends with the least stress wins.
    max_iter, tol
        It has converged when five iterations lower the stress by less than `tol` of it.

    Returns
    -------
    MDSResult

    Examples
    --------
    >>> square = [1, np.nan, 1, 1, 2**0.5, 1]  # A unit square, with one diagonal unknown.
    >>> ordinate.mds(square).stress < 1e-6
    True
    """
    core, running = _backend.core, execution(n_threads, progress)
    measuring = Measuring(data, metric, tree, pseudocount, similarity, labels, "mds")
    names = measuring.names()
    options = core.MdsOptions(
        n_components=integer(n_components, "n_components"),
        kind=member(core.Scaling, "kind", kind),
        similarity=measuring.conversion,
        weights=None
        if weights is None
        else as_distances(weights, whole_for="mds").like(names, "weights"),
        init=None if init is None else _start(init, names),
        n_starts=integer(n_starts, "n_starts"),
        seed=seed_of(seed),
        max_iter=integer(max_iter, "max_iter"),
        tol=real_number(tol, "tol"),
        execution=running,
    )
    fields = naming_cells(names, names, core.mds, measuring.values(running, options), options)
    result = MDSResult(
        labels=names,
        kind=kind,
        _source=source_of(data),
        _metric=metric,
        _similarity=measuring.similarity,
        **fields,
    )
    if result._separate_groups:
        warnings.warn(SeparateGroupsWarning(*result.notes()[-1]), stacklevel=2)
    if not result.converged:
        problem = f"MDS stopped after {result.n_iter} iterations without converging"
        warnings.warn(ConvergenceWarning(problem, "max_iter"), stacklevel=2)
    return result


def _start(init: object, labels: Labels | None) -> Array:
    table = as_table(init.coordinates if isinstance(init, Ordination) else init)
    rows = init.labels if isinstance(init, Ordination) else table.rows
    return table.dense(matching(labels, rows, "rows of init"))
