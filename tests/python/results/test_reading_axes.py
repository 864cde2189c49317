"""Describing, rotating and reversing axes, comparing the rules, and starting from covariances."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ordinate
from ordinate import pca, pca_from_covariance
from stored.cases import public_fields
from support import ROOT, assert_close, descending, from_r, oriented

R = from_r("course")
TABLE = pd.read_csv(ROOT / "examples" / "decathlon.csv", index_col=0)
EVENTS = TABLE.iloc[:, :10]
CODED = TABLE.assign(Third=(TABLE.Rank - 1) // 10)
EXTRA = ["Rank", "Points", "Competition"]


class TestDescription:
    @pytest.mark.parametrize("source", ["pca", "table", "pcoa"])
    def test_it_is_factominers(self, source):
        fit = pca(CODED, 4, supplementary=EXTRA, categorical=["Third"])
        if source == "pcoa":
            fit = ordinate.pcoa(EVENTS, 4, metric="euclidean", scale=True)
        fit = fit.flipped(1 + np.flatnonzero(fit.coordinates[0] * R["first_row"] < 0))
        given = {} if source == "pca" else {"table": CODED[::-1], "categorical": ["Third"]}
        found = fit.describe_axes(alpha=0.2, **given).to_pandas()
        for axis, kinds in enumerate(R["described"], 1):
            for kind, expected in kinds.items():
                part = found[(found.axis == axis) & (found.kind == kind)]
                names = part.index.str.replace("Third: ", "Third: Third_").str.replace(": ", "=")
                assert list(names) == (expected or {}).get("labels", [])
                if expected:
                    ratios = part[["value", "p_value"]] / np.array(expected["values"])
                    assert_close(ratios, np.ones(ratios.shape))

    def test_gaps_and_rows_of_no_weight_do_not_count(self):
        table = TABLE.assign(Points=TABLE.Points.mask(TABLE.Rank < 4))
        fit = pca(table, 2, supplementary=EXTRA, weights=np.arange(41) < 35)
        found = fit.describe_axes(alpha=1).to_pandas().query("axis == 2")
        axis, kept = fit.to_pandas().PC2[:35], table[:35]
        for name in "Points", "Discus":
            has = kept[name].notna()
            assert_close(found.p_value[name], stats.pearsonr(axis[has], kept[name][has]).pvalue)
        test = stats.f_oneway(*(values for _, values in axis.groupby(kept.Competition)))
        assert_close(found.p_value["Competition"], test.pvalue)

    def test_it_prints(self):
        assert "axis 1: variable" in repr(pca(EVENTS).describe_axes())
        assert repr(pca(EVENTS).describe_axes(alpha=1e-99)).startswith("Nothing goes")
        with pytest.raises(TypeError, match="pass a table"):
            ordinate.pcoa(EVENTS, 2, metric="cityblock").describe_axes()
        with pytest.raises(ValueError, match="alpha must be above 0"):
            pca(EVENTS).describe_axes(alpha=5)


class TestVarimax:
    @pytest.mark.parametrize("k", [2, 3, 4])
    def test_it_is_that_of_r(self, k):
        expected = np.array(R["varimax"][k - 2])
        expected = oriented(expected[:, np.argsort(-(expected**2).sum(axis=0))])
        fit = pca(EVENTS, k)
        turned = fit.rotated("varimax")
        # R stops when the criterion does, at the root of the rounding.
        assert_close(turned.variables.coordinates, expected, 1e-6)
        assert_close(fit.variables.coordinates @ turned.rotation, turned.variables.coordinates)

    def test_it_finds_clusters_of_equal_size(self):
        blocks = np.kron(np.eye(2), np.full((3, 3), 0.7)) + 0.1 + 0.2 * np.eye(6)
        found = pca_from_covariance(blocks, 2).rotated().variables.coordinates
        near, far = (np.sqrt(2.9 / 6) + np.array([1, -1]) * np.sqrt(2.3 / 6)) / np.sqrt(2)
        assert_close(np.sort(found), np.tile([far, near], (6, 1)))

    @pytest.mark.parametrize(
        "options",
        [
            {},
            {"scale": False, "ddof": 1},
            {"weights": R["weights"], "column_weights": range(1, 11)},
        ],
    )
    def test_it_has_the_usual_tables(self, options, tmp_path):
        table = TABLE.assign(Points=TABLE.Points.mask(TABLE.Rank < 4))
        fit = pca(table, 3, supplementary=EXTRA, supplementary_rows=["YURKOV"], **options)
        turned, active = pickle.loads(pickle.dumps(fit)).rotated(), table.drop(index="YURKOV")
        weights = np.ones(41) * options.get("weights", 1)
        spread = np.cov(turned.coordinates.T, aweights=weights[table.index != "YURKOV"], ddof=0)
        assert_close(spread * 40 / (40 - options.get("ddof", 0)), np.diag(turned.eigenvalues))
        assert (np.diff(turned.eigenvalues) < 0).all()
        assert_close(turned.cumulative_proportion[-1], fit.cumulative_proportion[-1])
        assert_close(turned.transform(active), turned.coordinates)
        assert_close(
            turned.inverse_transform(turned.coordinates), fit.inverse_transform(fit.coordinates)
        )
        assert_close(turned.squared_residuals(table), fit.squared_residuals(table))
        placed = turned.project_variables(active.drop(columns="Competition")).correlations
        assert_close(turned.variables.correlations, placed[:10])
        assert_close(turned.supplementary_variables.correlations, placed[10:])
        groups = turned.project_categories(active[["Competition"]])
        assert_close(turned.supplementary_categories.v_test, groups.v_test)
        assert_close(
            turned.supplementary_rows.coordinates[0], turned.transform(EVENTS.loc["YURKOV"])
        )
        for name in None, "variables", "supplementary_rows", "supplementary_categories":
            new, old = (getattr(result, name) if name else result for result in (turned, fit))
            assert_close(new.cos2.sum(axis=1), old.cos2.sum(axis=1))
        turned.save_model(tmp_path / "m")
        assert_close(ordinate.load_model(tmp_path / "m").transform(active), turned.coordinates)
        assert_close(turned.rotated().coordinates, turned.coordinates)

    def test_odd_fits(self):
        assert_close(pca(EVENTS, 1).rotated().coordinates, pca(EVENTS, 1).coordinates)
        rough = pca(EVENTS, 3, dtype=np.float32).rotated()
        assert rough.coordinates.dtype == rough.loadings.dtype == np.float32
        assert_close(rough.transform(EVENTS), pca(EVENTS, 3).rotated().coordinates, 1e-5)
        flat = pca(
            EVENTS.iloc[:, :2].assign(both=EVENTS.iloc[:, :2].sum(axis=1), c=1), "all", scale=False
        )
        assert not flat.rotated().coordinates[:, 2:].any()
        with pytest.raises(ValueError, match="rotated axes have no spectrum"):
            ordinate.choose_components(rough, "kaiser")
        with pytest.raises(ValueError, match="method must be one of 'varimax'"):
            rough.rotated("promax")


SIGNED = {"coordinates", "correlations", "v_test", "fitted", "rotation", "weights", "projection"}
SIGNED |= {"loadings", "y_loadings", "y_coordinates"}
FITS = {
    "pca": lambda: pca(TABLE, 3, supplementary=EXTRA, supplementary_rows=["YURKOV"]),
    "float32": lambda: pca(EVENTS, 3, dtype=np.float32),
    "rotated": lambda: pca(EVENTS, 3).rotated(),
    "projection": lambda: ordinate.pcoa(EVENTS, 3, metric="hellinger"),
    "pcoa": lambda: ordinate.pcoa(EVENTS, 3, metric="cityblock"),
    "mds": lambda: ordinate.mds(EVENTS, 3, metric="cityblock"),
    "rda": lambda: ordinate.rda(EVENTS, TABLE[EXTRA]),
    "dbrda": lambda: ordinate.dbrda(EVENTS, TABLE[EXTRA], metric="cityblock", n_components=3),
    "pls": lambda: ordinate.pls(EVENTS, TABLE[["Rank", "Points"]], 3),
    "canonical": lambda: ordinate.canonical_correlation(EVENTS.iloc[:, :7], EVENTS.iloc[:, 7:]),
}


@pytest.mark.parametrize("name", FITS)
def test_an_axis_is_reversed_everywhere(name):
    signs = np.array([-1, 1, -1])
    signed = SIGNED | ({"coefficients", "y_coefficients"} if name == "canonical" else set())

    def check(new, old):
        assert new.keys() == old.keys()
        for field, value in old.items():
            if isinstance(value, dict):
                check(new[field], value)
            elif isinstance(value, np.ndarray):
                is_signed = field in signed and value.ndim == 2
                np.testing.assert_array_equal(new[field], value * signs if is_signed else value)

    fit = FITS[name]()
    before, flipped = public_fields(fit), fit.flipped([1, 3])
    check(public_fields(flipped), before)
    if hasattr(fit, "transform"):
        assert_close(flipped.transform(EVENTS), fit.transform(EVENTS) * signs)
    assert_close(flipped.with_axes(4).coordinates[:, :3], flipped.coordinates)
    for wrong in 0, 4, [2, 2]:
        with pytest.raises(ValueError, match="axes must be different ones from 1 to 3"):
            fit.flipped(wrong)


def test_the_rules_side_by_side():
    values = descending(EVENTS.corr())
    found = ordinate.compare_rules(pca(EVENTS, 2), threshold=0.7).to_pandas()
    assert found.n_components["variance"] == 1 + np.searchsorted(values.cumsum(), 7)
    assert found.n_components["kaiser"] == (values > 1).sum()
    assert_close(found.proportion["kaiser"], values[values > 1].sum() / 10)
    for rule, count in found.n_components.items():
        assert count == ordinate.choose_components(pca(EVENTS), rule, threshold=0.7)
    assert len(found) == 7
    assert ordinate.compare_rules(pca(EVENTS[:6])).rules[-1] == "horn"
    assert len(ordinate.compare_rules(ordinate.pcoa(EVENTS, metric="cityblock")).rules) == 5


class TestFromCovariance:
    @pytest.mark.parametrize("scale", [True, False])
    def test_it_gives_the_pca_of_the_table(self, scale, tmp_path):
        fit = pca_from_covariance(EVENTS.cov(), 3, scale=scale, n_rows=41, mean=EVENTS.mean()[::-1])
        matrix = EVENTS.corr() if scale else EVENTS.cov()
        assert_close(fit.spectrum, descending(matrix))
        assert_close(fit.loadings, oriented(np.linalg.eigh(matrix)[1][:, :-4:-1]))
        whole = pca(EVENTS, 3, scale=scale, ddof=1)
        assert_close(fit.transform(EVENTS), whole.coordinates)
        assert_close(fit.variables.correlations, whole.variables.correlations)
        assert_close(fit.describe_axes().p_value, whole.describe_axes().p_value)
        assert repr(ordinate.compare_rules(fit)) == repr(ordinate.compare_rules(whole))
        for suffix in "csv", "html", "txt":
            fit.rotated().flipped(1).write(tmp_path / f"a.{suffix}")
        written = pd.read_csv(tmp_path / "a.csv", index_col=0)
        assert_close(written, whole.rotated().flipped(1).variables.coordinates)

    def test_correlations_alone(self):
        fit = pca_from_covariance(EVENTS.corr().round(2), "kaiser")
        assert len(fit.eigenvalues) == 4
        assert repr(fit).startswith("PCA of the correlations of 10")
        for call, message in [
            (lambda: fit.transform(EVENTS), "means as mean="),
            (fit.describe_axes, "n_rows is needed"),
            (lambda: ordinate.choose_components(fit, "horn"), "n_rows is needed"),
        ]:
            with pytest.raises(ValueError, match=message):
                call()

    @pytest.mark.parametrize(
        ("matrix", "message"),
        [
            ([[0, 2], [2, 0]], "no covariance or correlation matrix"),
            ([[1, 0.5], [0.2, 1]], "must be symmetric"),
            ([[1, np.nan], [0, 1]], r"cell \(0, 1\) is missing"),
            ([[-1, 0], [0, 1]], "negative variance"),
            ([[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]], "no table has these covariances"),
            ([1, 2, 3], "must be square"),
        ],
    )
    def test_bad_input_is_named(self, matrix, message):
        with pytest.raises(ValueError, match=message):
            pca_from_covariance(matrix)


def test_correlations_place_only_standardised_rows():
    with pytest.raises(ValueError, match="correlations lack the columns' units"):
        pca_from_covariance(EVENTS.corr(), 2, mean=EVENTS.mean())
    rows = (EVENTS - EVENTS.mean()) / EVENTS.std()
    fit = pca_from_covariance(EVENTS.corr(), 2, mean=rows.mean())
    assert_close(fit.transform(rows).var(axis=0, ddof=1), np.linalg.eigvalsh(EVENTS.corr())[:-3:-1])
