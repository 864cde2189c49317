"""Permutation tests on distances, and of variables against a map."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal

import numpy as np

from .._backend import core
from .._errors import naming_cells
from .._input.design import Design, Objects, refuse_unused_labels, strata_in
from .._input.distance_array import part_of
from .._input.labels import chosen_positions, matching
from .._metric import Metric
from .._options import Progress, Similarity, execution, integer, member
from .._results.ordination import Ordination
from .._results.permutation_tests import (
    AnovaResult,
    EnvfitResult,
    MantelResult,
    PairwiseResult,
    PermdispResult,
)
from .._results.supplementary import factors_of, place_categories
from ..display import axis_names
from .measuring import Measuring


def permanova(
    distances: object,
    design: object,
    formula: str | None = None,
    *,
    by: Literal["terms", "margin"] | None = "terms",
    permutations: object = 999,
    strata: object = None,
    seed: int = 0,
    metric: Metric | None = None,
    tree: object = None,
    pseudocount: float = 1,
    similarity: Similarity | None = None,
    labels: Iterable[Hashable] | None = None,
    n_threads: int | None = None,
    progress: Progress = None,
) -> AnovaResult:
    """Tests how much of the distances each term of a design explains, as vegan's `adonis2`.

    Parameters
    ----------
    distances, metric, tree, pseudocount, similarity, labels, n_threads, progress
        As for `pcoa`. A memory map or a Dask array may be larger than memory.
    design
        A vector of groups, even if they are numbers. Or a frame, whose numeric columns are
        quantities unless they are declared categorical. Rows are matched by label: by the frame's
        index, or by its column that `labels` names.
    formula
        Such as "soil + ph + soil:ph", with R's operators. By default, each column in turn.
    by
        "terms" tests each after those before it, "margin" each after all the others (unless an
        interaction contains it), and None all of them together.
    permutations
        How many, or an array with a permutation of 0 to n - 1 in each row.
    strata
        A group for each object, or the name of the design's column that has them. Objects change
        places only within these.
    seed
        With the same one, the result is the same on any number of threads.

    Returns
    -------
    AnovaResult

    Examples
    --------
    >>> counts = ordinate.read_table("examples/mites.csv")
    >>> cores = ordinate.read_table("examples/mite_cores.csv")
    >>> ordinate.permanova(counts, cores, "WatrCont + Shrub", metric="braycurtis").r2.round(4)
    array([0.2325, 0.0785])
    """
    running, tested = execution(n_threads, progress), member(core.By, "by", by)
    measuring = Measuring(distances, metric, tree, pseudocount, similarity, labels)
    objects = measuring.objects(design)
    model, strata = Design.of(objects, design, formula, strata=strata)
    shuffles = objects.permutations(permutations, strata, seed)
    options = core.TestOptions(shuffles, measuring.conversion, running)
    arguments = measuring.values(running), model.for_core(), tested, options
    fields = model.call(objects.labels, objects.labels, core.permanova, *arguments)
    return AnovaResult._by("PERMANOVA", by, fields)


def pairwise_permanova(
    distances: object,
    groups: object,
    *,
    permutations: object = 999,
    strata: object = None,
    seed: int = 0,
    metric: Metric | None = None,
    tree: object = None,
    pseudocount: float = 1,
    similarity: Similarity | None = None,
    labels: Iterable[Hashable] | None = None,
    n_threads: int | None = None,
    progress: Progress = None,
) -> PairwiseResult:
    """A `permanova` of each pair of groups alone, with Holm's adjustment.

    Parameters
    ----------
    distances, strata, seed, metric, tree, pseudocount, similarity, labels, n_threads, progress
        As for `permanova`.
    groups
        One for each object.
    permutations
        How many, or an array of them. Those are of all the objects: for a pair, each is followed
        past the objects of other groups.

    Returns
    -------
    PairwiseResult

    Examples
    --------
    >>> counts = ordinate.read_table("examples/mites.csv")
    >>> cores = ordinate.read_table("examples/mite_cores.csv")
    >>> ordinate.pairwise_permanova(counts, cores["Shrub"], metric="braycurtis").pairs
    (('Few', 'Many'), ('Few', 'None'), ('Many', 'None'))
    """
    running = execution(n_threads, progress)
    measuring = Measuring(distances, metric, tree, pseudocount, similarity, labels, "this test")
    shuffling = permutations, strata, seed
    model, fields = _of_groups(core.pairwise_permanova, measuring, groups, shuffling, running)
    names = model.groups[0] or []
    pairs = zip(fields.pop("first"), fields.pop("second"), strict=True)
    name = f"Pairwise PERMANOVA, {model.names[0]}"
    return PairwiseResult(name, pairs=tuple((names[a], names[b]) for a, b in pairs), **fields)


def permdisp(
    distances: object,
    groups: object,
    *,
    center: Literal["median", "centroid"] = "median",
    permutations: object = 999,
    strata: object = None,
    seed: int = 0,
    metric: Metric | None = None,
    tree: object = None,
    pseudocount: float = 1,
    similarity: Similarity | None = None,
    labels: Iterable[Hashable] | None = None,
    n_threads: int | None = None,
    progress: Progress = None,
) -> PermdispResult:
    """Tests whether groups differ in their spread, as vegan's `betadisper` and `permutest`.

    Parameters
    ----------
    distances, permutations, strata, seed
        As for `permanova`.
    groups
        One for each object.
    center
        The spread is measured from each group's spatial median, which needs every axis of the PCoA,
        or from its centroid, which needs none.
    metric, tree, pseudocount, similarity, labels, n_threads, progress
        As for `pcoa`.

    Returns
    -------
    PermdispResult

    Examples
    --------
    >>> counts = ordinate.read_table("examples/mites.csv")
    >>> cores = ordinate.read_table("examples/mite_cores.csv")
    >>> test = ordinate.permdisp(counts, cores["Topo"], center="centroid", metric="braycurtis")
    >>> round(test.f, 3)
    5.568
    """
    running, centre = execution(n_threads, progress), member(core.Center, "center", center)
    measuring = Measuring(distances, metric, tree, pseudocount, similarity, labels, "permdisp")
    shuffling = permutations, strata, seed
    model, fields = _of_groups(core.permdisp, measuring, groups, shuffling, running, centre)
    name = f"Dispersion about each group's {center}"
    anova = AnovaResult(name, **fields.pop("anova"))
    return PermdispResult(
        name,
        anova.n_permutations,
        f=float(anova.f[0]),
        p_value=float(anova.p_value[0]),
        labels=measuring.names(),
        groups=tuple(model.groups[0] or ()),
        anova=anova,
        _negative_squares=fields.pop("negative_squares"),
        **fields,
    )


def _of_groups(
    test: Any, measuring: Measuring, groups: object, shuffling: Any, running: Any, *more: Any
) -> tuple[Design, dict[str, Any]]:
    objects = measuring.objects(groups)
    model = Design.of_groups(objects, groups)
    options = core.TestOptions(objects.permutations(*shuffling), measuring.conversion, running)
    arguments = measuring.values(running), model.predictors()[0], *more, options
    return model, model.call(objects.labels, objects.labels, test, *arguments)


def mantel(
    a: object,
    b: object,
    *,
    method: Literal["pearson", "spearman"] = "pearson",
    permutations: object = 999,
    strata: object = None,
    seed: int = 0,
    metric: Metric | tuple[Metric | None, Metric | None] | None = None,
    tree: object = None,
    pseudocount: float = 1,
    n_threads: int | None = None,
    progress: Progress = None,
) -> MantelResult:
    """Tests whether two sets of distances are correlated.

    Parameters
    ----------
    a, b
        The objects of `a` are permuted, and found in `b` by label.
    method
        Pearson's correlation, or Spearman's of the ranks.
    metric
        For two tables. Or a pair, with None for a side that is distances already.
    permutations, strata, seed, tree, pseudocount, n_threads, progress
        As for `permanova`.

    Returns
    -------
    MantelResult

    Examples
    --------
    >>> counts = ordinate.read_table("examples/mites.csv")
    >>> cores = ordinate.read_table("examples/mite_cores.csv")
    >>> test = ordinate.mantel(counts, cores[["x", "y"]], metric=("braycurtis", "euclidean"))
    >>> round(test.statistic, 3)
    0.459
    """
    running, correlation = (
        execution(n_threads, progress),
        member(core.Correlation, "method", method),
    )
    first, second = Measuring.of_pair((a, b), metric, tree, pseudocount)
    own, others = first.objects(), second.objects()
    order = matching(own.labels, others.labels, "second matrix")
    shuffles = own.permutations(permutations, strata, seed)
    values, names = second.values(running), others.labels or range(others.size)
    if order is not None and others.size > own.size:
        values, names, order = part_of(values, order), own.labels or (), None
    both = (*(own.labels or range(own.size)), *names)
    fields = naming_cells(
        both,
        both,
        core.mantel,
        first.values(running),
        values,
        correlation,
        shuffles,
        first.conversion,
        second.conversion,
        order and np.array(order, np.intp),
        running,
    )
    return MantelResult(f"Mantel test of {own.size:,} objects", method=method, **fields)


def envfit(
    result: Ordination,
    table: object,
    *,
    axes: Sequence[int] = (1, 2),
    permutations: object = 999,
    strata: object = None,
    seed: int = 0,
    labels: Iterable[Hashable] | None = None,
    n_threads: int | None = None,
    progress: Progress = None,
) -> EnvfitResult:
    """Tests each column of a table against some axes of a map, as vegan's `envfit`.

    Parameters
    ----------
    result
        Any map.
    table, labels
        Quantities and categories. Rows are matched as in `project_variables`.
    axes
        Counted from 1.
    permutations, strata, seed, n_threads, progress
        As for `permanova`.

    Returns
    -------
    EnvfitResult
        `plot.biplot(result, variables=...)` draws it.

    Examples
    --------
    >>> counts = ordinate.read_table("examples/mites.csv")
    >>> cores = ordinate.read_table("examples/mite_cores.csv")
    >>> fit = ordinate.pcoa(counts, 2, metric="braycurtis")
    >>> ordinate.envfit(fit, cores[["WatrCont", "Topo"]]).r2.round(3)
    array([0.541, 0.289])
    """
    if not isinstance(result, Ordination):
        raise TypeError(f"result must be a map, got {type(result).__name__}")
    axes = tuple(integer(axis, "an axis") for axis in axes)
    result = result.with_axes(max(axes, default=0))
    n, count = result.coordinates.shape
    if not axes or len(set(axes)) < len(axes) or not all(1 <= axis <= count for axis in axes):
        raise ValueError(f"axes must be some of the result's 1 to {count}, got {axes}")
    chosen, part = np.subtract(axes, 1), result._own_rows(table, labels)
    refuse_unused_labels(result.labels, part.table, "table")
    if isinstance(strata, str):
        count_columns = part.table.shape[1]
        [aside] = chosen_positions(strata, part.table.columns, count_columns, "table's columns")
        strata = strata_in(part, aside)
        part = part._replace(columns=[j for j in range(count_columns) if j != aside])
    model, on = Design.of_columns(part), result._axes()
    shuffles = Objects(result.labels, n).permutations(permutations, strata, seed)
    arguments = model.for_core(), shuffles, on.weights, execution(n_threads, progress)
    fields = model.call(result.labels, None, core.envfit, result.coordinates[:, chosen], *arguments)
    centroids = None
    if columns := [j for j, groups in enumerate(model.groups) if groups]:
        fields["arrows"][columns] = np.nan
        factors = factors_of(
            part._replace(columns=[part.table.all_or(part.columns)[j] for j in columns])
        )
        found = place_categories(on, factors, "envfit does not find it")
        centroids = result._on_these_axes(found)
    names = result._axis_names or axis_names(count)
    return EnvfitResult(
        "Variables fitted to the map",
        variables=tuple(part.column_labels() or model.names),
        axes=axes,
        centroids=centroids,
        _axis_names=[names[k] for k in chosen],
        **fields,
    )
