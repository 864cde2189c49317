import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, sparse, stats

import ordinate
from ordinate import canonical_correlation
from support import assert_close, from_r

R = from_r("course")
X, Y = (np.array(R["tables"]["several"][name]) for name in "xy")


def by_qr(x, y):
    return linalg.svdvals(linalg.orth(x - x.mean(axis=0)).T @ linalg.orth(y - y.mean(axis=0)))


def between(a, b):
    return np.corrcoef(a.T, b.T)[: a.shape[1], a.shape[1] :]


def test_it_gives_the_numbers_of_r():
    fit, expected = canonical_correlation(X, Y), R["cancor"]
    assert_close(fit.correlations, expected["correlations"])
    signs = np.sign((fit.coefficients * expected["x"]).sum(axis=0)) / np.sqrt(len(X) - 1)
    assert_close(fit.coefficients * signs, expected["x"])
    assert_close(fit.y_coefficients * signs, expected["y"])
    assert_close(fit.wilks.to_pandas().loc[1], expected["wilks"])


@pytest.mark.parametrize("ridge", [0, 0.3])
def test_its_tables_are_correlations(ridge):
    fit = canonical_correlation(X, Y, 3, ridge=ridge)
    assert_close(fit.coordinates, fit.transform(X))
    assert_close(fit.y_coordinates, fit.transform_y(Y))
    assert_close(np.hstack([fit.coordinates, fit.y_coordinates]).var(axis=0, ddof=1), np.ones(6))
    assert_close(fit.variables.correlations, between(X, fit.coordinates))
    assert_close(fit.cross_variables.correlations, between(X, fit.y_coordinates))
    assert_close(fit.y_variables.correlations, between(Y, fit.y_coordinates))
    assert_close(fit.y_cross_variables.correlations, between(Y, fit.coordinates))
    if not ridge:
        assert_close(between(fit.coordinates, fit.y_coordinates), np.diag(fit.correlations))


def test_each_of_wilks_tests_counts_all_later_pairs():
    test, r = canonical_correlation(X, Y, 3).wilks, by_qr(X, Y)
    assert_close(test.statistic, np.cumprod(1 - r[::-1] ** 2)[:0:-1])
    assert test.df.tolist() == [24, 15, 8]
    assert_close(test.p_value, stats.f.sf(test.f, test.df, test.residual_df))


@pytest.mark.parametrize("n", [12, 100_000])
def test_with_one_response_it_is_the_f_test_of_a_regression(n):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(n, 3))
    y = x[:, :1] * 4 / np.sqrt(n) + rng.normal(size=(n, 1))
    r2 = by_qr(x, y) ** 2
    expected = stats.f.sf(r2 / 3 / ((1 - r2) / (n - 4)), 3, n - 4)
    assert_close(canonical_correlation(x, y).wilks.p_value, expected, 1e-8)


@pytest.mark.parametrize("shape", [(30, 4, 6), (15, 40, 5), (15, 5, 40), (15, 30, 40)])
def test_a_ridge_is_added_to_the_correlation_matrices(shape):
    n, p, q = shape
    both = np.random.default_rng(0).normal(size=(n, p + q))
    r = np.corrcoef(both.T) + np.diag([0.1] * p + [0.4] * q)
    pulled = r[:p, p:] @ np.linalg.solve(r[p:, p:], r[p:, :p])
    expected = np.sqrt(linalg.eigvalsh(pulled, r[:p, :p])[:-4:-1])
    fit = canonical_correlation(both[:, :p], both[:, p:], 3, ridge=(0.1, 0.4))
    assert_close(fit.correlations, expected)
    with pytest.raises(ValueError, match="does not hold with a ridge"):
        _ = fit.wilks


def test_correlations_of_1_by_construction_are_refused():
    with pytest.raises(
        ValueError, match=r"ridge must be above 0.*1 of the correlations would be 1"
    ):
        canonical_correlation(X[:10], Y[:10])
    assert canonical_correlation(X[:11], Y[:11]).correlations[0] < 1 - 1e-6


def test_collinear_columns_are_handled_by_rank():
    mixes = np.random.default_rng(0).normal(size=(6, 50))
    for x in np.column_stack([X, X @ mixes[:, :2], np.ones(41)]), X @ mixes:
        fit = canonical_correlation(x, np.column_stack([Y, Y.sum(axis=1)]))
        assert (fit.rank, fit.y_rank) == (6, 4)
        assert_close(fit.correlations, R["cancor"]["correlations"])
        assert_close(fit.wilks.p_value[0], R["cancor"]["wilks"][4])
    with pytest.warns(ordinate.EmptyAxesWarning, match="only 4 of the 5"):
        assert "pair" in repr(canonical_correlation(X, np.column_stack([Y, Y[:, 0]]), 5))


def test_the_condition_is_not_squared():
    t = np.linspace(-1, 1, 41)
    powers, orthogonal = np.vander(t + 3, 7)[:, :-1], np.polynomial.legendre.legvander(t, 6)[:, 1:]
    for fit in canonical_correlation(powers, Y), canonical_correlation(Y, powers):
        assert_close(fit.correlations, by_qr(orthogonal, Y), 1e-8)


def test_labels_sparse_tables_and_files(tmp_path):
    x, y = pd.DataFrame(X, columns=list("abcdef")), pd.DataFrame(Y, columns=list("stuv"))
    fit = pickle.loads(pickle.dumps(canonical_correlation(x, y[::-1])))
    other = canonical_correlation(sparse.csr_array(X), sparse.csc_array(Y))
    assert_close(fit.correlations, R["cancor"]["correlations"])
    assert_close(other.y_coordinates, fit.transform_y(y[list("vuts")]))
    assert fit.to_pandas("y_coefficients").index.tolist() == list("stuv")
    fit.write(tmp_path / "a.html")
    assert "Coordinates of y" in (tmp_path / "a.html").read_text("utf-8")
    with pytest.raises(ValueError, match="ridge must be finite and at least 0"):
        canonical_correlation(x, y, ridge=-1)
