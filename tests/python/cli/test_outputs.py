"""The command's tables, figures and help."""

import io
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import ordinate
from ordinate.cli._commands import app
from support import ROOT, assert_close

pytestmark = [pytest.mark.best_build_only, pytest.mark.filterwarnings("default")]

TABLE = pd.read_csv(ROOT / "examples" / "decathlon.csv", index_col=0)
EVENTS = TABLE.iloc[:, :10]
PCA = "pca decathlon.csv --supplementary Rank:Competition"
MITES = "mites.csv --metric braycurtis --metadata mite_cores.csv"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(pytest.importorskip("matplotlib").rcParams, "svg.fonttype", "none")
    for path in (ROOT / "examples").glob("*.csv"):
        shutil.copy(path, tmp_path)
    return tmp_path


def run(line, status=0):
    done = CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert done.exit_code == status, done.stderr
    return done


def printed(line):
    return pd.read_csv(io.StringIO(run(line).stdout), sep="\t", index_col=0)


def test_one_list_of_tables_feeds_every_output():
    names = [line.split()[0] for line in run(f"{PCA} --table list").stdout.splitlines()]
    tables = json.loads(run(f"{PCA} --json -o a.xlsx").stdout)["tables"]
    summary, *sheets = pd.read_excel("a.xlsx", None, index_col=0, engine="openpyxl").values()
    assert list(tables) == names
    assert "Read 41 samples × 13 columns; labels from column 1" in summary.index
    for table, sheet in zip(tables.values(), sheets, strict=True):
        assert_close(sheet, table["values"])
    run(f"{PCA} -o a.csv -o b.tsv --table variables.cos2 --table eigenvalues")
    assert_close(pd.read_csv("a.csv", index_col=0), tables["variables.cos2"]["values"])
    assert_close(pd.read_csv("b.tsv", sep="\t").eigenvalue, np.linalg.eigvalsh(EVENTS.corr())[::-1])


def test_supplementary_rows_weights_and_divisors():
    TABLE.assign(w=TABLE.Rank.mask(TABLE.index == "Clay")).to_csv("w.csv")
    line = "pca w.csv --drop Rank:Competition --no-scale --table eigenvalues"
    active = EVENTS.drop("Clay")
    found = printed(f"{line} --weights w --supplementary-rows Clay")
    weighted = np.cov(active.T, aweights=TABLE.Rank.drop("Clay"), ddof=0)
    assert_close(found.eigenvalue, np.linalg.eigvalsh(weighted)[::-1])
    found = printed(f"{line} --drop w --ddof 1 --column-weights 4{',1' * 9}")
    assert_close(found.eigenvalue, np.linalg.eigvalsh((EVENTS * [2, *[1] * 9]).cov())[::-1])
    found = printed(f"{line} --drop w --no-center")
    assert_close(found.eigenvalue, np.linalg.svd(EVENTS)[1] ** 2 / 41)


@pytest.mark.parametrize(
    ("line", "texts"),
    [
        (f"{PCA} --axes 1,3 --plot", ["PC3 (14.0%)", "Karpov", "Shot.put"]),
        (f"{PCA} --shape Competition --color Points --plot-individuals", ["OlympicG", "Points"]),
        (f"{PCA} --arrows 2 --plot-circle", ["2 of 10 variables"]),
        (f"{PCA} --plot-scree", ["Kaiser"]),
        (f"{PCA} --axes 2 --plot-contributions", ["Contribution to axis 2"]),
        (f"pcoa {MITES} --plot-biplot", ["10 of 35 variables", "LRUG"]),
        (
            f"pcoa {MITES} --variables WatrCont,LCIL --palette Set2 --color Topo --plot",
            ["WatrCont"],
        ),
        (f"pcoa {MITES} --species --hulls --color Topo --plot", ["10 of 35 species"]),
        (f"pcoa {MITES} --axes 2 --positions x,y --plot-positions", ["PC2 ("]),
        (f"mds {MITES} --ordinal --plot", ["Stress 0.1"]),
        (f"mds {MITES} --plot-shepard", ["Input distance"]),
        (f"dbrda {MITES} --formula WatrCont --axes 1,3 --plot", ["MDS2"]),
    ],
)
def test_each_kind_of_figure(line, texts, folder):
    run(f"{line} a.svg")
    drawn = (folder / "a.svg").read_text("utf-8")
    assert [text for text in texts if text not in drawn] == []


@pytest.mark.parametrize(
    ("options", "said", "count"),
    [
        ("--color Rank --drop Competition", '"Rank" colours the map, and stays among the var', 12),
        ("--weights Rank --drop Competition", '"Rank" gives the weights', 11),
        ("--color Competition", '"Competition" only colours the map', 12),
        ("--shape Competition --supplementary Rank --color Rank", '"Competition" only shapes', 11),
    ],
)
def test_it_says_what_became_of_a_column(options, said, count):
    title, read = run(f"pca decathlon.csv {options}").stdout.splitlines()[:2]
    assert f"{count} standardised" in title
    assert said in read
    assert ("stays" in read) == ("stays" in said)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            f"{PCA} -o a.xlsx -o a.csv --table nothing",
            "--table cannot be 'nothing': it must be one of 'eigenv",
        ),
        (f"{PCA} -o a.csv -o b.csv --table cos2", "one name for each"),
        (f"{PCA} -k 1 --plot a.png", "this result has one: raise -k"),
        (f"{PCA} --shape Rank -o a.html", "shape has 28 groups"),
        (f"{PCA} --color Competition --palette Decastr=red --plot a.png", "names 'Decastr'"),
        (f"{PCA} --axes 0,1", "--axes takes"),
        (f"{PCA} -k 2 --axes 1,3 -o a.csv --plot a.png", "1 to 2"),
        (f"{PCA} --plot a.png --plot-scree a.png", "both be written"),
        (f"{PCA} --plot-shepard a.png", "is for pcoa"),
        (f"{PCA} --plot-positions a.png", "go together"),
        (f"{PCA} --supplementary-rows Cly", "there is no sample 'Cly'"),
        (f"{PCA} --color Competition --palette nice --plot a.png", "no palette"),
        ("pcoa eurodist.csv --plot-circle a.png", "name some with --variables"),
        (f"mds {MITES} --plot-scree a.png", "which an MDS lacks"),
    ],
)
def test_bad_options_write_nothing(line, message, folder):
    before = set(folder.iterdir())
    assert message in run(line, 2).stderr
    assert set(folder.iterdir()) == before


def test_rows_without_labels_are_numbered_from_1_and_printed_last():
    EVENTS.to_csv("bare.csv", index=False)
    found = printed("pca bare.csv --no-scale --supplementary-rows 1,40:41 --table coordinates")
    assert list(found.index) == [*range(1, 39), 0, 39, 40]
    assert_close(found[:38].var(ddof=0), np.linalg.eigvalsh(EVENTS[1:39].cov(ddof=0))[::-1])


def test_the_methods_start_with_the_preparation():
    line = "pca mites.csv --min-prevalence 0.1 --rarefy 50 --normalize clr --json -o a.xlsx"
    methods = json.loads(run(line).stdout)["methods"]
    assert methods.startswith(
        "Features found in under 10% of the samples were left out, samples were rarefied to 50 "
        "counts (seed 0) and counts were converted to centred log ratios"
    )
    assert pd.read_excel("a.xlsx", engine="openpyxl").iloc[0, 0] == methods


def test_a_taxonomy_names_the_rows_of_the_workbook(folder):
    (folder / "taxa.csv").write_text("code,name\nLCIL,Limnozetes\nPHTH,Phthiracarus\n")
    run(f"pcoa {MITES} --taxonomy taxa.csv -o a.xlsx -o a.html")
    sheet = pd.read_excel("a.xlsx", "Projected correlations", index_col=0, engine="openpyxl")
    assert sheet.taxon.dropna().to_dict() == {"PHTH": "Phthiracarus", "LCIL": "Limnozetes"}


def test_the_version_and_the_groups_of_the_help():
    assert run("--version").stdout == f"ordinate {ordinate.__version__}\n"
    assert "\nTests:\n  permanova" in run("--help").stdout
    sections = run("pca --help").stdout.split("\n\n")
    assert any(own.startswith("Files to write:") and "--table" in own for own in sections)
