"""Files in the forms of other programs and of spreadsheets, through the command."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import squareform
from typer.testing import CliRunner

import ordinate
from ordinate.cli._commands import app

pytestmark = [pytest.mark.best_build_only, pytest.mark.filterwarnings("default")]


@pytest.fixture(autouse=True)
def among_the_cases(monkeypatch):
    monkeypatch.chdir(Path(__file__).parent / "cases")


def run(command, **more):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False, **more)


def fit_of(command, **more):
    done = run(f"{command} --json", **more)
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


BC = "--metric braycurtis"


@pytest.mark.parametrize(
    ("command", "said", "label"),
    [
        ("pca numbered_rows.tsv", '6 samples × 3 columns; labels from "Quadrat"', "1"),
        ("pca numbered_rows.tsv --labels 0", "6 samples × 4 columns; no labels", 0),
        ("pca years_header.csv", "3 samples × 3 columns; no labels", 0),
        ("pca years_header.csv --no-header", "4 samples × 3 columns; no header", 0),
        ("pca falling_header.csv", "4 samples × 3 columns", "FR"),
        ("pca no_header.csv --no-header", "4 samples × 3 columns; no header", "Ann"),
        ("pca no_header.csv --header", "3 samples × 3 columns", "Bob"),
        ("pca labels_last.csv --labels 5 --supplementary team", "4 samples", "Ana"),
        ("pca units_row.csv", "4 samples × 3 columns; skipped a second header on line 2", "b1"),
        ("pca utf8_garbled.csv", "8 samples × 3 columns", "Луг"),
        (
            f"pcoa features_in_rows.tsv {BC}",
            '4 samples × 6 columns; labels from "OTUID"; tu',
            "gutA",
        ),
        (f"pcoa features_in_rows.tsv {BC} --transpose", "4 samples × 6 columns", "gutA"),
        (f"pcoa features_in_rows.tsv {BC} --no-transpose", "6 samples × 4 columns", "ASV_1"),
        (f"pcoa features_in_rows.tsv {BC} --drop gutA,ASV_2:ASV_3", "3 samples × 4 col", "gutB"),
        ("pca annotation_columns.txt", 'turned; left out "Chr", "Start", "End"', "wt1.bam"),
        (f"pcoa mothur_shared.shared {BC}", '4 samples × 4 columns; labels from "Group"', "soilA"),
        (
            f"pcoa metadata_in_table.csv {BC} --color habitat --drop season,replicate",
            'left out "season", "replicate"; "habitat" only colours',
            "r1",
        ),
        (f"mds metadata_in_table.csv {BC} --color replicate --drop 5:7", "4 samples × 3", "r1"),
        ("pca metadata_in_table.csv --supplementary habitat:replicate", "4 samples × 6", "r1"),
        (f"pcoa empty_samples.tsv {BC} --drop-empty", 'dropped 2 empty: "blank1", "blank2"', "s1"),
        ("pcoa plink_ids.mdist", '4 objects; labels from "plink_ids.mdist.id"', "cow1"),
        ("pcoa percent_square.tsv --similarity percent --labels plink_ids.mdist.id", "4 o", "cow1"),
        ("pcoa group_header.csv", "4 objects", "f1"),
        ("pcoa group_header.csv --labels 2 --drop f1", '3 objects; left out "f1"', "f2"),
        ("pcoa percent_identity.matrix --similarity none", "5 objects", "genomes/a1.fna"),
    ],
)
def test_what_was_read(command, said, label):
    fit = fit_of(command)
    assert said in fit["read"]
    assert fit["labels"][0] == label
    assert f"\nRead {fit['read']}\n" in run(command).stdout


@pytest.mark.parametrize(
    ("command", "pair", "distance"),
    [
        ("percent_identity.matrix --similarity percent", (0, 1), 0.005877),
        ("percent_square.tsv --similarity percent", (0, 1), 0.014),
        ("percent_pairs.tsv --similarity percent --symmetrize", (0, 1), 0.02085),
        ("slightly_asymmetric.tab --similarity one-minus --symmetrize", (0, 1), 0.02915),
        ("negative_fst.csv --clip-negative", (0, 2), 0),
        ("wide_pairs.tsv", (0, 1), 0.021),
        ("zero_triangle.csv", (1, 0), 0.31),
        ("mega.meg", (1, 2), 0.048),
        ("kernel_triangle.rel --similarity kernel", (0, 1), (1.03234 + 1.09264 - 0.044345) ** 0.5),
    ],
)
def test_distances(command, pair, distance):
    """Lingoes's correction makes the map hold the distances, but for its constant."""
    fit = fit_of(f"pcoa {command} --correction lingoes")
    step = np.subtract(*np.array(fit["coordinates"])[list(pair)])
    assert step @ step - 2 * fit["correction_constant"] == pytest.approx(distance**2, abs=1e-12)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("pca no_header.csv", "line 1: this row could be names or data: pass --header or --no-h"),
        ("pca first_cell_missing.csv", "--no-header"),
        ("pca sheet_error_cell.csv", "line 3: '#DIV/0!' is a spreadsheet's error value, in column"),
        ("pca labels_last.csv", "--labels"),
        ("pcoa table_without_metric.txt", "table of features, not distances; a table of obs"),
        (f"pcoa metadata_in_table.csv {BC}", "--drop"),
        (f"pcoa blank_counts.tsv {BC} --transpose", "--blank-is-zero"),
        (f"pcoa empty_samples.tsv {BC}", "--drop-empty"),
        ("pcoa percent_identity.matrix", "--similarity percent"),
        ("pcoa percent_pairs.tsv --similarity percent", "--symmetrize"),
        ("pcoa slightly_asymmetric.tab --similarity one-minus", "--symmetrize"),
        ("pcoa negative_fst.csv", "--clip-negative"),
        ("pcoa count_line_only.dist", "9 rows are missing"),
        ("pcoa phylip_blame.dist", "line 1: "),
        ("pcoa mega.meg --drop-empty", "--drop-empty is for a table"),
        (f"pcoa empty_samples.tsv {BC} --symmetrize", "--symmetrize is for a square matrix"),
        ("pca units_row.csv --drop Mass", "is 'mass' meant for 'Mass'?"),
    ],
)
def test_a_refusal_names_its_remedy(command, message):
    done = run(command)
    assert done.exit_code == 2
    assert message in done.stderr


@pytest.mark.parametrize(
    ("name", "options", "shape", "row", "values"),
    [
        ("annotation_columns.txt", {"transpose": True}, (4, 5), "wt1.bam", [51, 33, 0, 22, 75]),
        ("metaphlan.txt", {"transpose": True}, (3, 3), "m1", [70, 30, 0]),
        ("text_last_column.tsv", {}, (3, 2), "S2", [2, 5]),
        (
            "blank_counts.tsv",
            {"transpose": True, "blank_is_zero": True},
            (4, 4),
            "t1",
            [14, 0, 6, 0],
        ),
        ("first_cell_missing.csv", {"header": False}, (4, 3), 0, [np.nan, 3.5, 1.4]),
        ("unnamed_last_column.csv", {"drop": 4}, (3, 2), "x", [1, 2]),
        ("qiime_commented.tsv", {}, (3, 2), "s3", [6.5, 5]),
        ("qiime_short.tsv", {"drop": "site,note"}, (4, 1), "s2", [6.2]),
        ("qiime_missing.tsv", {}, (4, 2), "s2", [np.nan, 4]),
    ],
)
def test_tables(name, options, shape, row, values):
    table = ordinate.read_table(name, **options)
    assert table.shape == shape
    np.testing.assert_array_equal(table.loc[row], values)


def test_a_number_counts_all_the_files_columns():
    fit = fit_of("pca metadata_in_table.csv --drop 2,5,6 --supplementary 7")
    assert fit["supplementary_variables"]["labels"] == ["replicate"]


def test_a_table_that_is_newly_turned_warns():
    with pytest.warns(ordinate.OrdinateWarning, match="transpose=True to confirm"):
        assert ordinate.read_table("features_in_rows.tsv").shape == (4, 6)


def test_samples_that_the_metadata_lacks_are_grey():
    done = run("pcoa partial_metadata.tsv --metadata partial_metadata.meta.tsv --color soil")
    assert done.exit_code == 0
    assert "lacks 2 of the 5 samples: 'n3', 'n5'" in done.stderr
    fit = ordinate.pcoa(ordinate.read_distances("partial_metadata.tsv"), 2)
    with pytest.warns(ordinate.OrdinateWarning, match="'n3', 'n5'"):
        colours = fit.colouring(ordinate.read_table("partial_metadata.meta.tsv")["soil"])
    assert (colours.values.tolist(), colours.groups) == ([0, 0, -1, 1, -1], ["clay", "sand"])


@pytest.mark.parametrize("command", ["pca numbered_rows.tsv", "pcoa mega.meg"])
def test_standard_input(command):
    method, name = command.split()
    assert fit_of(f"{method} -", input=Path(name).read_bytes()) == fit_of(command)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_percentages_in_python(dtype):
    distances = np.array([10.0, 25, 40, 20, 35, 15])
    square = (100 - squareform(distances)).astype(dtype)
    expected = ordinate.pcoa(distances / 100, 2)
    for given in square, 100 - distances:
        fit = ordinate.pcoa(given, 2, similarity="percent")
        np.testing.assert_allclose(fit.coordinates, expected.coordinates, atol=1e-12)
        np.testing.assert_allclose(fit.transform(square), expected.coordinates, atol=1e-12)
    square[0, 0] = 99
    with pytest.raises(ValueError, match="a diagonal of 100"):
        ordinate.pcoa(square, similarity="percent")
