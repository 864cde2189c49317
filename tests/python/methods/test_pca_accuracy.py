"""PCA against LAPACK's SVD, on every path and on awkward tables."""

import tracemalloc
import warnings

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose

import ordinate
from support import EPS, assert_close, oriented


def table(n, p, seed=0):
    """A few strong axes over noise, with columns of different means and spreads."""
    rng = np.random.default_rng(seed)
    signal = (rng.normal(size=(n, 6)) * np.arange(6, 0, -1)) @ rng.normal(size=(6, p))
    return (signal + rng.normal(size=(n, p))) * rng.uniform(0.5, 2, p) + rng.normal(size=p) * 10


def by_svd(x, scale=True, weights=None, column_weights=1):
    """Eigenvalues, loadings, and the standardised table."""
    x = np.asarray(x, np.longdouble)
    w = np.full(len(x), 1.0) if weights is None else np.asarray(weights, float)
    w = (w / w.sum()).astype(np.longdouble)
    z = x - w @ x / w.sum()
    z -= w @ z
    deviations = np.sqrt(w @ z**2)
    z = (z / np.where(scale & (deviations > 0), deviations, 1) * np.sqrt(column_weights)).astype(
        float
    )
    _, singular, rows = np.linalg.svd(z * np.sqrt(w.astype(float))[:, None], full_matrices=False)
    return singular**2, oriented(rows.T), z


def assert_matches_svd(fit, x, tolerance=1e-7, **options):
    values, loadings, z = by_svd(x, **options)
    k = len(fit.eigenvalues)
    assert_allclose(fit.eigenvalues, values[:k], rtol=1e-9)
    assert_allclose(fit.total_inertia, values.sum(), rtol=1e-12)
    assert_close(fit.loadings, loadings[:, :k], tolerance)
    assert_close(fit.coordinates, z @ loadings[:, :k], tolerance)
    assert_close(fit.squared_norms, (z**2).sum(axis=1), tolerance)


def quiet_pca(*args, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ordinate.OrdinateWarning)
        return ordinate.pca(*args, **options)


FORMS = {
    "rows": np.ascontiguousarray,
    "columns": np.asfortranarray,
    "strided": lambda x: x.repeat(2, 0).repeat(2, 1)[::2, ::2],
    "csr": scipy.sparse.csr_array,
    "csc": scipy.sparse.csc_matrix,
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("shape", [(1003, 61), (61, 1003), (150, 150)])
@pytest.mark.parametrize("weighted", [False, True])
def test_every_path(form, shape, weighted, solver):
    rng = np.random.default_rng(1)
    x = table(*shape)
    x[:, 1::2] *= rng.random(x[:, 1::2].shape) < 0.3
    options = {"scale": not weighted}
    if weighted:
        options["weights"] = rng.integers(0, 4, shape[0])
        options["column_weights"] = rng.uniform(0.5, 2, shape[1])
    fit = ordinate.pca(FORMS[form](x), 5, solver=solver, spectrum="top", **options)
    assert fit.solver.method == solver
    assert_matches_svd(fit, x, **options)
    assert_close(fit.transform(FORMS[form](x[:70])), fit.coordinates[:70])
    assert_close(fit.transform(x[3]), fit.coordinates[3])


@pytest.mark.parametrize("form", ["rows", "columns", "csr"])
@pytest.mark.parametrize("shape", [(1300, 1101), (1101, 1300)])
def test_both_sides_large(form, shape):
    x = table(*shape).round() * (np.random.default_rng(0).random(shape) < 0.2)
    weights = np.arange(shape[0]) % 3
    fit = ordinate.pca(FORMS[form](x), 3, weights=weights)
    assert fit.solver.method == "krylov"
    assert_matches_svd(fit, x, 1e-6, weights=weights)
    assert_matches_svd(ordinate.pca(FORMS[form](x), 3, solver="dense"), x)


@pytest.mark.parametrize("shape", [(1103, 149), (149, 1103)])
@pytest.mark.parametrize("k", [97, 128, 147])
def test_many_axes_of_a_long_table(shape, k):
    x = table(*shape)
    assert_matches_svd(ordinate.pca(x, k), x)


def test_every_small_shape():
    for n in (2, 3, 7, 8, 9, 17, 33, 70):
        for p in range(1, 36):
            x = np.random.default_rng(p).normal(size=(n, p))
            fit = ordinate.pca(np.asfortranarray(x) if p % 2 else x, scale=False)
            assert fit.loadings.shape == (p, min(n - 1, p))
            assert_matches_svd(fit, x, scale=False)
            assert_close(fit.inverse_transform(fit.coordinates), x)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int16])
def test_arrays_are_not_copied(order, dtype):
    x = np.array(table(4000, 100), dtype, order=order)
    x.flags.writeable = False
    tracemalloc.start()
    fit = ordinate.pca(x, 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 20
    assert_matches_svd(fit, x)


def test_a_huge_sparse_table_is_never_made_dense():
    n = 400_000  # Dense, it would take over a terabyte.
    values = np.r_[3000, 2000, np.ones(n - 2)]
    fit = ordinate.pca(scipy.sparse.diags_array(values, format="coo"), 2, scale=False)
    assert_allclose(fit.eigenvalues, values[:2] ** 2 / n, rtol=1e-5)


def test_a_sparse_row_next_to_the_centre():
    fit = ordinate.pca(scipy.sparse.csr_array([[0.0, 3], [1, 0]]), weights=[1, 1e-8])
    assert_close(fit.cos2, [[1], [1]], 1e-7)


def test_sparse_duplicates_are_summed_in_a_copy():
    parts = [1.0, 2, 3, 5], [1, 0, 1, 0], [0, 3, 4, 4]
    given = scipy.sparse.csr_array(parts, shape=(3, 2))
    assert_matches_svd(ordinate.pca(given), [[2, 4], [5, 0], [0, 0]])
    assert list(given.indices) == parts[1]


@pytest.mark.parametrize("form", ["rows", "csr", "csc"])
@pytest.mark.parametrize("shape", [(500, 20), (20, 500)])
@pytest.mark.parametrize(("dtype", "offset"), [(np.float32, 1e4), (np.float64, 1e8)])
def test_a_mean_far_beyond_the_spread(form, shape, dtype, offset):
    x = (table(*shape) / 10 + offset).astype(dtype)
    assert_matches_svd(ordinate.pca(FORMS[form](x), 3, scale=False), x, scale=False)


@pytest.mark.parametrize("far_rows", [[0], [5000, 15_000, 25_000]])
def test_rows_far_from_the_rest(far_rows):
    x = table(30_000, 6)
    x[far_rows] += 1e7
    assert_matches_svd(ordinate.pca(x, scale=False), x, scale=False)


@pytest.mark.parametrize("form", ["rows", "csr"])
@pytest.mark.parametrize("shape", [(400, 12), (12, 400)])
@pytest.mark.parametrize("spread", [1e3, 1e6, 1e12])
def test_small_axes_are_as_accurate_as_an_svd(form, shape, spread):
    rng = np.random.default_rng(0)
    n, p = shape
    rank = min(n - 1, p)
    left = np.linalg.qr(np.c_[np.ones(n), rng.normal(size=(n, rank))])[0][:, 1:]
    right = np.linalg.qr(rng.normal(size=(p, rank)))[0]
    singular = np.geomspace(1, 1 / spread, rank)
    fit = ordinate.pca(FORMS[form]((left * singular) @ right.T), scale=False)
    assert_allclose(np.sqrt(n * fit.eigenvalues), singular, rtol=1e-10, atol=4 * EPS)
    assert np.all(np.abs(fit.loadings - oriented(right)).max(axis=0) < 1e-10 + 20 * EPS / singular)
    assert_close(fit.loadings.T @ fit.loadings, np.eye(rank), 1e-10)
    assert_allclose(np.linalg.norm(fit.coordinates, axis=0), singular, rtol=1e-10, atol=4 * EPS)
    two = ordinate.pca((left * singular) @ right.T, 2, scale=False)
    assert_allclose(np.sqrt(n * two.spectrum), singular, rtol=1e-6, atol=4 * EPS)


@pytest.mark.parametrize("shape", [(900, 120), (120, 900), (1300, 1101)])
def test_columns_that_differ_by_a_million_in_spread(shape, solver):
    x = table(*shape)
    x[:, :2] *= 1e6
    fit = ordinate.pca(x, 6, scale=False, solver=solver, spectrum="top")
    values, loadings, z = by_svd(x, scale=False)
    assert_allclose(fit.eigenvalues, values[:6], rtol=1e-9)
    assert_close(fit.loadings, loadings[:, :6], 1e-7)
    assert_close(fit.coordinates[:, 2:], z @ loadings[:, 2:6], 1e-7)


@pytest.mark.parametrize("shape", [(300, 90), (90, 300)])
def test_low_rank_gives_exact_zeros(shape, solver):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(shape[0], 3)) @ rng.normal(size=(3, shape[1]))
    assert len(ordinate.pca(x).eigenvalues) == 3
    with pytest.warns(ordinate.OrdinateWarning, match="only 3 of the 10 axes"):
        fit = ordinate.pca(x, 10, solver=solver, spectrum="top")
    for values in (fit.eigenvalues, fit.coordinates, fit.cos2, *vars(fit.variables).values()):
        assert values is None or not values[..., 3:].any()
    assert_close(fit.loadings.T @ fit.loadings, np.eye(10))
    assert_close(fit.inverse_transform(fit.coordinates), x)


def test_a_column_of_totals_adds_no_axis():
    x = table(200, 5) + 1e4
    assert len(ordinate.pca(np.c_[x, x.sum(axis=1)]).eigenvalues) == 5


@pytest.mark.parametrize("form", ["rows", "csr", "csc"])
@pytest.mark.parametrize("shape", [(50, 8), (8, 50)])
def test_constant_columns(form, shape):
    x = table(*shape)
    x[:, 2], x[:, 5], x[:, 6] = 0.1, 0, x[:, 6] * 1e-12
    weights = np.linspace(1, 2, len(x))
    with pytest.warns(ordinate.OrdinateWarning, match="constant columns.*: 2, 5$"):
        fit = ordinate.pca(FORMS[form](x), weights=weights)
    without = ordinate.pca(np.delete(x, [2, 5], axis=1), weights=weights)
    assert fit.total_inertia == pytest.approx(shape[1] - 2)
    assert_close(fit.coordinates, without.coordinates)
    assert not fit.loadings[[2, 5]].any()
    assert not fit.variables.coordinates[[2, 5]].any()
    assert np.isnan(fit.variables.correlations[[2, 5]]).all()
    assert ordinate.pca(x, scale=False).loadings[2, 0] == 0  # And no warning.


def test_an_axis_does_not_depend_on_how_many_follow():
    x = table(60, 9)
    for k in (1, 2, 5):
        assert_close(ordinate.pca(x, k).coordinates, ordinate.pca(x).coordinates[:, :k], 1e-12)


def test_one_variable_and_two_rows():
    fit = ordinate.pca([[1], [2], [6]], scale=False, ddof=1)
    assert_close(fit.coordinates, [[-2], [-1], [3]])
    assert_close(fit.eigenvalues, [7])
    fit = ordinate.pca([[1, 5, 0], [3, 1, 9]])
    assert_close(fit.eigenvalues, [3])
    assert_close(fit.loadings, np.array([[1], [-1], [1]]) / np.sqrt(3))


@pytest.mark.parametrize("form", ["rows", "csr"])
@pytest.mark.parametrize("shape", [(50, 8), (8, 50)])
def test_units_do_not_matter(form, shape):
    x = table(*shape)
    units = np.geomspace(1e-250, 1e250, shape[1])
    assert_close(ordinate.pca(FORMS[form](x * units)).coordinates, ordinate.pca(x).coordinates)
    for unit in (1e-140, 1e140):
        fit = ordinate.pca(FORMS[form](x * unit), scale=False)
        assert_close(fit.coordinates / unit, ordinate.pca(x, scale=False).coordinates)
        assert_close(fit.cos2.sum(axis=1), np.ones(len(x)))
    for unit in (1e-200, 1e200):
        with pytest.raises(ValueError, match="rescale the table"):
            ordinate.pca(FORMS[form](x * unit), scale=False)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("shape", [(200, 11), (11, 200)])
def test_missing_values_take_the_weighted_mean(form, shape):
    rng = np.random.default_rng(0)
    x = table(*shape) * (rng.random(shape) < 0.8)
    x[:, 0] = 0.3
    gaps = rng.random(shape) < 0.15
    weights = rng.uniform(1, 3, len(x))
    means = np.ma.average(np.ma.array(x, mask=gaps), axis=0, weights=weights).filled()
    means[0] = 0.3
    fit = quiet_pca(FORMS[form](np.where(gaps, np.nan, x)), 3, weights=weights, missing="mean")
    assert_close(fit.mean, means)
    assert_close(
        fit.coordinates, quiet_pca(np.where(gaps, means, x), 3, weights=weights).coordinates
    )
    assert not fit.loadings[0].any()


def test_thread_count_changes_only_rounding():
    for x in table(5000, 70), table(70, 5000), scipy.sparse.csr_array(table(900, 600).clip(0)):
        fits = [quiet_pca(x, 4, n_threads=n).coordinates for n in (1, 5, 5)]
        assert_close(fits[0], fits[1], 1e-7)
        assert np.array_equal(fits[1], fits[2])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("shape", [(300, 40), (40, 300)])
@pytest.mark.parametrize(("value", "cause"), [(np.nan, 'missing.*"mean"'), (-np.inf, "infinite")])
def test_the_first_bad_cell_is_named(form, shape, value, cause):
    x = table(*shape)
    fit = ordinate.pca(x, 2)
    x[20, 33] = x[39, 2] = value
    for function in ordinate.pca, fit.transform:
        with pytest.raises(ValueError, match=rf"cell \(20, 33\) is {cause}"):
            function(FORMS[form](x))
    with pytest.raises(ValueError, match=rf"cell \(0, 2\) is {cause}"):
        fit.transform(x[39])


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (np.ones((1, 3)), {}, "at least 2 rows"),
        (np.ones((3, 0)), {}, "1 column"),
        (np.ones(3), {}, "2 dimensions"),
        (np.ones((3, 2)), {}, "every column is constant"),
        ([[1, np.nan], [2, np.nan]], {"missing": "mean"}, r"\(0, 1\).*all of its column"),
        ([[1, np.inf], [2, 1]], {"missing": "mean"}, r"\(0, 1\) is infinite"),
        ([[1, "a"], [2, "b"]], {}, "column 1 is not numeric: row 0 holds 'a'"),
        (np.eye(3), {"n_components": 3}, "from 1 to 2 for 3 rows"),
        (np.eye(4, 2), {"n_components": 3}, "from 1 to 2 for 2 columns"),
        (np.eye(3), {"n_components": 2.0}, "an integer, a share"),
        (np.eye(3), {"n_components": "elbow"}, "rule must be one of 'variance'"),
        (np.eye(3), {"ddof": 2}, "ddof must be 0 or 1"),
        (np.eye(3), {"ddof": 1, "weights": [1, 2, 3]}, "weights need ddof=0"),
        (np.eye(3), {"weights": [1, 2]}, "weights must have 3 entries"),
        (np.eye(3), {"weights": [1, np.nan, 1]}, r"weights\[1\] is nan"),
        (np.eye(3), {"weights": [0, 0, 0]}, "all zero"),
        (np.eye(3), {"column_weights": [1, 0, 1]}, r"column_weights\[1\] is 0"),
        (np.eye(3), {"missing": "drop"}, "missing must be one of"),
        (np.eye(3), {"supplementary": [3]}, "3 is missing from the columns"),
        (np.eye(3), {"supplementary_rows": [1, 1]}, "duplicate label 1"),
    ],
)
def test_bad_input(data, options, message):
    with pytest.raises(ValueError, match=message):
        ordinate.pca(data, **options)


def test_a_corrupt_sparse_matrix_is_refused():
    given = scipy.sparse.csr_array(np.eye(3))
    given.indices[1] = 7
    with pytest.raises(ValueError, match="row 1 are out of range"):
        ordinate.pca(given)


def test_the_last_axis_of_a_plane_is_its_normal(solver):
    normal = np.array([2, -3, 6]) / 7
    points = table(50, 3)
    points -= np.outer(points @ normal, normal)
    with pytest.warns(ordinate.EmptyAxesWarning):
        fit = ordinate.pca(
            np.r_[points, [5 * normal]], 3, scale=False, supplementary_rows=[50], solver=solver
        )
    assert_close(fit.loadings[:, 2], normal)
    assert fit.supplementary_rows.coordinates[0, 2] == pytest.approx(5)
    assert fit.supplementary_rows.cos2.sum() == pytest.approx(1)
    assert not fit.coordinates[:, 2].any()


@pytest.mark.parametrize("shape", [(40, 12), (12, 12), (5, 30)])
def test_all_axes_are_orthonormal(shape):
    x = table(*shape)
    x[:, 2], x[:, 7] = 3, x[:, 0] - x[:, 1]
    fit = ordinate.pca(x, "all", scale=False)
    assert_close(fit.loadings.T @ fit.loadings, np.eye(min(shape)))
    assert np.array_equal(fit.loadings, oriented(fit.loadings))
    assert_close(fit.transform(x), fit.coordinates)
