"""Each shortcut for speed, on the inputs that would show it wrong. The answers are LAPACK's and
SciPy's."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist, pdist, squareform

import ordinate

pytestmark = pytest.mark.filterwarnings("ignore::ordinate.OrdinateWarning")
N = 1250  # Enough for a start from a sample.


def centred(d):
    b = -(d.astype(float) ** 2) / 2
    return b - b.mean(0) - b.mean(1)[:, None] + b.mean()


def matrix(kind):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(N, 40)) * 0.8 ** np.arange(40)
    if kind == "hidden axis":  # Two objects are far apart, and like the rest to all others.
        d = squareform(pdist(points[:, :9]))
        d[5], d[:, 5] = d[6], d[6]
        d[5, 5], d[5, 6], d[6, 5] = 0, 45, 45
        return d
    if kind == "few values":  # Their roundings do not average out.
        return squareform(pdist(points > 0.3, "hamming")) + 0.1 * (1 - np.eye(N))
    if kind == "outlier":
        points[77] *= 300
    if kind == "sorted groups":
        points += 9 * np.repeat(rng.normal(size=(10, 40)), N // 10, axis=0)
    d = squareform(pdist(points, "cityblock"))
    if kind == "nearly constant":
        return (1 + 1e-7 * d) * (1 - np.eye(N))
    return d * {"tiny": 1e-15, "huge": 1e100}.get(kind, 1)


@pytest.mark.parametrize(
    "kind",
    ["hidden axis", "few values", "outlier", "sorted groups", "nearly constant", "tiny", "huge"],
)
def test_a_sampled_start_and_rough_products_meet_the_tolerance(kind):
    d = matrix(kind)
    unit = d.max()
    b = centred(d / unit)
    expected = np.linalg.eigvalsh(b)[::-1]
    for data, k in (d, 2), (d.T, 8), (squareform(d), 10):
        fit = ordinate.pcoa(data, k, solver="krylov", n_threads=3)
        values, vectors = fit.eigenvalues / unit**2, fit.coordinates / np.sqrt(fit.eigenvalues)
        assert_allclose(values, expected[:k], 1e-9)
        assert np.all(np.linalg.norm(b @ vectors - vectors * values, axis=0) <= 1e-8 * values)


def test_a_sampled_start_of_similarities_and_of_bad_input():
    d = matrix("plain")
    d /= d.max()
    expected = np.linalg.eigvalsh(centred(np.sqrt(d)))[::-1][:5]
    fit = ordinate.pcoa(squareform(d) * -1 + 1, 5, similarity="sqrt-one-minus")
    assert_allclose(fit.eigenvalues, expected, 1e-9)
    for value, problem in (np.nan, "NaN"), (np.inf, "infinite"), (0, "all distances are zero"):
        with pytest.raises(ValueError, match=problem):
            ordinate.pcoa(np.full(N * (N - 1) // 2, value, float), 5)


@pytest.mark.parametrize("threads", [1, 2, 64])
@pytest.mark.parametrize("form", ["csr", "csc"])
@pytest.mark.parametrize(
    ("n", "p", "density"), [(9000, 60, 0.02), (60, 9000, 0.02), (3000, 200, 0.3), (90, 20_000, 0.5)]
)
def test_sparse_pca_in_each_direction(n, p, density, form, threads):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(n, p)) * (rng.random((n, p)) < density)
    x[:, 0] += 1e6
    x[1:, 1] += 10  # Nearly full, so most of its square is that of its mean.
    weights = rng.uniform(0.5, 2, n)
    z = x - np.average(x, 0, weights)
    z -= np.average(z, 0, weights)
    values = np.linalg.svd(z * np.sqrt(weights / weights.sum())[:, None], compute_uv=False) ** 2
    table = scipy.sparse.csr_array(x).asformat(form)
    for solver in "dense", "krylov":
        options = {"weights": weights, "solver": solver, "spectrum": "top", "n_threads": threads}
        fit = ordinate.pca(table, 9, scale=False, **options)
        assert_allclose(fit.eigenvalues, values[:9], 1e-11)
        assert_allclose(fit.coordinates, z @ fit.loadings, 0, 1e-8)
        assert_allclose(fit.squared_norms, (z**2).sum(1), 1e-8, 1e-10)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "braycurtis", "cosine"])
def test_a_sparse_table_with_heavy_columns_keeps_its_digits(metric):
    rng = np.random.default_rng(0)
    x = rng.random((301, 400)) * (rng.random((301, 400)) < 0.04)
    x[:, 7] = 1e5 + rng.random(301)
    x[::9, 20] = 1e7
    x[100] = x[3] * (1 + 1e-9)
    rows, name = x, metric
    if metric == "cosine":  # SciPy's cancels.
        rows, name = x / np.linalg.norm(2**0.5 * x, axis=1)[:, None], "sqeuclidean"
    for table in x, scipy.sparse.csc_array(x):
        found = ordinate.pairwise_distances(table, metric)
        assert_allclose(found, pdist(rows, name), 1e-8 if metric == "cosine" else 1e-12, 1e-28)
        found = ordinate.pairwise_distances(table, metric, other=x[50:95])
        assert_allclose(found, cdist(rows, rows[50:95], name), 1e-8, 1e-28)


@pytest.mark.parametrize("metric", ["euclidean", "braycurtis", "jaccard", "cosine"])
def test_a_wide_table_is_taken_in_runs(metric):
    x = np.random.default_rng(0).poisson(1, (130, 13_001)).astype(float)
    rows = x > 0 if metric == "jaccard" else x
    assert_allclose(ordinate.pairwise_distances(x, metric), pdist(rows, metric), 1e-12)
    found = ordinate.pairwise_distances(np.asfortranarray(x[:100]), metric, other=x[100:])
    assert_allclose(found, cdist(rows[:100], rows[100:], metric), 1e-12)


@pytest.mark.parametrize("dtype", [bool, "boolean", object])
def test_truth_values_are_categories_however_they_are_stored(dtype):
    truth = np.random.default_rng(0).random((20, 6)) < 0.5
    truth[:12, 0] = True
    fitted, new = pd.DataFrame(truth[:12]), pd.DataFrame(truth[12:]).astype(dtype)
    expected = cdist(truth[:12], truth[12:], "hamming")
    assert_allclose(ordinate.pairwise_distances(fitted, "gower", other=new), expected)
    assert_allclose(ordinate.pairwise_distances(new, "gower", other=fitted), expected.T)
    assert_array_equal(
        ordinate.pairwise_distances(new, "cityblock"), pdist(truth[12:], "cityblock")
    )


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
@pytest.mark.parametrize("shape", [(900, 70), (71, 900)])
def test_a_few_small_axes_among_many_large_ones(shape, form):
    rng = np.random.default_rng(0)
    n, p = shape
    spreads = np.r_[np.geomspace(1, 0.005, 64), 1e-4, 1e-6, 1e-8, 1e-10, 0, 0]
    weights = rng.uniform(0.5, 2, n)
    roots = np.sqrt(weights / weights.sum())
    left = np.linalg.qr(np.c_[roots, rng.normal(size=(n, 70))])[0][:, 1:]
    x = left / roots[:, None] * spreads @ np.linalg.qr(rng.normal(size=(p, 70)))[0].T
    fit = ordinate.pca(form(x), scale=False, weights=weights)
    assert_allclose(np.sqrt(fit.eigenvalues), spreads[:68], 1e-10, 1e-15)
    assert_allclose(fit.loadings.T @ fit.loadings, np.eye(68), 0, 1e-13)
