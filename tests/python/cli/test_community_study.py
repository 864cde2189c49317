"""The commands that prepare counts, measure them and test them."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import squareform
from typer.testing import CliRunner

import ordinate
from ordinate.cli._commands import app
from study import ABOUT, BRAY, COUNTS, NAMES, VEGAN
from support import assert_close, shared_file

pytestmark = [pytest.mark.best_build_only, pytest.mark.filterwarnings("default")]

TABLE = pd.DataFrame(COUNTS, pd.Index(NAMES, name="id")).add_prefix("sp")
STUDY = "counts.csv --metric braycurtis --metadata about.csv"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    about = ABOUT.set_axis(TABLE.index).assign(
        code=ABOUT.soil.factorize()[0], gappy=ABOUT.ph.shift().values
    )
    TABLE.to_csv("counts.csv")
    about[::-1].to_csv("about.csv")
    TABLE.join(about[["soil", "ph"]]).to_csv("both.csv")
    return tmp_path


def run(line, *more):
    return CliRunner().invoke(app, [*line.split(), *map(str, more)], catch_exceptions=False)


def result_of(line, *more):
    done = run(line, *more, "--json")
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


def f_of(formula, by="terms"):
    return VEGAN["permanova"][formula][by]["f"][:-2]


def test_from_qiime_2s_files_to_a_tested_map(folder):
    table, tree, about = (
        shared_file(f"qiime2/{name}")
        for name in ("table-dada2.qza", "rooted-tree.qza", "sample-metadata.tsv")
    )
    line = (
        "pcoa --metric unweighted_unifrac --rarefy 1500 --test body-site -o map.qza --plot map.svg"
    )
    done = run(line, table, "--tree", tree, "--metadata", about)
    assert "of the 34 rows, for fewer than 1,500 counts" in done.stderr
    for text in "Depths: 1,172 to 12,750", "PERMANOVA", "Dispersion":
        assert text in done.stdout
    assert "PERMANOVA, body-site: R² = 0." in (folder / "map.svg").read_text("utf-8")
    matrix = shared_file("qiime2/unweighted_unifrac_distance_matrix.qza")
    found = result_of("permanova --formula body-site", matrix, "--metadata", about)
    assert found["f"] == pytest.approx([9.353547])  # scikit-bio's.


@pytest.mark.parametrize("command", ["pcoa", "mds"])
def test_a_map_with_tests(command, folder):
    found = result_of(f"{command} {STUDY} --test soil --envfit ph,grazed --plot a.svg -o a.html")
    groups, spread, fitted = found["tests"]
    assert_close(groups["f"], f_of("soil"))
    assert spread["f"] == pytest.approx(VEGAN["permdisp"]["median"]["f"], 1e-3)
    assert fitted["variables"] == ["ph", "grazed"]
    for name in "a.svg", "a.html":
        assert f"R² = {groups['r2'][0]:.3g}" in (folder / name).read_text("utf-8")


def test_numbers_are_a_quantity_unless_declared():
    assert "tested as a quantity; --categorical makes" in run(f"pcoa {STUDY} --test code").stdout
    assert_close(
        result_of(f"pcoa {STUDY} --test code --categorical code")["tests"][0]["f"], f_of("soil")
    )


def test_a_colour_can_be_declared_groups(folder):
    run(f"pcoa {STUDY} --color code --categorical code -o a.html")
    assert '"groups":["0","1","2","3"]' in (folder / "a.html").read_text("utf-8")


def test_each_test(folder):
    formula = "soil + ph + soil:ph"
    for line in STUDY, "both.csv --metric braycurtis":
        assert_close(result_of(f"permanova {line} -o t.csv --formula", formula)["f"], f_of(formula))
    assert_close(pd.read_csv("t.csv").f[:3], f_of(formula))
    assert result_of(f"permanova {STUDY} --formula block --strata block")["p_value"] == [1]
    found = result_of(f"pairwise-permanova {STUDY} --groups soil")
    assert_close(found["f"], [pair["f"] for pair in VEGAN["pairs"]])
    found = result_of(f"permdisp {STUDY} --groups soil --center centroid")
    assert found["f"] == pytest.approx(VEGAN["permdisp"]["centroid"]["f"])
    ordinate.write_distances(VEGAN["other"], "other.tsv", labels=NAMES)
    found = result_of(f"mantel {STUDY} other.tsv --method spearman")
    assert found["statistic"] == pytest.approx(VEGAN["mantel"]["spearman"]["statistic"])


@pytest.mark.parametrize(
    ("line", "kind"),
    [(f"dbrda {STUDY}", "dbrda"), ("rda counts.csv --metadata about.csv --scale", "scaled")],
)
def test_constrained_maps(line, kind):
    expected = VEGAN["constrained"]["ph + grazed + Condition(block + depth)"][kind]
    found = result_of(f"{line} --formula ph+grazed --condition block,depth --plot a.png -o a.tsv")
    assert_close(found["eigenvalues"], expected["eigenvalues"])
    assert_close(found["tests"][0]["f"], expected["terms"]["f"][:2])
    assert "R² = " in run(f"{line} --formula grazed --color grazed --plot a.png").stdout


def test_each_step_can_be_written():
    assert "Wrote the distances of 30" in run(f"distances {STUDY} -o d.npy -o d.csv").stdout
    assert_close(ordinate.read_distances("d.csv").values, squareform(BRAY), 1e-15)
    run("distances d.npy --drop s0 -o d.qza")
    assert ordinate.read_distances("d.qza").labels == tuple(NAMES[1:])
    run("prepare counts.csv --normalize clr --pseudocount 0.5 -o clr.tsv")
    assert_close(ordinate.read_table("clr.tsv"), VEGAN["clr"])
    run("prepare counts.csv --min-prevalence 0.5 --rarefy 10 -o rare.csv")
    assert set(pd.read_csv("rare.csv", index_col=0).sum(axis=1)) == {10}
    found = result_of(
        "pca both.csv --normalize clr --pseudocount 0.5 --no-scale --supplementary soil,ph"
    )
    assert found["total_inertia"] == pytest.approx(np.var(VEGAN["clr"], axis=0).sum())


def test_weights_scale_and_species():
    TABLE.assign(w=VEGAN["weights"]).to_csv("weighed.csv")
    found = result_of("pcoa weighed.csv --metric braycurtis --weights w -k 3")
    assert_close(found["eigenvalues"], VEGAN["weighted"]["eigenvalues"][:3])
    found = result_of("pcoa counts.csv --metric euclidean --scale -k 3")
    assert_close(found["eigenvalues"], 30 * np.linalg.eigvalsh(TABLE.corr())[:-4:-1])
    for method in "pcoa", "mds":
        found = result_of(
            f"{method} counts.csv --metric braycurtis -k 2 --species "
            "-o species.csv --table species.coordinates"
        )
        expected = (TABLE / TABLE.sum()).T @ np.array(found["coordinates"])
        assert_close(pd.read_csv("species.csv", index_col=0).loc[TABLE.columns], expected)


def test_it_says_when_an_axis_is_the_depth():
    rng = np.random.default_rng(0)
    pd.DataFrame(rng.poisson(np.geomspace(1, 50, 30)[:, None] * rng.random(40)), NAMES).add_prefix(
        "sp"
    ).to_csv("deep.csv")
    assert "PC1 follows the depth" in run("pcoa deep.csv --metric braycurtis").stdout
    said = run("pcoa deep.csv --metric braycurtis --rarefy 10").stdout
    assert "Depths: " in said
    assert "follows" not in said
    assert "Depth" not in run("pca about.csv --drop soil,grazed,block,gappy").stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"pcoa {STUDY} --test gappy", "about.csv: cell ('s0', 'gappy') is missing"),
        (f"pcoa {STUDY} --test Soil", "is 'soil' meant"),
        (f"permanova {STUDY} --formula soil+code -o t.csv --categorical code", "'code' is aliased"),
        ("pcoa counts.csv --metric weighted_unifrac", "pass --tree"),
        ("pcoa counts.csv --rarefy 5", "--rarefy is for a table, which needs --metric"),
        (f"pcoa {STUDY} --rarefy 5000", "--rarefy leaves no row"),
        (f"distances {STUDY} -o d.txt", "must end in one of .tsv, .csv, .npy, .qza"),
        ("prepare counts.csv -o counts.csv", "is the input"),
        (f"pcoa {STUDY} --save-model a.csv -o ./a.csv", "both be written to a.csv"),
        (f"pcoa {STUDY} --weights soil", "--weights needs numbers"),
        (f"pcoa {STUDY} --weights gappy", "'gappy' of 's0' is nan"),
        (f"pcoa {STUDY} --normalize clr", "--metric braycurtis needs counts"),
        (
            "pcoa both.csv --metric braycurtis --drop soil --test ph --save-model m",
            "take 'ph' for counts",
        ),
        ("pcoa counts.csv --species", "--species is for a table"),
        (f"pcoa {STUDY} --weights depth --test soil", "without --scale or --weights"),
        (f"pcoa {STUDY} --rarefy 10 --save-model m", "a model does not hold --rarefy"),
        ("pls both.csv -y ph --drop soil --normalize clr --save-model m", "not hold --normalize"),
        ("pca counts.csv --covariance --save-model m", "--save-model needs the table"),
        (f"dbrda {STUDY} --formula soil+Condition(ph)", "take --condition"),
    ],
)
def test_bad_input(line, message, folder):
    done = run(line)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
    assert len(list(folder.iterdir())) == 3
