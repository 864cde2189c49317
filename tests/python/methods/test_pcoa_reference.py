"""PCoA against R's cmdscale, ape and vegan, and against the definitions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import squareform

import ordinate
from support import (
    assert_close,
    bray_curtis,
    descending,
    euclidean,
    from_r,
    gower,
    oriented,
    quiet_pcoa,
    shared_file,
)


@pytest.fixture(params=["five", "eurodist", "bray_curtis"])
def case(request):
    return from_r("pcoa")["cases"][request.param]


@pytest.mark.parametrize("correction", [None, "sqrt", "lingoes", "cailliez"])
def test_axes_and_constants(case, correction):
    expected = case[correction or "none"]
    fit = ordinate.pcoa(case["distances"], 3, correction=correction)
    assert_close(fit.coordinates, oriented(expected["coordinates"]))
    assert_close(fit.spectrum[fit.spectrum != 0], nonzero(expected["eigenvalues"]), 1e-12)
    assert len(fit.spectrum) == len(fit.coordinates)
    assert np.all(np.diff(fit.spectrum) <= 0)
    assert fit.total_inertia == pytest.approx(sum(expected["eigenvalues"]), rel=1e-12)
    assert fit.correction == correction
    assert fit.correction_constant == pytest.approx(expected.get("constant", 0), rel=1e-10, abs=0)
    if "constant" in expected:
        assert fit.min_eigenvalue == 0
        assert list(fit.spectrum[-2:]) == [0, 0]


def nonzero(eigenvalues):
    return [value for value in eigenvalues if abs(value) > 1e-12 * eigenvalues[0]]


def test_the_four_shares(case):
    fit = ordinate.pcoa(case["distances"], 3)
    assert_close(fit.proportion_explained, case["share_of_trace"])
    assert_close(fit.cumulative_proportion, np.cumsum(case["share_of_trace"]))
    assert_close(fit.representativeness, case["share_cailliez_pages"])
    assert fit.proportion("absolute")[0] == pytest.approx(case["first_share_absolute"], rel=1e-12)
    assert fit.proportion("positive")[0] == pytest.approx(case["first_share_positive"], rel=1e-12)
    assert fit.min_eigenvalue == pytest.approx(min(case["none"]["eigenvalues"]), rel=1e-12)


def test_building_blocks(case):
    distances = case["distances"]
    assert_close(ordinate.double_center(distances), case["centred"], 1e-13)
    assert_allclose(ordinate.lingoes_constant(distances), case["lingoes"]["constant"], rtol=1e-10)
    assert_allclose(ordinate.cailliez_constant(distances), case["cailliez"]["constant"], rtol=1e-10)


def test_contributions_and_cos2(case):
    fit = ordinate.pcoa(case["distances"], 3)
    squares = np.square(case["none"]["coordinates"])
    norms = np.diag(case["centred"])
    assert_close(fit.squared_norms, norms)
    assert_close(fit.contributions, squares / case["none"]["eigenvalues"][:3])
    assert_close(fit.cos2, squares / np.where(norms > 0, norms, np.nan)[:, None])


def test_cos2_is_nan_at_the_centre_and_zero_on_an_empty_axis():
    fit = quiet_pcoa(euclidean([[-0.1], [0.2], [0.5]]), 2)
    assert_allclose(fit.cos2, [[1, 0], [np.nan, 0], [1, 0]], equal_nan=True)


def test_weighted_contributions():
    coordinates = np.array([[1, 0, 3e200], [2, 0, 4e200]])
    assert_close(ordinate.contributions(coordinates), [[0.2, 0, 0.36], [0.8, 0, 0.64]])
    assert_close(ordinate.contributions(coordinates[:, :1], weights=[4, 1]), [[0.5], [0.5]])


def test_default_is_every_positive_axis(case):
    positive = [value for value in nonzero(case["none"]["eigenvalues"]) if value > 0]
    assert_close(ordinate.pcoa(case["distances"]).eigenvalues, positive, 1e-12)


@pytest.mark.parametrize("correction", [None, "sqrt", "lingoes", "cailliez"])
@pytest.mark.parametrize("similarity", ["one-minus", "sqrt-one-minus", "kernel"])
def test_similarities_are_converted_first(similarity, correction, solver):
    distances = bray_curtis(150)
    distances[0, 1] = distances[1, 0] = 1.9  # So that even the root needs correcting.
    given = 1 - distances
    converted = distances if similarity == "one-minus" else np.sqrt(distances)
    if similarity == "kernel":
        own = np.linspace(1, 2, 150)
        given = (own[:, None] + own - distances) / 2
    options = {"correction": correction, "spectrum": "ends"}
    fit = quiet_pcoa(given, 4, similarity=similarity, solver=solver, **options)
    expected = quiet_pcoa(converted, 4, **options)
    assert_close(fit.coordinates, expected.coordinates, 1e-7)
    assert_allclose(fit.correction_constant, expected.correction_constant, rtol=1e-9)
    assert_allclose(fit.min_eigenvalue, expected.min_eigenvalue, rtol=1e-9)


def test_a_linear_kernel_gives_pca():
    points = np.random.default_rng(0).normal(size=(40, 3))
    left, singular, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    fit = ordinate.pcoa(points @ points.T, similarity="kernel")
    assert_close(fit.coordinates, oriented(left * singular))


def test_condensed_similarities():
    distances = squareform(bray_curtis(30))
    fit = ordinate.pcoa(1 - distances, similarity="one-minus")
    assert_close(fit.spectrum, descending(gower(squareform(distances))), 1e-12)


def test_scikit_bios_own_example():
    matrix = np.loadtxt(shared_file("skbio/PCoA_sample_data_3"), dtype=str, skiprows=1)
    expected = shared_file("skbio/PCoA_skbio").read_text().splitlines()
    fit = ordinate.pcoa(matrix[:, 1:].astype(float))
    assert_close(fit.spectrum, np.array(expected[1].split(), float))
    assert_close(fit.proportion("positive"), np.array(expected[4].split()[:-1], float))
