"""The commands that predict, fill in gaps and read the axes."""

import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from ordinate.cli._commands import app
from support import ROOT, assert_close, descending, from_r, oriented

pytestmark = [pytest.mark.best_build_only, pytest.mark.filterwarnings("default")]

R = from_r("course")
TABLE = pd.read_csv(ROOT / "examples" / "decathlon.csv", index_col=0)
EVENTS = TABLE.iloc[:, :10]
POINTS = "all.csv -y Points --drop Rank,Competition"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("all.csv")
    EVENTS.to_csv("events.csv")
    EVENTS.iloc[:, [0, 4, 5, 9, 1, 3]].to_csv("x.csv")
    EVENTS.iloc[::-1, [2, 6, 7, 8]].to_csv("y.csv")
    TABLE.iloc[:, 10:].assign(fold=np.arange(1, 42) % 5).to_csv("about.csv")
    pd.DataFrame(R["gappy"], EVENTS.index, EVENTS.columns).to_csv("gappy.csv")
    return tmp_path


def run(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


def result_of(line):
    done = run(f"{line} --json")
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("method", ["pls", "pcr"])
def test_a_model_is_fitted_saved_and_used(method, folder):
    for tables, name in (POINTS, "one"), ("x.csv y.csv", "several"):
        expected = R[method][name]["scaled"]
        found = result_of(f"{method} {tables} -k 3 --flip 2 --save-model m --plot a.png -o a.html")
        assert_close(found["coefficients"], expected["coefficients"])
        assert "Wrote predictions for 41" in run("predict m all.csv -o p.csv").stdout
        predicted = pd.read_csv("p.csv", index_col=0)
        assert_close(predicted.loc[TABLE.index], expected["fitted"])
        assert list(predicted) == found["y_columns"]


def test_folds_and_responses_come_from_the_metadata():
    found = result_of("pls events.csv --metadata about.csv -y Points --fold-by fold")
    assert_close(found["cross_validation"]["rmse"][1:6], R["pls"]["one"]["scaled"]["rmse"])
    assert "in cross-validation" in run("pls events.csv about.csv -y Points").stdout


def test_the_other_two_methods():
    found = result_of("canonical-correlation x.csv y.csv --plot a.png")
    assert_close(found["correlations"], R["cancor"]["correlations"])
    assert_close(found["wilks"]["p_value"][0], R["cancor"]["wilks"][4])
    found = result_of(f"reduced-rank-regression {POINTS} --plot a.png")
    assert_close(
        np.ravel(found["coefficients"]), np.linalg.lstsq(EVENTS - EVENTS.mean(), TABLE.Points)[0]
    )


def test_gaps_are_filled_in_new_rows_too():
    found = result_of(
        "pca gappy.csv --missing iterative --table imputed -o full.csv --save-model m"
    )
    assert_close(pd.read_csv("full.csv", index_col=0), R["imputed"]["two"])
    run("predict m gappy.csv -o p.csv")
    assert_close(pd.read_csv("p.csv", index_col=0), found["coordinates"], 1e-7)


def test_axes_are_counted_rotated_reversed_and_described():
    line = "pca all.csv -k 2 --supplementary Points,Competition --categorical Rank"
    found = result_of(f"{line} --rotate varimax --flip 1 --describe")
    expected = oriented(R["varimax"][0])
    expected = expected[:, np.argsort(-(expected**2).sum(axis=0))] * [-1, 1]
    assert_close(found["variables"]["coordinates"], expected, 1e-6)
    assert found["supplementary_categories"]["labels"][-1] == ["Rank", 28]
    assert "Points" in found["description"]["labels"]
    assert found["rules"]["n_components"][1] == (descending(EVENTS.corr()) > 1).sum()
    printed = run("pcoa events.csv --metric cityblock --metadata about.csv --describe").stdout
    assert "Broken stick" in printed
    assert "variable  correlation" in printed


def test_a_published_triangle_of_correlations():
    EVENTS.corr().where(np.tri(10, dtype=bool)).to_csv("r.csv")
    found = result_of("pca r.csv --covariance --n-rows 41 --describe --plot a.png -o a.html")
    assert_close(found["eigenvalues"], descending(EVENTS.corr()))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pca gappy.csv", "--missing iterative predicts it"),
        ("pca events.csv --table imputed", "--table cannot be 'imputed'"),
        ("pca gappy.csv --missing iterative --table imputed -o gappy.csv", "is the input"),
        ("pca events.csv --save-model events.csv", "is the input"),
        ("pca events.csv --covariance", "a table of observations needs no --covariance"),
        ("pca events.csv --rotate varimax", "--rotate needs -k"),
        ("pca events.csv -k 2 --flip 3", "--flip takes axes from 1 to 2"),
        ("pls events.csv", "name the columns of y"),
        ("pls x.csv y.csv -o y.csv", "is the input"),
        ("pls x.csv gappy.csv", "is missing"),
        ("pcoa events.csv --metric cityblock --describe", "needs --metadata"),
        ("predict events.csv events.csv -o a.csv", "is not a model file"),
    ],
)
def test_bad_input_is_named(line, message):
    done = run(line)
    assert done.exit_code == 2
    assert message in done.stderr
