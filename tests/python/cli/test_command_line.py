import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from ordinate.cli._commands import app
from support import ROOT, assert_close, from_r, oriented

pytestmark = [pytest.mark.best_build_only, pytest.mark.filterwarnings("default")]

CITIES = ROOT / "examples" / "eurodist.csv"
DECATHLON = ROOT / "examples" / "decathlon.csv"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "counts.csv").write_text("id,x,y,z\na,1,2,3\nb,4,1,0\nc,0,5,5\nd,2,2,9\n")
    (tmp_path / "about.csv").write_text("id,site,pH\nd,n,5\nc,n,6\nb,s,8\na,s,7\n")
    return tmp_path


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def result_of(*arguments):
    done = run(*arguments, "--json")
    assert (done.exit_code, done.stderr) == (0, "")
    return json.loads(done.stdout)


def test_a_summary_from_the_installed_module():
    command = [sys.executable, "-m", "ordinate", "pcoa", CITIES]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.startswith("PCoA of 21 objects on 10 axes")
    assert not done.stderr


def test_pcoa_gives_rs_numbers():
    expected = from_r("pcoa")["cases"]["eurodist"]["cailliez"]
    found = result_of("pcoa", CITIES, "-k", 3, "--correction", "cailliez")
    assert found["labels"][0] == "Athens"
    assert_close(found["coordinates"], oriented(expected["coordinates"]))


def test_it_keeps_only_real_axes_unless_told(folder):
    (folder / "line.txt").write_text("1\n2 1\n3 2 1\n")
    assert result_of("pcoa", "line.txt")["eigenvalues"] == pytest.approx([5])
    assert "warning: only 1 of the 2 axes" in run("pcoa", "line.txt", "-k", 2).stderr


def test_a_similarity_triangle_without_its_diagonal(folder):
    (folder / "s.txt").write_text("3\na\nb 0.7\nc 0.6 0.5\n")
    found = result_of("pcoa", "s.txt", "--similarity", "one-minus")
    assert found["total_inertia"] == pytest.approx(0.5 / 3)


def test_pca_with_columns_from_the_table_and_the_metadata():
    extra = ["--supplementary", "Rank", "--supplementary", "Points", "--color", "Competition"]
    found = result_of("pca", DECATHLON, "-k", "kaiser", *extra)
    assert_close(
        found["eigenvalues"], [v for (v,) in from_r("pca")["prcomp"]["scaled"]["eigenvalues"][:4]]
    )
    found = result_of("pca", "counts.csv", "--metadata", "about.csv", "--supplementary", "site")
    assert found["supplementary_categories"]["labels"] == [["site", "n"], ["site", "s"]]
    assert result_of("pca", "counts.csv", "--transpose", "--no-scale")["labels"] == list("xyz")


def test_metadata_is_matched_on_numbered_sites(folder):
    (folder / "t.csv").write_text("Site,x,y\n1,1,5\n2,2,3\n3,7,4\n")
    (folder / "m.csv").write_text("Site,g\n3,c\n2,b\n1,a\n")
    found = result_of("pca", "t.csv", "--metadata", "m.csv", "--supplementary", "g")
    assert found["variables"]["labels"] == ["x", "y"]
    assert_close(found["supplementary_categories"]["coordinates"], found["coordinates"])


def test_transposing_a_table_with_a_row_of_text(folder):
    (folder / "t.csv").write_text("id,A,B,C\nx,7,1,2\ny,1,5,3\ng,u,v,u\n")
    assert result_of("pca", "t.csv", "--transpose", "--supplementary", "g")["labels"] == list("ABC")


@pytest.mark.parametrize(
    "command",
    [["pcoa", "--metric", "jaccard"], ["pca"], ["mds", "--metric", "cosine", "--ordinal"]],
)
def test_every_output(command, folder):
    outputs = ["-o", "a.tsv", "-o", "a.txt", "-o", "a.html", "--plot", "a.png"]
    done = run(*command, "counts.csv", "--metadata", "about.csv", "--color", "site", *outputs)
    assert done.exit_code == 0, done.stderr
    assert (folder / "a.png").read_bytes().startswith(b"\x89PNG")
    assert (folder / "a.tsv").read_text().splitlines()[1].startswith("a\t")
    assert len(list(folder.iterdir())) == 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["pcoa", "absent.tsv"], "absent.tsv: No such file"),
        (["pcoa", CITIES, "--metadata", "absent.csv"], "absent.csv: No such file"),
        (["pcoa", CITIES, "--plot", "a.pgf"], "must end in one of .png"),
        (["pcoa", "bad.csv"], "bad.csv, line 3: cell ('b', 'c') is -1"),
        (["pcoa", "counts.csv"], "counts.csv, line 2: there are 4 rows of 3 values"),
        (["pca", DECATHLON], "line 2: column 'Competition' is not numeric"),
        (["pca", DECATHLON], "name it in --supplementary"),
        (["pca", "counts.csv", "-k", "9"], "-k must be from 1 to 3"),
        (["pca", "counts.csv", "-o", "./counts.csv"], "is the input"),
        (["pca", "counts.csv", "--metadata", "about.csv", "-o", "about.csv"], "is the input"),
        (["pca", "counts.csv", "-o", "a.tsv", "-o", "a.doc"], "must end in"),
        (["pca", "counts.csv", "--metadata", "about.csv", "--color", "sit"], "no column 'sit'"),
        (
            ["mds", CITIES, "--metadata", "about.csv", "--color", "pH", "-o", "a.tsv"],
            "'Athens' is missing",
        ),
    ],
)
def test_bad_input(arguments, message, folder):
    (folder / "bad.csv").write_text(",a,b,c\na,0,1,1\nb,1,0,-1\nc,1,-1,0\n")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    done = run(*arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_column_can_be_declared_categorical(folder):
    (folder / "t.csv").write_text("id,chromosome\na,1\nb,2\nc,X\n")
    assert "declare the column --categorical" in run("pcoa", "t.csv", "--metric", "gower").stderr
    found = result_of("pcoa", "t.csv", "--metric", "gower", "--categorical", "chromosome")
    assert found["eigenvalues"] == pytest.approx([0.5, 0.5])


def test_messages_name_flags_and_leave_labels_alone(folder):
    (folder / "t.csv").write_text("id,max_iter,y\nn_components,,1\nb,2,5\nc,4,4\n")
    expected = (
        "cell ('n_components', 'max_iter') is missing (NaN): a PCA fitted with --missing iterative"
    )
    assert expected in run("pca", "t.csv").stderr
    assert "--threads must be at least 1" in run("pca", "counts.csv", "--threads", 0).stderr
    assert "--starts must be at least 1" in run("mds", CITIES, "--starts", 0).stderr
    assert "raise --max-iter" in run("mds", CITIES, "--max-iter", 1).stderr
    assert "needs --metric" in run("pcoa", DECATHLON).stderr
