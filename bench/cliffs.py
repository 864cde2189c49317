"""Steps one thing at a time across each switch between code paths, and reports the cliffs.

A cliff is a step whose time for each unit of work is over twice its neighbour's, or a job that is
behind its peer. Each line prints its steps, and marks those with ! and <.
"""

import time
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import scipy.sparse
from scipy.spatial.distance import pdist, squareform
from skbio.stats.ordination import pcoa as skbio_pcoa
from sklearn.metrics import pairwise_distances as sklearn_distances

import inputs
import ordinate
from harness import PAUSE, duration, main
from pca import scikit_learn

rng = np.random.default_rng(0)
found = []


def best_time(call):
    times = []
    while len(times) < 2 or (sum(times) < 0.1 and len(times) < 50):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
        if times[0] > 1:
            break
    return min(times)


def sweep(title, steps, make, call, peers=None, work=None):
    """Times call(x) for x = make(step). Without `work`, the steps are forms of one job.

    With it, a step is a cliff if it is slower than the next, or slower than the last by more than
    its work explains.
    """
    ours, theirs = [], []
    for step in steps:
        x = make(step)
        ours.append(best_time(partial(call, x)))
        theirs.append(min(map(best_time, peers(x))) if peers else np.inf)
        time.sleep(PAUSE if peers else 0)
    cells = []
    for i, step in enumerate(steps):
        if work is None:
            expected = ours[0]
        else:
            before = ours[i - 1] * max(1, work(step) / work(steps[i - 1])) if i else np.inf
            expected = min([before, *ours[i + 1 : i + 2]])
        marks = "!" * (ours[i] > 2 * expected) + "<" * (ours[i] > theirs[i])
        ratio = f" ({theirs[i] / ours[i]:.1f}x)" if peers else ""
        cells.append(f"{step}: {duration(ours[i])}{ratio}{marks and ' ' + marks}")
        if marks:
            found.append(f"{title}, {cells[-1]}")
    print(f"{title}\n    {'; '.join(cells)}", flush=True)


def misaligned(x):
    return np.pad(x, [(0, 0), (1, 0)])[:, 1:]


TABLES = {
    "array": lambda x: x,
    "column-major": np.asfortranarray,
    "misaligned": misaligned,
    "strided": lambda x: np.repeat(x, 2, axis=1)[:, ::2],
    "float32": lambda x: x.astype(np.float32),
    "int32": lambda x: x.astype(np.int32),
    "pandas": pd.DataFrame,
    "named": lambda x: pd.DataFrame(x).rename(index=str, columns=str),
    "mixed types": lambda x: pd.DataFrame(x).astype({0: int}),
    "nullable": lambda x: pd.DataFrame(x).astype("Float64"),
    "Polars": pl.DataFrame,
}
SPARSE = {"csr": scipy.sparse.csr_array, "csc": scipy.sparse.csc_array}


def sparse_counts(n, p, density):
    table = scipy.sparse.random_array((n, p), density=density, format="csr", rng=0)
    table.data = np.ceil(table.data * 9) * (1 + 30 / (1 + table.indices % 997))
    return table


def pcoa():
    whole = inputs.bray_curtis(4000)

    def first(n):
        return np.ascontiguousarray(whole[:n, :n])

    def fsvd(k):
        return lambda d: [partial(skbio_pcoa, d, "fsvd", k, seed=0)]

    sizes = [30, 60, 120, 250, 499, 501, 800, 1199, 1201, 2048, 4000]
    for k in 2, 10:
        job = partial(ordinate.pcoa, n_components=k)
        sweep(f"PCoA, {k} axes, by n", sizes, first, job, fsvd(k), lambda n: n**2 * min(n, 500))
    d = first(2500)
    sweep(
        "PCoA, n = 2,500, by axes",
        [1, 4, 8, 9, 16, 50, 51, 100, 101, 200, 400, 800],
        lambda k: k,
        partial(ordinate.pcoa, d),
        lambda k: fsvd(k)(d),
        lambda k: k + 20,
    )
    forms = {name: TABLES[name] for name in [*list(TABLES)[:5], "pandas", "named", "Polars"]}
    forms["condensed"] = squareform
    sweep("PCoA, n = 2,500, by form", list(forms), lambda f: forms[f](d), job)
    options = [{}, {"correction": "sqrt"}, {"tol": 1e-12}, {"tol": 1e-4}, {"spectrum": "ends"}]
    sweep("PCoA, n = 2,500, by option", options, dict, lambda o: job(d, **o))
    sweep("every axis, by n", sizes[:-1], first, ordinate.pcoa, work=lambda n: n**3)


def pca_peers(x, k):
    n, p = x.shape
    solvers = ["arpack"] * (k < min(n, p)) + ["covariance_eigh"] * (p <= 1500)
    solvers += ["randomized"] * (not scipy.sparse.issparse(x))
    return [partial(scikit_learn, x, k, False, solver) for solver in solvers]


def dense_pca():
    for dtype in np.float64, np.float32:
        job = partial(ordinate.pca, scale=False, dtype=dtype)
        for k in 2, 20:
            sweep(
                f"PCA, {k} axes of 4 million {dtype.__name__} cells, by columns",
                [24, 47, 48, 64, 65, 256, 500, 501, 513, 1024, 1999, 2001, 4000, 8192, 40_000],
                lambda p, t=dtype: inputs.measurements(4_000_000 // p, p).astype(t),
                partial(job, n_components=k),
                partial(pca_peers, k=k),
                lambda p: min(p, 4_000_000 // p) + 50,
            )
        x = inputs.measurements(20_000, 600).astype(dtype)
        sweep(
            f"PCA, 20,000 x 600 {dtype.__name__}, by axes",
            [1, 8, 9, 17, 40, 100, 300, 600],
            lambda k: k,
            partial(job, x),
            work=lambda k: k + 50,
        )
    job = partial(ordinate.pca, n_components=5)
    for shape in (100_000, 40), (200, 10_000):
        x = inputs.measurements(*shape)
        sweep(f"PCA, {shape}, by form", list(TABLES), lambda f, x=x: TABLES[f](x), job)
        options = {
            "none": {},
            "weights": {"weights": rng.random(len(x))},
            "missing": {"missing": "mean"},
            "supplementary": {"supplementary": [0], "supplementary_rows": [0]},
        }
        sweep(f"PCA, {shape}, by option", list(options), options.get, lambda o, x=x: job(x, **o))


def sparse_pca():
    job = partial(ordinate.pca, n_components=5, scale=False)
    for name, form in SPARSE.items():
        for shape in (100_000, 300), (6000, 5000), (300, 100_000):
            sweep(
                f"PCA, {name} {shape}, by density",
                [0.001, 0.004, 0.015, 0.05, 0.1, 0.12, 0.3],
                lambda d, s=shape, f=form: f(sparse_counts(*s, d)),
                job,
                partial(pca_peers, k=5),
                lambda d: d**2,
            )
    hot = scipy.sparse.csr_array(
        pd.get_dummies(pd.DataFrame(rng.choice([*"abcdefghijkl"], (50_000, 20))))
    )
    sweep(
        "PCA of one-hot columns, by axes",
        [5, 100, 220, 240],
        lambda k: k,
        lambda k: job(hot, n_components=k),
        work=lambda k: k + 20,
    )


def distances():
    def peers(x, metric):
        square = [partial(sklearn_distances, x, metric=metric)] * (metric != "braycurtis")
        return square or [partial(pdist, x, metric)]

    for metric in "euclidean", "cosine", "braycurtis":
        job = partial(ordinate.pairwise_distances, metric=metric)
        sweep(
            f"{metric}, 400 rows, by columns",
            [2, 10, 100, 1000, 3000, 3100, 10_000, 30_000],
            lambda p: rng.random((400, p)),
            job,
            partial(peers, metric=metric),
            lambda p: p + 20,
        )
        sweep(
            f"{metric}, 1,000 x 2,000, by density",
            [0.002, 0.02, 0.06, 0.125, 0.135, 0.5],
            lambda d: sparse_counts(1000, 2000, d).toarray() + np.eye(1000, 2000),
            job,
            partial(peers, metric=metric) if metric != "braycurtis" else None,
            lambda d: d**2,
        )
        x = sparse_counts(1500, 3000, 0.05).toarray()
        changes = {
            "plain": x,
            "a large column": x + 1e5 * (np.arange(3000) == 7),
            "a large column in a tenth": x
            + np.outer(np.arange(1500) % 10 == 0, 1e5 * (np.arange(3000) == 7)),
            "50 large columns": x + 1e5 * (np.arange(3000) % 60 == 0),
            "ten groups of replicates": x[np.arange(1500) % 10] * rng.uniform(0.999, 1, x.shape),
            **{name: form(x) for name, form in SPARSE.items()},
        }
        sweep(f"{metric}, 1,500 x 3,000 at 5%, by content", list(changes), changes.get, job)
    x = inputs.community(20_000, 200)
    sweep(
        "Bray-Curtis to 20,000 rows, by other rows",
        [1, 4, 8, 9, 24, 100],
        lambda m: x[:m],
        lambda other: ordinate.pairwise_distances(x, "braycurtis", other=other),
        work=lambda m: m + 8,
    )
    truth = rng.random((200, 4000)) < 0.3
    forms = {"bool array": np.asarray, "bool": pd.DataFrame, "Polars bool": pl.DataFrame}
    forms |= {name: lambda x, f=form: f(x * 1.0) for name, form in TABLES.items()}
    for metric in "jaccard", "gower":
        job = partial(ordinate.pairwise_distances, metric=metric)
        sweep(f"{metric}, 200 x 4,000, by form", list(forms), lambda f: forms[f](truth), job)
    words = rng.choice([*"abc"], (200, 1000)).astype(object)
    forms = {
        "array": np.asarray,
        "pandas": pd.DataFrame,
        "Polars": lambda x: pl.DataFrame(x.astype(str)),
    }
    forms["categories"] = lambda x: pd.DataFrame(x).astype("category")
    sweep("gower, 200 x 1,000 words, by form", list(forms), lambda f: forms[f](words), job)


def eigen():
    def symmetric(*shape):
        a = rng.normal(size=shape)
        return a + a.swapaxes(-1, -2)

    def numpy(a):
        return [partial(np.linalg.eigh, a)]

    sweep(
        "all eigenvectors, by n",
        [4, 12, 24, 25, 48, 49, 128, 256, 499, 512, 1024, 2048],
        lambda n: symmetric(n, n),
        ordinate.symmetric_eigen,
        numpy,
        lambda n: (n + 10) ** 3,
    )
    sweep(
        "a stack of 400, by n",
        [2, 4, 8, 16, 32, 64, 65, 100],
        lambda n: symmetric(400, n, n),
        ordinate.batch.symmetric_eigen,
        numpy,
        lambda n: (n + 2) ** 3,
    )
    sweep(
        "PCA of a stack of 400 with 8 columns, by rows",
        [4, 9, 100, 1000, 2048, 2049],
        lambda n: rng.normal(size=(400, n, 8)),
        ordinate.batch.pca,
        work=lambda n: n + 30,
    )


def mds():
    whole = inputs.bray_curtis(2000)
    for kind in "metric", "ordinal":
        sweep(
            f"{kind} MDS, 30 iterations, by n",
            [30, 60, 127, 128, 256, 500, 501, 1024, 2000],
            lambda n: np.ascontiguousarray(whole[:n, :n]),
            partial(ordinate.mds, kind=kind, max_iter=30, tol=1e-15),
            work=lambda n: n**2,
        )


if __name__ == "__main__":
    main(pcoa, dense_pca, sparse_pca, distances, eigen, mds)
    print("\nCliffs:", *found or ["none"], sep="\n  ")
