"""The eigensolver on the matrices that are known to break eigensolvers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import block_diag, hadamard

import ordinate
from support import EPS, assert_close, descending, oriented


def tridiagonal(diagonal, off):
    return np.diag(np.asarray(diagonal, float)) + np.diag(off, 1) + np.diag(off, -1)


def wilkinson(n):
    return tridiagonal(np.abs(np.arange(n) - (n - 1) / 2), np.ones(n - 1))


def glued_wilkinson(n, glue):
    copies = -(-n // 21)
    off = np.tile([*np.ones(20), glue], copies)[: n - 1]
    return tridiagonal(np.tile(np.diag(wilkinson(21)), copies)[:n], off)


def clement(n):
    k = np.arange(1, n)
    return tridiagonal(np.zeros(n), np.sqrt(k * (n - k)))


def random_symmetric(n, seed=0):
    a = np.random.default_rng(seed).normal(size=(n, n))
    return a + a.T


def with_spectrum(values):
    rotation = np.linalg.qr(np.random.default_rng(1).normal(size=(len(values),) * 2))[0]
    a = (rotation * values) @ rotation.T
    return (a + a.T) / 2


def graded(n):
    scales = np.geomspace(1, 1e-40, n)
    return random_symmetric(n) * np.outer(scales, scales)


def arrow(n):
    a = np.diag(np.linspace(1, 2, n))
    a[0, 1:] = a[1:, 0] = np.geomspace(1, 1e-18, n - 1)
    return a


MATRICES = {
    "random": random_symmetric,
    "wilkinson": wilkinson,
    "glued loosely": lambda n: glued_wilkinson(n, 1e-4),
    "glued at root epsilon": lambda n: glued_wilkinson(n, np.sqrt(EPS)),
    "glued tightly": lambda n: glued_wilkinson(n, 1e-14),
    "1-2-1": lambda n: tridiagonal(np.full(n, 2), np.ones(n - 1)),
    "clement": clement,
    "cluster of width epsilon": lambda n: with_spectrum(1 + EPS * np.arange(n)),
    "clusters of width 1e-12": lambda n: with_spectrum(np.arange(n) % 3 + 1e-12 * np.arange(n) / n),
    "exact multiples": lambda n: with_spectrum(np.arange(n) % 4 - 1.0),
    "geometric": lambda n: with_spectrum(np.geomspace(1, 1e-20, n)),
    "geometric of both signs": lambda n: with_spectrum(
        np.geomspace(1, EPS, n) * (-1) ** np.arange(n)
    ),
    "graded down": graded,
    "graded up": lambda n: graded(n)[::-1, ::-1],
    "rank 3": lambda n: with_spectrum(np.r_[3, 2, -1, np.zeros(n - 3)]),
    "ones": lambda n: np.ones((n, n)),
    "diagonal": lambda n: np.diag(np.random.default_rng(0).normal(size=n)),
    "blocks": lambda n: block_diag(random_symmetric(n // 2), 1e-170 * random_symmetric(n - n // 2)),
    "arrow": arrow,
    "zero": lambda n: np.zeros((n, n)),
    "identity": np.eye,
    "norm 1e150": lambda n: random_symmetric(n) * 1e150,
    "norm 1e-150": lambda n: random_symmetric(n) * 1e-150,
    "norm 1e300": lambda n: random_symmetric(n) * 1e300,
}


def assert_backward_stable(a, k=None):
    """The measures of LAPACK's own tests, each under 10, and LAPACK's eigenvalues."""
    result = ordinate.symmetric_eigen(a, k, spectrum="all")
    n = len(a)
    unit = np.abs(a).max() or 1
    a, values, vectors = a / unit, result.eigenvalues / unit, result.eigenvectors
    expected = descending(a)
    norm = np.abs(expected).max()
    assert vectors.shape == (n, n if k is None else k)
    assert np.linalg.norm(a @ vectors - vectors * values) <= 10 * n * EPS * norm
    assert np.linalg.norm(vectors.T @ vectors - np.eye(len(values))) <= 10 * n * EPS
    assert_allclose(result.spectrum / unit, expected, rtol=0, atol=10 * n * EPS * norm)
    assert np.array_equal(result.eigenvalues, result.spectrum[: len(values)])
    assert np.array_equal(vectors, oriented(vectors))
    return result


@pytest.mark.parametrize("name", MATRICES)
@pytest.mark.parametrize("n", [5, 21, 50, 210])
def test_hard_matrices(name, n):
    assert_backward_stable(MATRICES[name](n))


# From about 850 rows the solver reduces in two stages, unless most vectors are wanted.
@pytest.mark.parametrize("name", MATRICES)
def test_hard_matrices_in_two_stages(name):
    assert_backward_stable(MATRICES[name](1050), 25)


def test_two_stages_with_every_remainder():
    for n in range(1020, 1058):
        assert_backward_stable(random_symmetric(n, seed=n), 3)


def test_all_vectors_of_a_large_matrix():
    assert_backward_stable(random_symmetric(1111))


def test_every_small_size():
    for n in range(1, 200):
        assert_backward_stable(random_symmetric(n, seed=n))


@pytest.mark.parametrize("seed", range(10))
def test_dominant_eigenvectors_that_barely_reach_the_middle(seed):
    # As in a converged Lanczos matrix: the largest root then lies a hair beyond its pole.
    rng = np.random.default_rng(seed)
    for decay in np.geomspace(0.5, 0.99, 60):
        scales = decay ** np.arange(60)
        assert_backward_stable(tridiagonal(scales, scales[1:] * rng.uniform(0.1, 1, 59)))


def test_closed_forms():
    n = 101
    assert_close(ordinate.symmetric_eigen(clement(n)).eigenvalues, np.arange(n - 1, -n, -2), 1e-14)
    result = ordinate.symmetric_eigen(MATRICES["1-2-1"](n))
    angles = np.pi * np.arange(1, n + 1) / (n + 1)
    assert_close(result.eigenvalues, 2 + 2 * np.cos(angles), 1e-14)
    vectors = np.sin(np.outer(np.arange(1, n + 1), angles)) * np.sqrt(2 / (n + 1))
    assert_close(result.eigenvectors, oriented(vectors), 1e-11)
    signs = ordinate.symmetric_eigen(hadamard(64))
    assert_close(signs.eigenvalues, np.repeat([8, -8], 32), 1e-14)


@pytest.mark.parametrize("seed", range(40))
def test_random_structures(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 160)
    entries = random_symmetric(n, seed)
    if seed % 2:
        entries = entries.round()
    present = rng.random((n, n)) < rng.random()
    spread = present * 10.0 ** rng.uniform(-rng.integers(20), 0, (n, n))
    banded = np.triu(np.tril(entries * spread, rng.integers(1, n)))
    assert_backward_stable(banded + banded.T, rng.integers(1, n + 1))


@pytest.mark.parametrize("name", ["random", "wilkinson", "exact multiples", "rank 3", "identity"])
@pytest.mark.parametrize("order", "CF")
def test_leading_pairs_on_both_solvers(name, order, solver):
    a = np.array(MATRICES[name](300), order=order)
    expected = descending(a)
    result = ordinate.symmetric_eigen(a, 12, spectrum="ends", solver=solver)
    assert result.solver.method == solver
    assert_close(result.eigenvalues, expected[:12], 1e-12)
    assert result.min_eigenvalue == pytest.approx(expected[-1], abs=1e-9 * expected[0])
    assert_close(a @ result.eigenvectors, result.eigenvectors * result.eigenvalues, 1e-7)


def test_leading_means_largest_signed(solver):
    values = -np.arange(1.0, 201)
    result = ordinate.symmetric_eigen(with_spectrum(values), 3, spectrum="top", solver=solver)
    assert_close(result.eigenvalues, values[:3], 1e-12)
    with pytest.raises(ValueError, match='spectrum="all"'):
        _ = result.spectrum


def test_eigenvalues_only():
    a = random_symmetric(70).astype(np.float32)
    result = ordinate.symmetric_eigen(a, 0, spectrum="all")
    assert result.eigenvectors.shape == (70, 0)
    assert_close(result.spectrum, descending(a.astype(float)), 1e-14)


@pytest.mark.parametrize(
    ("a", "k", "message"),
    [
        ([[1, 2], [3, 4]], None, r"cell \(0, 1\) is 2 .* not symmetric"),
        ([[1, 2], [2, np.nan]], None, r"cell \(1, 1\) is NaN"),
        ([[1, 2], [2, 1]], 3, "from 0 to 2"),
        (np.ones((2, 3)), None, "square"),
        (np.ones(3), None, "2 dimensions"),
        (np.ones((0, 0)), None, "empty"),
        (np.full((3, 3), 1e308), None, "rescale"),
    ],
)
def test_bad_input(a, k, message):
    with pytest.raises(ValueError, match=message):
        ordinate.symmetric_eigen(a, k)
