"""The benchmarks' inputs. Those that take long to make are kept under build/."""

import os
from pathlib import Path

import numpy as np
import scipy.sparse
from scipy.spatial.distance import pdist, squareform

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("ORDINATE_DATA", ROOT.parent / "shared" / "data"))
HMP_COUNTS = DATA / "tables" / "hmp_counts.npz"


def cached(name, make):
    path = ROOT / "build" / "bench" / f"{name}.npy"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(path, make())
    return np.load(path)


def community(n, species=150, seed=0):
    """Poisson counts whose log abundances hold a dozen groups and three gradients."""
    rng = np.random.default_rng(seed)
    groups = rng.normal(size=(12, species))[rng.integers(12, size=n)]
    gradients = rng.normal(size=(n, 3)) @ rng.normal(size=(3, species)) / 2
    logs = rng.normal(size=species) + groups + gradients + rng.normal(size=(n, species)) / 2
    return rng.poisson(np.exp(logs)).astype(float)


def bray_curtis(n):
    return cached(f"bray_curtis_{n}", lambda: squareform(pdist(community(n), "braycurtis")))


def condensed_bray_curtis(n):
    return cached(f"condensed_bray_curtis_{n}", lambda: pdist(community(n), "braycurtis"))


def flat(n):
    """Jaccard distances of a random table: no axis stands out."""
    table = np.random.default_rng(0).random((n, 1000)) < 0.3
    shared = table.astype(float) @ table.T
    return 1 - shared / (shared.diagonal()[:, None] + shared.diagonal() - shared)


def hmp_counts():
    return scipy.sparse.load_npz(HMP_COUNTS).tocsr()


def hmp_bray_curtis():
    def make():
        counts = hmp_counts().tocsc().astype(float)
        shared = np.zeros((counts.shape[0],) * 2)
        for start, end in zip(counts.indptr, counts.indptr[1:], strict=False):
            samples, values = counts.indices[start:end], counts.data[start:end]
            shared[np.ix_(samples, samples)] += np.minimum.outer(values, values)
        return 1 - 2 * shared / (shared.diagonal()[:, None] + shared.diagonal())

    return cached("hmp_bray_curtis", make)


def has_hmp():
    if not HMP_COUNTS.exists():
        print(f"Skipping HMP: {HMP_COUNTS} is absent (set ORDINATE_DATA).")
    return HMP_COUNTS.exists()


def distance_matrices(*sizes):
    """Yields (name, matrix): the HMP matrix if it is at hand, then generated ones."""
    if has_hmp():
        yield "HMP", hmp_bray_curtis()
    for n in sizes:
        yield f"n = {n:,}", bray_curtis(n)


def measurements(n, p, factors=15):
    """Factors of falling strength under noise, in columns of different means and spreads."""
    rng = np.random.default_rng(0)
    table = rng.normal(size=(n, p))
    table += (rng.normal(size=(n, factors)) * 0.85 ** np.arange(factors)) @ rng.normal(
        size=(factors, p)
    )
    table *= rng.uniform(0.5, 2, p)
    table += rng.normal(0, 10, p)
    return table


def embeddings(n, p):
    """float32, with variances that fall as 1 / k along random axes."""
    rng = np.random.default_rng(0)
    axes = np.linalg.qr(rng.normal(size=(p, p)))[0] / np.sqrt(np.arange(1, p + 1))
    return rng.standard_normal((n, p), np.float32) @ axes.T.astype(np.float32) + np.float32(0.1)


def log_hmp(copies=1):
    """log1p of the HMP counts. Further copies are the same samples, sequenced to other depths."""
    counts = scipy.sparse.vstack([hmp_counts()] * copies, format="csr").astype(float)
    if copies > 1:
        counts.data = 1.0 + np.random.default_rng(0).poisson(counts.data)
    np.log1p(counts.data, out=counts.data)
    return counts
