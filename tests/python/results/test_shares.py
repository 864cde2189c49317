"""The one share that people are shown."""

import json
import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.spatial.distance import pdist
from skbio import OrdinationResults
from typer.testing import CliRunner

import ordinate
from ordinate.cli import _commands, _maps
from support import ROOT, assert_close, bray_curtis, community, descending, gower, shared_file

pytestmark = pytest.mark.best_build_only

CITIES = ROOT / "examples" / "eurodist.csv"
ROADS = ordinate.read_distances(CITIES)
VALUES = descending(gower(ROADS.values))
EXPECTED = {
    "positive": VALUES / VALUES.clip(0).sum(),
    "trace": VALUES / VALUES.sum(),
    "absolute": VALUES / np.abs(VALUES).sum(),
    "cailliez-pages": (VALUES - VALUES[-1]) / (VALUES.sum() - 20 * VALUES[-1]),
}


def title(fit, **options):
    return ordinate.plot.individuals(
        fit, labels=False, ax=Figure().subplots(), **options
    ).get_xlabel()


def run(*arguments):
    return CliRunner().invoke(_commands.app, ["pcoa", *map(str, arguments)])


@pytest.mark.parametrize("share", [None, *EXPECTED])
@pytest.mark.parametrize("on_the_fit", [False, True])
def test_everything_shows_the_same_share(share, on_the_fit, tmp_path):
    expected = EXPECTED[share or "positive"][:3]
    fit = ordinate.pcoa(ROADS, 3, proportion=share if on_the_fit else None)
    option = {} if on_the_fit else {"proportion": share}
    heading = f"PC1 ({expected[0]:.1%}{' of trace' * (share == 'trace')})"
    assert title(fit, **option) == heading
    assert str(fit.summary(**option)).splitlines()[3].split()[2:4] == [
        f"{expected[1]:.2%}",
        f"{expected[:2].sum():.2%}",
    ]
    bars = ordinate.plot.scree(fit, ax=Figure().subplots(), **option).patches
    assert_close([bar.get_height() for bar in bars[:3]], expected)
    assert_close(fit.to_skbio(**option).proportion_explained, expected)
    fit.write(tmp_path / "a.txt", **option)
    assert_close(OrdinationResults.read(str(tmp_path / "a.txt")).proportion_explained, expected)
    fit.write(tmp_path / "a.html", **option)
    assert heading in (tmp_path / "a.html").read_text()
    assert_close(fit.proportion_explained, EXPECTED["trace"][:3])


def test_the_default_is_qiimes():
    theirs = OrdinationResults.read(str(shared_file("qiime2/bray_curtis_ordination.txt")))
    fit = ordinate.pcoa(
        ordinate.read_distances(shared_file("qiime2/bray_curtis_distance_matrix.qza")), 5
    )
    assert_close(fit.to_skbio().proportion_explained, theirs.proportion_explained[:5])


def test_the_trace_is_marked_unless_the_distances_are_known_to_be_euclidean():
    table = community(60)
    for is_marked, fit in [
        (True, ordinate.pcoa(pdist(table), 2, spectrum="top")),
        (True, ordinate.pcoa(bray_curtis(60), 2, spectrum="ends")),
        (False, ordinate.pcoa(pdist(table), 2, spectrum="ends")),
        (False, ordinate.pcoa(table, 2, metric="hellinger", spectrum="top")),
        (False, ordinate.pcoa(bray_curtis(60), 2, correction="cailliez", spectrum="top")),
        (False, ordinate.pca(table, 2, spectrum="top")),
    ]:
        assert title(fit) == f"PC1 ({fit.proportion_explained[0]:.1%}{' of trace' * is_marked})"
        assert ("of trace" in repr(fit)) == is_marked


def test_shares_that_pass_the_whole_are_left_out(tmp_path):
    fit = ordinate.pcoa(ROADS, 2, spectrum="top")
    assert "%" not in repr(fit)
    assert 'spectrum="all"' in repr(fit)
    assert title(fit) == "PC1"
    assert ordinate.plot.scree(fit, ax=Figure().subplots()).get_ylabel() == "Eigenvalue"
    with pytest.warns(ordinate.OrdinateWarning, match='proportion="trace"'):
        fit.write(tmp_path / "a.txt")
    back = OrdinationResults.read(str(tmp_path / "a.txt"))
    assert back.proportion_explained is None
    assert_close(back.samples, fit.coordinates)
    assert "102.28%" in str(fit.summary("trace"))


def test_negative_eigenvalues_are_shown(tmp_path):
    fit = ordinate.pcoa(ROADS, 2)
    fit.write(tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text()
    for text in repr(fit), page:
        assert f"negative eigenvalues reach {-VALUES[-1] / VALUES[0]:.1%}" in text
    assert f"{EXPECTED['cailliez-pages'][:2].sum():.2%}" in repr(fit)
    shown = fit.tables()["eigenvalues"]
    assert_close(
        shown.values[1, shown.columns.index("cumulative Cailliez-Pagès")],
        EXPECTED["cailliez-pages"][:2].sum(),
    )
    bars = ordinate.plot.scree(fit, ax=Figure().subplots()).patches
    assert_close([bar.get_height() for bar in bars], np.delete(EXPECTED["positive"], 11))


def test_a_share_brings_the_eigenvalues_that_it_needs():
    distances = bray_curtis(501)
    assert len(ordinate.pcoa(distances, 2, proportion="positive").spectrum) == 501
    assert ordinate.pcoa(distances, 2, proportion="cailliez-pages").min_eigenvalue < 0
    with pytest.raises(ValueError, match='pass spectrum="all"'):
        ordinate.pcoa(distances, 2, proportion="positive", spectrum="top")
    with pytest.raises(ValueError, match="proportion must be one of"):
        ordinate.pca(distances, 2).to_skbio("total")


def test_the_commands_shares(tmp_path):
    printed = run(CITIES).stdout
    assert max(map(float, re.findall(r"([\d.]+)%", printed))) <= 100
    assert "54.01%" in printed
    assert "--correction lingoes" in printed
    printed = run(CITIES, "--proportion", "absolute", "--plot", tmp_path / "a.svg").stdout
    assert f"{EXPECTED['absolute'][0]:.2%}" in printed
    assert f"PC1 ({EXPECTED['absolute'][0]:.1%})" in (tmp_path / "a.svg").read_text()
    assert "--spectrum all" in run(CITIES, "--spectrum", "top").stdout


def test_the_commands_spectrum(tmp_path, monkeypatch):
    np.save(tmp_path / "d.npy", bray_curtis(600))

    def found(*options):
        fields = json.loads(run(tmp_path / "d.npy", "--json", *options).stdout)
        return [name for name in ("spectrum", "min_eigenvalue") if name in fields]

    assert found() == ["spectrum", "min_eigenvalue"]
    assert found("--spectrum", "ends") == ["min_eigenvalue"]
    assert found("--spectrum", "top") == []
    monkeypatch.setattr(_maps, "_MOST_FOR_EVERY_AXIS", 599)
    assert found() == []
