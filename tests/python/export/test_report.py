"""The report, driven in a browser."""

import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import ordinate
from study import ABOUT, BRAY
from support import ROOT, assert_close

pytestmark = pytest.mark.best_build_only

TABLE = pd.read_csv(ROOT / "examples" / "decathlon.csv", index_col=0)
FIT = ordinate.pca(
    TABLE, supplementary=["Rank", "Points", "Competition"], supplementary_rows=["Clay"]
)
MARKUP = ["=1+1", "<b>a</b>", "</script><img src=x>", "<a href='x'>&amp;</a>", "$x$ %{x}", "é"]


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--enable-unsafe-swiftshader"])


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a result's report, which must raise no error and ask for no other file."""
    page, faults = browser.new_page(offline=True), []
    page.set_default_timeout(120_000)
    page.on("pageerror", faults.append)
    page.on("request", lambda sent: sent.url.endswith("a.html") or faults.append(sent.url))

    def open_report(result, **options):
        result.write(tmp_path / "a.html", **options)
        page.goto((tmp_path / "a.html").as_uri())
        return drawn(page)

    yield open_report
    page.close()
    assert not faults


def drawn(page):
    page.wait_for_selector("body[aria-busy=false]")
    return page


def traces(page, figure="map"):
    script = (
        """id => byId(id).data.map(t => ({...t, x: [...t.x], y: [...t.y], z: t.z && [...t.z]}))"""
    )
    return [trace for trace in page.evaluate(script, figure) if any(trace["x"])]


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_the_map_on_any_axes_by_any_column(opened):
    about = pd.DataFrame({"tall": TABLE["High.jump"] > 2, "speed": TABLE["100m"]})[::-1]
    page, scores = opened(FIT, metadata=about, color="Competition"), FIT.to_pandas()
    assert texts(page, "#color option") == [
        "none",
        "Competition",
        "Rank",
        "Points",
        "tall",
        "speed",
        "cos²",
    ]
    assert texts(page, "#map .legendtext") == [
        "Competition",
        "Decastar",
        "OlympicG",
        "category",
        "supplementary row",
    ]
    page.select_option("#up", "2")
    page.select_option("#shape", label="tall")
    first, members = traces(drawn(page))[0], TABLE.index[TABLE.Competition == "Decastar"]
    assert_close(np.c_[first["x"], first["y"]], scores.loc[members, ["PC1", "PC3"]])
    assert first["marker"]["symbol"] == ["square" if a else "circle" for a in about.tall[members]]
    page.select_option("#color", label="cos²")
    assert_close(traces(drawn(page))[0]["marker"]["color"], FIT.cos2[:, [0, 2]].sum(axis=1))
    page.select_option("#depth", index=4)
    first = traces(drawn(page))[0]
    assert first["type"] == "scatter3d"
    assert_close(first["z"], scores.PC4)


def test_search_hover_and_zoom(opened):
    page = opened(FIT)
    page.fill("#search", "sebrle")
    assert traces(drawn(page))[-1]["text"] == ["SEBRLE", "Sebrle"]
    expect(page.locator("#found")).to_have_text("2 found")
    page.locator("#map").scroll_into_view_if_needed()
    box = page.locator("#map .point").nth(FIT.labels.index("Karpov")).bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    expect(page.locator("#map .hovertext")).to_have_text("Karpov")

    def width():
        return np.ptp(page.evaluate("byId('map').layout.xaxis.range"))

    whole = width()
    page.mouse.down()
    page.mouse.move(x - 80, y - 80, steps=3)
    page.mouse.up()
    page.select_option("#color", label="Rank")
    drawn(page)
    assert width() < whole / 2


def test_the_scree_and_the_circle(opened):
    page, events = opened(FIT), TABLE.iloc[:, :10].drop("Clay")
    values = np.linalg.eigvalsh(events.corr())[::-1]
    assert_close(traces(page, "scree")[0]["y"], values / 10)
    [kaiser] = [text for text in texts(page, "#scree .legendtext") if "Kaiser" in text]
    assert kaiser.startswith(f"{np.sum(values >= 1)}: ")
    page.fill("#count", "3")
    tips = np.column_stack(
        [events.corrwith(axis) for _, axis in FIT.to_pandas().iloc[:, :2].items()]
    )
    longest, arrows = tips[np.argsort(-np.hypot(*tips.T))[:3]], traces(drawn(page), "circle")[0]
    assert_close(np.c_[arrows["x"][1::3], arrows["y"][1::3]], longest)
    assert texts(page, "#methods") == [FIT.methods_text()]


def test_users_text_stays_text_and_tables_sort_and_download(opened):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 6)), MARKUP, MARKUP)
    fit, column = ordinate.pca(table, 2), pd.Series(MARKUP, MARKUP, name=MARKUP[1])
    page = opened(fit, color=column, notes=MARKUP)
    assert texts(page, "#notes li") == MARKUP
    assert texts(page, "#map .legendtext") == [column.name, *sorted(MARKUP)]
    for figure in "map", "circle":
        assert sorted(texts(page, f"#{figure} .textpoint text")) == sorted(MARKUP)
    assert page.locator("img, b, svg a, tspan[style*=bold]").count() == 0
    section = page.locator("#table-coordinates")
    section.locator("summary").click()
    section.get_by_role("button", name="PC2").click()
    expected = fit.to_pandas().sort_values("PC2", ascending=False)
    assert texts(page, "#table-coordinates td:first-child") == list(expected.index)
    with page.expect_download() as download:
        section.get_by_text("Download").click()
    found = pd.read_csv(download.value.path(), index_col=0)
    pd.testing.assert_frame_equal(
        found, expected.rename({"=1+1": "'=1+1"}), check_names=False, rtol=1e-14
    )


@pytest.mark.parametrize(
    ("fit", "figures"),
    [
        (lambda: ordinate.mds(BRAY, 1), "map"),
        (lambda: ordinate.dbrda(BRAY, ABOUT, "soil + ph"), "map scree circle"),
        (lambda: ordinate.pls(TABLE.iloc[:, :10], TABLE.Points, "cv"), "map scree circle"),
        (lambda: ordinate.pca_from_covariance(TABLE.iloc[:, :10].cov()), "scree circle"),
    ],
)
def test_each_result_has_the_figures_that_it_can(fit, figures, opened):
    page = opened(result := fit())
    shown = [name for name in ("map", "scree", "circle") if page.is_visible(f"#{name} svg")]
    assert shown == figures.split()
    assert texts(page, "summary") == [table.title for table in result.tables().values()]


def test_many_points_are_all_drawn_and_rows_without_a_value_are_grey(opened):
    fit = ordinate.pca(np.random.default_rng(0).normal(size=(3000, 3)))
    page = opened(fit, color=["a", None, "b"] * 1000, palette={"a": "red"})
    found = [(t["type"], len(t["x"]), t["marker"]["color"]) for t in traces(page)]
    assert found == [("scattergl", 1000, c) for c in ("#BBBBBB", "#ff0000", "#BBBBBB")]


def test_one_axis_is_not_drawn_against_itself(opened):
    fit = ordinate.pca(TABLE.iloc[:, :10], 1)
    assert traces(page := opened(fit))[0]["y"] == list(range(1, 42))
    assert not page.is_visible("#circle")
    fit = ordinate.rda(TABLE.iloc[:, :10], TABLE.Competition)
    assert_close(traces(opened(fit))[0]["y"], fit.with_axes(2).coordinates[:, 1])
