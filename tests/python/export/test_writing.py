"""Files of results, and the report in a browser."""

import csv
import html
import json
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import ordinate
from support import assert_close, bray_curtis

pytestmark = pytest.mark.best_build_only

LABELS = ["=1+1", "@cmd", 'a,"b"', "</script><img src=x onerror=document.title=1>", "-2", "é"]


@pytest.fixture
def fit():
    return ordinate.pcoa(bray_curtis(6) ** 2, 2, labels=LABELS)


@pytest.mark.parametrize(("suffix", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_coordinates_are_exact_and_labels_are_not_formulas(fit, suffix, delimiter, tmp_path):
    fit.write(tmp_path / f"map.{suffix}")
    lines = (tmp_path / f"map.{suffix}").read_text(encoding="utf-8").splitlines()
    header, *rows = csv.reader(lines, delimiter=delimiter)
    assert header == ["id", "PC1", "PC2"]
    assert [row[0] for row in rows] == ["'=1+1", "'@cmd", *LABELS[2:4], "'-2", "é"]
    assert [list(map(float, row[1:])) for row in rows] == fit.coordinates.tolist()


@pytest.mark.parametrize("share", ["trace", "positive"])
def test_scikit_bio_reads_writes_and_plots(fit, share, tmp_path):
    from skbio import OrdinationResults

    fit.write(tmp_path / "ours.txt", proportion=share)
    fit.to_skbio(share).write(str(tmp_path / "theirs.txt"))
    for name in "ours.txt", "theirs.txt":
        back = OrdinationResults.read(str(tmp_path / name))
        assert list(back.samples.index) == LABELS
        assert_close(back.samples, fit.coordinates, 0)
        assert_close(back.proportion_explained, fit.proportion(share), 0)
    components = ordinate.pca(bray_curtis(6), 3).to_skbio()
    assert components.features.shape == (6, 3)
    assert components.plot(pd.DataFrame({"g": list("aabbcc")}, list("012345")), "g").axes


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "map.txt"
    path.write_text("old")
    with pytest.raises(ValueError, match="cannot hold the label"):
        ordinate.pcoa([3, 4, 5], labels=["a", "b", "c\td"]).write(path)
    with pytest.raises(ValueError, match="must end in one of"):
        ordinate.pcoa([3, 4, 5]).write(tmp_path / "map.xyz")
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


def test_the_input_is_never_replaced(tmp_path):
    path, link = tmp_path / "d.csv", tmp_path / "link.csv"
    path.write_text(",a,b\na,0,1\nb,1,0\n")
    link.symlink_to(path)
    for fit in (
        ordinate.pcoa(ordinate.read_distances(path)),
        ordinate.pca(ordinate.read_table(path)),
        ordinate.pcoa(ordinate.pairwise_distances(ordinate.read_table(path), "cosine")),
    ):
        with pytest.raises(ValueError, match="is the input"):
            fit.write(link)


USE_THE_PAGE = """<script>
const seen = {};
const hover = (i) => {
  const box = byId("map").getBoundingClientRect();
  const at = { clientX: box.left + points[i].x, clientY: box.top + points[i].y };
  byId("map").dispatchEvent(new PointerEvent("pointermove", at));
  return byId("tip").hidden ? null : byId("tip").textContent;
};
seen.tip = hover(3);
const before = byId("map").toDataURL();
byId("up").selectedIndex = 0;
byId("up").dispatchEvent(new Event("change"));
seen.redrawn = before !== byId("map").toDataURL();
const table = document.querySelector("table");
table.querySelectorAll("th")[1].click();
seen.sorted = [...table.tBodies[0].rows].map((row) => row.cells[0].textContent);
seen.images = document.images.length;
add(document.body, "output", JSON.stringify(seen));
</script>"""


def test_the_report_in_a_browser(fit, tmp_path):
    page = tmp_path / "report.html"
    fit.write(page, color=["x", "y", "x", "<b>", None, "y"])
    text = page.read_text(encoding="utf-8")
    assert "<img" not in text
    assert "://" not in text
    if not (browser := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    page.write_text(text + USE_THE_PAGE, encoding="utf-8")
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]
    command = [browser, *flags, f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    assert json.loads(html.unescape(re.search("<output>(.*)</output>", dom)[1])) == {
        "tip": f"{LABELS[3]} (<b>)",
        "redrawn": True,
        "sorted": [LABELS[i] for i in (-fit.coordinates[:, 0]).argsort()],
        "images": 0,
    }


@pytest.mark.parametrize("mode", [0o600, 0o666])
def test_a_file_keeps_its_mode(fit, mode, tmp_path):
    path = tmp_path / "map.csv"
    path.touch()
    path.chmod(mode)
    fit.write(path)
    assert path.stat().st_mode & 0o777 == mode
    assert path.read_text().startswith("id,PC1")


def test_a_read_only_file_is_not_replaced(fit, tmp_path):
    path = tmp_path / "map.csv"
    path.write_text("old")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        fit.write(path)
    assert path.read_text() == "old"


def test_an_mds_goes_to_scikit_bio():
    fit = ordinate.mds(bray_curtis(6), labels=LABELS)
    found = fit.to_skbio()
    assert list(found.samples.index) == LABELS
    assert_close(found.eigvals, np.linalg.svd(fit.coordinates)[1] ** 2)


def test_the_report_rounds_each_number_by_itself(tmp_path):
    table = np.random.default_rng(0).normal(size=(5, 3)) * [1e4, 1, 1e-4]
    fit, colours = ordinate.pca(table, scale=False), [20240101, np.inf, 20240103, 0.5, np.nan]
    fit.write(tmp_path / "a.html", color=colours)
    data = json.loads(re.search("const data = (.*);", (tmp_path / "a.html").read_text())[1])
    np.testing.assert_equal(data["colour"]["values"], colours)
    shown = {table["title"]: np.array(table["rows"]) for table in data["tables"]}
    np.testing.assert_allclose(shown["Eigenvalues"][:, 0], fit.eigenvalues, rtol=1e-5)
    np.testing.assert_allclose(shown["cos²"], fit.cos2, rtol=1e-5)
