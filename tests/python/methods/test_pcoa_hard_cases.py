"""Inputs that trip iterative solvers, on both solvers."""

import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform

import ordinate
from support import (
    assert_close,
    assert_is_pcoa_of,
    bray_curtis,
    descending,
    euclidean,
    gower,
    quiet_pcoa,
)


def solve(distances, k, solver, **options):
    """Fits with exactly that solver: no quiet handover."""
    fit = quiet_pcoa(distances, k, solver=solver, **{"spectrum": "top"} | options)
    assert fit.solver.method == solver
    return fit


def groups(count, size, within=0.5):
    member = np.arange(count * size) // size
    return np.where(member[:, None] == member, within, 1) * (1 - np.eye(count * size))


def two_clashing_groups(n, between):
    """Far apart within a group yet close across: one large negative eigenvalue."""
    noise = np.random.default_rng(0).uniform(0, 0.1, n * (n - 1) // 2)
    return (groups(2, n // 2, within=1 / between) * between) + squareform(noise)


def test_negative_eigenvalue_larger_than_the_positive_ones(solver):
    distances = two_clashing_groups(300, between=0.2)
    spectrum = descending(gower(distances))
    assert -spectrum[-1] > 10 * spectrum[0]
    fit = solve(distances, 5, solver, spectrum="ends")
    assert_is_pcoa_of(fit, distances)
    assert_allclose(fit.min_eigenvalue, spectrum[-1], rtol=1e-10)


@pytest.mark.parametrize("within", [0, 0.5])
@pytest.mark.parametrize("k", [8, 9, 15, 19, 25])
def test_twenty_equidistant_groups(solver, within, k):
    distances = groups(20, 30, within)
    fit = solve(distances, k, solver)
    assert_is_pcoa_of(fit, distances)
    assert_allclose(fit.eigenvalues[:19], (30 - 29 * within**2) / 2, rtol=1e-12)


@pytest.mark.parametrize("jitter", [0, 1e-12, 1e-9, 1e-6])
def test_many_copies_of_an_eigenvalue_above_a_full_spectrum(solver, jitter):
    rng = np.random.default_rng(0)
    axes = np.linalg.qr(np.c_[np.ones(400), rng.normal(size=(400, 300))])[0][:, 1:]
    values = np.r_[100 + 100 * jitter * rng.random(19), np.geomspace(20, 0.1, 281)]
    distances = euclidean(axes * np.sqrt(values))
    fit = solve(distances, 15, solver)
    # Eigenvalues closer together than tol are not told apart.
    assert_allclose(fit.eigenvalues, np.sort(values)[::-1][:15], rtol=1e-8)


def test_all_distances_equal(solver):
    distances = 0.7 * (1 - np.eye(300))
    fit = solve(distances, 12, solver, spectrum="ends")
    assert_is_pcoa_of(fit, distances)
    assert_allclose(fit.eigenvalues, 0.49 / 2, rtol=1e-12)
    assert fit.min_eigenvalue == 0


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("n", [60, 1500])
def test_rank_two_with_ten_axes(solver, dtype, n):
    points = np.random.default_rng(n).normal(size=(n, 2))
    distances = pdist(points).astype(dtype)
    with pytest.warns(ordinate.OrdinateWarning, match="only 2 of the 10 axes") as caught:
        fit = ordinate.pcoa(distances, 10, solver=solver, spectrum="ends")
    assert len(caught) == 1
    assert fit.solver.method == solver
    assert fit.min_eigenvalue == 0
    assert_close(pdist(fit.coordinates), pdist(points), 100 * np.finfo(dtype).eps)
    for field in ("eigenvalues", "coordinates", "contributions", "cos2", "representativeness"):
        assert not getattr(fit, field)[..., 2:].any()
    assert not fit.transform(squareform(distances))[:, 2:].any()


def test_a_tiny_axis_just_above_the_rounding_floor(solver):
    points = np.random.default_rng(0).normal(size=(800, 9)) * np.r_[np.ones(8), 1e-6]
    expected = np.linalg.svd(points - points.mean(axis=0), compute_uv=False) ** 2
    fit = solve(pdist(points), 10, solver)
    assert_allclose(fit.eigenvalues, [*expected, 0], rtol=0.01)


@pytest.mark.parametrize("count", [2, 3, 7])
def test_exactly_low_rank_has_no_spurious_axes(count):
    fit = ordinate.pcoa(groups(count, 1400 // count, within=0) * 0.1)
    assert len(fit.eigenvalues) == count - 1
    assert np.count_nonzero(fit.spectrum) == count - 1


def test_duplicates(solver):
    copies = np.arange(240) % 80
    distances = bray_curtis(80)[np.ix_(copies, copies)]
    fit = solve(distances, 6, solver)
    assert_is_pcoa_of(fit, distances)
    assert_close(fit.coordinates[:80], fit.coordinates[160:])


def test_two_and_three_objects(solver):
    pair = ordinate.pcoa([3], solver=solver)
    assert_close(pair.coordinates, [[1.5], [-1.5]], 1e-15)
    assert_close(pair.spectrum, [4.5, 0], 1e-15)
    triangle = ordinate.pcoa([3, 4, 5], 2, solver=solver, spectrum="top")
    assert_close(pdist(triangle.coordinates), [3, 4, 5], 1e-14)


@pytest.mark.parametrize("correction", [None, "sqrt", "lingoes", "cailliez"])
@pytest.mark.parametrize("scale", [1e-150, 1e-100, 1e-17, 1e17, 1e100, 1e150])
def test_units_do_not_matter(solver, scale, correction):
    distances = bray_curtis(120)
    expected = quiet_pcoa(distances, 4, correction=correction)
    fit = solve(distances * scale, 4, solver, correction=correction, spectrum="ends")
    length = np.sqrt(scale) if correction == "sqrt" else scale
    assert_close(fit.coordinates / length, expected.coordinates, 1e-7)
    assert_close(fit.transform(distances * scale) / length, expected.coordinates, 1e-7)
    assert_close(fit.representativeness, expected.representativeness)
    assert_close(fit.cos2, expected.cos2, 1e-7)
    unit = scale**2 if correction == "lingoes" else scale
    assert_allclose(fit.correction_constant / unit, expected.correction_constant, rtol=1e-9)


@pytest.mark.parametrize("scale", [1e-320, 1e-170, 1e170, 1e307])
def test_eigenvalues_out_of_range_ask_for_rescaling(scale):
    with pytest.raises(ValueError, match="rescale the distances"):
        ordinate.pcoa(bray_curtis(20) * scale)


def test_int16_whose_squares_overflow(solver):
    distances = (bray_curtis(200) * 32000).astype(np.int16)
    assert_is_pcoa_of(solve(distances, 5, solver), distances)


def test_flat_spectrum(solver):
    table = np.random.default_rng(0).random((900, 300)) < 0.3
    distances = squareform(pdist(table, "jaccard"))
    fit = solve(distances, 10, solver)
    assert_is_pcoa_of(fit, distances)
    assert fit.solver.residual <= 1e-8


@pytest.mark.parametrize("k", [1, 2, 7, 8, 9, 40, 120])
def test_any_number_of_axes(solver, k):
    distances = bray_curtis(613)
    assert_is_pcoa_of(solve(distances, k, solver), distances)


def test_krylov_hands_over_rather_than_stop_short():
    # Eigenvalues that crowd towards 0 from above: the smallest is beyond any short iteration.
    rng = np.random.default_rng(0)
    axes = np.linalg.qr(np.c_[np.ones(700), rng.normal(size=(700, 699))])[0][:, 1:]
    distances = euclidean(axes * np.geomspace(1, 1e-6, 699))
    fit = ordinate.pcoa(distances, 3, solver="krylov", spectrum="ends")
    assert fit.solver.method == "dense"
    assert fit.solver.passes > 0
    assert fit.min_eigenvalue == 0
    assert_is_pcoa_of(fit, distances)


def test_tol_is_met_and_reported():
    distances = bray_curtis(700)
    fits = [solve(distances, 10, "krylov", tol=tol) for tol in (1e-3, 1e-11)]
    assert fits[0].solver.passes < fits[1].solver.passes
    for fit, tol in zip(fits, (1e-3, 1e-11), strict=True):
        errors = gower(distances) @ fit.coordinates - fit.coordinates * fit.eigenvalues
        residual = max(np.linalg.norm(errors, axis=0) / fit.eigenvalues**1.5)
        # The report allows for the most that products in float32 can have added.
        assert residual - 1e-13 <= fit.solver.residual <= min(tol, residual + tol / 2)


@pytest.mark.parametrize("spectrum", ["top", "ends"])
@pytest.mark.parametrize("k", [1, 3])
@pytest.mark.parametrize("ratio", [0.5, 0.9999, 1.0001, 2])
@pytest.mark.parametrize("second", [0.3, 0.001])
def test_warning_depends_on_the_matrix_alone(solver, spectrum, k, ratio, second):
    rng = np.random.default_rng(0)
    n = 400
    axes = np.linalg.qr(np.c_[np.ones(n), rng.choice([-1, 1], (n, n - 1))])[0][:, 1:]
    level = max(second, 0.01)
    values = np.r_[1, second, rng.uniform(-0.3, 0.6, n - 4) * second, -ratio * level]
    kernel = (axes * values) @ axes.T
    squares = np.diag(kernel)[:, None] + np.diag(kernel) - 2 * kernel
    distances = squareform(np.sqrt(squareform(squares, checks=False).clip(0)))
    actual = descending(gower(distances))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ordinate.pcoa(distances, k, solver=solver, spectrum=spectrum)
    spoiled = -actual[-1] >= max(actual[1], 0.01 * actual[0])
    assert [w.category for w in caught] == [ordinate.NegativeEigenvalueWarning] * int(spoiled)
