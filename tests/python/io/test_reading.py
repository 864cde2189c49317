"""Files as other programs, and people, write them."""

import gzip
import zipfile

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

import ordinate
from support import ROOT, assert_close, oriented, shared_file

pytestmark = pytest.mark.best_build_only

D = np.array([[0, 1.5, 2, 3], [1.5, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]])
ABCD = tuple("abcd")
SQUARE = ",a,b,c,d\na,0,1.5,2,3\nb,1.5,0,4,5\nc,2,4,0,6\nd,3,5,6,0\n"
ROWS = ["0 1.5 2 3", "1.5 0 4 5", "2 4 0 6", "3 5 6 0"]


def labelled(labels, separator="\t", corner=""):
    rows = [
        [corner, *labels],
        *([name, *row.split()] for name, row in zip(labels, ROWS, strict=True)),
    ]
    return "".join(separator.join(row) + "\n" for row in rows)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="data.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


LAYOUTS = {
    "square": (SQUARE, ABCD),
    "corner text": (labelled(ABCD, corner="tool 0.8"), ABCD),
    "bare": ("\n".join(ROWS), None),
    "header only": ("a b c d\n" + "\n".join(ROWS), ABCD),
    "row labels only": (SQUARE.partition("\n")[2], ABCD),
    "write.table": (
        '"a" "b" "c c" "d"\n' + labelled(['"a"', '"b"', '"c c"', '"d"'], " ").partition("\n")[2],
        ("a", "b", "c c", "d"),
    ),
    "write.table, numbered": (labelled(list("1234"), " ")[1:], tuple("1234")),
    "names that R changed": (
        ",X1,X2,a.b,d\n" + labelled(["1", "2", "a b", "d"], ",").partition("\n")[2],
        ("1", "2", "a b", "d"),
    ),
    "labels like numbers": (labelled(["001", "NA", "1e5", "1.0"]), ("001", "NA", "1e5", "1.0")),
    "shuffled columns": (",d,c,b,a\na,3,2,1.5,0\nb,5,4,0,1.5\nc,6,0,4,2\nd,0,6,5,3", ABCD),
    "lower": (",a,b,c,d\na,0\nb,1.5,0\nc,2,4,0\nd,3,5,6,0", ABCD),
    "lower, padded": (",a,b,c,d\na,,,,\nb,1.5,,,\nc,2,4,,\nd,3,5,6,", ABCD),
    "lower, no header": ("a\nb 1.5\nc 2 4\nd 3 5 6", ABCD),
    "lower, as R prints": ("  a b c\nb 1.5\nc 2 4\nd 3 5 6", ABCD),
    "lower, bare": ("1.5\n2 4\n3 5 6", None),
    "lower, bare with diagonal": ("0\n1.5 0\n2 4 0\n3 5 6 0", None),
    "lower, NA above": (",a,b,c,d\na,0,NA,NA,NA\nb,1.5,0,NA,NA\nc,2,4,0,NA\nd,3,5,6,0", ABCD),
    "upper": (",a,b,c,d\na,0,1.5,2,3\nb,,0,4,5\nc,,,0,6\nd,,,,0", ABCD),
    "upper, no diagonal": (",a,b,c,d\na,,1.5,2,3\nb,,,4,5\nc,,,,6\nd,,,,", ABCD),
    "upper, ragged": ("a 0 1.5 2 3\nb 0 4 5\nc 0 6\nd 0", ABCD),
    "upper, bare": ("1.5 2 3\n4 5\n6", None),
    "phylip": ("4\n" + labelled(ABCD).partition("\n")[2], ABCD),
    "phylip, lower": (
        "\t4\nSample 1\nSample 2\t1.5\nc\t2\t4\nd\t3\t5\t6",
        ("Sample 1", "Sample 2", "c", "d"),
    ),
    "phylip, ten columns": (
        "   4\nJpn Macaq 0.0 1.5\n  2 3\nCrab-E.Mac1.5 0 4\n  5\n"
        "007       2 4 0 6\nd 4       3 5 6 0",
        ("Jpn Macaq", "Crab-E.Mac", "007", "d 4"),
    ),
    "phylip, names with numbers": (
        "4\nDay 0     \nDay 1     1.5\nDay 2     2 4\nDay 3     3 5 6",
        ("Day 0", "Day 1", "Day 2", "Day 3"),
    ),
    "mash, long names": ("\t4\nE coli K 12\nb\t1.5\nc\t2\t4\nd\t3\t5\t6", ("E coli K 12", *"bcd")),
    "a word among numbers": (labelled(["blank", "1", "2", "3"]), ("blank", *"123")),
    "numbered, no row names": ("1 2 3 4\n" + "\n".join(ROWS), tuple("1234")),
    "title with a number": ("Year,2020\n" + SQUARE, ABCD),
    "left margin": ("".join(f",{line}\n" for line in SQUARE.splitlines()), ABCD),
    "pairs from R": (",x,y,d\n1,a,b,1.5\n2,a,c,2\n3,a,d,3\n4,b,c,4\n5,b,d,5\n6,c,d,6", ABCD),
    "pairs": ("from\tto\tkm\na\tb\t1.5\na\tc\t2\nd\ta\t3\nb\tc\t4\nb\td\t5\nc\td\t6", ABCD),
    "pairs, numbered": ("1 2 1.5\n1 3 2\n1 4 3\n2 3 4\n2 4 5\n3 4 6", tuple("1234")),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, saved):
    text, labels = LAYOUTS[layout]
    found = ordinate.read_distances(saved(text))
    assert_array_equal(found.values, D)
    assert found.labels == labels


SAVED = {
    "french": lambda text: text.replace(",", ";").replace(".", ",").encode("cp1252"),
    "utf-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "marked, crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "title": lambda text: f"Road distances, in km\n\n{text}".encode(),
    "padded title": lambda text: f"Results of 2020,,,,\n,,,,\n{text}".encode(),
    "empty rows": lambda text: text.replace("\n", "\n\n,,,,\n").encode(),
    "trailing separator": lambda text: text.replace("\n", ",\n").encode(),
    "padded cells": lambda text: text.replace(",", " , ").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("how", SAVED)
def test_as_people_save_them(how, saved):
    path = saved(SAVED[how](SQUARE.replace("b", "Gabès")))
    found, table = ordinate.read_distances(path), ordinate.read_table(path)
    assert found.labels == tuple(table.index) == tuple(table.columns) == ("a", "Gabès", "c", "d")
    assert_array_equal(found.values, D)
    assert_array_equal(table, D)


def test_an_absent_pair_is_missing(saved):
    found = ordinate.read_distances(saved("a,b,1\nb,c,1\nb,a,1\n"))
    assert_array_equal(found.values, [[0, 1, np.nan], [1, 0, 1], [np.nan, 1, 0]])
    assert ordinate.mds(found).labels == ("a", "b", "c")


def test_the_smallest_matrices(saved):
    for text in "0 1 2\n1 0 3\n2 3 0", ",1,2\n1,0,3\n2,3,0", "a,0,3\nb,3,0":
        values = ordinate.read_distances(saved(text)).values
        assert (values[-1, -2], values.trace()) == (3, 0)


def test_binary_distances(tmp_path):
    DistanceMatrix = pytest.importorskip("skbio").DistanceMatrix
    DistanceMatrix(D, ABCD).write(str(tmp_path / "d.h5"), "binary_dm")
    pd.DataFrame(D, ABCD, ABCD).to_excel(tmp_path / "d.xlsx", startrow=2, startcol=1)
    with zipfile.ZipFile(tmp_path / "d.qza", "w") as archive:
        archive.writestr("id/VERSION", "QIIME 2")
        archive.writestr("id/data/distance-matrix.tsv", labelled(ABCD))
    for name in "d.h5", "d.xlsx", "d.qza":
        found = ordinate.read_distances(tmp_path / name)
        assert_array_equal(found.values, D)
        assert ordinate.pcoa(found, 1).labels == ABCD
    np.save(tmp_path / "d.npy", D)
    assert isinstance(ordinate.read_distances(tmp_path / "d.npy").values, np.memmap)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no numbers"),
        (SQUARE.replace("4,5", "4,five"), "line 3: 'five' is not a number"),
        (SQUARE.replace("2,4,0,6", "2,4,0"), "line 4: this row has 3 values, not 4"),
        (SQUARE.replace("\nc,", "\nb,"), "line 4: duplicate label 'b'"),
        (SQUARE.replace("\nc,", "\nx,"), "line 4: the label 'x' is not in the header"),
        (SQUARE.rpartition("d,3")[0], "3 rows of 4 values"),
        (labelled(ABCD).replace("1.5", "1,500"), "line 2: in '1,500' the ',' may mark"),
        (labelled(ABCD).replace("1.5", "1,5", 1), "line 2: '1,5' has a comma, but '1.5' on line 3"),
        ("a,b,1\nb,c,2\nb,a,3", r"line 3: the pair \('b', 'a'\) is 3 here, but was 1"),
        ("x,y,km\na,b,far\nb,c,2\nc,a,3", "line 2: 'far' is not a plain number"),
        ("a,b,c,d\n0\n1,0\n2,3,0", "line 1: the header has 4 labels, but there are 3 rows"),
        (",a,b,c,d\na,0\nb,1,0\nc,2,3,0", "line 1: the header has 4 labels"),
        ("3\nSite 1     0 5 7\nSite 2     5 0\nSite 3     7 9 0", "line 3"),
        ("3\na\nb 1\n", "line 1: it gives 3 objects, but 2 rows"),
        ("3\na\nb 1\nc 1 2 3.5\n", "line 4: this row should have a name and 2 distances"),
        ("99999999999\na\nb 1\n", "line 1: it claims 99,999,999,999 objects"),
        (gzip.compress(SQUARE.encode(), mtime=0)[:-12], "cannot be read"),
    ],
)
def test_broken_distances(content, message, saved):
    with pytest.raises(ValueError, match=f"data.txt.*{message}"):
        ordinate.read_distances(saved(content))


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("name,x,y\n001,1,2\nNA,3,4.5", ["001", "NA"], ["x", "y"]),
        ('"x" "y"\n"a b" 1 2\n"c" 3 4.5', ["a b", "c"], ["x", "y"]),
        (",id,x,y\n,a,1,2\n,b,3,4.5", ["a", "b"], ["x", "y"]),
        ("Pays;1990;2005\nPeru;1;2\nChad;3;4,5\nSource : UN;;", ["Peru", "Chad"], ["1990", "2005"]),
        ("id,x,y\nSumatra,1,2\n#2 b,3,4.5", ["Sumatra", "#2 b"], ["x", "y"]),
        ("site,4479946,820\na,1,2\nb,3,4.5", ["a", "b"], ["4479946", "820"]),
        ("a,1,2\nb,3,4.5", ["a", "b"], [0, 1]),
        ("code,x,y\n099,1,2\n100,3,4.5", ["099", "100"], ["x", "y"]),
        ('"1" "2"\n"a" 1 2\n"b" 3 4.5', ["a", "b"], ["1", "2"]),
        ("x;y\n1;2\n3;4,5", [0, 1], ["x", "y"]),
        ("1 2\n3 4.5", [0, 1], [0, 1]),
        ("country,2001,2002\nPeru,1,2\nChad,3,4.5", ["Peru", "Chad"], ["2001", "2002"]),
        (
            "# From biom\n#OTU ID\ta\tb\ttaxonomy\nx\t1\t3\tk; p\ny\t2\t4.5\tk",
            ["a", "b"],
            ["x", "y"],
        ),
    ],
)
def test_tables(text, rows, columns, saved):
    table = ordinate.read_table(saved(text))
    assert (list(table.index), list(table.columns)) == (rows, columns)
    assert_array_equal(table, [[1, 2], [3, 4.5]])


@pytest.mark.parametrize(
    "text",
    [
        "id\tday\tat\nS1\tDay 1\t1,2,3\nS2\tDay 7\tx",
        'id,day,at\nS1,Day 1,"1,2,3"\nS2,Day 7,x',
        '"day" "at"\n"S1" "Day 1" "1,2,3"\n"S2" "Day 7" "x"',
    ],
)
def test_text_that_holds_numbers_and_separators(text, saved):
    table = ordinate.read_table(saved(text))
    assert table.to_dict("index")["S1"] == {"day": "Day 1", "at": "1,2,3"}


def test_triangles_that_are_nearly_all_numbers(saved):
    found = ordinate.read_distances(saved("101\n102\t0.5\n103\t0.6\t0.7\n"))
    assert (found.labels, found.values[2, 1]) == (("101", "102", "103"), 0.7)
    assert ordinate.read_distances(saved("1,5\n2,5;3,5\n")).values[2, 1] == 3.5
    printed = ordinate.read_distances(saved("  1 2 3\n2 0.1\n3 0.2 0.3\n4 0.4 0.5 0.6\n"))
    assert (printed.labels, printed.values[3, 0]) == (tuple("1234"), 0.4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("site,a\nA,1,2,3\nB,4,5,6\nC,1,7,1", "line 2: this row has 4 cells, not 2"),
        ("Table 1, sites, map\nsite,a,b\nA,1,2\nB,3,4", "line 2: this looks like a second header"),
        ("nom;a;b\nA;1;2\nB;3;4\nSomme;4;6\nMoyenne;2;3", "line 4: this row holds totals"),
    ],
)
def test_broken_tables(text, message, saved):
    with pytest.raises(ValueError, match=message):
        ordinate.read_table(saved(text))


def test_qiime_metadata(saved):
    text = "sample-id\tplot\tpH\tsite\n#q2:types\tcategorical\tnumeric\tcategorical\n"
    text += "# a note\n1\t01\t7\tNA\n2\t02\t\t\n"
    table = ordinate.read_table(saved(text))
    assert table.loc["1"].tolist() == ["01", 7, "NA"]
    assert table.loc["2"].isna().tolist() == [False, True, True]


def test_binary_tables(tmp_path):
    import biom
    import h5py

    frame = pd.DataFrame(D[:3], list("xyz"), ABCD)
    frame.to_parquet(tmp_path / "t.parquet")
    frame.to_excel(tmp_path / "t.xlsx")
    np.save(tmp_path / "t.npy", D[:3])
    scipy.sparse.save_npz(tmp_path / "t.npz", scipy.sparse.csr_array(D[:3]))
    features = biom.Table(D[:3].T, ABCD, list("xyz"))
    (tmp_path / "json.biom").write_text(features.to_json("test"))
    with h5py.File(tmp_path / "t.biom", "w") as file:
        features.to_hdf5(file, "test")
    expected = ordinate.pcoa(frame, metric="braycurtis")
    for path in tmp_path.iterdir():
        table = ordinate.read_table(path)
        assert hasattr(table, "sparse") == (path.suffix in (".biom", ".npz"))
        fit = ordinate.pcoa(table, metric="braycurtis")
        assert_close(fit.coordinates, expected.coordinates)
        if ".np" not in path.suffix:
            assert fit.labels == tuple("xyz")
            assert_close(fit.transform(table.iloc[:, :0:-1]), expected.transform(frame.assign(a=0)))


def test_a_row_of_totals_is_named(saved):
    with pytest.raises(ValueError, match="line 4: this row holds totals"):
        ordinate.read_table(saved("id,x,y\na,1,2\nb,3,1\nTotal,4,3\n"))


def test_a_short_row_of_a_table_is_named(saved):
    with pytest.raises(ValueError, match="line 3: this row has 2 cells, not 3"):
        ordinate.read_table(saved("id,x,y\na,1,2\nb,3\nc,4,5\n"))


@pytest.mark.parametrize(
    ("name", "n"),
    [
        ("mash/triangle_distance_matrix.tsv", 4),
        ("mothur/mice.braycurtis.dist", 348),
        ("mothur/mice_simple.braycurtis_sq.dist", 10),
        ("phylip/phylipdist-36.out", 39),
        ("phylip/primates14_lower_wrapped.dist", 14),
        ("plink/test_plinkIBS.mibs", 12),
        ("skbio/PCoA_sample_data", 14),
        ("skbio/moving_pictures_dm.tsv", 33),
        ("snp-dists/good-c-m.res", 4),
        ("snp-dists/good-qcbL.res", 4),
        ("snp-dists/output_default1.tabular", 5),
    ],
)
def test_other_programs_matrices(name, n):
    values = ordinate.read_distances(shared_file(name)).values
    assert values.shape == (n, n)
    assert_close(values, values.T)


@pytest.mark.parametrize("name", ["csv.csv", "csv2.csv", "table.txt"])
def test_the_layouts_of_r(name):
    expected = pd.read_csv(ROOT / "examples" / "eurodist.csv", index_col=0)
    found = ordinate.read_distances(shared_file(f"r/eurodist_write.{name}"))
    assert found.labels == tuple(expected.index)
    assert_close(found.values * 1000, expected)


def test_qiime_2_from_its_table_to_its_own_map():
    from skbio import OrdinationResults

    expected = OrdinationResults.read(str(shared_file("qiime2/bray_curtis_ordination.txt")))
    table = ordinate.read_table(shared_file("qiime2/rarefied_table.qza"))
    distances = ordinate.read_distances(shared_file("qiime2/bray_curtis_distance_matrix.qza"))
    for fit in ordinate.pcoa(table, 3, metric="braycurtis"), ordinate.pcoa(distances, 3):
        assert_close(fit.coordinates, oriented(expected.samples.loc[list(fit.labels)].iloc[:, :3]))


def test_the_zeros_of_a_sparse_file_are_zeros(tmp_path):
    """pandas 3.0 would make them missing."""
    values = np.array([[1, 0, np.nan], [0, 2, 0]])
    scipy.sparse.save_npz(tmp_path / "t.npz", scipy.sparse.csr_array(values))
    frame = ordinate.read_table(tmp_path / "t.npz")
    np.testing.assert_equal(frame.to_numpy(), values)
    assert frame.sparse.density == 0.5
