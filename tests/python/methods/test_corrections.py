import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform

import ordinate
from support import (
    assert_close,
    bray_curtis,
    community,
    descending,
    euclidean,
    gower,
    oriented,
    quiet_pcoa,
)


def cailliez_by_definition(distances):
    n = len(distances)
    blocks = [
        [np.zeros((n, n)), 2 * gower(distances)],
        [-np.eye(n), -4 * gower(np.sqrt(distances))],
    ]
    return np.linalg.eigvals(np.block(blocks)).real.max()


def ring(n):
    """Path lengths on a cycle: every eigenvalue comes twice."""
    steps = np.abs(np.arange(n)[:, None] - np.arange(n))
    return np.minimum(steps, n - steps).astype(float)


def one_broken_triangle(n):
    distances = 1 - np.eye(n)
    distances[0, 1] = distances[1, 0] = 2.5
    return distances


RNG = np.random.default_rng(0)
MATRICES = {
    "bray-curtis": bray_curtis(200),
    "manhattan": squareform(pdist(RNG.normal(size=(200, 5)), "cityblock")),
    "squared": euclidean(RNG.normal(size=(200, 3))) ** 2,
    "random": squareform(RNG.random(199 * 100)),
    "rounded": euclidean(RNG.normal(size=(200, 6))).round(2),
    "finely rounded": euclidean(RNG.normal(size=(200, 3))).round(5),
    "ring": ring(200),
    "one broken triangle": one_broken_triangle(200),
}


@pytest.mark.parametrize("name", MATRICES)
@pytest.mark.parametrize("correction", ["lingoes", "cailliez"])
def test_constants_by_definition(name, correction, solver):
    distances = MATRICES[name]
    fit = ordinate.pcoa(distances, 3, correction=correction, solver=solver, spectrum="top")
    if correction == "lingoes":
        constant = -descending(gower(distances))[-1]
        corrected = np.sqrt(distances**2 + 2 * constant)
    else:
        constant = cailliez_by_definition(distances)
        corrected = distances + constant
    np.fill_diagonal(corrected, 0)
    centred = gower(corrected)
    assert fit.solver.method == solver
    assert_allclose(fit.correction_constant, constant, rtol=1e-9)
    assert_allclose(fit.eigenvalues, descending(centred)[:3], rtol=1e-9)
    assert_close(centred @ fit.coordinates, fit.coordinates * fit.eigenvalues, 1e-7)
    assert_close(fit.squared_norms, np.diag(centred))
    assert fit.min_eigenvalue == 0
    assert np.array_equal(fit.representativeness, fit.proportion_explained)


@pytest.mark.parametrize("correction", ["lingoes", "cailliez"])
@pytest.mark.parametrize(
    "distances",
    [
        pdist(RNG.normal(size=(300, 4))),
        pdist(RNG.normal(size=(300, 4))).astype(np.float32),
        pdist(RNG.normal(size=(300, 900))),
        np.sqrt(pdist(community(300), "jaccard")),
    ],
    ids=["low rank", "float32", "full rank", "root of jaccard"],
)
def test_euclidean_distances_need_no_constant(distances, correction, solver):
    fit = ordinate.pcoa(distances, 3, correction=correction, solver=solver, spectrum="top")
    assert fit.correction_constant == 0
    assert_close(fit.coordinates, ordinate.pcoa(distances, 3).coordinates, 1e-7)


@pytest.mark.parametrize("dimensions", [3, 7, 13, 15])
@pytest.mark.parametrize("decimals", [6, 8])
def test_a_crowd_of_tiny_negative_eigenvalues_is_resolved(dimensions, decimals):
    distances = euclidean(RNG.normal(size=(600, dimensions))).round(decimals)
    floor = 16 * np.finfo(float).eps * np.linalg.norm(distances**2)
    lowest = descending(gower(distances))[-1]
    assert ordinate.lingoes_constant(distances) == pytest.approx(-lowest, rel=1e-9, abs=floor)
    corrected = distances + ordinate.cailliez_constant(distances) * (1 - np.eye(600))
    assert descending(gower(corrected))[-1] > -2 * floor


def test_cailliez_beside_a_far_outlier():
    points = np.random.default_rng(0).normal(size=(600, 6)) * np.r_[1e5, np.ones(599)][:, None]
    distances = squareform(pdist(points, "cityblock"))
    assert_allclose(ordinate.cailliez_constant(distances), cailliez_by_definition(distances), 1e-4)


def test_a_small_negative_eigenvalue_under_a_positive_spectrum_is_found(solver):
    rng = np.random.default_rng(0)
    axes = np.linalg.qr(np.c_[np.ones(500), rng.normal(size=(500, 499))])[0][:, 1:]
    kernel = (axes * np.r_[rng.uniform(0.2, 1, 498), -1e-6]) @ axes.T
    fit = quiet_pcoa(kernel, 2, similarity="kernel", spectrum="ends", solver=solver)
    assert_allclose(fit.min_eigenvalue, -1e-6, rtol=1e-7)


@pytest.mark.parametrize("correction", ["lingoes", "cailliez"])
def test_all_corrected_axes_reproduce_the_corrected_distances(correction):
    distances = squareform(bray_curtis(60)) / 100
    fit = ordinate.pcoa(distances, correction=correction)
    c = fit.correction_constant
    corrected = np.sqrt(distances**2 + 2 * c) if correction == "lingoes" else distances + c
    assert fit.coordinates.shape == (60, 58)
    assert_close(pdist(fit.coordinates), corrected)
    assert_close(fit.cos2.sum(axis=1), np.ones(60))


def test_constants_of_a_matrix_too_large_for_the_dense_solver_to_pay():
    distances = bray_curtis(1500)
    values, vectors = np.linalg.eigh(gower(distances))
    assert_allclose(ordinate.lingoes_constant(distances), -values[0], rtol=1e-9)
    fit = ordinate.pcoa(distances, 2, correction="lingoes")
    assert fit.solver.method == "krylov"
    expected = vectors[:, :-3:-1] * np.sqrt(values[:-3:-1] - values[0])
    assert_close(fit.coordinates, oriented(expected), 1e-7)

    constant = ordinate.cailliez_constant(distances)
    for factor, euclid in ((1 - 1e-9, False), (1 + 1e-9, True)):
        centred = gower(distances + factor * constant * (1 - np.eye(1500)))
        assert (descending(centred + 1)[-1] > 0) == euclid
