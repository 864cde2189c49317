"""Distances and MDS, beside SciPy, scikit-learn, scikit-bio and vegan."""

import shutil

import numpy as np
import scipy.sparse
import sklearn.metrics
from scipy.optimize import isotonic_regression
from scipy.spatial.distance import pdist, squareform
from skbio.stats.ordination import pcoa
from sklearn.manifold import MDS

import inputs
import ordinate
from harness import duration, header, main, race, row, time_in_r, versus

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


def compare(job, table, metric, peers):
    calls = {name: lambda peer=peer: peer(table, metric) for name, peer in peers.items()}
    times, results = race({"ours": lambda: ordinate.pairwise_distances(table, metric)} | calls, 2)
    ours = times.pop("ours")
    best = min(times, key=times.get)
    theirs = results[best] if best == "SciPy" else squareform(results[best], checks=False)
    difference = np.abs(results["ours"] - theirs).max() / theirs.max()
    row(f"{job}, {metric}", duration(ours), best, versus(times[best], ours), f"{difference:.0e}")


def metrics():
    header("Table", "ordinate", "Faster peer", "Its time", "Difference")
    both = {"SciPy": by_scipy, "scikit-learn": by_scikit_learn}
    for metric in METRICS:
        compare("dense 4,000 x 300", inputs.community(4000, 300), metric, both)
    if inputs.has_hmp():
        table = inputs.hmp_counts()[::3].astype(float)
        for metric in METRICS[:-1]:  # SciPy takes 9 s on this table made dense.
            compare("sparse 2,069 x 9,383", table, metric, {"scikit-learn": by_scikit_learn})


def table_to_map():
    if not inputs.has_hmp():
        return
    header("HMP counts to 10 axes", "ordinate", "scikit-learn's sparse Manhattan + `fsvd`")
    counts = inputs.hmp_counts()
    calls = {
        "ours": lambda: ordinate.pcoa(counts, 10, metric="braycurtis"),
        "peer": lambda: pcoa(by_scikit_learn(counts, "braycurtis"), "fsvd", 10, seed=0),
    }
    times, _ = race(calls, 1)
    row("Bray-Curtis", duration(times["ours"]), versus(times["peer"], times["ours"]))


def stress(coordinates, distances, kind):
    """Kruskal's stress-1, worked out in one way for every contender."""
    d, lengths = squareform(distances), pdist(coordinates)
    if kind == "metric":
        fit = d * (d @ lengths) / (d @ d)
    else:
        lengths = lengths[np.lexsort((lengths, d.round(12)))]
        fit = isotonic_regression(lengths).x
    return f"{np.linalg.norm(fit - lengths) / np.linalg.norm(lengths):.6f}"


def scaling():
    header("MDS, n = 1,000", "ordinate", "Peer", "Its time", "Stress: ours, theirs")
    matrices = {"generated": inputs.bray_curtis(1000)}
    if inputs.has_hmp():
        matrices["HMP"] = inputs.hmp_bray_curtis()[:6000:6, :6000:6].copy()
    for name, d in matrices.items():
        peer = MDS(metric="precomputed", init="classical_mds")
        calls = {
            "metric": lambda d=d: ordinate.mds(d).coordinates,
            "ordinal": lambda d=d: ordinate.mds(d, kind="ordinal").coordinates,
            "peer": lambda d=d, peer=peer: peer.fit_transform(d),
        }
        times, maps = race(calls, 3)
        peers = {"metric": ("scikit-learn `MDS`", times["peer"], maps["peer"])}
        if shutil.which("Rscript"):
            setup, start = "library(vegan); d <- as.dist(d)", ordinate.pcoa(d, 2).coordinates
            seconds, points = time_in_r(setup, "monoMDS(d, y)$points", d=d, y=start)
            peers["ordinal"] = "vegan `monoMDS`", seconds, points.reshape(2, -1).T
        for kind, (peer_name, seconds, theirs) in peers.items():
            stresses = f"{stress(maps[kind], d, kind)}, {stress(theirs, d, kind)}"
            ours = times[kind]
            row(f"{kind}, {name}", duration(ours), peer_name, versus(seconds, ours), stresses)


if __name__ == "__main__":
    main(table_to_map, metrics, scaling)
