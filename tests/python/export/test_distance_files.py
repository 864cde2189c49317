import hashlib
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.spatial.distance import pdist, squareform
from skbio import DistanceMatrix, OrdinationResults

import ordinate
from ordinate import read_distances, subset_distances, write_distances

pytestmark = pytest.mark.best_build_only

VALUES = pdist(np.random.default_rng(0).normal(size=(5, 3)))
SQUARE = squareform(VALUES)


def payload(path, kind, name):
    """After checking what QIIME 2 does of an archive."""
    with zipfile.ZipFile(path) as archive:
        (folder,) = {entry.split("/")[0] for entry in archive.namelist()}
        files = {entry.split("/", 1)[1]: archive.read(entry) for entry in archive.namelist()}
    del files["provenance/artifacts/"]
    sums = dict(line.split()[::-1] for line in files.pop("checksums.md5").decode().splitlines())
    assert sums == {entry: hashlib.md5(data).hexdigest() for entry, data in files.items()}
    assert files["metadata.yaml"].decode().startswith(f"uuid: {folder}\ntype: {kind}\n")
    return io.StringIO(files[f"data/{name}"].decode())


@pytest.mark.parametrize("suffix", ["tsv", "csv", "npy", "qza"])
@pytest.mark.parametrize("values", [VALUES, SQUARE, VALUES.astype("f4")])
@pytest.mark.parametrize(
    "labels", [("left palm", "é,1", '=a"b', "-5", "007"), ("3", "1", "2", "10", "4")]
)
def test_they_come_back_whole(suffix, values, labels, tmp_path):
    write_distances(values, tmp_path / f"d.{suffix}", labels=labels)
    found = read_distances(tmp_path / f"d.{suffix}")
    assert found.labels == labels
    assert_array_equal(
        found.values if found.values.ndim == values.ndim else squareform(found.values), values
    )


def test_other_tools_read_them(tmp_path):
    frame = pd.DataFrame(SQUARE, list("abcd="), list("abcd="))
    for suffix in "csv", "npy", "qza":
        write_distances(frame, tmp_path / f"d.{suffix}")
    assert list(pd.read_csv(tmp_path / "d.csv", index_col=0).index) == [*"abcd", "'="]
    assert_array_equal(np.load(tmp_path / "d.npy", "r"), SQUARE)
    text = payload(tmp_path / "d.qza", "DistanceMatrix", "distance-matrix.tsv")
    assert DistanceMatrix.read(text) == DistanceMatrix(SQUARE, list("abcd="))
    fit = ordinate.pcoa(frame, 2)
    fit.write(tmp_path / "map.qza")
    found = OrdinationResults.read(payload(tmp_path / "map.qza", "PCoAResults", "ordination.txt"))
    assert_array_equal(found.samples, fit.coordinates)


def test_gaps_are_kept_or_refused(tmp_path):
    values = np.where(np.arange(10) == 3, np.nan, VALUES)
    write_distances(values, tmp_path / "d.tsv")
    found = read_distances(tmp_path / "d.tsv")
    assert_array_equal(found.values, squareform(values))
    with pytest.raises(ValueError, match="is the input"):
        write_distances(found, tmp_path / "d.tsv")
    with pytest.raises(ordinate.CellError, match="NaN"):
        write_distances(values, tmp_path / "d.qza")
    assert len(list(tmp_path.iterdir())) == 1


def test_a_subset_by_label():
    labels, expected = tuple("abcde"), SQUARE[np.ix_([4, 0, 2], [4, 0, 2])]
    for given in (
        ordinate.DistanceArray(VALUES, labels),
        ordinate.LabelledDistances(SQUARE, labels),
        pd.DataFrame(SQUARE, labels, labels),
        DistanceMatrix(SQUARE, labels),
    ):
        found = subset_distances(given, pd.Index(["e", "a", "c"]))
        values = np.asarray(getattr(found, "values", found))
        assert found.labels == ("e", "a", "c")
        assert_array_equal(values if values.ndim == 2 else squareform(values), expected)
    assert_array_equal(subset_distances(VALUES, [4, 0, 2]), squareform(expected))
    with pytest.raises(ValueError, match="is 'a' meant for 'A'"):
        subset_distances(VALUES, ["A", "b"], labels=labels)
    with pytest.raises(TypeError, match="not by a mask"):
        subset_distances(VALUES, np.arange(5) > 1)


@pytest.mark.parametrize(("label", "suffix"), [("", "csv"), (" ", "tsv"), ('"a', "qza")])
def test_a_label_that_would_not_come_back_is_refused(label, suffix, tmp_path):
    with pytest.raises(ValueError, match="could not be read back"):
        write_distances(VALUES, tmp_path / f"d.{suffix}", labels=[label, *"bcde"])
    assert not list(tmp_path.iterdir())
