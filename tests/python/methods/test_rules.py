import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import hadamard
from scipy.spatial.distance import pdist

import ordinate
from support import assert_close, bray_curtis, descending, gower

# Of 189 Canadian weather stations and 8 standardised variables.
WEATHER = [4.0458995, 1.7583689, 0.7655493, 0.6520047, 0.3764913, 0.2439982, 0.1062365, 0.0514516]
KEPT = {"variance": 3, "kaiser": 2, "jolliffe": 3, "cattell": 2, "broken-stick": 2, "horn": 2}


def with_eigenvalues(values, n=189):
    """A table whose columns all have the same variance."""
    noise = np.random.default_rng(0).normal(size=(n, len(values)))
    scores = np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(n * np.array(values))
    return scores @ hadamard(len(values)) / np.sqrt(len(values))


@pytest.mark.parametrize("rule", KEPT)
def test_the_worked_example(rule):
    table = with_eigenvalues(WEATHER)
    fit = ordinate.pca(table, 1)
    assert_close(fit.spectrum, WEATHER, 1e-7)
    assert ordinate.choose_components(fit, rule) == KEPT[rule]
    assert_close(ordinate.pca(table, rule).coordinates, ordinate.pca(table, KEPT[rule]).coordinates)
    if rule != "horn":
        assert ordinate.pcoa(pdist(table), rule).coordinates.shape == (189, KEPT[rule])


def test_a_share_of_the_variance():
    table = with_eigenvalues([4, 2, 1, 1])
    fit = ordinate.pca(table)
    for share, kept in (0.3, 1), (0.5, 1), (0.75, 2), (0.7501, 3), (1, 4):
        assert ordinate.choose_components(fit, "variance", threshold=share) == kept
    assert len(ordinate.pca(table, 0.75).eigenvalues) == 2


def test_equal_eigenvalues():
    table = with_eigenvalues([1, 1, 1, 1])
    kept = {rule: ordinate.choose_components(ordinate.pca(table), rule) for rule in KEPT}
    assert list(kept.values()) == [4, 4, 4, 1, 0, 0]
    assert len(ordinate.pca(table, "broken-stick").eigenvalues) == 1


def test_the_mean_is_over_the_axes_that_can_exist():
    wide = np.random.default_rng(0).normal(size=(10, 300))
    fit = ordinate.pca(wide)
    assert ordinate.choose_components(fit, "kaiser") == np.sum(fit.spectrum >= 300 / 9)
    padded = np.c_[with_eigenvalues(WEATHER), np.ones((189, 20))]
    assert len(ordinate.pca(padded, "kaiser", scale=False).eigenvalues) == 2


def test_pcoa_counts_its_positive_eigenvalues():
    distances = bray_curtis(80)
    values = descending(gower(distances))
    positive = values[values > 1e-10]
    fit = ordinate.pcoa(distances, 2)
    assert ordinate.choose_components(fit, "kaiser") == np.sum(positive >= positive.mean())
    reached = np.searchsorted(np.cumsum(positive) / positive.sum(), 0.9) + 1
    assert len(ordinate.pcoa(distances, 0.9).eigenvalues) == reached


@pytest.mark.parametrize("shape", [(30, 6), (6, 30), (7, 6)])
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("quantile", [None, 0.9])
def test_horn_against_whole_simulated_tables(shape, scale, quantile):
    rng = np.random.default_rng(0)
    table = rng.normal(size=shape) * np.linspace(1, 3, shape[1])
    draws = rng.normal(size=(8000, *shape))
    draws = (draws - draws.mean(axis=1, keepdims=True)) / draws.std(axis=1, keepdims=True)
    draws *= 1 if scale else table.std(axis=0)
    values = np.linalg.svd(draws, compute_uv=False)[:, : shape[0] - 1] ** 2 / shape[0]
    expected = values.mean(axis=0) if quantile is None else np.quantile(values, quantile, axis=0)
    fit = ordinate.pca(table, scale=scale)
    result = ordinate.parallel_analysis(fit, n_simulations=8000, quantile=quantile)
    assert np.all(np.abs(result.thresholds - expected) < 0.15 * values.std(axis=0))


def test_horn_is_seeded():
    fit = ordinate.pca(with_eigenvalues(WEATHER))
    first, again, other = (
        ordinate.parallel_analysis(fit, seed=seed, n_threads=threads).thresholds
        for seed, threads in ((1, 1), (1, 2), (2, 1))
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert_allclose(first.sum(), 8)


def test_refusals():
    table = with_eigenvalues(WEATHER)
    fit = ordinate.pca(table)
    for call, error, message in [
        (lambda: ordinate.choose_components(fit.eigenvalues, "kaiser"), TypeError, "pca or pcoa"),
        (lambda: ordinate.choose_components(fit, "variance", threshold=80), ValueError, "got 80"),
        (lambda: ordinate.pcoa(pdist(table), "horn"), ValueError, "PCA only"),
        (lambda: ordinate.parallel_analysis(fit, quantile=95), ValueError, "quantile"),
        (lambda: ordinate.parallel_analysis(fit, n_simulations=0), ValueError, "at least 1"),
    ]:
        with pytest.raises(error, match=message):
            call()
    with pytest.raises(ValueError, match='spectrum="all"'):
        ordinate.choose_components(ordinate.pca(table, 2, spectrum="top"), "kaiser")
