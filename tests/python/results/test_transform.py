import pickle

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

import ordinate
from support import assert_close, bray_curtis, community, from_r, oriented, quiet_pcoa

CORRECTIONS = [None, "sqrt", "lingoes", "cailliez"]


def test_new_points_land_where_prcomp_puts_them():
    case = {name: np.array(values) for name, values in from_r("pcoa")["projection"].items()}
    signs = np.sign(oriented(case["coordinates"])[0] / case["coordinates"][0])
    points, new = case["points"], case["new_points"]
    fit = ordinate.pcoa(pdist(points))
    assert_close(fit.transform(cdist(new, points)), case["new_coordinates"] * signs)
    kernel = ordinate.pcoa(points @ points.T, similarity="kernel")
    assert_close(kernel.transform(new @ points.T), case["new_coordinates"] * signs)


@pytest.mark.parametrize("correction", CORRECTIONS)
@pytest.mark.parametrize("similarity", [None, "one-minus", "sqrt-one-minus", "kernel"])
def test_the_fitted_matrix_returns_the_fitted_coordinates(correction, similarity):
    data = bray_curtis(301) ** 2
    data = data if similarity is None else 1 - data
    fit = quiet_pcoa(data + 1e-15 * np.eye(301), 5, correction=correction, similarity=similarity)
    fit = pickle.loads(pickle.dumps(fit))
    assert_close(fit.transform(data), fit.coordinates, 1e-7)
    assert_close(fit.transform(np.asfortranarray(data[:2])), fit.coordinates[:2], 1e-7)
    assert_close(fit.transform(data[7]), fit.coordinates[7], 1e-7)
    assert fit.transform(data[:0]).shape == (0, 5)


@pytest.mark.parametrize("correction", CORRECTIONS)
def test_gowers_formula(correction):
    distances = bray_curtis(1100)
    fit = ordinate.pcoa(distances[:1050, :1050], 3, correction=correction)
    d, c = distances[:, :1050], fit.correction_constant
    g = {"sqrt": d, "cailliez": d**2 + 2 * c * d}.get(correction, d**2)
    s = c**2 / 2 if correction == "cailliez" else c
    expected = (g[:1050].mean(axis=1) - g[1050:]) @ fit.coordinates / (2 * (fit.eigenvalues - s))
    assert_close(fit.transform(d[1050:]), expected)
    assert_close(fit.transform(d[1050]), expected[0])


@pytest.mark.parametrize("correction", CORRECTIONS)
def test_rows_beside_the_fitted_ones_land_beside_them(correction):
    table = community(40)
    fit = quiet_pcoa(table, 3, metric="braycurtis", correction=correction)
    assert_close(fit.transform(table + 1e-6), fit.coordinates, 1e-4)


@pytest.mark.parametrize("correction", ["lingoes", "cailliez"])
@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_an_axis_that_only_parts_duplicates_gives_new_objects_0(correction, unit):
    copies = [*range(12), 3]
    distances = unit * bray_curtis(12)[np.ix_(copies, copies)] ** 2
    fit = ordinate.pcoa(distances, correction=correction)
    parts_them = np.abs(fit.coordinates[3] - fit.coordinates[12]) > 1e-6 * unit
    assert parts_them.sum() == 1
    assert_close(fit.transform(distances), fit.coordinates * ~parts_them)


def test_a_near_neighbour_is_not_taken_for_the_object_in_float32():
    distances = bray_curtis(12) ** 2
    distances[0, 1] = distances[1, 0] = 1e-5
    single = distances.astype(np.float32)
    fit = ordinate.pcoa(single, correction="lingoes")
    assert_close(fit.transform(single), fit.coordinates)


def test_a_kernel_needs_a_constant_diagonal_if_its_root_is_taken():
    own = np.linspace(1, 2, 20)
    kernel = (own[:, None] + own - bray_curtis(20) ** 4) / 2
    fit = ordinate.pcoa(kernel, 2, similarity="kernel", correction="lingoes")
    assert_close(fit.transform(kernel), fit.coordinates)
    fit = ordinate.pcoa(kernel, 2, similarity="kernel", correction="cailliez")
    with pytest.raises(ValueError, match="diagonal is constant"):
        fit.transform(kernel)


@pytest.mark.parametrize("rows", [2, 70])
@pytest.mark.parametrize(
    ("value", "cause"), [(np.nan, "is NaN"), (np.inf, "is infinite"), (-0.5, "is -0.5")]
)
def test_a_bad_new_distance_is_named(rows, value, cause):
    distances = bray_curtis(70)
    fit = ordinate.pcoa(distances, 2, labels=[f"s{i}" for i in range(70)])
    distances[1, 4] = distances[69, 2] = value
    with pytest.raises(ValueError, match=rf"cell \(1, 's4'\) {cause}"):
        fit.transform(distances[:rows])


def test_wrong_width():
    with pytest.raises(ValueError, match="to the 3 fitted objects, got 4"):
        ordinate.pcoa([3, 4, 5]).transform(np.ones((2, 4)))


@pytest.mark.parametrize(("dtype", "tolerance"), [(float, 1e-14), (np.float32, 1e-6)])
@pytest.mark.parametrize(
    ("rows", "p", "k"),
    [(0, 3, 1), (1, 1, 1), (5, 777, 7), (32, 1031, 130), (33, 385, 2), (2003, 9, 9)],
)
def test_every_shape_goes_there_and_back(dtype, tolerance, rows, p, k):
    random = np.random.default_rng(0)
    axes, mean, scale = random.normal(size=(p, k)), random.normal(size=p), 1 + random.random(p)
    model = ordinate.PCAModel(axes, mean, np.ones(k), 1, scale=scale, dtype=dtype)
    table, scores = random.normal(size=(rows, p)), random.normal(size=(rows, k))
    z = (table - mean) / scale
    for found, expected in (
        (model.transform(table), z @ axes),
        (model.inverse_transform(scores), mean + scale * (scores @ axes.T)),
        (model.squared_residuals(table), ((z - z @ axes @ axes.T) ** 2).sum(axis=1)),
    ):
        assert found.shape == expected.shape
        assert np.linalg.norm(found - expected) <= tolerance * np.linalg.norm(expected)
