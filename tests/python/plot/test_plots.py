from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from scipy import stats
from scipy.spatial.distance import pdist

import ordinate
from ordinate import plot
from support import ROOT, assert_close, bray_curtis

pytestmark = pytest.mark.best_build_only

TABLE = pd.read_csv(ROOT / "examples" / "decathlon.csv", index_col=0)
FIT = ordinate.pca(
    TABLE, supplementary=["Rank", "Points", "Competition"], supplementary_rows=["Clay"]
)


@pytest.fixture
def ax():
    return Figure(layout="constrained").subplots()


@pytest.mark.parametrize("draw", [plot.individuals, plot.correlation_circle, plot.biplot])
def test_planes_are_true_to_scale_and_their_labels_clear(draw, ax):
    assert draw(FIT, (1, 3), ax=ax) is ax
    ax.figure.draw_without_rendering()
    (x0, y0), (x1, y1) = ax.transData.transform([(0, 0), (1, 1)])
    assert x1 - x0 == pytest.approx(y1 - y0, rel=0.01)
    assert ax.get_ylabel() == f"PC3 ({FIT.proportion_explained[2]:.1%})"
    boxes = [text.get_window_extent().padded(-1) for text in ax.texts]
    assert len(boxes) >= 12
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_groups_are_matched_by_label_and_ringed(ax):
    plot.individuals(FIT, color=TABLE["Competition"][::-1], ax=ax)
    members = FIT.to_pandas().loc[TABLE.index[TABLE["Competition"] == "Decastar"]].iloc[:, :2]
    assert_close(ax.collections[0].get_offsets(), members)
    assert_close(
        ax.patches[0].width, 2 * np.sqrt(5.991465 * np.linalg.eigvalsh(members.cov())[1]), 1e-6
    )
    legend = [text.get_text() for text in ax.get_legend().texts]
    assert legend == ["Decastar", "OlympicG", "category", "supplementary row"]


def test_colour_by_cos2(ax):
    plot.individuals(FIT, color="cos2", labels=False, ax=ax)
    assert_close(ax.collections[0].get_array(), FIT.cos2[:, :2].sum(axis=1))


def test_labels_are_not_formulas(ax):
    fit = ordinate.pcoa([3, 4, 5], labels=[r"$\undefined$", "_b", "c"])
    plot.individuals(fit, color=["_x", "$y^$", "_x"], ax=ax).figure.draw_without_rendering()
    assert len(ax.get_legend().texts) == 2


def test_a_biplot_of_a_pcoa(ax):
    fit = ordinate.pcoa(bray_curtis(40), 2)
    plot.biplot(fit, variables=fit.project_variables(fit.coordinates), ax=ax)
    assert ax.get_xlabel() == f"PC1 ({fit.spectrum[0] / fit.spectrum.clip(0).sum():.1%})"


def test_scree_marks_the_rules(ax):
    plot.scree(FIT, ax=ax)
    assert_close([bar.get_height() for bar in ax.patches], FIT.proportion_explained)
    kaiser = next(line for line in ax.lines if "Kaiser" in line.get_label())
    assert kaiser.get_xdata()[0] == np.sum(FIT.eigenvalues >= 1) + 0.5


def test_contributions(ax):
    plot.contributions(FIT, ax=ax)
    assert_close([bar.get_width() for bar in ax.patches], np.sort(FIT.loadings[:, 0] ** 2)[::-1])


@pytest.mark.parametrize("kind", ["metric", "ordinal"])
def test_shepard(kind, ax):
    distances = pdist(TABLE.iloc[:, :10], "cityblock")
    fit = ordinate.mds(distances, kind=kind)
    plot.shepard(fit, distances, ax=ax)
    assert_close(ax.collections[0].get_offsets(), np.c_[distances, pdist(fit.coordinates)])


def test_bad_axes(ax):
    with pytest.raises(ValueError, match="1 to 10, got"):
        plot.individuals(FIT, (0, 1), ax=ax)


def test_a_biplot_of_fitted_variables_and_species(ax):
    fit = ordinate.pcoa(TABLE.iloc[:, :10], 3, metric="euclidean", scale=True)
    fitted = ordinate.envfit(fit, TABLE[["Rank", "Points", "Competition"]])
    test = ordinate.permanova(fit.coordinates, TABLE["Competition"], metric="euclidean")
    plot.biplot(fit, (2, 1), variables=fitted, tests=[test], ax=ax)
    tips = np.array([patch._posA_posB[1] for patch in ax.patches])
    expected = (fitted.arrows * np.sqrt(fitted.r2)[:, None])[[1, 0], ::-1]
    assert_close(tips / tips[0, 0], expected / expected[0, 0])
    assert_close(ax.collections[1].get_offsets(), fitted.centroids.coordinates[:, [1, 0]])
    assert ax.get_title("right").endswith(f"R² = {test.r2[0]:.3g}, p = {test.p_value[0]}")
    with pytest.raises(ValueError, match=r"fitted to axes \(1, 2\)"):
        plot.biplot(fit, (1, 3), variables=fitted, ax=ax)
    ax.clear()
    plot.biplot(fit, variables=fit.species_scores(TABLE[["Javeline"]]), ax=ax)
    expected = np.average(fit.coordinates[:, :2], 0, TABLE["Javeline"])
    assert_close(ax.collections[1].get_offsets(), [expected])


def test_one_constrained_axis_is_drawn_against_the_residuals(ax):
    fit = ordinate.rda(TABLE.iloc[:, :10], TABLE["Competition"], scale=True)
    plot.biplot(fit, ax=ax)
    assert (ax.get_xlabel()[:4], ax.get_ylabel()[:3]) == ("RDA1", "PC1")
    assert len(ax.patches) == 10
    assert len(plot.scree(fit, ax=Figure().subplots()).patches) == 1


@pytest.mark.parametrize("method", [ordinate.pls, ordinate.canonical_correlation])
def test_the_plots_draw_both_of_two_tables(method):
    fit = method(TABLE.iloc[:, :7], TABLE.iloc[:, 7:10], 3)
    circle, both, bars = Figure((15, 5), layout="constrained").subplots(1, 3)
    for ax in plot.correlation_circle(fit, ax=circle), plot.biplot(fit, ax=both):
        assert {"Javeline", "400m"} <= {text.get_text() for text in ax.texts}
        assert [text.get_text() for text in ax.get_legend().texts] == ["variable of y"]
    tip = [np.corrcoef(TABLE.Javeline, fit.coordinates[:, k])[0, 1] for k in (0, 1)]
    assert any(np.allclose(arrow._posA_posB[1], tip) for arrow in circle.patches[1:])
    heights = [bar.get_height() for bar in plot.scree(fit, ax=bars).patches[-3:]]
    assert_close(
        heights, fit.y_proportion_explained if method is ordinate.pls else fit.correlations
    )


def test_a_regression_shows_its_errors_and_its_weights():
    fit = ordinate.pls(TABLE.iloc[:, :10], TABLE.Points, "cv")
    left, right = Figure().subplots(1, 2)
    assert_close(plot.scree(fit, ax=left).lines[-1].get_ydata(), fit.cross_validation.q2[1:])
    widths = [bar.get_width() for bar in plot.contributions(fit, ax=right).patches]
    squares = TABLE.iloc[:, :10].corrwith(TABLE.Points) ** 2
    assert_close(widths, squares.sort_values(ascending=False) / squares.sum())


def legend_of(ax):
    return [text.get_text().strip() for text in ax.get_legend().texts]


def test_a_shape_for_a_second_factor_and_a_palette(ax):
    tall = (TABLE["High.jump"] > 2).rename("tall")[::-1]
    plot.individuals(FIT, color=TABLE.Competition, shape=tall, palette=["red", "blue"], ax=ax)
    rows = FIT.to_pandas().iloc[:, :2].join([TABLE.Competition, tall])
    groups = [own.iloc[:, :2] for _, own in rows.groupby(["Competition", "tall"])]
    for drawn, members, colour in zip(ax.collections, groups, "rrbb", strict=False):
        assert_close(drawn.get_offsets(), members)
        assert tuple(drawn.get_facecolor()[0, :3]) == to_rgb(colour)
    corners = [len(drawn.get_paths()[0]) for drawn in ax.collections[:4]]
    assert corners[0] == corners[2] != corners[1] == corners[3]
    assert legend_of(ax)[:6] == ["Decastar", "OlympicG", "", "tall", "False", "True"]


def test_a_category_has_its_own_groups_colour_and_other_marks_none(ax):
    plot.biplot(FIT, color=TABLE.Competition, ax=ax)
    *groups, categories, rows = ax.collections
    assert_close(categories.get_edgecolor()[:, :3], [own.get_facecolor()[0, :3] for own in groups])
    others = [rows.get_edgecolor()[0], *(arrow.get_edgecolor() for arrow in ax.patches[:-2])]
    assert not {to_hex(colour) for colour in others} & {c.lower() for c in ordinate.display.PALETTE}


def test_hulls_and_the_ellipse_of_a_mean(ax):
    plot.individuals(FIT, color=TABLE.Competition, ellipses="mean", hulls=True, ax=ax)
    members = FIT.to_pandas().iloc[:, :2][TABLE.Competition.drop("Clay") == "Decastar"]
    n, (ellipse, hull) = len(members), ax.patches[:2]
    square = 2 * (n - 1) / (n - 2) * stats.f.ppf(0.95, 2, n - 2) / n
    assert_close(
        [ellipse.height, ellipse.width], 2 * np.sqrt(square * np.linalg.eigvalsh(members.cov()))
    )
    assert {tuple(corner) for corner in hull.get_xy()} < set(members.itertuples(False))
    assert hull.get_path().contains_points(members, radius=1e-6).all()


@pytest.mark.parametrize(
    ("options", "count"), [({}, 10), ({"arrows": 3}, 3), ({"min_cos2": 0.2}, None)]
)
def test_which_arrows_are_drawn(options, count, ax):
    table = np.random.default_rng(0).normal(size=(30, 40))
    fit = ordinate.pca(table, 2)
    plot.correlation_circle(fit, ax=ax, **options)
    cos2 = np.square(np.corrcoef(table.T, fit.coordinates.T)[:40, 40:]).sum(axis=1)
    expected = np.sort(cos2)[::-1][: count or min(10, np.sum(cos2 >= 0.2))]
    assert_close([np.square(arrow._posA_posB[1]).sum() for arrow in ax.patches[1:]], expected)
    assert f"{len(expected)} of 40 variables" in [text.get_text() for text in ax.texts]


def test_rows_under_the_threshold_are_faint_and_unnamed(ax):
    plot.individuals(FIT, min_cos2=0.6, ax=ax)
    is_clear = FIT.cos2[:, :2].sum(axis=1) >= 0.6
    assert ((ax.collections[0].get_alpha() > 0.5) == is_clear).all()
    named = {text.get_text() for text in ax.texts} & set(FIT.labels)
    assert named == set(np.array(FIT.labels)[is_clear])


def test_a_colour_keeps_the_names(ax):
    plot.individuals(FIT, color=TABLE.Competition, ax=ax)
    assert len({text.get_text() for text in ax.texts} & set(FIT.labels)) >= 35


@pytest.mark.parametrize("middle", ["{}", "{} of the study", "a" * 40 + "{}" + "b" * 40])
def test_long_names_stay_distinct(middle, ax):
    names = [f"Soil from the northern {middle.format(n)} transect, second season" for n in "AB"]
    plot.individuals(FIT, color=names * 20, ax=ax)
    first, second = legend_of(ax)[:2]
    assert first != second
    assert len(first) <= 30


def test_a_taxonomy_names_the_arrows(ax):
    hashes = [letter * 32 for letter in "abcd"]
    fit = ordinate.pca(TABLE.iloc[:, :4].set_axis(hashes, axis=1))
    taxa = dict(zip(hashes, ["Bacteroides", "Bacteroides", "Neisseria"], strict=False))
    plot.correlation_circle(fit, taxonomy=taxa, ax=ax)
    expected = {"Bacteroides aaaa", "Bacteroides bbbb", "Neisseria", f"{'d' * 11}...{'d' * 14}"}
    assert {text.get_text() for text in ax.texts} == expected


def test_an_mds_shows_its_stress_and_the_names_of_its_tables(ax):
    fit = ordinate.mds(bray_curtis(30), kind="ordinal")
    plot.individuals(fit, ax=ax)
    assert ax.get_title("right") == f"Stress {fit.stress:.3g}"
    assert [ax.get_xlabel().split()[0], ax.get_ylabel().split()[0]] == list(fit.to_pandas())


def test_rows_at_their_positions(ax):
    places = pd.DataFrame({"Latitude": 50 + TABLE["100m"], "Longitude": TABLE.Discus})[::-1]
    plot.at_positions(FIT, places, 2, ax=ax)
    expected = places.loc[list(FIT.labels), ["Longitude", "Latitude"]]
    assert_close(ax.collections[0].get_offsets(), expected)
    assert_close(ax.collections[0].get_array(), FIT.coordinates[:, 1])
    assert ax.collections[0].norm(0) == 0.5
    assert ax.get_aspect() == pytest.approx(1 / np.cos(np.radians(expected.Latitude.mean())))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shape": TABLE.Points}, "shape has 38 groups, and at most 8"),
        ({"color": TABLE.Competition, "palette": ["red"]}, "1 colours for 2 groups"),
        ({"color": TABLE.Competition, "palette": "nice"}, "there is no palette 'nice'"),
        ({"ellipses": "all"}, "ellipses must be"),
        ({"min_cos2": 50}, "from 0 to 1"),
    ],
)
def test_bad_options_are_named(options, message, ax):
    with pytest.raises(ValueError, match=message):
        plot.individuals(FIT, ax=ax, **options)
