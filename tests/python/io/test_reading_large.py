"""Long files, whose faults and oddities lie beyond the rows that show the layout."""

import csv

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import squareform

import ordinate
from ordinate.io import read_table_file

pytestmark = pytest.mark.best_build_only

N = 600


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(N, 3)), [f"s.{i}" for i in range(N)], list("xyz"))
    frame = frame.mask(rng.random(frame.shape) < 0.1)
    frame.insert(1, "kind", rng.choice(["u", "v.1"], N))
    frame.insert(3, "late", ["01.50"] * 400 + ["text"] + ["2"] * (N - 401))
    return frame


@pytest.mark.parametrize(
    "dialect",
    [
        {},
        {"sep": "\t", "na_rep": "NA", "lineterminator": "\r\n"},
        {"sep": ";", "decimal": ",", "encoding": "utf-16"},
        {"quoting": csv.QUOTE_NONNUMERIC},
        {"sep": " ", "na_rep": "NA", "index_label": "id"},
        {"sep": " ", "na_rep": "NA", "index_label": False, "quoting": csv.QUOTE_NONNUMERIC},
        {"lineterminator": "$"},
    ],
)
def test_dialects(table, dialect, tmp_path):
    text = table.to_csv(**dialect).replace("$", ",\n")  # The csv module refuses that ending.
    (tmp_path / "t").write_text(text, dialect.get("encoding", "utf-8"), newline="")
    frame, lines, *_ = read_table_file(tmp_path / "t")
    pd.testing.assert_frame_equal(frame, table, check_exact=True, check_names=False)
    assert list(lines) == list(range(2, N + 2))


def test_uneven_lines_among_even_ones(table, tmp_path):
    table.iloc[[200, 250, 300], 1] = ["a,b", 'é "c"', "\n".join(["1,2,3,4,5,6"] * 80)]
    text = table.to_csv(index_label="id").replace("s.100,", "\n,,,,,\n# note,,,,,\ns.100,")
    (tmp_path / "t").write_text("Title\n" * 10 + text + "Source: us,,,,,\n", encoding="utf-8")
    frame, lines, *_ = read_table_file(tmp_path / "t")
    pd.testing.assert_frame_equal(frame, table.rename_axis("id"), check_exact=True)
    assert lines[-1] == 10 + 1 + N + 3 + 79


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a\t1", "this row has 2 cells, not 3"),
        ("a\t1\t2\t3\nb\t1", "this row has 4 cells, not 3"),
        ("a" + "\t1" * 258, "this row has 259 cells, not 3"),
        ("s7\t1\t2", "duplicate label 's7', first seen on line 9"),
        ("a\t1 234\t2", "'1 234' has a thousands separator"),
        ("a\t1\t2,5", "'2,5' has a comma, but '0.5' on line 2"),
    ],
)
def test_a_fault_deep_in_a_table(line, message, tmp_path):
    lines = ["id\tx\ty", *(f"s{i}\t0.5\t{i}" for i in range(N))]
    lines[300] = line
    (tmp_path / "t").write_text("\n".join(lines))
    with pytest.raises(ValueError, match=f"line 301: {message}"):
        ordinate.read_table(tmp_path / "t")


def test_pairs(tmp_path):
    values = squareform(np.arange(1.0, 436))
    lines = [f"s{j},s{i},{values[i, j]}" for i in range(30) for j in range(i)]
    (tmp_path / "d").write_text("\n".join(lines))
    found = ordinate.read_distances(tmp_path / "d")
    assert np.array_equal(found.values, values)
    assert found.lines[-1] == len(lines) - 28
    lines[300] = "s1,,2"
    (tmp_path / "d").write_text("\n".join(lines))
    with pytest.raises(ValueError, match="line 301: each line should have two labels"):
        ordinate.read_distances(tmp_path / "d")


def test_each_of_thousands_of_short_columns_has_its_own_type(tmp_path):
    kinds = [
        (["1,5", " 2", ""], [1.5, 2, np.nan]),
        (["", " ", ""], [np.nan] * 3),
        (["1.5", "NA", " x "], ["1.5", np.nan, "x"]),
        (["\uff11\uff0e\uff15", "\uff0d\uff12", "3"], [1.5, -2, 3]),
        (["a", "2", ""], ["a", "2", np.nan]),
        (["3", "-nan", "-Infinity"], [3, np.nan, -np.inf]),
    ] * 600
    rows = [["id", *(f"v{j}" for j in range(len(kinds)))]]
    rows += [[f"r{i}", *(cells[i] for cells, _ in kinds)] for i in range(3)]
    path = tmp_path / "wide.tsv"
    path.write_text("\n".join(map("\t".join, rows)), "utf-8")
    expected = pd.DataFrame({f"v{j}": values for j, (_, values) in enumerate(kinds)})
    pd.testing.assert_frame_equal(ordinate.read_table(path).reset_index(drop=True), expected)

    rows[2][3001] = "#DIV/0!"
    path.write_text("\n".join(map("\t".join, rows)), "utf-8")
    with pytest.raises(ordinate.FileError, match=r"line 3.*#DIV/0!.*column 'v3000'"):
        ordinate.read_table(path)
