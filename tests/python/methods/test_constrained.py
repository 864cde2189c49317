"""dbrda and rda, with the other uses of weights and averages on a map."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform

import ordinate
from ordinate import dbrda, rda
from study import ABOUT, BRAY, COUNTS, FREE, NAMES, VEGAN, assert_is_table
from support import assert_close, bray_curtis, gower, oriented, quiet_pcoa

MODELS = {
    "soil + ph": {"formula": "soil + ph"},
    "grazed": {"formula": "grazed"},
    "ph + grazed + Condition(block + depth)": {
        "formula": "ph + grazed",
        "condition": ["block", "depth"],
    },
}


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("kind", "method", "data", "options"),
    [
        ("dbrda", dbrda, squareform(BRAY), {}),
        ("dbrda", dbrda, COUNTS, {"metric": "braycurtis"}),
        ("rda", rda, COUNTS, {}),
        ("rda", rda, csr_array(COUNTS), {}),
        ("scaled", rda, COUNTS, {"scale": True}),
    ],
)
def test_it_is_vegans(model, kind, method, data, options):
    fit, expected = (
        method(data, ABOUT, **MODELS[model], **options),
        VEGAN["constrained"][model][kind],
    )
    assert_close(fit.eigenvalues, expected["eigenvalues"])
    assert_close(fit.proportion_explained, fit.eigenvalues / expected["total"])
    assert_close([fit.r2, fit.adjusted_r2], [expected["r2"], expected["adjusted"]])
    assert_close(fit.with_axes(fit.constrained_axes + 2).eigenvalues[-2:], expected["residual"])
    signs = np.sign((fit.fitted * expected["lc"]).sum(axis=0))
    units = signs / np.sqrt(fit.eigenvalues * (1 if method is dbrda else 29))
    assert_close(fit.fitted * units, expected["lc"])
    assert_close(fit.coordinates * units, expected["wa"])
    assert_close(fit.centroids.coordinates * units, expected["centroids"])
    if "ph" in model:
        arrow = expected["arrows"][expected["arrow_names"].index("ph")]
        assert_close(fit.arrows.to_pandas().loc["ph"] * signs, arrow)
    if method is rda:
        assert_close(fit.loadings * signs, expected["loadings"])
    for by in None, "terms", "margin":
        assert_is_table(fit.anova(by, permutations=FREE), expected[by or "model"])


def test_residual_axes_of_a_large_matrix():
    distances, groups = bray_curtis(700), np.arange(700) % 3
    members = np.eye(3)[groups]
    away = np.eye(700) - members @ np.linalg.pinv(members)
    values, vectors = np.linalg.eigh(away @ gower(distances) @ away)
    fit = dbrda(distances, groups, n_components=5)
    k = 5 - fit.constrained_axes
    expected = oriented(vectors[:, ::-1][:, :k] * np.sqrt(values[::-1][:k]))
    assert_close(fit.coordinates[:, -k:], expected, 1e-7)


@pytest.mark.best_build_only
def test_it_is_an_ordination_like_the_others(tmp_path):
    distances = squareform(BRAY)
    fit = dbrda(distances, ABOUT.set_axis(NAMES)[::-1], "grazed*ph", labels=NAMES, n_components=4)
    distances[:] = 0
    fit = pickle.loads(pickle.dumps(fit))
    assert list(fit.to_pandas()) == ["dbRDA1", "dbRDA2", "dbRDA3", "MDS1"]
    assert fit.arrows.labels == ("ph", ("grazed:ph", "no"), ("grazed:ph", "yes"))
    assert fit.centroids.labels == (("grazed", "no"), ("grazed", "yes"))
    assert fit.anova(strata="grazed").r2 == pytest.approx(fit.r2)
    assert_close(fit.contributions.sum(axis=0), np.ones(4))
    assert f"R² = {fit.r2:.4f}" in repr(fit)
    for suffix in "tsv", "txt", "html":
        fit.write(tmp_path / f"map.{suffix}")
    assert_close(ordinate.read_table(tmp_path / "map.tsv"), fit.coordinates, 0)
    assert list(fit.to_skbio().samples.index) == NAMES


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"formula": "light", "condition": "soil"}, "'light' is aliased: the conditions"),
        ({"formula": "soil", "condition": "Block"}, "is 'block' meant"),
        ({"formula": "soil", "condition": "soil"}, "no terms"),
        ({"formula": "soil", "n_components": 31}, "n_components must be from 1"),
    ],
)
def test_faults_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        dbrda(BRAY, ABOUT.assign(light=ABOUT.soil > "m"), **options)


def test_weights_are_wcmdscales(solver):
    expected, weights = VEGAN["weighted"], VEGAN["weights"]
    fit = quiet_pcoa(BRAY, 3, weights=weights, solver=solver)
    assert_close(fit.coordinates, oriented(expected["map"]), 1e-7)
    assert_close(fit.spectrum[fit.spectrum != 0], expected["eigenvalues"])
    assert_close(fit.transform(squareform(BRAY)), fit.coordinates, 1e-7)


@pytest.mark.parametrize("metric", ["euclidean", "hellinger", "braycurtis"])
def test_whole_weights_repeat_objects_and_zeros_are_placed(metric):
    weights = np.arange(30) % 4
    repeated = quiet_pcoa(np.repeat(COUNTS, weights, axis=0), 3, metric=metric)
    table, shuffled = pd.DataFrame(COUNTS, NAMES), pd.Series(weights, NAMES)[::-1]
    fit = quiet_pcoa(table, 3, metric=metric, weights=shuffled)
    assert_close(fit.eigenvalues, repeated.eigenvalues)
    assert_close(fit.proportion_explained, repeated.proportion_explained)
    assert_close(fit.coordinates, oriented(repeated.transform(COUNTS)))
    assert_close(fit.contributions[weights == 0], np.zeros((8, 3)))


@pytest.mark.parametrize("correction", ["lingoes", "cailliez"])
@pytest.mark.parametrize("least", [0, 1])
def test_a_weighted_and_corrected_map_places_its_own_objects(correction, least):
    distances = pdist(np.random.default_rng(0).poisson(3, (300, 8)), "braycurtis")
    fit = ordinate.pcoa(distances, 3, weights=np.arange(300) % 3 + least, correction=correction)
    assert_close(fit.transform(squareform(distances)), fit.coordinates)
    assert_close(fit.transform(squareform(distances) + 1e-9), fit.coordinates, 1e-6)


def test_a_scaled_pcoa_is_a_standardised_pca():
    fit = ordinate.pcoa(COUNTS, 4, metric="euclidean", scale=True)
    left, singular, _ = np.linalg.svd((COUNTS - COUNTS.mean(axis=0)) / COUNTS.std(axis=0))
    assert_close(fit.coordinates, oriented(left[:, :4] * singular[:4]))
    assert_close(fit.transform(COUNTS), fit.coordinates)
    assert_close(fit.proportion_explained, ordinate.pca(COUNTS, 4).proportion_explained)
    with pytest.raises(ValueError, match="scale is for the Euclidean distances of a table"):
        ordinate.pcoa(BRAY, scale=True)


def test_species_scores_are_wascores():
    fit = quiet_pcoa(BRAY, 3)
    signs = np.sign((fit.coordinates * VEGAN["map"]).sum(axis=0))
    counts = np.c_[COUNTS, np.zeros(30)]
    for table in counts, csr_array(counts):
        found = fit.species_scores(table)
        assert_close(found.coordinates[:-1] * signs, VEGAN["species"])
        assert np.isnan(found.coordinates[-1]).all()
    with pytest.raises(ordinate.CellError, match="negative"):
        fit.species_scores(-COUNTS)


@pytest.mark.parametrize("kind", ["metric", "ordinal"])
def test_the_stress_of_each_object(kind):
    from scipy.optimize import isotonic_regression

    distances = pdist(np.random.default_rng(0).normal(size=(25, 5)))
    fit = ordinate.mds(distances, kind=kind)
    lengths, rising = pdist(fit.coordinates), np.argsort(distances)
    targets = distances * (distances @ lengths) / (distances @ distances)
    if kind == "ordinal":
        targets[rising] = isotonic_regression(lengths[rising]).x
    squares = squareform((lengths - targets) ** 2).sum(axis=1) / (2 * lengths @ lengths)
    assert_close(fit.object_stress, np.sqrt(squares))
    assert np.linalg.norm(fit.object_stress) == pytest.approx(fit.stress)
