"""PCA with coordinates, beside the fastest of scikit-learn's solvers."""

import shutil
import time

import numpy as np
import pandas as pd
import prince
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import inputs
import ordinate
from harness import (
    duration,
    header,
    main,
    peak_memory,
    race,
    relative_error,
    row,
    time_in_r,
    versus,
)

SHAPES = [(1_000_000, 50), (100_000, 100), (500, 50_000), (10_000, 2000)]


def scikit_learn(table, k, scale, solver):
    model = PCA(k, svd_solver=solver, random_state=0)
    model.fit_transform(StandardScaler().fit_transform(table) if scale else table)
    n = table.shape[0]
    return model.explained_variance_ * (n - 1) / n


def contending_solvers(table, k, scale):
    """Those within 1.5 times of the best in one trial."""
    n, p = table.shape
    solvers = ["arpack"] * (k < min(n, p)) + ["covariance_eigh"] * (p <= 5000)
    if not hasattr(table, "tocsr"):
        solvers += ["randomized"] + ["full"] * (n * p * min(n, p) < 2e9)
    times = {}
    for solver in solvers:
        start = time.perf_counter()
        scikit_learn(table, k, scale, solver)
        times[solver] = time.perf_counter() - start
    return [s for s in solvers if times[s] < 1.5 * min(times.values()) + 0.01]


def compare(job, table, scale, k=10, turns=5):
    calls = {"ours": lambda: ordinate.pca(table, k, scale=scale).eigenvalues}
    for solver in contending_solvers(table, k, scale):
        calls[solver] = lambda solver=solver: scikit_learn(table, k, scale, solver)
    times, results = race(calls, turns)
    ours = times.pop("ours")
    best = min(times, key=times.get)
    difference = f"{relative_error(results[best], results['ours']):.0e}"
    row(job, duration(ours), f"`{best}`", versus(times[best], ours), difference)


def columns(title):
    header(title, "ordinate", "scikit-learn's fastest", "Its time", "Difference")


def dense():
    columns("10 axes")
    for n, p in SHAPES:
        table = inputs.measurements(n, p)
        compare(f"{n:,} x {p:,}, standardised", table, True)
        compare(f"{n:,} x {p:,}, centred", table, False)
    compare("189 x 8, standardised, 8 axes", inputs.measurements(189, 8), True, 8)


def sparse():
    if inputs.has_hmp():
        columns("10 axes, centred")
        compare("log1p of the HMP counts, CSR", inputs.log_hmp(), False)
        compare("the same, CSC", inputs.log_hmp().tocsc(), False)
        compare("50 times as many rows, CSR", inputs.log_hmp(50), False, turns=1)


def other_inputs():
    columns("10 axes, centred")
    for n, p in (300_001, 77), (6007, 1501), (333, 30_011):
        table = inputs.measurements(n, p)
        shape = f"{n:,} x {p:,}"
        compare(f"{shape}, Fortran order", np.asfortranarray(table), False, turns=3)
        compare(f"{shape}, float32", table.astype(np.float32), False, turns=3)
        compare(
            f"{shape}, pure noise", np.random.default_rng(0).normal(size=(n, p)), False, turns=3
        )


def other_packages():
    header("Job", "ordinate", "Peer", "Its time")
    frame = pd.DataFrame(inputs.measurements(100_000, 100))
    times, _ = race(
        {
            "ours": lambda: ordinate.pca(frame, 10),
            "prince": lambda: prince.PCA(n_components=10, random_state=0).fit_transform(frame),
        },
        3,
    )
    job, ours = "100,000 x 100, standardised, a frame", times["ours"]
    row(job, duration(ours), "prince", versus(times["prince"], ours))
    if not shutil.which("Rscript"):
        print("Skipping FactoMineR and psych: R is not installed.")
        return
    call = "PCA(x, ncp=10, graph=FALSE)$eig[1]"
    seconds, _ = time_in_r("library(FactoMineR)", call, 1, x=frame.to_numpy())
    row(job, duration(ours), "FactoMineR", versus(seconds, ours))

    table = inputs.measurements(10_000, 50)
    times, _ = race({"ours": lambda: ordinate.parallel_analysis(ordinate.pca(table, 1))})
    call = "fa.parallel(x, fa='pc', n.iter=100, plot=FALSE)$ncomp"
    seconds, _ = time_in_r("library(psych)", call, 1, x=table)
    job = "Horn, 10,000 x 50, 100 draws"
    row(job, duration(times["ours"]), "psych `fa.parallel`", versus(seconds, times["ours"]))


def memory():
    header("10 axes", "Peak memory beyond the input and result")
    jobs = [(f"inputs.measurements({n}, {p})", n, p, 8 * n * p) for n, p in SHAPES]
    if inputs.has_hmp():
        counts = inputs.hmp_counts()
        jobs.append(("inputs.log_hmp(50)", 50 * counts.shape[0], counts.shape[1], 600 * counts.nnz))
    for make, n, p, size in jobs:
        result = 8 * (11 * n + 13 * p)
        extra = peak_memory(f"x = {make}", "ordinate.pca(x, 10)") - result
        row(f"{n:,} x {p:,}", f"{extra / 1e6:.0f} MB, {extra / size:.1%}")


if __name__ == "__main__":
    main(dense, sparse, other_inputs, other_packages, memory)
