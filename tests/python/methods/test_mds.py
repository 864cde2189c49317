import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import block_diag, orthogonal_procrustes
from scipy.optimize import isotonic_regression, minimize
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr

import ordinate
from support import assert_close, bray_curtis, community, from_r, oriented, quiet_pcoa

KINDS = ["metric", "ordinal"]


def stress_of(coordinates, distances, kind, weights=None):
    """Kruskal's stress-1, by its definition."""
    seen = ~np.isnan(distances) & (True if weights is None else weights > 0)
    w = np.ones(seen.sum()) if weights is None else weights[seen]
    d, lengths = distances[seen], pdist(coordinates)[seen]
    if kind == "metric":
        fit = d * (w * d @ lengths) / (w * d @ d)
    else:
        order = np.lexsort((lengths, d.round(11)))
        fit = np.empty_like(d)
        fit[order] = isotonic_regression(lengths[order], weights=w[order]).x
    return np.sqrt(w @ (fit - lengths) ** 2 / (w @ lengths**2))


def mismatch(coordinates, points):
    points = points - points.mean(axis=0)
    a, b = coordinates / np.linalg.norm(coordinates), points / np.linalg.norm(points)
    return np.linalg.norm(a @ orthogonal_procrustes(a, b)[0] - b)


def without(distances, share, seed=0):
    return np.where(np.random.default_rng(seed).random(len(distances)) < share, np.nan, distances)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("case", ["plain", "gaps and weights", "heavy ties", "duplicates"])
@pytest.mark.parametrize(("n", "k"), [(37, 1), (37, 3), (300, 2)])
def test_the_result_is_as_it_says(kind, case, n, k):
    distances, weights = squareform(bray_curtis(n)), None
    if case == "gaps and weights":
        distances = without(distances, 0.3)
        weights = np.random.default_rng(1).integers(0, 5, len(distances))
    elif case == "heavy ties":
        distances = np.minimum(1, distances.round(2) / np.median(distances))
    elif case == "duplicates":
        distances = pdist(community(n)[np.arange(n) // 3], "braycurtis")
    fit = ordinate.mds(distances, k, kind=kind, weights=weights)
    assert fit.converged
    assert fit.stress == pytest.approx(
        stress_of(fit.coordinates, distances, kind, weights), rel=1e-9
    )
    w = ~np.isnan(distances) * (1 if weights is None else weights)
    assert_allclose(w @ pdist(fit.coordinates) ** 2, np.nansum(w * distances**2))
    scatter = fit.coordinates.T @ fit.coordinates
    assert_close(scatter, np.diag(np.sort(np.diag(scatter))[::-1]))
    assert np.abs(fit.coordinates.mean(axis=0)).max() < 1e-14
    assert np.array_equal(fit.coordinates, oriented(fit.coordinates))


@pytest.mark.parametrize("kind", KINDS)
def test_a_general_optimiser_cannot_improve_on_it(kind):
    distances = without(squareform(bray_curtis(20)), 0.1)
    weights = np.linspace(1, 3, len(distances))
    fit = ordinate.mds(distances, kind=kind, weights=weights)
    start = fit.coordinates.ravel()
    better = minimize(lambda x: stress_of(x.reshape(20, 2), distances, kind, weights), start)
    assert fit.stress <= better.fun * (1 + 1e-6)


def test_the_stress_of_monomds():
    case = from_r("distances")
    fit = ordinate.mds(case["community"], kind="ordinal")
    assert fit.stress == pytest.approx(case["ordinal_stress"], rel=1e-5)


@pytest.mark.parametrize("n", [15, 60, 400])
@pytest.mark.parametrize("seed", range(5))
def test_a_configuration_is_recovered_with_30_percent_missing(n, seed):
    points = np.random.default_rng(seed).normal(size=(n, 2))
    fit = ordinate.mds(without(pdist(points), 0.3, seed))
    assert fit.stress < 1e-9
    assert_close(pdist(fit.coordinates), pdist(points), 1e-8)


def test_a_configuration_is_recovered_from_near_neighbours_alone():
    points = np.random.default_rng(0).random((400, 2)) * [3, 1]
    distances = pdist(points)
    fit = ordinate.mds(np.where(distances < 0.35, distances, np.nan))
    assert mismatch(fit.coordinates, points) < 1e-6


@pytest.mark.parametrize(
    "distort", [np.sqrt, np.expm1, lambda d: d**3, lambda d: 5 + np.tanh(d / 3)]
)
@pytest.mark.parametrize("missing", [0, 0.3])
def test_a_configuration_is_recovered_after_a_monotone_distortion(distort, missing):
    points = np.random.default_rng(0).random((80, 2)) * 3
    fit = ordinate.mds(without(distort(pdist(points)), missing), kind="ordinal")
    assert fit.stress < 1e-6
    assert mismatch(fit.coordinates, points) < 0.01


@pytest.mark.parametrize("kind", KINDS)
def test_repeatable_in_any_units_layout_and_thread_count(kind):
    distances = bray_curtis(300)
    fit = ordinate.mds(distances, kind=kind, n_threads=1)
    assert np.array_equal(
        fit.coordinates, ordinate.mds(distances, kind=kind, n_threads=1).coordinates
    )
    for unit, data in (1e-200, distances.T), (1e200, squareform(distances)):
        other = ordinate.mds(data * unit, kind=kind, n_threads=3)
        assert_close(other.coordinates / unit, fit.coordinates, 1e-3)
        assert other.stress == pytest.approx(fit.stress, rel=1e-6)


def test_extra_starts_escape_a_poor_first_one():
    points = np.arange(8.0)[:, None] ** 1.5
    options = {"n_components": 1, "init": points[[0, 7, 2, 5, 4, 3, 6, 1]]}
    stuck = ordinate.mds(pdist(points), **options)
    runs = [ordinate.mds(pdist(points), n_starts=60, seed=3, **options) for _ in range(2)]
    assert stuck.stress > 0.1
    assert runs[0].stress < 1e-9
    assert np.array_equal(runs[0].coordinates, runs[1].coordinates)


def test_it_warns_if_it_stops_early():
    distances = squareform(bray_curtis(50))
    with pytest.warns(ordinate.OrdinateWarning, match="after 3 iterations.*max_iter"):
        fit = ordinate.mds(distances, max_iter=3)
    assert (fit.converged, fit.n_iter) == (False, 3)
    assert fit.stress == pytest.approx(stress_of(fit.coordinates, distances, "metric"))
    assert "not converged" in repr(fit)


@pytest.mark.parametrize("kind", KINDS)
def test_the_smallest_inputs(kind):
    assert_close(ordinate.mds([3], 1, kind=kind).coordinates, [[1.5], [-1.5]])
    assert_close(pdist(ordinate.mds([3, 4, 5], kind=kind).coordinates), [3, 4, 5])
    assert ordinate.mds([1, np.nan, 1], kind=kind).stress < 1e-9
    with warnings.catch_warnings():  # All axes are tied, so the start may put objects together.
        warnings.simplefilter("ignore", ordinate.SeparateGroupsWarning)
        assert ordinate.mds(np.ones(45), kind=kind).converged


def test_objects_that_start_in_one_place_come_apart():
    assert pdist(ordinate.mds(np.ones(28)).coordinates).min() > 0.3


def test_labels_similarities_and_tables():
    names = [f"s{i}" for i in range(30)]
    frame = pd.DataFrame(bray_curtis(30), names, names)
    weights = 1 / (frame + 1)
    expected = ordinate.mds(frame.to_numpy(), weights=weights.to_numpy()).coordinates
    start = quiet_pcoa(frame.iloc[::-1, ::-1], 2)
    for fit in (
        ordinate.mds(frame, weights=weights.iloc[::-1], init=start),
        ordinate.mds(1 - frame, similarity="one-minus", weights=weights),
        ordinate.mds(frame.mask(np.eye(30) > 0), weights=weights),
        ordinate.mds(community(30), metric="braycurtis", weights=weights, labels=names),
    ):
        assert fit.labels == tuple(names)
        assert_close(fit.to_pandas(), expected, 1e-4)
    assert fit.project_variables(fit.to_pandas()).correlations[0, 0] == pytest.approx(1)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (
            [np.nan, 1, np.nan, np.nan, 2, 3],
            {"weights": [1, 1, 1, 1, 1, 0], "labels": list("abcd")},
            r"2 disconnected groups: \['a', 'c'\], \['b', 'd'\]",
        ),
        ([np.nan] * 3, {}, r"3 disconnected groups: \[0\], \[1\], \[2\]"),
        ([[0, 1, np.nan], [1, 0, 1], [2, 1, 0]], {}, r"\(0, 2\) is nan.*not symmetric"),
        ([1, np.nan, np.inf], {}, r"\(1, 2\) is infinite"),
        ([np.nan, 1, -1], {}, r"\(1, 2\) is -1"),
        ([0, 0, np.nan], {}, "are zero"),
        ([3, 4, 5], {"kind": "nonmetric"}, "kind must be one of"),
        ([3, 4, 5], {"n_components": 3}, "from 1 to 2"),
        ([3, 4, 5], {"n_starts": 0}, "n_starts"),
        ([3, 4, 5], {"weights": [1, -1, 1]}, r"\(0, 2\) has a weight of -1"),
        ([3, 4, 5], {"weights": np.tri(3).T}, "mirror image"),
        ([3, 4, 5], {"weights": np.ones(6)}, "for 4 objects, not 3"),
        ([3, 4, 5], {"init": np.ones((3, 1))}, "init must be 3 x 2"),
        ([3, 4, 5], {"init": np.ones((3, 2))}, "one place"),
    ],
)
def test_bad_input(data, options, message):
    with pytest.raises(ValueError, match=message):
        ordinate.mds(data, **options)


@pytest.mark.parametrize("sizes", [(39, 1), (20, 20), (25, 10, 1), (150, 3)])
@pytest.mark.parametrize("options", [{}, {"n_starts": 3}, {"n_components": 3}])
def test_groups_that_share_nothing_do_not_collapse(sizes, options):
    counts = block_diag(*(community(size, seed) for seed, size in enumerate(sizes)))
    distances, labels = pdist(counts, "braycurtis"), [f"s{i}" for i in range(len(counts))]
    with pytest.warns(ordinate.SeparateGroupsWarning, match=f"{len(sizes)} groups") as caught:
        fit = ordinate.mds(distances, kind="ordinal", labels=labels, **options)
    assert f"['{labels[-sizes[-1]]}'" in str(caught[0].message)
    inputs = pdist(counts[: sizes[0]], "braycurtis")
    ours, metric = (
        pdist(f.coordinates[: sizes[0]]) for f in (fit, ordinate.mds(distances, **options))
    )
    assert ours.max() > 0.1 * np.ptp(fit.coordinates)
    assert spearmanr(ours, inputs)[0] > spearmanr(metric, inputs)[0] - 0.02
    lengths = pdist(fit.coordinates)
    lengths = lengths[np.lexsort((lengths, distances.round(12)))]
    stress = np.linalg.norm(isotonic_regression(lengths).x - lengths) / np.linalg.norm(lengths)
    assert fit.stress == pytest.approx(stress)
    assert fit.converged


def test_tight_clusters_are_no_collapse():
    rng = np.random.default_rng(0)
    distances = pdist(rng.normal(size=(4, 2)).repeat(10, 0) + 1e-6 * rng.normal(size=(40, 2)))
    assert_close(pdist(ordinate.mds(distances, kind="ordinal").coordinates), distances, 1e-6)
