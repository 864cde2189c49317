"""Results as text files."""

import csv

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


def test_supplementary_rows_follow_the_others(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 3)), list("abcdef"))
    fit = ordinate.pca(table, 2, supplementary_rows=["b"])
    fit.write(tmp_path / "map.csv")
    found = pd.read_csv(tmp_path / "map.csv", index_col=0)
    assert list(found.index) == list("acdefb")
    active = table.drop("b")
    assert_close(
        found.loc["b"], (table.loc["b"] - active.mean()) / active.std(ddof=0) @ fit.loadings
    )
