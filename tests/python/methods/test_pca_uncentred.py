"""`center=False`, against LAPACK's SVD of the table itself."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csc_array, csr_array

import ordinate
from support import assert_close, community


@pytest.mark.parametrize("stored", [np.asarray, np.asfortranarray, csr_array, csc_array])
@pytest.mark.parametrize("n", [12, 300])
@pytest.mark.parametrize("scale", [False, True])
def test_it_is_the_svd(stored, n, scale, solver):
    table = np.column_stack(
        [community(n) + np.eye(n, 40) + (np.arange(n) == 0)[:, None], np.full(n, 3.0)]
    )
    scaled = table / (np.sqrt((table**2).mean(axis=0)) if scale else 1)
    left, values, _ = np.linalg.svd(scaled, full_matrices=False)
    fit = ordinate.pca(
        stored(table), 4, center=False, scale=scale, solver=solver, spectrum="top", tol=1e-12
    )
    assert_allclose(fit.eigenvalues, values[:4] ** 2 / n, 1e-11)
    assert_close(np.abs(fit.coordinates), np.abs(left * values)[:, :4])
    assert_close(fit.transform(table), fit.coordinates)
    assert_close(fit.cos2, fit.coordinates**2 / (scaled**2).sum(axis=1, keepdims=True))
    assert not fit.mean.any()
    assert "uncentred" in repr(fit)


def test_a_wide_table_has_an_axis_for_each_row():
    table = community(12)
    fit = ordinate.pca(table, center=False, scale=False)
    assert len(fit.eigenvalues) == len(fit.spectrum) == 12
    assert_close(fit.inverse_transform(fit.coordinates), table)
    assert ordinate.choose_components(fit, "variance", threshold=1) == 12


def test_a_far_mean_leaves_the_other_axes_their_digits():
    table = np.random.default_rng(0).normal(size=(500, 6)) + 1e6
    expected = np.linalg.svd(table, compute_uv=False) ** 2 / 500
    assert_allclose(ordinate.pca(table, center=False, scale=False).eigenvalues, expected, 1e-8)


def test_weights_count_as_repeats():
    table, repeats = community(60)[:, :9], np.arange(60) % 3
    fit = ordinate.pca(table, 3, center=False, scale=False, weights=repeats)
    expected = np.linalg.svd(table.repeat(repeats, axis=0), compute_uv=False) ** 2 / 60
    assert_close(fit.eigenvalues, expected[:3])


def test_what_is_refused():
    with pytest.raises(ValueError, match="only if the table is centred"):
        ordinate.pca(community(9), center=False, missing="mean")
    with pytest.raises(ValueError, match="every column is zero"):
        ordinate.pca(np.zeros((4, 2)), center=False)
    with pytest.raises(TypeError, match="center must be True or False"):
        ordinate.pca(community(9), center="no")


def test_a_supplementary_variable_has_cosines_too():
    table = community(60)[:, :9]
    extra = np.where(np.arange(60) < 5, np.nan, table[:, 0])
    fit = ordinate.pca(
        np.column_stack([table, table[:, 0], extra]), 3, center=False, supplementary=[9, 10]
    )
    assert_close(fit.supplementary_variables.coordinates[0], fit.variables.coordinates[0])
    column, axes = extra[5:], fit.coordinates[5:]
    cosines = column @ axes / np.linalg.norm(column) / np.linalg.norm(axes, axis=0)
    assert_close(fit.supplementary_variables.correlations[1], cosines)
