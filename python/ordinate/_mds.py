"""Iterative multidimensional scaling."""

import warnings
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from operator import index
from typing import Literal, TypeAlias

import numpy as np

from . import _backend
from ._arrays import Array, refuse_dask
from ._distances import Distances, as_distances, as_features
from ._errors import ConvergenceWarning
from ._features import Metric
from ._files import source_of
from ._labels import Labels, matching
from ._options import Progress, execution, integer, real_number
from ._ordination import Ordination
from ._pcoa_result import Similarity
from ._summary import Summary
from ._tables import as_table

Kind: TypeAlias = Literal["metric", "ordinal"]


@dataclass(frozen=True, eq=False, repr=False)
class MDSResult(Ordination):
    """A centred map on its principal axes, in the input's units. `stress` is Kruskal's stress-1."""

    kind: Kind
    stress: float
    n_iter: int
    converged: bool

    def _summary(self) -> Summary:
        n, k = self.coordinates.shape
        summary = Summary(
            f"{self.kind.title()} MDS of {n:,} objects on {k} {'axis' if k == 1 else 'axes'}"
        )
        state = "converged" if self.converged else "not converged"
        summary.add_note(f"stress {self.stress:.4g}, {state} after {self.n_iter:,} iterations")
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
    if metric is None:
        distances = as_distances(data, labels)
    else:
        distances = Distances.between(as_features(data, metric, similarity, labels), running)
    coordinates, stress, n_iter, converged = distances.apply(
        _backend.core.mds,
        integer(n_components, "n_components"),
        kind,
        similarity,
        None if weights is None else _pair_weights(weights, distances.labels),
        None if init is None else _start(init, distances.labels),
        integer(n_starts, "n_starts"),
        index(seed) % 2**64,
        integer(max_iter, "max_iter"),
        real_number(tol, "tol"),
        running,
    )
    result = MDSResult(
        coordinates, distances.labels, kind, stress, n_iter, converged, _source=source_of(data)
    )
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
    return given.between_objects(np.array(order))


def _start(init: object, labels: Labels | None) -> Array:
    table = as_table(init.coordinates if isinstance(init, Ordination) else init)
    rows = init.labels if isinstance(init, Ordination) else table.rows
    return np.asarray(table.numbers(matching(labels, rows, "rows of init")))
