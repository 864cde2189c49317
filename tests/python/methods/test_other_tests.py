"""permdisp, mantel and envfit."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import pdist, squareform

import ordinate
from ordinate import envfit, mantel, permdisp
from study import ABOUT, BRAY, COUNTS, FREE, NAMES, VEGAN
from support import assert_close, bray_curtis, quiet_pcoa

OTHER = np.array(VEGAN["other"])


@pytest.mark.parametrize(("center", "tolerance"), [("centroid", 1e-9), ("median", 1e-4)])
def test_permdisp_is_vegans(center, tolerance):
    found, expected = (
        permdisp(BRAY, ABOUT.soil, center=center, permutations=FREE),
        VEGAN["permdisp"][center],
    )
    assert_close(found.distances, expected["distances"], tolerance)
    assert found.f == pytest.approx(expected["f"], rel=10 * tolerance)
    assert found.p_value == expected["p"]
    assert_close(found.group_distances, pd.Series(found.distances).groupby(ABOUT.soil).mean())
    assert list(found.to_pandas().df) == [3, 26, 29]


def test_on_a_line_permdisp_is_levenes_test():
    rng = np.random.default_rng(0)
    groups, x = rng.integers(3, size=50), rng.normal(size=50)
    for center, name in ("median", "median"), ("centroid", "mean"):
        expected = stats.levene(*(x[groups == g] for g in range(3)), center=name).statistic
        assert permdisp(x[:, None], groups, metric="euclidean", center=center).f == pytest.approx(
            expected, rel=1e-9
        )


def test_medians_that_are_known():
    """A convex quadrilateral's is where its diagonals cross, and an obtuse triangle's a corner."""
    points = np.array([[0, 0], [4, 0], [5, 5], [0, 4], [9, 9], [19, 10], [0, 10], [7, 7.0]])
    found = permdisp(pdist(points), list("aaaabbbc"))
    medians = np.repeat([[2, 2], [9, 9], [7, 7]], [4, 3, 1], axis=0)
    assert_close(found.distances, np.hypot(*(points - medians).T))


def test_groups_of_two_have_no_spread_to_test():
    with pytest.raises(ValueError, match="groups of two"):
        permdisp(BRAY, np.arange(30) // 2, center="centroid")


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_mantel_is_vegans(method):
    expected = VEGAN["mantel"][method]
    order = np.random.default_rng(0).permutation(30)
    shuffled = pd.DataFrame(squareform(OTHER), NAMES, NAMES).iloc[order, order]
    more = shuffled.reindex(index=[*shuffled, "x"], columns=[*shuffled, "x"], fill_value=0)
    table, options = pd.DataFrame(COUNTS, NAMES), {"method": method, "permutations": FREE}
    for found in (
        mantel(BRAY, squareform(OTHER), **options),
        mantel(table, shuffled, metric=("braycurtis", None), **options),
        mantel(table, more, metric=("braycurtis", None), **options),
    ):
        assert found.statistic == pytest.approx(expected["statistic"], rel=1e-9)
        assert found.p_value == expected["p"]


@pytest.mark.parametrize("n", [3, 17, 150])
def test_mantels_close_calls_are_settled_exactly(n):
    rng = np.random.default_rng(n)
    points = rng.normal(size=(n, 3))
    points[1] = points[0] + 1e-5
    a, b = squareform(pdist(points)), pdist(rng.normal(size=(n, 2)))
    orders = rng.permuted(np.tile(np.arange(n), (70, 1)), axis=1)
    orders[:2] = np.arange(n), [1, 0, *range(2, n)]
    r = np.array([np.corrcoef(squareform(a[np.ix_(o, o)]), b)[0, 1] for o in orders])
    found = mantel(a, b, permutations=orders[1:])
    assert found.statistic == pytest.approx(r[0], rel=1e-9)
    assert found.p_value == np.mean(r >= r[0] - 2**-26)


def test_mantel_names_the_matrix_at_fault():
    bad = pd.DataFrame(squareform(OTHER), NAMES, NAMES)
    bad.loc["s1", "s2"] = bad.loc["s2", "s1"] = -1
    with pytest.raises(ordinate.CellError, match=r"\('s1', 's2'\) of the second matrix"):
        mantel(BRAY, bad)
    with pytest.raises(ValueError, match="second matrix has the same distance"):
        mantel(BRAY, np.ones_like(BRAY))
    with pytest.raises(ValueError, match="same objects, got 30 and 3"):
        mantel(BRAY, [1, 2, 3])


@pytest.mark.parametrize("is_weighted", [False, True])
def test_envfit_is_vegans(is_weighted):
    reference = VEGAN["weighted"] if is_weighted else VEGAN
    fit = quiet_pcoa(BRAY, 3, weights=VEGAN["weights"] if is_weighted else None)
    signs = np.sign((fit.coordinates * reference["map"]).sum(axis=0))[[0, 2]]
    found, expected = envfit(fit, ABOUT, axes=(1, 3), permutations=FREE), reference["envfit"]
    assert_close(found.r2, [expected["r2"][name] for name in ABOUT])
    assert_close(found.p_value, [expected["p"][name] for name in ABOUT], 1e-14)
    assert_close(found.to_pandas().loc[["ph", "depth"], ["PC1", "PC3"]] * signs, expected["arrows"])
    assert np.isnan(found.arrows[0]).all()
    assert_close(found.centroids.coordinates[:, [0, 2]] * signs, expected["centroids"])


def test_envfit_takes_strata_by_name():
    fit = quiet_pcoa(BRAY, 2)
    named = envfit(fit, ABOUT[["block", "ph", "soil"]], strata="block")
    given = envfit(fit, ABOUT[["ph", "soil"]], strata=ABOUT.block)
    assert named.to_pandas().equals(given.to_pandas())
    assert named.centroids.labels == given.centroids.labels


def test_envfit_names_faults():
    fit = quiet_pcoa(BRAY, 2, labels=NAMES)
    with pytest.raises(ordinate.CellError, match=r"\('s29', 'ph'\) is missing"):
        envfit(fit, ABOUT.assign(ph=ABOUT.ph[:29]).set_axis(NAMES))
    with pytest.raises(ValueError, match="axes must be some of the result's 1 to 2"):
        envfit(fit, ABOUT.values[:, [1]], axes=(1, 3))


def test_threads_change_no_bit():
    a, b, rng = bray_curtis(600), bray_curtis(600, 1), np.random.default_rng(0)
    about = pd.DataFrame({"g": rng.choice(list("abc"), 600), "x": rng.normal(size=600)})
    fit = quiet_pcoa(a, 2)
    for test, arguments, options in (
        (permdisp, (a, about.g), {}),
        (permdisp, (a, about.g), {"center": "centroid"}),
        (mantel, (a, b), {"method": "spearman"}),
        (envfit, (fit, about), {}),
        (ordinate.pairwise_permanova, (a, about.g), {}),
        (ordinate.rda(a[:, :90], about).anova, ("margin",), {}),
    ):
        first, *others = (
            test(*arguments, permutations=199, n_threads=t, **options).to_pandas()
            for t in (1, 2, 7)
        )
        assert all(map(first.equals, others)), test
