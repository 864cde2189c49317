"""Distances and MDS, beside SciPy, scikit-learn, scikit-bio and vegan."""

from functools import partial

import numpy as np
import scipy.sparse
import sklearn.metrics
from scipy.optimize import isotonic_regression
from scipy.spatial.distance import cdist, pdist, squareform
from skbio.stats.ordination import pcoa
from sklearn.manifold import MDS

import inputs
import ordinate
from harness import compare, difference, has_r, race, report, time_in_r

METRICS = ["braycurtis", "euclidean", "cityblock", "cosine", "jaccard", "hellinger", "gower"]


def as_peers_take_it(table, metric):
    """Neither peer has Hellinger's or Gower's distance, but each is another on a changed table."""
    if metric == "hellinger":
        return np.sqrt(scipy.sparse.diags(1 / np.ravel(table.sum(axis=1))) @ table), "euclidean"
    if metric == "gower":
        return table / np.ptp(table, axis=0) / table.shape[1], "cityblock"
    return (table > 0 if metric == "jaccard" else table), metric


def by_scipy(table, metric):
    return pdist(*as_peers_take_it(table.toarray() if hasattr(table, "tocsr") else table, metric))


def by_scikit_learn(table, metric):
    """Square. Sparse Bray-Curtis and Jaccard come from its Manhattan distances."""
    table, metric = as_peers_take_it(table, metric)
    if hasattr(table, "tocsr") and metric in ("braycurtis", "jaccard"):
        differences = sklearn.metrics.pairwise_distances(table.astype(float), metric="cityblock")
        totals = np.ravel(table.sum(axis=1))
        both = totals[:, None] + totals
        return differences / (both if metric == "braycurtis" else (both + differences) / 2)
    return sklearn.metrics.pairwise_distances(table, metric=metric)


def compare_metric(table, metric, peers, note=""):
    def same(ours, theirs):
        return difference(ours, theirs if theirs.ndim == 1 else squareform(theirs, checks=False))

    compare(
        f"`pairwise_distances`, {metric}, {table.shape[0]:,} x {table.shape[1]:,}{note}",
        partial(ordinate.pairwise_distances, table, metric),
        {name: partial(peer, table, metric) for name, peer in peers.items()},
        same=same,
    )


def metrics():
    both = {"SciPy": by_scipy, "scikit-learn": by_scikit_learn}
    for metric in METRICS:
        compare_metric(inputs.community(3001, 317), metric, both)
    for shape in (31, 7), (5003, 3), (301, 50_021):
        compare_metric(inputs.measurements(*shape), "euclidean", both)
    table = inputs.community(100_003, 83)
    for n in 1001, len(table):
        compare(
            f"`pairwise_distances`, braycurtis, one row to {n:,} x 83",
            partial(ordinate.pairwise_distances, table[:n], "braycurtis", other=table[:1]),
            {"SciPy": partial(cdist, table[:1], table[:n], "braycurtis")},
        )
    if inputs.has_hmp():
        table = inputs.hmp_counts()[::3].astype(float)
        for metric in "braycurtis", "cosine":  # SciPy takes 9 s on this table made dense.
            compare_metric(table, metric, {"scikit-learn": by_scikit_learn}, ", sparse HMP")


def table_to_map():
    if not inputs.has_hmp():
        return
    counts = inputs.hmp_counts()
    compare(
        "`pcoa`, 10 axes, from the HMP counts",
        lambda: ordinate.pcoa(counts, 10, metric="braycurtis").eigenvalues,
        {
            "scikit-learn + `fsvd`": lambda: (
                pcoa(by_scikit_learn(counts, "braycurtis"), "fsvd", 10, seed=0).eigvals
            )
        },
    )


def stress(coordinates, distances, kind):
    """Kruskal's stress-1, worked out in one way for every contender."""
    d, lengths = squareform(distances), pdist(coordinates)
    if kind == "metric":
        fit = d * (d @ lengths) / (d @ d)
    else:
        lengths = lengths[np.lexsort((lengths, d.round(12)))]
        fit = isotonic_regression(lengths).x
    return np.linalg.norm(fit - lengths) / np.linalg.norm(lengths)


def scaling():
    """The difference is our stress less the peer's."""
    for n in 53, 1001:
        d = inputs.bray_curtis(n)

        def gap(ours, theirs, kind="metric", d=d):
            return stress(ours, d, kind) - stress(theirs, d, kind)

        peers = {
            "scikit-learn `MDS`": partial(
                MDS(metric="precomputed", init="classical_mds").fit_transform, d
            )
        }
        compare(f"`mds`, n = {n:,}", lambda d=d: ordinate.mds(d).coordinates, peers, same=gap)
    if has_r():
        times, maps = race({"ours": lambda: ordinate.mds(d, kind="ordinal").coordinates})
        setup, start = "library(vegan); d <- as.dist(d)", ordinate.pcoa(d, 2).coordinates
        seconds, points = time_in_r(setup, "monoMDS(d, y)$points", d=d, y=start)
        lower = gap(maps["ours"], points.reshape(2, -1).T, "ordinal")
        report("`mds`, ordinal, n = 1,001", times["ours"], "vegan `monoMDS`", seconds, lower)


SUITES = table_to_map, metrics, scaling
