"""The examples and the manual's Python run as they stand."""

import re
import runpy

import pytest

from support import ROOT

BLOCK = re.compile(r"```python\n(.*?)```", re.DOTALL)
PAGES = [p for p in [ROOT / "README.md", *ROOT.glob("docs/*.md")] if BLOCK.search(p.read_text())]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    exec("\n".join(BLOCK.findall(page.read_text())), {})


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [title.lower().replace(" ", "-") for title in titles]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("regression_on_components.py", "10 axes: R2 = 1.000"),
        (
            "quiet_predictor.py",
            "= 0.01\npls: 3 axes hold 83.5% of the spectra; R2 on new ones = 0.93",
        ),
        ("european_cities.py", "constant: 2132.7 km"),
        ("decathlon.py", "PCA of 39 rows and 10"),
    ],
)
def test_example(script, expected, capsys):
    runpy.run_path(ROOT / "examples" / script)
    assert expected in capsys.readouterr().out


@pytest.mark.best_build_only
@pytest.mark.parametrize("subject", ["pca", "community"])
def test_walkthrough(subject, tmp_path):
    follow = runpy.run_path(ROOT / "tests" / "walkthroughs.py")["follow"]
    assert follow(ROOT / "docs" / f"walkthrough-{subject}.md", tmp_path)
