import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.cross_decomposition import PLSRegression

import ordinate
from ordinate import pcr, pls, reduced_rank_regression
from support import assert_close, from_r, oriented

R = from_r("course")
METHODS = pls, pcr, reduced_rank_regression


def r_tables(name):
    return np.array(R["tables"][name]["x"]), np.array(R["tables"][name]["y"], float)


def tables(n, p, m, seed=0):
    rng = np.random.default_rng(seed)
    hidden = rng.normal(size=(n, 6)) * [6, 5, 4, 3, 2, 1]
    x = (hidden @ rng.normal(size=(6, p)) + rng.normal(size=(n, p))) * rng.uniform(0.5, 2, p) + 10
    return x, hidden @ rng.normal(size=(6, m)) + rng.normal(size=(n, m)) - 5


def by_deflation(x, y, k, scale):
    """The slopes of PLS as it is defined, with LAPACK's singular vectors."""
    units = [t.std(axis=0, ddof=1) if scale else np.ones(t.shape[1]) for t in (x, y)]
    x, y = ((t - t.mean(axis=0)) / unit for t, unit in zip((x, y), units, strict=True))
    left, weights = x, []
    for _ in range(k):
        weights.append(np.linalg.svd(left.T @ y, full_matrices=False)[0][:, 0])
        scores = left @ weights[-1]
        left = left - np.outer(scores, scores @ left) / (scores @ scores)
    span = np.transpose(weights)
    return span @ np.linalg.lstsq(x @ span, y)[0] * units[1] / units[0][:, None]


def by_lapack(method, x, y, k, scale):
    if method is pls:
        return by_deflation(x, y, k, scale)
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    units = x.std(axis=0)[:, None] if scale or method is not pcr else 1
    x = x / np.transpose(units)
    if method is pcr:
        axes = np.linalg.svd(x, full_matrices=False)[2][:k].T
        return axes @ np.linalg.lstsq(x @ axes, y)[0] / units
    y_units = y.std(axis=0) if scale else 1
    slopes = np.linalg.lstsq(x, y / y_units, 1e-10)[0]
    axes = np.linalg.svd(x @ slopes, full_matrices=False)[2][:k].T
    return slopes @ axes @ axes.T * y_units / units


@pytest.mark.parametrize("scaling", ["scaled", "centred"])
@pytest.mark.parametrize("name", R["tables"])
@pytest.mark.parametrize("method", [pls, pcr])
def test_it_gives_the_numbers_of_r(method, name, scaling):
    (x, y), expected = r_tables(name), R[method.__name__][name][scaling]
    fit = method(x, y, 3, scale=scaling == "scaled")
    signs = np.sign((fit.coordinates * expected["scores"]).sum(axis=0))
    assert_close(fit.coordinates * signs, expected["scores"])
    assert_close(fit.loadings * signs, expected["loadings"])
    assert_close(fit.y_loadings * signs, expected["y_loadings"])
    assert_close(fit.weights * signs, expected.get("weights", expected["loadings"]))
    assert_close(fit.proportion_explained, expected["shares"])
    assert_close(fit.coefficients, expected["coefficients"])
    assert_close(fit.predict(x), expected["fitted"])
    assert_close(fit.intercept + x @ fit.coefficients, expected["fitted"])
    assert_close(fit.r2, expected["r2"])
    assert_close(fit.transform(x), fit.coordinates)
    assert np.array_equal(fit.weights, oriented(fit.weights))
    if "rmse" in expected:
        folds = np.arange(1, len(x) + 1) % 5
        tried = method(x, y, "cv", scale=scaling == "scaled", folds=folds, max_components=5)
        assert_close(tried.cross_validation.rmse[1:], expected["rmse"])
        assert tried.n_components == 1 + np.square(expected["rmse"]).sum(axis=1).argmin()


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(
    "shape",
    [
        (300, 9, 5),
        (2000, 700, 11),
        (41, 40, 6),
        (40, 40, 5),
        (30, 900, 5),
        (60, 7, 90),
        (20, 30, 45),
    ],
)
@pytest.mark.parametrize("method", METHODS)
def test_every_shape(method, shape, scale):
    x, y = tables(*shape)
    fit = method(x, y, 4, scale=scale)
    assert_close(fit.coefficients, by_lapack(method, x, y, 4, scale))
    assert_close(np.cov(fit.coordinates.T), np.diag(fit.eigenvalues))
    for table, mean, unit, shares, placed in (
        (x, fit.mean, fit.scale, fit.proportion_explained, fit.variables),
        (y, fit.y_mean, fit.y_scale, fit.y_proportion_explained, fit.y_variables),
    ):
        z, axes = (table - mean) / unit, fit.coordinates / np.linalg.norm(fit.coordinates, axis=0)
        assert_close(shares, ((axes.T @ z) ** 2).sum(axis=1) / (z**2).sum())
        assert_close(placed.correlations, (z / np.linalg.norm(z, axis=0)).T @ axes)


def test_vip_is_the_weights_by_what_each_axis_explains():
    x, y = tables(80, 12, 3)
    peer = PLSRegression(4, max_iter=100_000, tol=1e-28).fit(x, y)
    explained = (peer.x_scores_**2).sum(axis=0) * (peer.y_loadings_**2).sum(axis=0)
    assert_close(pls(x, y, 4).vip, np.sqrt(12 * peer.x_weights_**2 @ explained / explained.sum()))


def test_reduced_rank_regression_has_the_axes_of_rda():
    x, y = tables(50, 4, 7)
    fit, constrained = reduced_rank_regression(x, y, 3), ordinate.rda(y, x, n_components=3)
    assert_close(oriented(fit.coordinates), oriented(constrained.fitted))
    assert_close(fit.eigenvalues, constrained.eigenvalues)
    assert_close(oriented(fit.y_loadings), oriented(constrained.loadings))


@pytest.mark.parametrize("method", METHODS)
class TestHardInput:
    @pytest.mark.parametrize("shape", [(200, 12, 3), (25, 60, 3)])
    def test_layouts_and_types_make_no_difference(self, method, shape):
        x, y = (np.round(t).clip(8) - 8 for t in tables(*shape))
        y += np.arange(len(y))[:, None] % 3
        for count in 3, "cv":
            expected = method(x, y, count).coefficients
            for kind in np.asfortranarray, sparse.csr_array, sparse.csc_array, np.int16:
                assert_close(method(kind(x), kind(y), count).coefficients, expected)

    @pytest.mark.parametrize("scale", [True, False])
    @pytest.mark.parametrize("shape", [(200, 12, 3), (25, 60, 3)])
    def test_units_and_offsets_cost_nothing(self, method, shape, scale):
        x, y = (np.round(t * 64) / 64 for t in tables(*shape))
        expected = method(x, y, 3, scale=scale).coefficients
        assert_close(method(x + 2**22, y - 2**22, 3, scale=scale).coefficients, expected, 1e-8)
        for unit in 1e-120, 1e120:
            assert_close(method(x * unit, y, 3, scale=scale).coefficients * unit, expected)
            assert_close(method(x, y * unit, 3, scale=scale).coefficients / unit, expected)

    @pytest.mark.parametrize("dtype", [np.float64, np.float32])
    @pytest.mark.parametrize("copies", [3, 40])
    def test_collinear_columns_are_handled_by_rank(self, method, copies, dtype):
        free, y = tables(30, 4, 8)
        mixes = free @ np.random.default_rng(1).normal(size=(4, copies))
        x = np.column_stack([free, mixes, np.full(30, 0.1)]).astype(dtype)
        with pytest.warns(ordinate.EmptyAxesWarning, match="only 4 of the 6"):
            fit = method(x, y, 6)
        with_ones = np.column_stack([free, np.ones(30)])
        fitted = with_ones @ np.linalg.lstsq(with_ones, y)[0]
        assert_close(fit.predict(x), fitted, 1e-9 if dtype == np.float64 else 1e-5)
        assert not fit.coordinates[:, 4:].any()
        assert not fit.coefficients[-1].any()
        assert np.abs(fit.coefficients).max() < 10

    def test_the_condition_is_not_squared(self, method):
        x = np.vander(np.linspace(1, 2, 60), 7)[:, :-1]
        slopes = np.random.default_rng(0).normal(size=(6, 6))
        y = x @ slopes
        if method is reduced_rank_regression:  # Its last axes would be only rounding.
            slopes = np.outer(slopes[0], [1, 2])
            assert_close(method(x, x @ slopes, 1).coefficients, slopes, 1e-8)
        else:
            assert_close(method(x, y, 6).predict(x), y)
        if method is pcr:
            assert_close(method(x, y, 6).coefficients, slopes, 1e-8)

    def test_columns_of_very_different_sizes(self, method):
        x, y = tables(100, 4, 4)
        units = np.array([1e5, 1, 1e-5, 1])
        expected = np.linalg.lstsq(x - x.mean(axis=0), y)[0]
        assert_close(method(x * units, y, 4, scale=False).coefficients * units[:, None], expected)


def test_pls_goes_on_after_it_has_converged():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(20_000, 20))
    y = x @ rng.normal(size=20) + rng.normal(size=20_000)
    fit = pls(x, y, 18)
    assert_close(fit.coefficients, np.linalg.lstsq(x - x.mean(axis=0), y)[0], 1e-12)
    assert_close(np.corrcoef(fit.coordinates.T), np.eye(18))
    assert_close(fit.weights.T @ fit.weights, np.eye(18))


def test_pls_of_an_orthogonal_design_has_one_axis():
    x = np.array([[a, b, c] for a in (0, 1) for b in (0, 1) for c in (0, 1)])
    with pytest.warns(ordinate.EmptyAxesWarning, match="only 1 of the 2"):
        assert_close(pls(x, x @ [0.1, 0.7, 0.3], 2).coefficients, [0.1, 0.7, 0.3])


def test_pls_of_a_wide_table_with_a_steep_spectrum():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(40, 12)) * 0.25 ** np.arange(12) @ rng.normal(size=(12, 300))
    y = rng.normal(size=(40, 1))
    assert_close(pls(x, y, 9).coefficients, by_deflation(x, y, 9, True))


@pytest.mark.parametrize("method", METHODS)
class TestCrossValidation:
    @pytest.mark.parametrize("scale", [True, False])
    @pytest.mark.parametrize("case", ["tall", "long rows", "wide", "one odd row", "wide y"])
    def test_it_is_that_of_separate_fits(self, method, case, scale):
        shapes = {"long rows": (330, 301, 4), "wide": (30, 50, 4), "wide y": (40, 6, 70)}
        x, y = tables(*shapes.get(case, (120, 9, 4)))
        if case == "one odd row":
            x[7, 2] = 1e7
        fit = method(x, y, "cv", scale=scale, folds=4, max_components=4)
        folds, errors = fit.cross_validation.folds, np.zeros((5, *y.shape))
        assert np.ptp(np.bincount(folds, minlength=4)) <= 1
        for out in folds == np.arange(4)[:, None]:
            errors[:, out] = y[out] - y[~out].mean(axis=0)
            for k in range(1, 5):
                slopes = by_lapack(method, x[~out], y[~out], k, scale)
                errors[k, out] -= (x[out] - x[~out].mean(axis=0)) @ slopes
        assert_close(fit.cross_validation.rmse, np.sqrt((errors**2).mean(axis=1)))
        units = y.std(axis=0) if scale else np.ones(y.shape[1])
        q2 = 1 - ((errors / units) ** 2).mean(axis=1).sum(axis=1) / (y / units).var(axis=0).sum()
        assert_close(fit.cross_validation.q2, q2)
        assert fit.n_components == 1 + q2[1:].argmax()
        assert_close(fit.coefficients, by_lapack(method, x, y, fit.n_components, scale))

    def test_the_seed_alone_sets_the_folds(self, method):
        x, y = tables(60, 5, 2)
        folds = [
            method(x, y, "cv", seed=seed, n_threads=threads).cross_validation.folds
            for seed, threads in [(0, 1), (0, 7), (1, 1)]
        ]
        assert np.array_equal(folds[0], folds[1])
        assert not np.array_equal(folds[0], folds[2])

    def test_a_column_may_be_constant_in_a_fold(self, method):
        x, y = tables(12, 3, 2)
        x[:, 0] = y[:, 0] = np.arange(12) == 3
        errors = method(x, y, "cv", folds=100).cross_validation
        assert len(set(errors.folds)) == 12
        assert np.isfinite(errors.rmse).all()
        assert (errors.rmse[:, 0] >= np.sqrt(1 / 12) - 1e-12).all()


@pytest.mark.parametrize("threads", [1, 5])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("shape", [(6003, 301, 2), (203, 3001, 1)])
def test_pls_by_passes(shape, dtype, order, threads):
    x, y = tables(*shape)
    x = x.astype(dtype, order)
    fit, expected = pls(x, y, 2, n_threads=threads), by_deflation(x.astype(float), y, 2, True)
    assert_close(fit.coefficients, expected)
    assert_close(fit.coordinates, fit.transform(x))
    tried = pls(x, y, "cv", folds=3, max_components=2, n_threads=threads)
    assert_close(tried.coefficients, expected)


def test_pls_leaves_out_each_row_of_a_wide_table():
    x, y = tables(33, 200, 1)
    x[5, 0] = 1e6
    errors = []
    for out in np.eye(33, dtype=bool):
        slopes = by_deflation(x[~out], y[~out], 3, True)
        errors.append(y[out] - y[~out].mean() - (x[out] - x[~out].mean(axis=0)) @ slopes)
    found = pls(x, y, "cv", folds=33, max_components=3).cross_validation
    assert_close(found.rmse[3, 0], np.sqrt(np.mean(np.square(errors))))


def test_cross_validation_goes_past_the_best_number():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(900, 130)) * np.linspace(3, 1, 130)
    fit = pcr(x, x @ rng.normal(size=130) + rng.normal(size=900) / 100, "cv", scale=False)
    assert fit.n_components == 130


class TestInterface:
    x, y = tables(30, 4, 2)
    names = tuple(f"s{i}" for i in range(30))
    frame, responses = pd.DataFrame(x, names, list("abcd")), pd.DataFrame(y, names, ["u", "v"])

    def test_rows_and_columns_are_matched_by_label(self):
        expected = by_deflation(self.x, self.y, 2, True)
        fit = pls(self.frame, self.responses[::-1], 2)
        assert_close(fit.to_pandas("coefficients").loc[list("abcd"), ["u", "v"]], expected)
        assert_close(fit.predict(self.frame[list("dcba")].assign(note="x")), fit.predict(self.x))
        x, y = (pl.from_pandas(f.reset_index()) for f in (self.frame, self.responses[::-1]))
        assert_close(pls(x, y, 2, labels="index").coefficients, expected)
        with pytest.raises(ValueError, match="'s0' is missing from the index of the table y"):
            pls(self.frame, self.responses[1:], 2)

    @pytest.mark.parametrize("kind", [list, np.array, pd.Series, pl.Series, pd.Index])
    def test_a_vector_gives_vectors(self, kind):
        fit = pls(self.x, kind(self.y[:, 0].tolist()), "cv")
        assert fit.coefficients.shape == (4,)
        assert fit.predict(self.x).shape == (30,)
        assert fit.cross_validation.rmse.shape == (5,)
        assert np.shape(fit.predict(self.x[0])) == np.shape(fit.intercept) == np.shape(fit.r2) == ()

    def test_folds_may_be_groups(self):
        groups = pd.Series(list("xyz" * 10), self.names)[::-1]
        fit = pls(self.frame, self.responses, "cv", folds=groups)
        assert fit.cross_validation.folds.tolist() == [0, 1, 2] * 10

    @pytest.mark.parametrize("method", METHODS)
    def test_it_is_stored_and_saved(self, method, tmp_path):
        for y in self.responses, self.responses.u:
            fit = method(self.frame, y, "cv")
            fit.save_model(tmp_path / "m")
            for other in ordinate.load_model(tmp_path / "m"), pickle.loads(pickle.dumps(fit)):
                assert np.array_equal(other.predict(self.frame), fit.predict(self.frame))
                assert np.array_equal(other.coefficients, fit.coefficients)
                assert other.y_columns == fit.y_columns

    def test_it_prints_and_writes(self, tmp_path):
        fit = pls(self.frame, self.responses, "cv")
        assert f"R² = {fit.r2.mean():.4f}, and Q²" in repr(fit)
        assert list(fit.cross_validation.to_pandas()) == ["q2", "rmse of u", "rmse of v"]
        assert fit.to_pandas("vip").index.tolist() == list("abcd")
        for suffix in "html", "csv", "txt":
            fit.write(tmp_path / f"a.{suffix}")
        assert "Coefficients" in (tmp_path / "a.html").read_text("utf-8")
        noise = np.random.default_rng(3).normal(size=30)
        assert "no better than the mean" in repr(pls(self.x, noise, "cv"))

    @pytest.mark.parametrize(
        ("change", "message"),
        [
            ({"y": y[1:]}, "the table y must have 30 rows, got 29"),
            (
                {"y": responses.mask(responses == y[2, 1])},
                r"cell \('s2', 'v'\) is missing \(NaN\)$",
            ),
            ({"x": frame.replace(x[3, 1], np.inf)}, r"cell \('s3', 'b'\) is infinite"),
            ({"y": responses.assign(v="text")}, "column 'v' is not numeric"),
            ({"y": np.ones(30)}, "every column of y is constant"),
            ({"n_components": 5}, "n_components must be from 1 to 4 for 4 columns, got 5"),
            ({"n_components": "kaiser"}, 'must be a number or "cv"'),
            ({"n_components": "cv", "folds": 1}, "folds must be at least 2"),
            ({"n_components": "cv", "folds": [0] * 30}, "folds must each leave at least 2 rows"),
            ({"n_components": "cv", "folds": [None, *range(29)]}, "folds has none for row 0"),
            ({"n_components": "cv", "max_components": 0}, "max_components must be at least 1"),
        ],
    )
    def test_bad_input_is_named(self, change, message):
        with pytest.raises(ValueError, match=message):
            pls(**{"x": self.frame, "y": self.responses, "n_components": 2} | change)
