"""PCoA and its steps, beside scikit-bio, SciPy, NumPy and R."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.sparse.linalg import eigsh
from scipy.spatial.distance import squareform
from skbio import DistanceMatrix
from skbio.stats.ordination import pcoa
from skbio.stats.ordination._principal_coordinate_analysis import center_distance_matrix

import inputs
import ordinate
from harness import compare, difference, has_r, race, report, time_in_r


def centred(data):
    return center_distance_matrix(DistanceMatrix(np.asarray(data)).data)


def by_eigsh(data, k):
    values, vectors = eigsh(centred(data), k, which="LA")
    vectors *= np.sqrt(values)
    return values[::-1]


def compare_axes(job, data, k=10, approximate=True):
    peers = {"centring + `eigsh`": partial(by_eigsh, data, k)}
    if approximate:
        peers["scikit-bio `fsvd`"] = lambda: pcoa(np.asarray(data), "fsvd", k, seed=0).eigvals
    compare(f"`pcoa`, {k} axes, {job}", lambda: ordinate.pcoa(data, k).eigenvalues, peers)


def few_axes():
    for name, square in inputs.distance_matrices(4000, 10_000):
        compare_axes(name, square)
    square = inputs.bray_curtis(3331)
    for k in 2, 50:
        compare_axes("n = 3,331", square, k)
    compare_axes("n = 3,331, float32", square.astype(np.float32))
    compare_axes("n = 3,331, condensed", squareform(square))
    compare_axes("n = 3,331, a column-major frame", pd.DataFrame(square))
    compare_axes("n = 3,331, flat spectrum", inputs.flat(3331), approximate=False)
    for n in 97, 487, 911:
        compare_axes(f"n = {n}", inputs.bray_curtis(n), 2)


def whole_spectrum():
    for name, d in inputs.distance_matrices(777, 23):
        peers = {"scikit-bio `pcoa`": lambda d=d: pcoa(d).eigvals}
        compare(f"`pcoa`, every axis, {name}", lambda d=d: ordinate.pcoa(d).eigenvalues, peers)
    d = inputs.bray_curtis(3331)
    compare(
        '`pcoa`, 10 axes, `spectrum="all"`, n = 3,331',
        lambda: ordinate.pcoa(d, 10, spectrum="all").spectrum,
        {"centring + `eigvalsh`": lambda: np.linalg.eigvalsh(centred(d))[::-1]},
    )


def eigensolver():
    for n in 3, 19, 211, 2000, 4000, 1499:
        a = np.random.default_rng(0).normal(size=(n, n))
        a += a.T
        compare(
            f"`symmetric_eigen`, n = {n:,}",
            lambda a=a: ordinate.symmetric_eigen(a).eigenvalues,
            {"NumPy `eigh`": lambda a=a: np.linalg.eigh(a).eigenvalues[::-1]},
        )
    compare(
        "`symmetric_eigen`, no vectors, n = 1,499",
        lambda: ordinate.symmetric_eigen(a, 0, spectrum="all").spectrum,
        {"NumPy `eigvalsh`": lambda: np.linalg.eigvalsh(a)[::-1]},
    )
    compare(
        "`symmetric_eigen`, 2 vectors, n = 1,499",
        lambda: ordinate.symmetric_eigen(a, 2).eigenvalues,
        {"SciPy `eigsh`": lambda: eigsh(a, 2, which="LA")[0][::-1]},
    )


def stacks():
    rng = np.random.default_rng(0)
    for items, n in (200_000, 3), (20_000, 10), (2000, 32):
        a = rng.normal(size=(items, n, n))
        a = a + a.swapaxes(1, 2)
        compare(
            f"`batch.symmetric_eigen`, {items:,} of {n} x {n}",
            lambda a=a: ordinate.batch.symmetric_eigen(a).eigenvalues,
            {"NumPy `eigh`": lambda a=a: np.linalg.eigh(a).eigenvalues[:, ::-1]},
        )
    points = rng.normal(size=(100_000, 30, 3))

    def covariances():
        z = points - points.mean(axis=1, keepdims=True)
        return np.linalg.eigh(z.swapaxes(1, 2) @ z / 30).eigenvalues[:, ::-1]

    compare(
        "`batch.pca`, 100,000 of 30 x 3",
        lambda: ordinate.batch.pca(points, scale=False).eigenvalues,
        {"NumPy, without coordinates": covariances},
    )
    d = np.abs(points[:5000, :20, None] - points[:5000, None, :20]).sum(axis=-1)

    def centring():
        b = d**2 / -2
        b -= b.mean(axis=1, keepdims=True)
        return np.linalg.eigh(b - b.mean(axis=2, keepdims=True)).eigenvalues[:, :-3:-1]

    compare(
        "`batch.pcoa`, 2 axes, 5,000 of n = 20",
        lambda: ordinate.batch.pcoa(d, 2).eigenvalues,
        {"NumPy": centring},
    )


def corrections():
    d = inputs.bray_curtis(2000)
    compare(
        "`lingoes_constant`, n = 2,000",
        lambda: ordinate.lingoes_constant(d),
        {"centring + `eigsh`": lambda: -eigsh(centred(d), 1, which="SA")[0]},
    )
    if not has_r():
        return
    for name, peer, expression in [
        ("cailliez", "R `cmdscale`", "cmdscale(d, 10, eig=TRUE, add=TRUE)$eig[1:10]"),
        ("lingoes", "ape `pcoa`", "pcoa(d, correction='lingoes')$values$Corr_eig[1:10]"),
    ]:
        times, fits = race({"ours": partial(ordinate.pcoa, d, 10, correction=name)})
        seconds, values = time_in_r("library(ape); d <- as.dist(d)", expression, 1, d=d)
        gap = difference(fits["ours"].eigenvalues, values)
        report(f"`pcoa`, 10 axes, {name.title()}, n = 2,000", times["ours"], peer, seconds, gap)


def pcoa_steps():
    for n in 211, 3331:
        d = inputs.bray_curtis(n)
        peers = {"scikit-bio": partial(centred, d)}
        compare(f"`double_center`, n = {n:,}", partial(ordinate.double_center, d), peers)
    fit = ordinate.pcoa(d, 10)
    axes = fit.coordinates / (2 * fit.eigenvalues)
    peers = {"NumPy": lambda: (fit.squared_norms - d**2) @ axes}
    compare("PCoA `transform`, 3,331 objects", partial(fit.transform, d), peers)


SUITES = few_axes, whole_spectrum, eigensolver, stacks, corrections, pcoa_steps
