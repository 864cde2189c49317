"""Distances against SciPy, vegan and cluster, and PCoA straight from a table."""

import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist, pdist, squareform

import ordinate
from ordinate import pairwise_distances
from support import assert_close, community, from_r, quiet_pcoa, shared_file

METRICS = ["euclidean", "cityblock", "cosine", "braycurtis", "jaccard", "hellinger"]
MORE_METRICS = ["aitchison", "correlation", "hamming", "canberra", "dice"]
FORMS = [np.asarray, np.asfortranarray, scipy.sparse.csr_array, scipy.sparse.csc_array]
R = from_r("distances")


def by_scipy(a, b, metric):
    if metric == "aitchison":
        return cdist(*(np.log1p(x) - np.log1p(x).mean(axis=1, keepdims=True) for x in (a, b)))
    if metric in ("jaccard", "dice"):
        return cdist(a > 0, b > 0, metric)
    if metric == "hellinger":
        return cdist(*(np.sqrt(x / x.sum(axis=1, keepdims=True)) for x in (a, b)))
    return cdist(a, b, metric)


def counts(n, p, density, seed=0):
    rng = np.random.default_rng(seed)
    table = rng.integers(1, 50, (n, p)) * (rng.random((n, p)) < density)
    table[np.arange(n), rng.integers(p, size=n)] += 1
    return table


@pytest.mark.parametrize("metric", METRICS)
def test_vegan(metric):
    assert_allclose(pairwise_distances(R["counts"], metric), R["vegan"][metric], rtol=1e-12)


@pytest.mark.parametrize("metric", METRICS + MORE_METRICS)
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("density", [0.03, 0.7])
def test_scipy(metric, form, density):
    a, b = counts(131, 203, density), counts(53, 203, density, seed=1)
    if metric in ("euclidean", "cityblock", "cosine", "correlation", "hamming", "canberra"):
        a, b = a * np.resize([1, -0.5, 2], a.shape), -b
    a[7] = a[3]
    found = pairwise_distances(form(a), metric)
    assert_allclose(found, squareform(by_scipy(a, a, metric), checks=False), rtol=1e-12, atol=1e-15)
    assert squareform(found)[3, 7] == 0
    assert_allclose(
        pairwise_distances(form(a), metric, other=b), by_scipy(a, b, metric), rtol=1e-12
    )
    assert_allclose(
        pairwise_distances(form(a), metric, other=b[:1]), by_scipy(a, b[:1], metric), rtol=1e-12
    )
    assert np.array_equal(pairwise_distances(form(a), metric, dtype="f4"), found.astype("f4"))


@pytest.mark.parametrize("metric", MORE_METRICS)
def test_a_wide_table_is_taken_in_runs(metric):
    table = counts(40, 40_003, 0.6)
    expected = squareform(by_scipy(table, table, metric), checks=False)
    assert_allclose(pairwise_distances(table, metric), expected, rtol=1e-11)


@pytest.mark.parametrize("metric", ["braycurtis", "euclidean", "cosine", "aitchison", "canberra"])
def test_rare_common_and_heavy_features_together(metric):
    table = counts(331, 1500, np.geomspace(0.002, 1, 1500) ** 1.5)
    table[9] = table[200]
    expected = by_scipy(table, table, metric)
    assert_close(pairwise_distances(table, metric), squareform(expected, checks=False), 1e-13)
    assert_close(pairwise_distances(table[:70], metric, other=table), expected[:70], 1e-13)


def test_manhattan_is_cityblock():
    assert_allclose(pairwise_distances(R["counts"], "manhattan"), R["vegan"]["cityblock"])


def test_aitchison():
    study = from_r("community")
    table = pd.DataFrame(study["counts"])
    assert_close(pairwise_distances(table, "aitchison", pseudocount=0.5), study["aitchison"], 1e-13)
    assert_close(
        pairwise_distances(table + 0.5, "aitchison", pseudocount=0), study["aitchison"], 1e-13
    )
    with pytest.raises(ordinate.CellError, match="pseudocount"):
        pairwise_distances(table, "aitchison", pseudocount=0)
    with pytest.raises(ValueError, match="pseudocount is only for Aitchison's"):
        pairwise_distances(table, "euclidean", pseudocount=2)
    fit = ordinate.pcoa(table, 3, metric="aitchison")
    assert_close(fit.transform(table.assign(unseen=5).iloc[:, ::-1]), fit.coordinates)


def test_a_constant_row_has_no_correlation():
    with pytest.raises(ordinate.CellError, match=r"row 1 .*constant"):
        pairwise_distances([[1, 2, 3], [0.1, 0.1, 0.1], [3, 1, 2]], "correlation")


def test_every_small_size():
    for n in range(1, 75):
        table = counts(n, 1 + n % 11, 0.8)
        assert_allclose(pairwise_distances(table, "cityblock"), pdist(table, "cityblock"))
        assert pairwise_distances(table, "cityblock", other=table[:0]).shape == (n, 0)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "braycurtis"])
@pytest.mark.parametrize("zeros", [0, 500])
def test_nearly_identical_rows_far_from_the_origin(metric, zeros):
    table = np.c_[1e8 + np.random.default_rng(0).random((30, 20)) / 1000, np.zeros((30, zeros))]
    found = pairwise_distances(scipy.sparse.csr_array(table), metric)
    assert_allclose(found, pdist(table, metric), rtol=1e-12)


def test_cosine_of_a_tiny_angle():
    assert_allclose(pairwise_distances([[1, 0], [1, 1e-9]], "cosine"), 5e-19, rtol=1e-12)


@pytest.mark.parametrize("metric", [*METRICS, *MORE_METRICS[1:], "gower"])
@pytest.mark.parametrize("unit", [1e-250, 1e250])
def test_units(metric, unit):
    table = counts(20, 30, 0.5)
    factor = unit if metric in ("euclidean", "cityblock") else 1
    expected = pairwise_distances(table, metric) * factor
    assert_allclose(pairwise_distances(table * unit, metric), expected, rtol=1e-12)


def test_gower_is_daisy():
    columns = R["mixed"] | {"smoker": [v and v == "TRUE" for v in R["mixed"]["smoker"]]}
    frame = pd.DataFrame(columns).astype({"colour": "category", "smoker": "boolean"})
    pl = pytest.importorskip("polars")
    for table in frame, pl.DataFrame(columns, strict=False), columns:
        assert_allclose(pairwise_distances(table, "gower"), R["daisy"], rtol=1e-12)


def test_gower_of_new_rows_and_of_rows_that_share_nothing():
    fitted = pd.DataFrame({"size": [0, 10, np.nan], "kind": ["a", None, "b"]})
    new = pd.DataFrame({"kind": ["b", "c"], "size": [30, 5]})
    found = pairwise_distances(fitted, "gower", other=new)
    assert_allclose(found, [[2, 0.75], [2, 0.5], [0, 1]])
    assert_allclose(pairwise_distances(fitted, "gower"), [1, 1, np.nan], equal_nan=True)
    with pytest.raises(ValueError, match=r"cell \(1, 2\) is NaN.*mds"):
        ordinate.pcoa(fitted, metric="gower")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("metric", "row", "message"),
    [
        *((metric, [0, 0, 0], "row 's2' is all zeros") for metric in METRICS[2:]),
        *((metric, [1, -2, 3], r"\('s2', 1\) is -2.*negative") for metric in METRICS[3:]),
        ("euclidean", [1, np.nan, 3], r"\('s2', 1\) is missing.*gower"),
        ("gower", [1, np.nan, np.inf], r"\('s2', 2\) is infinite"),
    ],
)
def test_bad_rows_are_named(form, metric, row, message):
    table = form(np.array([[1, 2, 3], [2, 0, 1], row, row], float))
    for function in ordinate.pcoa, ordinate.mds:
        with pytest.raises(ValueError, match=message):
            function(table, metric=metric, labels=["s0", "s1", "s2", "s3"])


def test_bad_arguments():
    table = counts(5, 4, 1)
    empty = pd.DataFrame([[1, 1, 1, 1], [0, 0, 0, 0]], ["full", "empty"])
    for call, message in [
        (lambda: pairwise_distances(table, "bray"), "metric must be one of"),
        (lambda: pairwise_distances(table, "cosine", dtype=int), "float64 or float32"),
        (lambda: pairwise_distances(table, "cosine", other=table[:, 1:]), "4 columns, got 3"),
        (lambda: pairwise_distances(table, "cosine", other=empty), "row 'empty' is all zeros"),
        (lambda: pairwise_distances({"a": ["x", "y"]}, "cosine"), 'only metric="gower"'),
        (lambda: ordinate.pcoa(table, metric="cosine", similarity="kernel"), "either metric="),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csc_array])
@pytest.mark.parametrize("correction", [None, "sqrt"])
def test_pcoa_of_a_table_is_that_of_its_distances(metric, form, correction):
    table, new = np.split(community(90), [80])
    expected = quiet_pcoa(by_scipy(table, table, metric), 4, correction=correction)
    given = form(table.copy())
    fit = quiet_pcoa(given, 4, metric=metric, correction=correction)
    given *= 0
    fit = pickle.loads(pickle.dumps(fit))
    for field in ("coordinates", "spectrum", "squared_norms", "cos2", "representativeness"):
        assert_close(getattr(fit, field), getattr(expected, field), 1e-7)
    assert_close(fit.transform(form(new)), expected.transform(by_scipy(new, table, metric)), 1e-7)
    assert_close(fit.transform(table[5]), fit.coordinates[5])


@pytest.mark.parametrize("axes", [None, 6, 0.9, "kaiser"])
def test_the_shape_of_a_euclidean_pcoa(axes):
    table = community(30)[:, :4]
    fit, expected = quiet_pcoa(table, axes, metric="euclidean"), quiet_pcoa(pdist(table), axes)
    assert_close(fit.coordinates, expected.coordinates)
    assert_close(fit.transform(table), expected.coordinates)
    assert np.array_equal(fit.spectrum == 0, expected.spectrum == 0)


@pytest.mark.parametrize("metric", ["euclidean", "hellinger"])
def test_a_million_rows(metric):
    table = np.tile([[9, 0, 0], [0, 9, 0]], (500_000, 1))
    fit = ordinate.pcoa(table, metric=metric)
    half = np.sqrt(2) / 2 * (9 if metric == "euclidean" else 1)
    assert_close(fit.coordinates, np.tile([[half], [-half]], (500_000, 1)))
    assert len(fit.spectrum) == 1_000_000


@pytest.mark.parametrize("metric", ["braycurtis", "jaccard", "hellinger"])
def test_unshared_features_count_as_zeros(metric):
    table = pd.DataFrame(counts(25, 9, 0.7), columns=list("abcdefghi"))
    fitted, new = table.iloc[:20, :8], table.iloc[20:, :0:-1]
    a, b = (part.reindex(columns=table.columns, fill_value=0).to_numpy() for part in (fitted, new))
    assert_allclose(pairwise_distances(fitted, metric, other=new), by_scipy(a, b, metric))
    expected = quiet_pcoa(by_scipy(a, a, metric), 2).transform(by_scipy(b, a, metric))
    fit = quiet_pcoa(fitted, 2, metric=metric)
    assert_close(fit.transform(new), expected)
    assert_close(fit.transform(new.iloc[0]), expected[0])
    with pytest.raises(ValueError, match="label 'a' is missing"):
        pairwise_distances(fitted, "euclidean", other=new)


def test_the_human_microbiome_project():
    table = scipy.sparse.load_npz(shared_file("tables/hmp_counts.npz"))
    fit = ordinate.pcoa(table, 3, metric="braycurtis", spectrum="ends")
    assert_allclose(fit.eigenvalues, [440.70217456, 185.16078242, 158.40286795], rtol=1e-10)
    assert_allclose(fit.min_eigenvalue, -4.43191955, rtol=1e-8)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "cosine", "braycurtis", "jaccard"])
@pytest.mark.parametrize(("n", "m", "p"), [(300, 1, 13), (3, 290, 8), (8, 9, 1), (150, 80, 4100)])
def test_few_rows_or_many_columns(metric, n, m, p):
    table = np.random.default_rng(0).poisson(2, (n + m, p)) + np.eye(1, p)
    plain = table > 0 if metric == "jaccard" else table
    found = ordinate.pairwise_distances(table[:n], metric, other=np.asfortranarray(table[n:]))
    np.testing.assert_allclose(found, cdist(plain[:n], plain[n:], metric), 1e-12, 1e-15)
    np.testing.assert_allclose(
        ordinate.pairwise_distances(table, metric), pdist(plain, metric), 1e-12, 1e-15
    )


@pytest.mark.parametrize("metric", ["braycurtis", "canberra", "hamming", "euclidean", "cosine"])
@pytest.mark.parametrize("p", [*range(1, 19), 83])
def test_few_rows_of_any_width_are_read_in_place(metric, p):
    wider = np.full((530, p + 2), np.nan)  # A read past either end of a row would show.
    table = wider[:, 1:-1]
    table[:] = np.random.default_rng(p).poisson(2, table.shape) + np.eye(1, p)
    few, many = table[:3], table[3:]
    expected = cdist(few, many, metric)
    assert_allclose(pairwise_distances(few, metric, other=many), expected, 1e-12, 1e-15)
    assert_allclose(pairwise_distances(many, metric, other=few), expected.T, 1e-12, 1e-15)
    many[401, -1] = np.inf
    with pytest.raises(ValueError, match=rf"\(401, {p - 1}\) is infinite"):
        pairwise_distances(many, metric, other=few)


def test_tiny_distances_to_a_few_rows_outlast_a_huge_one():
    steps = np.arange(20.0)
    many, few = np.outer(steps, [3e-200, 4e-200]), np.array([[0, 0], [3e200, 4e200]])
    expected = np.column_stack([5e-200 * steps, np.full(20, 5e200)])
    assert_allclose(pairwise_distances(many, "euclidean", other=few), expected, 1e-15)
    assert_allclose(pairwise_distances(few, "euclidean", other=many), expected.T, 1e-15)
