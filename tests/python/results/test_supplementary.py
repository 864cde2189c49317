"""Variables and categories placed after a fit, and one map turned onto another."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import pdist

import ordinate
from support import assert_close, bray_curtis, community, quiet_pcoa

TABLE = community(60)[:, :7]
NAMES = [f"s{i}" for i in range(60)]


@pytest.mark.parametrize("options", [{}, {"ddof": 1}, {"weights": np.arange(60) % 4}])
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array, pd.DataFrame])
def test_a_copy_of_an_active_variable_lands_on_it(options, scale, form):
    fit = ordinate.pca(TABLE, 3, scale=scale, column_weights=np.arange(1, 8), **options)
    placed = fit.project_variables(form(TABLE + 1e9))
    assert_close(placed.coordinates, fit.variables.coordinates)
    assert_close(placed.cos2, fit.variables.cos2)


def test_a_missing_value_leaves_its_row_out_of_that_column_alone():
    fit = ordinate.pca(TABLE, 2, scale=False)
    extra = np.c_[community(60)[:, 8:10], np.full(60, 0.1), np.full(60, np.nan)]
    extra[:9, 0] = np.nan
    placed = fit.project_variables(extra)
    for column, first in (0, 9), (1, 0):
        values = extra[first:, column]
        expected = np.corrcoef(values, fit.coordinates[first:].T)[0, 1:]
        assert_close(placed.correlations[column], expected)
        assert_close(placed.coordinates[column], expected * values.std())
    assert np.isnan(placed.correlations[2:]).all()
    assert not placed.coordinates[2:].any()


def test_categories_by_their_definitions():
    fit = ordinate.pcoa(bray_curtis(60), 2, labels=NAMES)
    site = np.array(["b", "a", "c", None] * 15)
    metadata = pd.DataFrame({"site": site, "wet": np.arange(60) < 20, "all": "x"}, index=NAMES)
    metadata.loc["unused"] = "z", True, "y"
    placed = fit.project_categories(metadata.sample(frac=1, random_state=0))
    assert placed.labels[:5] == (*(("site", c) for c in "abc"), ("wet", False), ("wet", True))
    kept = fit.coordinates[np.arange(60) % 4 < 3]
    centroids = np.array([fit.coordinates[site == name].mean(axis=0) for name in "abc"])
    distances = (centroids - kept.mean(axis=0)) / kept.std(axis=0)
    assert_close(placed.coordinates[:3], centroids)
    assert_close(placed.v_test[:3], distances * np.sqrt(15 * 44 / 30))
    assert_close(placed.eta2[0], (distances**2).mean(axis=0))
    assert np.isnan(placed.v_test[5]).all()
    assert placed.to_pandas("v_test").loc[("site", "b"), "PC2"] == placed.v_test[1, 1]
    assert list(placed.to_pandas("eta2").index) == ["site", "wet", "all"]
    with pytest.raises(ValueError, match="only in a PCA"):
        _ = placed.cos2


def test_a_category_with_no_active_row_is_left_out():
    frame = pd.DataFrame(TABLE).assign(group=["only extra", "no weight", *"ab" * 29])
    weights = np.r_[1, 0, np.ones(58)]
    fit = ordinate.pca(frame, 2, supplementary="group", supplementary_rows=[0], weights=weights)
    assert fit.supplementary_categories.labels == (("group", "a"), ("group", "b"))
    assert fit.labels == tuple(range(1, 60))


def test_the_cos2_of_a_category_needs_the_whole_space():
    groups = list("abc" * 20)
    declared = ordinate.pca(pd.DataFrame(TABLE).assign(g=groups), 2, supplementary=["g"])
    afterwards = ordinate.pca(TABLE).project_categories(groups)
    assert_close(afterwards.cos2[:, :2], declared.supplementary_categories.cos2)
    with pytest.raises(ValueError, match="supplementary="):
        _ = ordinate.pca(TABLE, 2).project_categories({"g": groups}).cos2


def test_a_category_at_the_centre_has_no_cos2():
    frame = pd.DataFrame({"x": [0.1, 0.3, 0.7] * 2, "y": [0.2, 0.9, 0.4] * 2, "g": list("aaabbb")})
    fit = ordinate.pca(frame, supplementary="g")
    assert np.isnan(fit.supplementary_categories.cos2).all()
    assert np.isnan(fit.project_categories(frame["g"]).cos2).all()


def test_empty_axes_are_zero():
    fit = quiet_pcoa(pdist(TABLE[:, :1]), 2)
    assert not fit.project_variables(TABLE).correlations[:, 1].any()
    placed = fit.project_categories(np.arange(60) % 3)
    assert not np.r_[placed.v_test[:, 1], placed.eta2[:, 1]].any()


def test_positions_in_an_array():
    fit = ordinate.pca(TABLE, 2, supplementary=[1], supplementary_rows=[59, 0])
    plain = ordinate.pca(np.delete(TABLE, 1, axis=1)[1:59], 2)
    assert_close(fit.coordinates, plain.coordinates)
    assert fit.supplementary_rows.labels == (59, 0)
    assert fit.variables.labels == (0, 2, 3, 4, 5, 6)
    sparse = ordinate.pca(
        scipy.sparse.csr_array(TABLE), 2, supplementary=1, supplementary_rows=[59, 0]
    )
    assert_close(sparse.supplementary_rows.cos2, fit.supplementary_rows.cos2)
    assert_close(sparse.supplementary_variables.cos2, fit.supplementary_variables.cos2)


def test_alignment_is_scipys_procrustes_rotation():
    first, second = ordinate.pcoa(bray_curtis(60), 4), ordinate.pca(TABLE, 4)
    rotation, _ = orthogonal_procrustes(first.coordinates, second.coordinates)
    assert_close(first.aligned_to(second), first.coordinates @ rotation)


def test_alignment_on_shared_labels():
    whole = ordinate.pcoa(pdist(TABLE[:50]), labels=NAMES[:50])
    other = ordinate.pcoa(pdist(TABLE[:19:-1]), labels=NAMES[:19:-1])
    aligned = other.aligned_to(whole)
    assert_close(aligned[:9:-1], whole.coordinates[20:])
    for reference in whole, ordinate.pcoa(pdist(TABLE[:22]), 2, labels=NAMES[:22]):
        assert_close(pdist(other.aligned_to(reference)), pdist(other.coordinates))
    with pytest.raises(ValueError, match="share at least 2 labels"):
        other.aligned_to(ordinate.pcoa([3, 4, 5], labels=NAMES[:3]))
