"""PCA and what is done with a result, beside scikit-learn, NumPy, pandas and R."""

import time
from functools import partial

import numpy as np
import pandas as pd
import scipy.sparse
from scipy.linalg import orthogonal_procrustes
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import inputs
import ordinate
from harness import compare, has_r, race, report, time_in_r


def scikit_learn(table, k, scale, solver):
    model = PCA(k, svd_solver=solver, random_state=0)
    model.fit_transform(StandardScaler().fit_transform(table) if scale else table)
    n = table.shape[0]
    return model.explained_variance_ * (n - 1) / n


def contending_solvers(table, k, scale):
    """Those within 1.5 times of the best in one trial."""
    n, p = table.shape
    solvers = ["arpack"] * (k is not None and k < min(n, p)) + ["covariance_eigh"] * (p <= 5000)
    if not hasattr(table, "tocsr"):
        solvers += ["randomized"] * (k is not None) + ["full"] * (
            k is None or n * p * min(n, p) < 2e9
        )
    times = {}
    for solver in solvers:
        start = time.perf_counter()
        scikit_learn(table, k, scale, solver)
        times[solver] = time.perf_counter() - start
    return [s for s in solvers if times[s] < 1.5 * min(times.values()) + 0.01]


def compare_pca(table, k=10, scale=False, note="", dtype=np.float64):
    peers = {
        f"scikit-learn `{solver}`": partial(scikit_learn, table, k, scale, solver)
        for solver in contending_solvers(table, k, scale)
    }
    n, p = table.shape
    job = f"`pca`, {k or 'all'} axes, {n:,} x {p:,}{', standardised' * scale}{note and ', ' + note}"
    compare(job, lambda: ordinate.pca(table, k, scale=scale, dtype=dtype).eigenvalues, peers)


def dense_pca():
    tall = inputs.measurements(1_000_000, 50)
    compare_pca(tall, scale=True)
    compare_pca(inputs.measurements(1_000_000, 47))
    compare_pca(inputs.measurements(500, 50_000))
    compare_pca(inputs.measurements(189, 8), 2, scale=True)
    compare_pca(inputs.measurements(2_000_003, 5), 2)
    table = inputs.measurements(200_003, 83)
    compare_pca(table, 50)
    compare_pca(table, None)
    compare_pca(table.astype(np.float32), 2, note="float32")
    compare_pca(pd.DataFrame(table), 2, note="a column-major frame")
    table = inputs.measurements(7001, 1303)
    for k in 2, 50, None:
        compare_pca(table, k)
    compare_pca(table.astype(np.float32), 2, note="float32")
    compare_pca(np.random.default_rng(0).normal(size=table.shape), note="flat spectrum")
    compare_pca(inputs.measurements(211, 20_011), None)


def float32_pca():
    for n, p, k in (200_000, 384, 64), (50_000, 1536, 128), (20_000, 2000, 50):
        compare_pca(inputs.embeddings(n, p), k, note="`dtype=float32`", dtype=np.float32)


def sparse_pca():
    table = scipy.sparse.random_array((1_000_000, 500), density=0.001, format="csr", rng=0)
    compare_pca(table, 2, note="sparse at 0.1%")
    if inputs.has_hmp():
        for k in 2, 10, 50:
            compare_pca(inputs.log_hmp(), k, note="sparse HMP")


def pca_in_r():
    if not has_r():
        return
    table = inputs.measurements(10_000, 50)
    times, _ = race({"ours": lambda: ordinate.parallel_analysis(ordinate.pca(table, 1))})
    call = "fa.parallel(x, fa='pc', n.iter=100, plot=FALSE)$ncomp"
    seconds, _ = time_in_r("library(psych)", call, 1, x=table)
    report("`parallel_analysis`, 10,000 x 50", times["ours"], "psych `fa.parallel`", seconds)

    def every_table():
        fit = ordinate.pca(table, 10)
        return fit.cos2, fit.contributions, fit.variables

    times, _ = race({"ours": every_table})
    seconds, _ = time_in_r("library(FactoMineR)", "PCA(x, ncp=10, graph=FALSE)$eig[1]", x=table)
    report("`pca` and all its tables, 10,000 x 50", times["ours"], "FactoMineR", seconds)


def with_a_result():
    table = inputs.measurements(200_003, 83)
    fit, peer = ordinate.pca(table, 10, scale=False), PCA(10).fit(table)
    other, axes = ordinate.pca(table[:, :60], 10), fit.coordinates
    groups = pd.DataFrame({"site": np.random.default_rng(0).choice(list("abcdef"), len(table))})

    def correlations():
        columns = table - table.mean(axis=0)
        lengths = np.sqrt(np.einsum("ij,ij->j", columns, columns))
        return columns.T @ axes / lengths[:, None] / np.linalg.norm(axes, axis=0)

    for job, ours, name, theirs in [
        (
            "PCA `transform`",
            lambda: fit.transform(table),
            "scikit-learn",
            lambda: peer.transform(table),
        ),
        (
            "`inverse_transform`",
            lambda: fit.inverse_transform(axes),
            "scikit-learn",
            lambda: peer.inverse_transform(axes),
        ),
        (
            "`contributions`",
            lambda: ordinate.contributions(axes),
            "NumPy",
            lambda: (s := axes**2) / s.sum(axis=0),
        ),
        (
            "`project_variables`",
            lambda: fit.project_variables(table).correlations,
            "NumPy",
            correlations,
        ),
        (
            "`project_categories`",
            lambda: fit.project_categories(groups).coordinates,
            "pandas `groupby`",
            lambda: pd.DataFrame(axes, copy=False).groupby(groups["site"]).mean(),
        ),
        (
            "`aligned_to`",
            lambda: fit.aligned_to(other),
            "SciPy",
            lambda: axes @ orthogonal_procrustes(axes, other.coordinates)[0],
        ),
    ]:
        compare(f"{job}, 10 axes of 200,003 x 83", ours, {name: theirs})


SUITES = dense_pca, float32_pca, sparse_pca, pca_in_r, with_a_result
