"""Rounding is no structure, and the ends of the range give the right value or an error."""

import math
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

import ordinate
from ordinate import pairwise_distances
from support import assert_close, descending

RNG = np.random.default_rng(0)
POINTS = RNG.normal(size=(200, 3)) * [3, 2.5, 1]


def nearly_constant(dtype, level=1.0, units=4):
    column = np.full(len(POINTS), level, dtype)
    return column + (np.arange(len(POINTS)) % (units + 1) * np.spacing(column)).astype(dtype)


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.float16])
@pytest.mark.parametrize("level", [1, 3000])
@pytest.mark.parametrize("form", ["array", "sparse", "mixed frame"])
def test_a_column_that_is_constant_but_for_rounding(dtype, level, form):
    points = POINTS.astype(dtype).astype(float)
    table = np.c_[points.astype(dtype), nearly_constant(dtype, level)]
    if form == "mixed frame":
        table = pd.DataFrame(points).assign(total=table[:, 3])
    elif form == "sparse" and dtype != np.float16:
        table = scipy.sparse.csr_array(table)
    with pytest.warns(ordinate.OrdinateWarning, match="constant columns"):
        fit = ordinate.pca(table)
    assert_close(fit.eigenvalues, descending(np.corrcoef(points.T)))
    assert not fit.loadings[3].any()
    assert np.isnan(fit.project_variables(table).correlations[3]).all()
    expected = pdist(points / np.ptp(points, axis=0), "cityblock") / 4
    assert_close(pairwise_distances(table, "gower"), expected)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(("columns", "total"), [(30, 1), (1000, 1), (100, 100)])
def test_a_sum_of_proportions_is_constant(dtype, columns, total):
    shares = total * np.random.default_rng(1).dirichlet(np.ones(columns), 200).astype(dtype)
    table = np.c_[POINTS.astype(dtype), np.cumsum(shares, axis=1)[:, -1]]
    assert np.ptp(table[:, 3]) > 0
    with pytest.warns(ordinate.OrdinateWarning, match="constant columns"):
        assert ordinate.pca(table).total_inertia == pytest.approx(3)


def test_a_float32_column_of_totals_adds_no_axis():
    points = POINTS.astype(np.float32)
    assert len(ordinate.pca(np.c_[points, points.sum(axis=1)]).eigenvalues) == 3


def test_small_cosine_distances_have_the_rounding_of_1():
    rows = np.r_[POINTS, POINTS] / 100 + 1
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    distances = 1 - rows @ rows.T
    assert np.triu(distances, 1).min() < -16 * np.finfo(float).eps * distances.max()
    fit = ordinate.pcoa(distances, 2, correction="sqrt")
    assert_close(fit.eigenvalues, 399 / 2 * descending(np.cov(rows.T))[:2])


def test_a_small_range_that_is_more_than_rounding_counts():
    whole = pd.DataFrame(POINTS).assign(k=2**52 + np.arange(200) % 2)
    years = pd.DataFrame(POINTS).assign(k=np.float16(2015 + np.arange(200) % 8))
    for table in np.c_[POINTS, nearly_constant(float, units=40)], whole, years:
        assert ordinate.pca(table).total_inertia == pytest.approx(4)


@pytest.mark.parametrize(("dtype", "offset"), [(np.float32, 100), (np.float64, 1e5)])
@pytest.mark.parametrize("correction", [None, "lingoes"])
def test_a_kernel_far_from_the_origin(dtype, offset, correction):
    far = (POINTS + offset).astype(dtype)
    fit = ordinate.pcoa(far @ far.T, similarity="kernel", correction=correction)
    assert_close(fit.eigenvalues, 199 * descending(np.cov(POINTS.T)), 1e-4)
    assert fit.min_eigenvalue == fit.correction_constant == 0


@pytest.mark.parametrize(("similarity", "power"), [("one-minus", 1), ("sqrt-one-minus", 2)])
def test_similarities_near_1(similarity, power):
    close = (1 - 1e-3 * (pdist(POINTS) / 20) ** power).astype(np.float32)
    assert len(ordinate.pcoa(close, similarity=similarity).eigenvalues) == 3


def test_a_kernel_that_is_all_rounding_is_refused():
    far = POINTS + 1e4
    with pytest.raises(ValueError, match="no more than their rounding"):
        ordinate.pcoa((far @ far.T).astype(np.float32), similarity="kernel")


@pytest.mark.parametrize("rule", ["kaiser", "jolliffe", "cattell", "broken-stick"])
@pytest.mark.parametrize("correction", [None, "lingoes", "cailliez"])
@pytest.mark.parametrize("decimals", [10, 7])
def test_rounded_distances_keep_as_many_axes(rule, correction, decimals):
    exact = ordinate.choose_components(ordinate.pcoa(pdist(POINTS)), rule)
    assert rule != "kaiser" or exact == 2
    rounded = pdist(POINTS).round(decimals)
    assert ordinate.choose_components(ordinate.pcoa(rounded, correction=correction), rule) == exact
    assert len(ordinate.pcoa(rounded, rule, correction=correction).eigenvalues) == max(1, exact)


@pytest.mark.parametrize("size", [1e170, 1e300, 1.7e308])
@pytest.mark.parametrize("form", [np.array, scipy.sparse.csr_array, scipy.sparse.csc_array])
@pytest.mark.parametrize("zeros", [0, 50])
def test_one_huge_cell_leaves_the_other_distances(size, form, zeros):
    table = np.c_[POINTS[:12] / 1e6, np.zeros((12, zeros))]
    table[0, 0] = size
    expected = np.array([math.dist(a, b) for a, b in combinations(table, 2)])
    assert_allclose(pairwise_distances(form(table), "euclidean"), expected, rtol=1e-13)
    to_second = pairwise_distances(form(table), "euclidean", other=form(table[1:2]))
    assert_allclose(to_second[2:, 0], expected[11:21], rtol=1e-13)
    for metric in "cityblock", "braycurtis":
        found = pairwise_distances(form(abs(table)), metric)
        assert_allclose(found, pdist(abs(table), metric), rtol=1e-13)


def test_a_distance_that_cannot_be_stored_is_refused():
    with pytest.raises(ValueError, match="too large for a double"):
        pairwise_distances([[1e308], [-1e308]], "euclidean")
    for size, problem in (1e60, "large"), (1e-60, "small"):
        with pytest.raises(ValueError, match=f"too {problem} for float32"):
            pairwise_distances(POINTS * size, "cityblock", dtype=np.float32)
    assert_close(pairwise_distances([[1e308], [-1e308], [0]], "gower"), [1, 0.5, 0.5])


@pytest.mark.parametrize("kind", ["metric", "ordinal"])
def test_mds_near_the_largest_double(kind):
    distances = pdist(POINTS[:10, :2])
    distances /= distances.max()
    fit = ordinate.mds(distances * 1.7e308, kind=kind)
    assert_close(pdist(fit.coordinates / 1.7e308), distances, 1e-6)


def test_one_huge_distance_does_not_tie_the_others():
    distances = pdist(POINTS[:30, :2])
    huge = np.where(distances == distances.max(), 1e170, distances)
    fit = ordinate.mds(huge, kind="ordinal", n_starts=5)
    assert np.corrcoef(pdist(fit.coordinates / 1e170), distances)[0, 1] > 0.99
