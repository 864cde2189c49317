"""Distances between the rows of a table, and taking and writing them."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from .._arguments import as_distances, as_table
from .._export.distances import DISTANCE_SUFFIXES, write_distance_file
from .._export.files import File, check_output, replacing
from .._input.arrays import Array, float_type
from .._input.convert import source_of
from .._input.distance_array import DistanceArray, part_of
from .._input.distances import LabelledDistances, similarity_of
from .._input.features import Features
from .._input.labels import chosen_positions, select
from .._metric import Metric
from .._options import Progress, execution
from .measuring import Measuring


def pairwise_distances(
    table: object,
    metric: Metric,
    *,
    other: object = None,
    tree: object = None,
    pseudocount: float = 1,
    labels: Iterable[Hashable] | None = None,
    dtype: Any = np.float64,
    out: Array | None = None,
    n_threads: int | None = None,
    progress: Progress = None,
) -> Array:
    """The distances between the rows of a table.

    Parameters
    ----------
    table
        An array, a sparse matrix or a frame.
    metric
        One of the names in `Metric`.
    other
        A second table, to measure each row against. Gower's ranges are those of `table`.
    tree
        For UniFrac: whatever `read_tree` takes or returns.
    pseudocount
        What "aitchison" adds to every count.
    dtype
        float64 or float32. The arithmetic is in float64 either way.
    out
        An array, such as a mapped file, that takes the result and sets its type.
    labels, n_threads, progress
        As for `pcoa`.

    Returns
    -------
    numpy.ndarray or DistanceArray
        Condensed, as by SciPy's `pdist`. With `other`, it has a row for each row of `table` and a
        column for each of `other`. It keeps any labels, which whatever takes distances uses.

    Examples
    --------
    >>> ordinate.pairwise_distances([[0, 0], [3, 4], [0, 4]], "euclidean")
    array([5., 4., 3.])
    """
    dtype = float_type(dtype, out)
    running = execution(n_threads, progress)
    measuring = Measuring(table, metric, tree, pseudocount, None, labels)
    features, second = measuring.applied_to(Features.of(as_table(table, labels), metric)), None
    if other is not None:
        features, second = features.beside(as_table(other))
    values = features.distances(second, running, dtype, out)
    other_labels = second.rows if second else None
    if features.rows is None and other_labels is None:
        return values
    return DistanceArray(values, features.rows, other_labels, source_of(table))


def subset_distances(
    distances: object, keep: Iterable[Hashable], *, labels: Iterable[Hashable] | None = None
) -> Any:
    """The distances among some of the objects.

    Parameters
    ----------
    distances, labels
        As for `pcoa`.
    keep
        Their labels, in the order wanted. Without labels, their positions.

    Returns
    -------
    numpy.ndarray, DistanceArray or LabelledDistances
        Square or condensed as the input is.

    Examples
    --------
    >>> ordinate.subset_distances([5, 4, 3], [2, 0])
    array([4.])
    """
    given = as_distances(distances, labels, whole_for="subset_distances")
    chosen = chosen_positions(keep, given.labels, given.size, "objects")
    values, names = part_of(given.values, np.array(chosen, np.intp)), select(given.labels, chosen)
    if isinstance(distances, LabelledDistances):
        return replace(distances, values=values, labels=names, lines=(), description="")  # type: ignore[arg-type]
    if given.labels is None:
        return values
    return DistanceArray(values, names, names if values.ndim == 2 else None, source_of(distances))


def write_distances(
    distances: object,
    path: File,
    *,
    labels: Iterable[Hashable] | None = None,
    n_threads: int | None = None,
) -> None:
    """Writes distances with their labels, so that `read_distances` gives the same numbers back.

    Parameters
    ----------
    distances, labels, n_threads
        As for `pcoa`.
    path
        .tsv and .csv are square, and .qza is QIIME 2's `DistanceMatrix`. .npy holds the array as it
        is, and then any labels as a second one. The file appears whole or not at all.

    Examples
    --------
    >>> ordinate.write_distances([5, 4, 3], folder / "d.csv", labels=["a", "b", "c"])
    >>> ordinate.read_distances(folder / "d.csv").values[0]
    array([0., 5., 4.])
    """
    suffix = check_output(path, [source_of(distances)], DISTANCE_SUFFIXES)
    given = as_distances(distances, labels, whole_for="write_distances")
    if similarity_of(distances, None):
        raise ValueError("these are similarities, which would be read back as distances")
    with replacing(path) as draft:
        write_distance_file(draft, suffix, given, execution(n_threads))
