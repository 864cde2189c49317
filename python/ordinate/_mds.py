"""Iterative multidimensional scaling."""

import warnings
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from operator import index
from typing import Literal, TypeAlias

import numpy as np

from . import _backend
from ._arrays import Array, refuse_dask
from ._distance_array import among
from ._distances import Distances, as_distances, as_features
from ._errors import ConvergenceWarning, SeparateGroupsWarning, named_groups, some_of
from ._features import Metric
from ._files import source_of
from ._labels import Labels, matching
from ._options import Progress, Share, execution, integer, real_number
from ._ordination import Ordination
from ._pcoa_result import Similarity
from ._summary import Summary
from ._tables import as_table

Kind: TypeAlias = Literal["metric", "ordinal"]


@dataclass(frozen=True, eq=False, repr=False)
class MDSResult(Ordination):
    """A centred map on its principal axes, in the input's units. `stress` is Kruskal's stress-1."""

    _METHOD = "MDS", "Multidimensional Scaling"

    kind: Kind
    stress: float
    n_iter: int
    converged: bool
    _separate_groups: tuple[int, ...] = ()

    def _notes(self, proportion: Share | None) -> list[str]:
        state = "converged" if self.converged else "not converged"
        notes = [f"stress {self.stress:.4g}, {state} after {self.n_iter:,} iterations"]
        if groups := named_groups(self._separate_groups, self.labels):
            notes.append(
                f"{len(groups):,} groups share too little for an ordinal map, which would shrink "
                "each to a point, so the sizes of the distances were given some weight too; "
                f"consider a map of each group: {some_of(groups)}"
            )
        return notes

    def _summary(self, proportion: Share | None = None) -> Summary:
        n, k = self.coordinates.shape
        summary = Summary(
            f"{self.kind.title()} MDS of {n:,} objects on {k} {'axis' if k == 1 else 'axes'}"
        )
        for note in self._notes(proportion):
            summary.add_note(note)
        summary.add_axes("coordinates", self.labels, self.coordinates)
        return summary


def mds(
    data: object,
    n_components: int = 2,
    *,
    kind: Kind = "metric",
    similarity: Similarity | None = None,
    metric: Metric | None = None,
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
    data, similarity, metric, labels, n_threads, progress
        As for `pcoa`.
    kind
        "metric" makes distances in the map proportional to the input; "ordinal" keeps their order.
    weights
        One for each pair, square or condensed. A weight of 0 makes its pair missing.
    init
        The first start: n x k coordinates, or a result. By default it is the PCoA.
    n_starts, seed
        Starts after the first are random. The one that ends with the least stress wins.
    max_iter, tol
        It has converged when five iterations lower the stress by less than `tol` of it.
    """
    running = execution(n_threads, progress)
    refuse_dask(data, "mds")
    features = None if metric is None else as_features(data, metric, similarity, labels)
    distances = None if features else as_distances(data, labels)
    names = features.checked_rows() if features else distances.labels  # type: ignore[union-attr]
    options = (
        integer(n_components, "n_components"),
        kind,
        similarity,
        None if weights is None else _pair_weights(weights, names),
        None if init is None else _start(init, names),
        integer(n_starts, "n_starts"),
        index(seed) % 2**64,
        integer(max_iter, "max_iter"),
        real_number(tol, "tol"),
        running,
    )
    if features:
        _backend.core.mds(features.shape[0], *options)
        distances = Distances.between(features, running)
    assert distances
    coordinates, stress, n_iter, converged, groups = distances.apply(_backend.core.mds, *options)
    result = MDSResult(
        coordinates, names, kind, stress, n_iter, converged, tuple(groups), _source=source_of(data)
    )
    if groups:
        warnings.warn(result._notes(None)[-1], SeparateGroupsWarning, stacklevel=2)
    if not result.converged:
        message = f"MDS stopped after {result.n_iter} iterations without converging: raise max_iter"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return result


def _pair_weights(weights: object, labels: Labels | None) -> Array:
    refuse_dask(weights, "mds")
    given = as_distances(weights)
    order = matching(labels, given.labels, "weights")
    if order is None:
        return np.asarray(given.values)
    return among(given.values, np.array(order))


def _start(init: object, labels: Labels | None) -> Array:
    table = as_table(init.coordinates if isinstance(init, Ordination) else init)
    rows = init.labels if isinstance(init, Ordination) else table.rows
    return table.dense(matching(labels, rows, "rows of init"))
