"""Redundancy analysis: the axes of what a design explains."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from .._arguments import as_table
from .._input.convert import source_of
from .._input.design import Design, Objects, shared_labels
from .._input.distance_array import among
from .._metric import Metric
from .._options import Progress, Similarity, execution, flag, optional_integer
from .._results.constrained import ConstrainedResult, Response
from .measuring import Measuring


def dbrda(
    distances: object,
    design: object,
    formula: str | None = None,
    *,
    condition: Iterable[Hashable] | None = None,
    n_components: int | None = None,
    metric: Metric | None = None,
    tree: object = None,
    pseudocount: float = 1,
    similarity: Similarity | None = None,
    labels: Iterable[Hashable] | None = None,
    n_threads: int | None = None,
    progress: Progress = None,
) -> ConstrainedResult:
    """Distance-based redundancy analysis, as vegan's `dbrda`.

    Parameters
    ----------
    distances, design, formula, metric, tree, pseudocount, similarity, labels, n_threads, progress
        As for `permanova`, but not on Dask. The result keeps the distances for `anova`: a copy,
        unless they are a mapped file.
    condition
        The columns of the design to partial out first.
    n_components
        By default, every constrained axis with a positive eigenvalue. Further ones are those of
        the residuals.

    Returns
    -------
    ConstrainedResult

    Examples
    --------
    >>> counts = ordinate.read_table("examples/mites.csv")
    >>> cores = ordinate.read_table("examples/mite_cores.csv")
    >>> round(ordinate.dbrda(counts, cores, "WatrCont", metric="braycurtis").adjusted_r2, 3)
    0.221
    """
    running, count = execution(n_threads, progress), optional_integer(n_components, "n_components")
    measuring = Measuring(distances, metric, tree, pseudocount, similarity, labels, "dbrda")
    objects = measuring.objects(design)
    model, _ = Design.of(objects, design, formula, condition)
    values, source = measuring.values(running), source_of(distances)
    response = Response(
        values, objects, objects.labels, source, measuring.similarity, metric=metric
    )
    result = response.fit(model, count, running)
    if metric is not None:
        return result
    is_halved = values.ndim == 2 and measuring.similarity is None and not _is_mapped(values)
    kept = among(values, range(objects.size)) if is_halved else _kept(values)
    return replace(result, _response=response._replace(values=kept))


def rda(
    table: object,
    design: object,
    formula: str | None = None,
    *,
    condition: Iterable[Hashable] | None = None,
    n_components: int | None = None,
    scale: bool = False,
    labels: Iterable[Hashable] | None = None,
    n_threads: int | None = None,
    progress: Progress = None,
) -> ConstrainedResult:
    """Redundancy analysis of a table, as vegan's `rda`.

    Parameters
    ----------
    table
        Dense or sparse, with a row for each object.
    design, formula, condition, n_components, labels, n_threads, progress
        As for `dbrda`.
    scale
        Whether to standardise the table's columns.

    Returns
    -------
    ConstrainedResult
        Its eigenvalues are variances, over n - 1.

    Examples
    --------
    >>> counts = ordinate.read_table("examples/mites.csv")
    >>> cores = ordinate.read_table("examples/mite_cores.csv")
    >>> round(ordinate.rda(counts, cores, "WatrCont").r2, 3)
    0.211
    """
    running, count = execution(n_threads, progress), optional_integer(n_components, "n_components")
    labels, column = shared_labels(labels, table, design)
    given = as_table(table, labels, whole_for="rda")
    objects = Objects.of_table(given, column)
    model, _ = Design.of(objects, design, formula, condition)
    values, source = _kept(given.numbers()), source_of(table)
    response = Response(values, objects, given.columns, source, scale=flag(scale, "scale"))
    return response.fit(model, count, running)


def _is_mapped(values: Any) -> bool:
    return isinstance(getattr(values, "base", None), np.memmap)


def _kept(values: Any) -> Any:
    """A copy that later changes to the caller's array do not reach."""
    return values if _is_mapped(values) else values.copy()
