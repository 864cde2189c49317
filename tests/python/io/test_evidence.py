"""What a file's names and contents decide, in other forms than the cases have."""

import zipfile

import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal
from openpyxl import Workbook

import ordinate

pytestmark = pytest.mark.best_build_only

VALUES = [[3.1, 0.4, 7.7, 2.2], [1.2, 6.5, 0.3, 4.4], [5.3, 2.6, 9.1, 0.8]]


@pytest.fixture
def read(tmp_path):
    def read(rows, reader=ordinate.read_table, **options):
        text = rows if isinstance(rows, str) else "\n".join(",".join(map(str, r)) for r in rows)
        (tmp_path / "t").write_text(text, encoding="utf-8")
        return reader(tmp_path / "t", **options)

    return read


def under(header, labels):
    return [header, *([label, *row] for label, row in zip(labels, VALUES, strict=True))]


@pytest.mark.parametrize(
    "name", ["Site", "Plot No", "PatientID", "Sample.ID", "Subject", "Unnamed: 0", "plot_nr."]
)
@pytest.mark.parametrize("index", [None, [5, 9, 11]])
def test_identifiers_by_name(name, index, read, tmp_path):
    rows = under([name, *"abcd"], [41, 7, 19])
    pd.DataFrame(rows[1:], index, rows[0]).to_parquet(tmp_path / "p")
    for table in read(rows), ordinate.read_table(tmp_path / "p"):
        assert list(map(str, table.index)) == ["41", "7", "19"]
        assert_array_equal(table, VALUES)


@pytest.mark.parametrize("name", ["Lipid", "Acid", "Seed number", "Protein", "Gene length"])
def test_measurements_are_not_identifiers(name, read):
    assert read(under([name, *"abcd"], [41, 7, 19]))[name].tolist() == [41, 7, 19]


def test_an_identifier_that_is_not_first(read):
    table = read('"","Site","x"\n"1",12,0.5\n"2",7,0.1\n"3",30,0.9')
    assert table.to_dict() == {"x": {"12": 0.5, "7": 0.1, "30": 0.9}}
    assert read("x,PatientID\n0.5,12\n0.1,7").to_dict() == {"x": {"12": 0.5, "7": 0.1}}


def test_a_repeated_identifier_is_no_variable(read):
    with pytest.raises(ValueError, match="'Plot' is not numeric"):
        ordinate.pca(read(under(["Plot", *"abcd"], [1, 1, 2])))


@pytest.mark.parametrize(
    "names",
    [
        [2001, 2002, 2005, 2010],
        [2023, 2022, 2021, 2020],
        [4000.5, 3998.6, 3996.7, 3994.8],
        [0, 0.1, 1, 10],
        [100, 50, 25, 12.5],
    ],
)
def test_a_header_of_numbers(names, read):
    for rows in under(["what", *names], "xyz"), [names, *VALUES]:
        table = read(rows)
        assert list(table.columns) == list(map(str, names))
        assert_array_equal(table, VALUES)


def test_rows_that_all_fall_are_data(read):
    rows = [[5.1, 3.5, 1.4, 0.2], [4.9, 3.0, 1.4, 0.2], [7.0, 3.2, 4.7, 1.4], [4.7, 3.2, 1.3, 0.2]]
    assert_array_equal(read(rows), rows)


@pytest.mark.parametrize("corner", ["OTU ID", "#ASV ID", "gene_id", "GeneID", "otu.id", "ASV"])
def test_corners_that_name_features(corner, read):
    rows = under([corner, "a", "b", "c", "Length"], "xyz")
    with pytest.warns(ordinate.OrdinateWarning, match="names features"):
        assert_array_equal(read(rows), np.transpose(VALUES)[:3])


def test_a_lineage_that_stops_early_is_kept(read):
    assert read("#OTU ID,a,b\nk;p,1,0\nk;p;g,5,9\nk;q,2,2").shape == (2, 3)
    assert list(read("#OTU ID,a,b\nk,7,11\nk;p,5,9\nk;q,2,2")) == ["k;p", "k;q"]


def test_na_is_missing_in_text_but_not_in_labels(read):
    table = read("id,soil\nNA,clay\nb,NA\nc,None")
    assert table["soil"].isna().to_dict() == {"NA": False, "b": True, "c": False}


def test_a_column_declared_numeric_must_be(read):
    with pytest.raises(ValueError, match="line 3: 'low' is not a number, in column 'pH'"):
        read("id\tpH\n#q2:types\tnumeric\na\tlow\n")


def test_a_name_comes_before_a_list_a_range_or_a_number(read):
    rows = under(["id", "a,b".join('""'), "a:b", "2", "b"], "xyz")
    assert list(read(rows, drop=["a,b", "2"])) == ["a:b", "b"]
    assert list(read(rows, drop="a:b")) == ["a,b", "2", "b"]


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
def test_what_is_written_reads_back(suffix, tmp_path):
    labels = ["-80C", "'=x", "NO₃", "IL-1β", "NA", "#3", "007", 'a "b", c', "'tis"]
    fit = ordinate.pca(np.random.default_rng(0).normal(size=(9, 3)), labels=labels)
    fit.write(tmp_path / f"m{suffix}")
    table = ordinate.read_table(tmp_path / f"m{suffix}")
    assert table.index.tolist() == labels
    assert_array_equal(table, fit.coordinates)


def test_an_accent_far_into_a_file(tmp_path):
    text = "id,x\n" + "".join(f"s{i},1\n" for i in range(40_000)) + "Gabès,2\n"
    for encoding in "utf-8", "cp1252":
        (tmp_path / "t").write_text(text, encoding)
        assert ordinate.read_table(tmp_path / "t").index[-1] == "Gabès"


def test_spreadsheets(tmp_path):
    book = Workbook()
    book.active.sheet_state = "hidden"
    for row in [["id", "n"], *([f"h{i}", i] for i in range(50))]:
        book.active.append(row)
    sheet = book.create_sheet("Data")
    for row in ["Survey"], ["id", "soil", "pH"], ["a", "clay", 6], ["b", None, 7], ["c", "sand", 5]:
        sheet.append(row)
    sheet.merge_cells("A1:C1")
    sheet.merge_cells("B3:B4")
    book.active = 1
    book.save(path := tmp_path / "t.xlsx")
    assert ordinate.read_table(path)["soil"].tolist() == ["clay", "clay", "sand"]
    assert (
        len(ordinate.read_table(path, sheet="Sheet"))
        == len(ordinate.read_table(path, sheet=1))
        == 50
    )
    sheet["C4"] = "#VALUE!"
    book.save(path)
    with pytest.raises(ValueError, match=r"line 4: '#VALUE!' .* column 'pH'"):
        ordinate.read_table(path)


def test_plinks_labels_settle_the_diagonal(read, tmp_path):
    (tmp_path / "t.id").write_text("#FID\tIID\nF\t1\nG\t1\nG\t2\n")
    found = read("0.9\n0.1\t1.1\n0.2\t0.3\t1.2", ordinate.read_distances)
    assert (found.labels, found.values[2, 2]) == (("F_1", "G_1", "G_2"), 1.2)


def test_megas_upper_triangle(read):
    text = "#MEGA\n!Format DataFormat=UpperRight;\n[1] #a_{g}\n[2] #b\n[3] #c\n[ 1 2 3 ]\n"
    found = read(text + "[1] 0.1 0.2\n[2] [0.01] ?\n[3]\n", ordinate.read_distances)
    assert found.labels == ("a", "b", "c")
    assert_array_equal(found.values[:, 2], [0.2, np.nan, 0])


def test_a_table_is_not_taken_for_pairs_with_further_columns(read):
    with pytest.raises(ValueError, match="needs metric="):
        read("id,g,x,y\na,u,1,2\nb,u,3,1\nc,v,5,2\nd,v,1,1", ordinate.read_distances)


def test_an_artifact_of_distances_is_no_table(tmp_path):
    with zipfile.ZipFile(tmp_path / "d.qza", "w") as archive:
        archive.writestr("id/VERSION", "QIIME 2")
        archive.writestr("id/data/distance-matrix.tsv", "\ta\tb\na\t0\t1\nb\t1\t0\n")
    with pytest.raises(ValueError, match="holds distances"):
        ordinate.read_table(tmp_path / "d.qza")


def test_small_files_that_claim_millions(tmp_path):
    scipy.sparse.save_npz(tmp_path / "wide.npz", scipy.sparse.csr_array((2, 1_000_000)))
    with h5py.File(tmp_path / "biom", "w") as file:
        file.create_dataset("sample/ids", (9_000_000,), "S8")
    with h5py.File(tmp_path / "dm", "w") as file:
        file.create_dataset("order", (9_000_000,), "S8")
        file.create_dataset("matrix", (9_000_000, 9_000_000), float)
    for name in "wide.npz", "biom", "dm":
        with pytest.raises(ValueError, match="more than a file of its size holds"):
            (ordinate.read_distances if name == "dm" else ordinate.read_table)(tmp_path / name)


def test_a_row_of_groups_above_a_header_of_numbers(read):
    table = read([["About", "dry", "dry", "wet", "wet"], *under(["Site", 7, 3, 9, 4], "xyz")])
    assert list(table) == list("7394")
    assert_array_equal(table, VALUES)


def test_times_above_rows_that_rise_too(read):
    assert read("Line,0,6,24,48\nwt,12,30,55,71\nko,10,22,41,63").shape == (2, 4)
    with pytest.raises(ValueError, match="header=True"):
        read("Line,10,20,30\nwt,12,30,55\nko,10,22,41")


def test_the_values_of_pairs_with_further_columns(read):
    rows = "x,y,5097,0.021\nx,z,5085,0.148\ny,z,5086,0.139"
    assert read(f"a,b,snps,Fst\n{rows}", ordinate.read_distances).values[0, 1] == 0.021
    assert read(rows, ordinate.read_distances, drop=3).values[0, 1] == 0.021
    assert read(rows, ordinate.read_distances, drop=4).values[0, 1] == 5097
    with pytest.raises(ValueError, match=r"column 3 may hold counts.*drop="):
        read(rows, ordinate.read_distances)


@pytest.mark.parametrize(
    "text", [",a,b,c\na,0,0,0\nb,97.1,0,0\nc,85.2,86.3,0", "3\na\nb\t97.1\nc\t0.00\t86.3"]
)
def test_percentages_among_zeros(text, read):
    with pytest.raises(ValueError, match='similarity="percent"'):
        read(text, ordinate.read_distances)
    found = read(text, ordinate.read_distances, similarity="percent")
    assert_array_equal(found.values[1], [97.1, 100, 86.3])


@pytest.mark.parametrize(
    ("text", "options", "shape"),
    [
        ("gene,a,b\nHBA1,50,60\nHBA1;HBA2,5,6\nTP53,1,9", {"transpose": True}, (2, 3)),
        ("Pond No,a,b\n101,3,0\n104,1,4\n210,0,7\n215,6,2", {}, (4, 2)),
        (",X,a,b\n1,1,3,0\n2,2,1,4\n3,3,0,7", {}, (3, 2)),
        ("gene_id,seqnames,start,width,a,b\ng,X,5,9,1,2\nh,Y,7,9,3,1", {"transpose": True}, (2, 2)),
        ("OTU ID,Start,Boise_ID,End\no,1,2,3\np,4,1,1", {"transpose": True}, (3, 2)),
        ("Taxon,Mass,Length\nPica,210,45\nCorvus,500,47", {"transpose": False}, (2, 2)),
        ("#Class\tm\tn\nk__B\t9\t8\nk__B|p__F\t7\t2\nk__B|p__P\t2\t6", {"transpose": True}, (2, 2)),
        ("nm,s,t\n400,1,2\n398,2,1\n396,5,1\n394,2,2", {"transpose": True}, (2, 4)),
        (
            "OTU ID,a,b\nGroup,x,y\no,1,2\np,4,0\nq,2,2",
            {"transpose": True, "header": True, "drop": "Group"},
            (2, 3),
        ),
    ],
)
def test_what_is_data(text, options, shape, read):
    table = read(text, **options)
    assert table.shape == table.select_dtypes("number").shape == shape


def test_numbers_as_they_are_typed(read):
    assert read("id,x\na,\uff12\uff19.5\nb,+3\nc,\u22121")["x"].tolist() == [29.5, 3, -1]
