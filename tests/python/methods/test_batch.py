"""Stacks: against LAPACK, and against the single calls that they promise to equal."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import ordinate
from ordinate import batch

pytestmark = pytest.mark.filterwarnings("ignore::ordinate.OrdinateWarning")


def symmetric(items, n):
    a = np.random.default_rng(n).normal(size=(items, n, n))
    return a + a.swapaxes(1, 2)


def tables(items, n, p):
    rng = np.random.default_rng(n * p)
    return rng.normal(size=(items, n, p)) @ rng.normal(size=(p, p)) + rng.normal(0, 10, p)


def distances(items, n, order):
    points = tables(items, n, 3)
    return np.linalg.norm(points[:, :, None] - points[:, None], order, axis=-1)


def assert_like_single(name, stack, fields, *arguments, tol=1e-9, **options):
    found = getattr(batch, name)(stack, *arguments, **options)
    for i, item in enumerate(stack):
        single = getattr(ordinate, name)(item, found.eigenvalues.shape[1], **options)
        assert_array_equal(found.eigenvalues[i] == 0, single.eigenvalues == 0)
        for field in "eigenvalues", *fields:
            expected = getattr(single, field)
            atol = tol * np.abs(expected).max(initial=0)
            assert_allclose(getattr(found, field)[i], expected, 0, atol, err_msg=f"{field} {i}")
    return found


PCA_FIELDS = "loadings", "coordinates", "mean", "scale", "total_inertia"


@pytest.mark.parametrize("n", [1, 2, 3, 4, 10, 32, 64, 65])
def test_eigenpairs_match_lapack(n):
    a = symmetric(19, n)
    found = assert_like_single("symmetric_eigen", a, ["eigenvectors"])
    v, size = found.eigenvectors, 1e-14 * n
    assert_allclose(found.eigenvalues, np.linalg.eigvalsh(a)[:, ::-1], 0, 4 * size)
    assert np.abs(a @ v - v * found.eigenvalues[:, None]).max() < 4 * size
    assert np.abs(v.swapaxes(1, 2) @ v - np.eye(n)).max() < size


def test_hard_matrices_beside_each_other():
    n = 12
    steps = np.eye(n, k=1) + np.eye(n, k=-1)
    random, grades = symmetric(1, n)[0], 10.0 ** -np.arange(n)
    a = np.array(
        [
            np.zeros((n, n)),
            np.eye(n),
            np.ones((n, n)),
            steps,
            steps + np.diag(abs(np.arange(n) - 5.5)),
            np.kron(np.eye(3), random[:4, :4]),
            np.diag(grades),
            *(random * np.outer(g, g) for g in (grades, grades[::-1], grades**12)),
            *(random * size for size in (1e-300, 1e-31, 1e31, 1e300)),
        ]
    )
    found = batch.symmetric_eigen(a)
    for item, values, v in zip(a, found.eigenvalues, found.eigenvectors, strict=True):
        size = 1e-13 * np.abs(item).max()
        assert_allclose(values, np.linalg.eigvalsh(item)[::-1], 0, size)
        assert np.abs(item @ v - v * values).max() <= size
        assert_allclose(v.T @ v, np.eye(n), 0, 1e-14)


def test_an_item_does_not_depend_on_its_neighbours_or_the_threads():
    x = tables(3001, 9, 4)
    x[::5, :, 3] = x[::5, :, 0] + 1e-7 * x[::5, :, 3]
    whole, shifted = batch.pca(x, n_threads=1), batch.pca(x[3:], n_threads=5)
    for field in "eigenvalues", *PCA_FIELDS:
        assert_array_equal(getattr(whole, field)[3:], getattr(shifted, field))


@pytest.mark.parametrize(("scale", "ddof"), [(True, 0), (False, 1), (True, 1)])
@pytest.mark.parametrize("shape", [(2, 1), (30, 3), (5, 9), (40, 11), (9, 70), (6000, 3)])
def test_pca_matches_an_svd(shape, scale, ddof):
    x = tables(11, *shape)
    found = assert_like_single("pca", x, PCA_FIELDS, scale=scale, ddof=ddof)
    z = (x - x.mean(1, keepdims=True)) / (x.std(1, ddof=ddof, keepdims=True) if scale else 1)
    expected = np.linalg.svd(z, compute_uv=False)[:, : shape[0] - 1] ** 2 / (shape[0] - ddof)
    assert_allclose(found.eigenvalues, expected, 1e-10)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("noise", [1e-2, 1e-4, 1e-9, 0])
def test_normals_of_planes_far_from_the_origin(noise, dtype):
    rng = np.random.default_rng(0)
    frames = np.linalg.qr(rng.normal(size=(21, 3, 3)))[0]
    x = (rng.normal(size=(21, 30, 3)) * [1, 0.5, noise] @ frames + 100).astype(dtype)
    found = assert_like_single("pca", x, PCA_FIELDS, 3, scale=False)
    assert_allclose(abs(np.sum(found.loadings[:, :, 2] * frames[:, 2], axis=1)), 1, 1e-4)
    if noise > 1e3 * np.finfo(dtype).eps:
        z = x - x.mean(1, keepdims=True, dtype=np.longdouble)
        expected = np.linalg.svd(z.astype(float), compute_uv=False) ** 2 / 30
        assert_allclose(found.eigenvalues, expected, max(1e-10, 1e-14 / noise))


def test_a_constant_column_is_the_normal():
    x = tables(9, 20, 3)
    x[:, :, 1] = 0.1
    found = assert_like_single("pca", x, PCA_FIELDS, 3)
    assert_allclose(found.loadings[:, :, 2], [[0, 1, 0]] * 9, 0, 1e-15)
    assert batch.pca(x).eigenvalues.shape == (9, 2)


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("n", [2, 3, 10, 33, 70])
def test_pcoa_matches_lapack(n, order):
    d = distances(13, n, order)
    found = assert_like_single("pcoa", d, ["coordinates", "total_inertia"], tol=1e-7)
    centring = np.eye(n) - 1 / n
    expected = np.linalg.eigvalsh(-centring @ d**2 @ centring / 2)[:, ::-1].clip(0)
    axes = (expected > 1e-9 * expected[:, :1]).sum(1).max()
    assert_allclose(found.eigenvalues, expected[:, :axes], 0, 1e-12 * expected.max())


def test_pcoa_counts_the_spoiled_planes():
    d = distances(5, 3, 2)
    d[1] = d[4] = [[0, 1, 5], [1, 0, 1], [5, 1, 0]]
    with pytest.warns(ordinate.NegativeEigenvalueWarning, match="in 2 of 5 items"):
        batch.pcoa(d)


def test_any_layout_and_type():
    series = np.random.default_rng(0).integers(100, size=(60, 4))
    windows = np.lib.stride_tricks.sliding_window_view(series, 12, axis=0).swapaxes(1, 2)
    expected = batch.pca(np.array(windows, float), 2).loadings
    for stack in windows, np.asfortranarray(windows), windows.astype("f"), windows.tolist():
        assert_array_equal(batch.pca(stack, 2).loadings, expected)
    assert_array_equal(batch.pca(windows[::-1], 2).loadings, expected[::-1])


def test_empty_stacks_no_axes_and_pickles():
    assert batch.pca(np.empty((0, 5, 3))).loadings.shape == (0, 3, 3)
    assert batch.symmetric_eigen(symmetric(4, 3), 0).eigenvectors.shape == (4, 3, 0)
    found = batch.pcoa(distances(3, 5, 2))
    assert_array_equal(pickle.loads(pickle.dumps(found)).coordinates, found.coordinates)


@pytest.mark.parametrize(
    ("name", "cell", "value", "problem"),
    [
        ("symmetric_eigen", (2, 1), np.nan, r"\(2, 1\) of item 700 is NaN"),
        ("symmetric_eigen", (2, 1), 99, "of item 700 .* not symmetric"),
        ("pca", (2, 1), np.nan, r"\(2, 1\) of item 700 is missing"),
        ("pca", (0, 3), np.inf, r"\(0, 3\) of item 700 is infinite"),
        ("pca", ..., 7, "item 700: every column is constant"),
        ("pcoa", (1, 1), 1, "of item 700 .* diagonal"),
        ("pcoa", ([0, 1], [1, 0]), -1, "of item 700 .* negative"),
        ("pcoa", ..., 0, "item 700: all distances are zero"),
    ],
    ids=range(8),
)
def test_an_error_names_the_first_item_at_fault(name, cell, value, problem):
    stack = distances(2000, 4, 2)
    for item in stack[700::3]:
        item[cell] = value
    with pytest.raises(ValueError, match=problem):
        getattr(batch, name)(stack, n_threads=4)


def test_bad_shapes_and_options():
    with pytest.raises(ValueError, match=r"3 dimensions, items first, got shape \(3, 3\)"):
        batch.symmetric_eigen(np.eye(3))
    with pytest.raises(ValueError, match="must be square"):
        batch.pcoa(np.ones((2, 3, 4)))
    with pytest.raises(ValueError, match="n_components must be from 1 to 3"):
        batch.pca(tables(2, 9, 3), 4)
    with pytest.raises(TypeError, match="n_components must be an integer"):
        batch.pca(tables(2, 9, 3), 0.9)


@pytest.mark.parametrize("k", [2, 3, 4])
def test_rounding_leaves_a_line_one_axis_however_many_are_asked_for(k):
    x = (tables(9, 20, 1) * [0.3, -1.1, 0.7, 2] + 100).astype(np.float32)
    found = assert_like_single("pca", x, ["coordinates"], k)
    assert_allclose(found.eigenvalues, [[4] + [0] * (k - 1)] * 9, 1e-9)
