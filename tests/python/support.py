"""Inputs, and answers worked out with NumPy's LAPACK or read from R's."""

import json
import os
import subprocess
import sys
import textwrap
import warnings
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform

import ordinate

ROOT = Path(__file__).parents[2]
EPS = np.finfo(float).eps


@cache
def from_r(name):
    return json.loads((ROOT / "tests" / "reference" / f"{name}.json").read_text())


def shared_file(name):
    path = Path(os.environ.get("ORDINATE_DATA", ROOT.parent / "shared" / "data")) / name
    if not path.exists():
        pytest.skip(f"{name} is absent: set ORDINATE_DATA")
    return path


def run_python(code, **environment):
    command = [sys.executable, "-c", textwrap.dedent(code)]
    env = os.environ | environment
    return subprocess.run(command, capture_output=True, text=True, env=env, timeout=300)


def community(n, seed=0):
    """Counts of 40 species in a few groups of samples."""
    rng = np.random.default_rng(seed)
    means = rng.normal(size=(6, 40))[rng.integers(6, size=n)] + rng.normal(size=(n, 40)) / 2
    return rng.poisson(np.exp(means + 1)).astype(float)


def bray_curtis(n, seed=0):
    return squareform(pdist(community(n, seed), "braycurtis"))


def euclidean(points):
    return squareform(pdist(points))


def gower(distances):
    squares = -0.5 * np.asarray(distances, float) ** 2
    squares -= squares.mean(axis=0)
    return squares - squares.mean(axis=1, keepdims=True)


def descending(matrix):
    return np.linalg.eigvalsh(matrix)[::-1]


def oriented(axes):
    """The sign rule: the first of the entries of largest magnitude is positive."""
    axes = np.asarray(axes)
    first = np.argmax(np.abs(axes) >= (1 - 1e-6) * np.abs(axes).max(axis=0), axis=0)
    return axes * np.sign(axes[first, np.arange(axes.shape[1])])


def assert_close(actual, expected, tolerance=1e-9):
    """Equal to within `tolerance` of the largest expected value."""
    expected = np.asarray(expected, float)
    assert np.shape(actual) == expected.shape
    assert_allclose(actual, expected, rtol=0, atol=tolerance * np.nanmax(np.abs(expected)))


def quiet_pcoa(*args, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ordinate.OrdinateWarning)
        return ordinate.pcoa(*args, **options)


def assert_is_pcoa_of(fit, distances):
    """Checks the eigenvalues against LAPACK and the axes by residuals, so that ties do no harm."""
    centred = gower(distances)
    floor = 32 * EPS * np.linalg.norm(np.asarray(distances, float) ** 2)
    expected = descending(centred)[: len(fit.eigenvalues)].clip(0)
    assert_allclose(fit.eigenvalues, expected, rtol=1e-10, atol=floor)
    real = fit.eigenvalues > 0
    assert not fit.coordinates[:, ~real].any()
    values = fit.eigenvalues[real]
    vectors = fit.coordinates[:, real] / np.sqrt(values)
    assert np.all(
        np.linalg.norm(centred @ vectors - vectors * values, axis=0) <= 1e-8 * values + floor
    )
    assert_close(vectors.T @ vectors, np.eye(len(values)), 1e-12)
    assert np.abs(vectors.sum(axis=0)).max() < 1e-12
    assert np.array_equal(vectors, oriented(vectors))
