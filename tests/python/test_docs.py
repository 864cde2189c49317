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
    ("script", "expected"),
    [
        ("regression_on_components.py", "10 axes: R2 = 1.000"),
        ("european_cities.py", "constant: 2132.7 km"),
        ("decathlon.py", "PCA of 39 rows and 10"),
    ],
)
def test_example(script, expected, capsys):
    runpy.run_path(ROOT / "examples" / script)
    assert expected in capsys.readouterr().out
