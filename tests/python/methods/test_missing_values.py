import dask.array as da
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import squareform
from sklearn.metrics.pairwise import nan_euclidean_distances

import ordinate
from ordinate import pairwise_distances, pca
from support import assert_close, descending, from_r, gower, quiet_pcoa

R = from_r("course")
GAPPY, WIDE = np.array(R["gappy"], float), np.array(R["wide_gappy"], float)


@pytest.mark.parametrize(
    ("name", "table", "options"),
    [
        ("two", GAPPY, {}),
        ("two", GAPPY, {"ddof": 1, "solver": "krylov"}),
        ("four", GAPPY, {"n_components": 4}),
        ("centred", GAPPY, {"scale": False}),
        ("weighted", GAPPY, {"weights": R["weights"]}),
        ("wide", WIDE, {"n_components": 4}),
    ],
)
def test_it_gives_the_table_of_missmda(name, table, options):
    fit, expected = pca(table, missing="iterative", **options), np.array(R["imputed"][name])
    assert_close((fit.imputed - fit.mean) / fit.scale, (expected - fit.mean) / fit.scale, 1e-8)
    assert np.array_equal(fit.imputed[~np.isnan(table)], table[~np.isnan(table)])
    assert_close(fit.coordinates, pca(expected, **{"n_components": 2} | options).coordinates, 1e-8)
    assert_close(fit.transform(table), fit.coordinates, 1e-8)
    assert_close(fit.transform(table[4]), fit.coordinates[4], 1e-8)
    assert_close(fit.squared_residuals(table), fit.squared_residuals(expected), 1e-8)


def test_a_table_of_low_rank_comes_back_whole():
    rng = np.random.default_rng(0)
    whole = rng.normal(size=(300, 2)) @ rng.normal(size=(2, 12)) + 100
    gappy = np.where(rng.random(whole.shape) < 0.2, np.nan, whole)
    fit = pca(gappy[:200], 2, missing="iterative")
    assert_close(fit.imputed - 100, whole[:200] - 100, 1e-7)
    assert_close(fit.inverse_transform(fit.transform(gappy[200:])) - 100, whole[200:] - 100, 1e-7)
    assert not fit.transform(np.full(12, np.nan)).any()


def test_it_serves_every_kind_of_input_and_result(tmp_path):
    expected = pca(np.array(R["imputed"]["two"]), 2)
    frame = pd.DataFrame(GAPPY, columns=list("abcdefghij")).assign(group=list("xy" * 21)[:41])
    frame.loc[41] = frame.loc[4]
    fit = pca(frame, missing="iterative", supplementary=["group"], supplementary_rows=[41])
    assert_close(fit.to_pandas("imputed")["c"], np.array(R["imputed"]["two"])[:, 2])
    assert_close(fit.supplementary_rows.cos2[0], expected.cos2[4], 1e-8)
    fit.save_model(tmp_path / "m")
    for other in (
        ordinate.load_model(tmp_path / "m"),
        ordinate.pca_model(GAPPY, missing="iterative"),
        pca(sparse.csc_array(GAPPY), missing="iterative"),
    ):
        assert_close(other.transform(sparse.csr_array(GAPPY)), expected.coordinates, 1e-8)
    rough = pca(GAPPY.astype(np.float32), missing="iterative", dtype=np.float32)
    assert rough.imputed.dtype == np.float32
    assert_close(rough.coordinates, expected.coordinates, 1e-4)
    assert_close(fit.rotated().transform(GAPPY), expected.rotated().coordinates, 1e-7)


def test_a_constant_column_keeps_its_value():
    table = np.column_stack([GAPPY, [np.nan, *[7.5] * 40]])
    with pytest.warns(ordinate.OrdinateWarning, match="constant columns"):
        assert pca(table, missing="iterative").imputed[0, -1] == 7.5


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (GAPPY, {"missing": "error"}, r'is missing \(NaN\): a PCA fitted with missing="iterative"'),
        (GAPPY, {"n_components": 10}, "n_components must be from 1 to 9"),
        (GAPPY, {"n_components": "kaiser"}, "n_components must be a number"),
        (GAPPY, {"center": False}, "only if the table is centred"),
        (GAPPY[:, :1], {}, "at least 3 rows and 2 columns"),
        (np.where(GAPPY[0, 1] == GAPPY, np.inf, GAPPY), {}, r"cell \(0, 1\) is infinite"),
        (GAPPY * [np.nan, *[1] * 9], {}, "so is all of its column"),
        (da.from_array(GAPPY), {}, "needs the whole table in one place"),
    ],
)
def test_bad_input_is_named(table, options, message):
    with pytest.raises(ValueError, match=message):
        pca(table, **{"missing": "iterative"} | options)


def test_only_that_method_keeps_a_table():
    with pytest.raises(ValueError, match='pass missing="iterative"'):
        _ = pca(GAPPY, missing="mean").imputed


class TestNanEuclidean:
    @pytest.mark.parametrize("shape", [(41, 10), (150, 3), (9, 900)])
    @pytest.mark.parametrize("share", [0, 0.4])
    def test_it_is_scikit_learns(self, shape, share):
        rng = np.random.default_rng(0)
        table = np.where(rng.random(shape) < share, np.nan, rng.integers(9, size=shape))
        expected = nan_euclidean_distances(table)
        found = pairwise_distances(table, "nan_euclidean")
        assert_close(found, squareform(expected, checks=False), 1e-13)
        for unit in 1e-200, 1e200:
            assert_close(pairwise_distances(table * unit, "nan_euclidean") / unit, found, 1e-13)
        for count in 2, len(table):
            other = sparse.csr_array(table[:count])
            across = pairwise_distances(table, "nan_euclidean", other=other)
            assert_close(across, expected[:, :count], 1e-13)

    def test_its_map_places_rows_with_gaps(self):
        expected = descending(gower(nan_euclidean_distances(GAPPY)))[:2]
        for table in GAPPY, da.from_array(GAPPY, (20, -1)):
            fit = quiet_pcoa(table, 2, metric="nan_euclidean", spectrum="top")
            assert_close(fit.eigenvalues, expected)
            assert_close(fit.transform(GAPPY[:5]), fit.coordinates[:5])


@pytest.mark.parametrize("seed", range(12))
def test_a_small_table_with_many_gaps_reaches_a_fixed_point(seed):
    rng = np.random.default_rng(seed)
    table = rng.normal(size=(12, 2)) @ rng.normal(size=(2, 4)) + rng.normal(size=(12, 4))
    gaps = rng.random(table.shape) < 0.35
    fit = pca(np.where(gaps, np.nan, table), 3, missing="iterative")
    z = (fit.imputed - fit.imputed.mean(axis=0)) / fit.imputed.std(axis=0)
    values, axes = np.linalg.eigh(z.T @ z / 12)
    rebuilt = z @ axes * (1 - values[0] / values) @ axes.T  # Here the noise is the last eigenvalue.
    assert_close(z[gaps], rebuilt[gaps], 1e-4)
