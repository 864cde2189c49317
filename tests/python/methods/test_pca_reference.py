"""PCA against FactoMineR, prcomp and princomp, on the decathlon table."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import ordinate
from support import ROOT, assert_close, from_r, oriented

R = from_r("pca")
DECATHLON = pd.read_csv(ROOT / "examples" / "decathlon.csv", index_col=0)
EVENTS = DECATHLON.iloc[:, :10]


def signs_of(loadings):
    """What turns R's axes into those of the sign rule."""
    return np.sign(oriented(loadings)[0] / np.asarray(loadings)[0])


@pytest.fixture(params=R["factominer"], ids=["scaled", "centred", "scaled, weights", "weights"])
def case(request):
    expected = request.param
    weights = {"weights": R["weights"], "column_weights": R["column_weights"]}
    fit = ordinate.pca(
        DECATHLON,
        4,
        scale=expected["scale"],
        supplementary=["Rank", "Points", "Competition"],
        supplementary_rows=R["extra_rows"],
        **(weights if expected["weighted"] else {}),
    )
    return fit, expected, signs_of(np.array(expected["loadings"]) * root_weights(expected))


def root_weights(expected):
    return np.sqrt(R["column_weights"])[:, None] if expected["weighted"] else 1


def test_eigenvalues_and_model(case):
    fit, expected, signs = case
    table = np.array(expected["eig"])
    assert_close(fit.spectrum[: len(table)], table[:, 0])
    assert_close(fit.to_pandas("eigenvalues"), table[:4] / [1, 100, 100])
    assert_close(fit.loadings, np.array(expected["loadings"]) * root_weights(expected) * signs)
    assert_close(fit.mean, expected["mean"])
    assert_close(fit.scale, expected["deviations"])


def test_rows(case):
    fit, expected, signs = case
    rows = expected["rows"]
    assert fit.labels == tuple(DECATHLON.index.drop(R["extra_rows"]))
    assert_close(fit.coordinates, rows["coord"] * signs)
    assert_close(fit.cos2, rows["cos2"])
    assert_close(100 * fit.contributions, rows["contrib"])
    assert_close(np.sqrt(fit.squared_norms)[:, None], rows["dist"])


def test_variables(case):
    fit, expected, signs = case
    for ours, theirs in [
        (fit.variables, expected["variables"]),
        (fit.supplementary_variables, expected["extra_variables"]),
    ]:
        assert_close(ours.coordinates, theirs["coord"] * signs)
        assert_close(ours.correlations, theirs["cor"] * signs)
        assert_close(ours.cos2, theirs["cos2"])
    assert_close(100 * fit.variables.contributions, expected["variables"]["contrib"])
    assert fit.variables.labels == tuple(EVENTS.columns)
    assert fit.supplementary_variables.labels == ("Rank", "Points")


def test_supplementary_rows(case):
    fit, expected, signs = case
    assert fit.supplementary_rows.labels == tuple(R["extra_rows"])
    assert_close(fit.supplementary_rows.coordinates, expected["extra_rows"]["coord"] * signs)
    assert_close(fit.supplementary_rows.cos2, expected["extra_rows"]["cos2"])
    assert_close(fit.transform(DECATHLON.loc[R["extra_rows"]]), fit.supplementary_rows.coordinates)


def test_categories(case):
    fit, expected, signs = case
    ours, theirs = fit.supplementary_categories, expected["categories"]
    assert ours.labels == (("Competition", "Decastar"), ("Competition", "OlympicG"))
    assert_close(ours.coordinates, theirs["coord"] * signs)
    assert_close(ours.cos2, theirs["cos2"])
    assert_close(ours.eta2, theirs["eta2"])
    if expected["weighted"]:  # FactoMineR counts weights where the v-test here counts rows.
        sizes = DECATHLON["Competition"].drop(R["extra_rows"]).value_counts().sort_index()
        factors = np.sqrt(sizes * 36 / (37 - sizes)).to_numpy()[:, None]
        assert_close(ours.v_test, ours.coordinates / np.sqrt(fit.eigenvalues) * factors)
    else:
        assert_close(ours.v_test, theirs["v.test"] * signs)


def test_compression_and_back(case):
    fit, expected, _ = case
    assert_close(fit.inverse_transform(fit.coordinates), expected["rebuilt"])


@pytest.mark.parametrize(("function", "ddof"), [("prcomp", 1), ("princomp", 0)])
@pytest.mark.parametrize("kind", ["scaled", "centred"])
def test_base_r(function, ddof, kind):
    expected = R[function][kind]
    fit = ordinate.pca(EVENTS, 4, scale=kind == "scaled", ddof=ddof)
    signs = signs_of(expected["loadings"])
    assert_close(fit.spectrum[:, None], expected["eigenvalues"])
    assert_close(fit.loadings, expected["loadings"] * signs)
    assert_close(fit.coordinates, expected["coordinates"] * signs)


def test_missing_values_are_filled_as_factominer_does():
    table = EVENTS.to_numpy().copy()
    table[tuple(np.transpose(R["gaps"]["cells"]))] = np.nan
    fit = ordinate.pca(table, 4, missing="mean")
    assert_close(oriented(fit.coordinates), oriented(R["gaps"]["coordinates"]))
    assert_close(fit.transform(table), fit.coordinates)
    assert_close(fit.transform(table[0]), fit.coordinates[0])


@pytest.mark.parametrize("ddof", [0, 1])
def test_pcoa_of_euclidean_distances_is_pca(ddof):
    fit = ordinate.pca(EVENTS, ddof=ddof)
    scaling = ordinate.pcoa(pdist((EVENTS - fit.mean) / fit.scale))
    assert_close(scaling.coordinates, oriented(fit.coordinates))
    assert_close(scaling.eigenvalues, (41 - ddof) * fit.eigenvalues)
    assert_close(scaling.cos2, fit.cos2)
    signs = np.sign(scaling.coordinates[0] / fit.coordinates[0])
    assert_close(scaling.project_variables(EVENTS).coordinates, fit.variables.correlations * signs)
