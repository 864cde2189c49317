"""Reading and writing files, beside scikit-bio and pandas, and the cost of starting up."""

import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv
from skbio import DistanceMatrix

import inputs
import ordinate
from harness import duration, header, main, peak_memory, race, row, versus


def saved(n, folder, decimals=17):
    path = Path(folder, f"{n}.tsv")
    with path.open("w") as file:
        print("", *(f"s{i}" for i in range(n)), sep="\t", file=file)
        for i, values in enumerate(inputs.bray_curtis(n).round(decimals)):
            file.write("\t".join([f"s{i}", *map(repr, values.tolist())]) + "\n")
    return str(path)


def reading():
    header("Labelled TSV", "ordinate", "scikit-bio")
    with tempfile.TemporaryDirectory() as folder:
        for decimals in 17, 4:
            path = saved(2000, folder, decimals)
            calls = {
                "ours": lambda path=path: ordinate.read_distances(path).values,
                "peer": lambda path=path: DistanceMatrix.read(path).data,
            }
            times, found = race(calls)
            assert np.array_equal(found["ours"], found["peer"])
            ours = times["ours"]
            row(f"n = 2,000, {decimals} decimals", duration(ours), versus(times["peer"], ours))
        extra = peak_memory("", f"ordinate.read_distances({saved(6000, folder)!r})")
        row("n = 6,000, peak memory", f"{extra / (8 * 6000**2):.1f} times the matrix", "")


def saved_table(path, rows, columns, decimals=None, mixed=False, quoted=False):
    """Labels and numbers. A mixed table also has a column of text, and 1% of gaps."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(columns, rows))
    values = values.round(decimals) if decimals else values
    table = {"id": [f"s{i}" for i in range(rows)]}
    for j, column in enumerate(values):
        table[f"x{j}"] = pyarrow.array(column, mask=rng.random(rows) < 0.01 * mixed)
    if mixed:
        table["site"] = rng.choice(["gut", "skin", "soil"], rows)
    options = pyarrow.csv.WriteOptions(
        delimiter="\t" if path.suffix == ".tsv" else ",",
        quoting_style="needed" if quoted else "none",
    )
    pyarrow.csv.write_csv(pyarrow.table(table), path, options)
    return options.delimiter


def compare_tables(cases):
    header("Table", "ordinate", "pandas", "pandas, `round_trip`", "Peak memory, ours and pandas'")
    with tempfile.TemporaryDirectory() as folder:
        for title, name, *shape in cases:
            path = Path(folder, name)
            options = {"sep": saved_table(path, *shape), "index_col": 0}
            peer = partial(pd.read_csv, path, **options)
            calls = {
                "ours": partial(ordinate.read_table, path),
                "peer": peer,
                "exact": partial(peer, float_precision="round_trip"),
            }
            times, found = race(calls, turns=3, pause=0)
            assert found["ours"].equals(found["exact"])
            peaks = [
                peak_memory("import pandas, ordinate.io._table_files", call) / 1e6
                for call in (
                    f"ordinate.read_table({str(path)!r})",
                    f"pandas.read_csv({str(path)!r}, **{options})",
                )
            ]
            ours = times.pop("ours")
            peers = (versus(time, ours) for time in times.values())
            row(title, duration(ours), *peers, "{:.0f} MB, {:.0f} MB".format(*peaks))


def long_tables():
    compare_tables(
        [
            ("200,000 by 50, CSV, 17 digits", "t.csv", 200_000, 50),
            ("200,000 by 50, CSV, 4 decimals", "t.csv", 200_000, 50, 4),
            ("The same as TSV, with text and gaps", "t.tsv", 200_000, 50, 4, True),
            ("The same as CSV, with text quoted", "t.csv", 200_000, 50, 4, True, True),
        ]
    )


def wide_tables():
    compare_tables(
        [
            ("2,000 by 5,000, CSV, 17 digits", "t.csv", 2000, 5000),
            ("2,000 by 5,000, CSV, 4 decimals", "t.csv", 2000, 5000, 4),
            ("The same as TSV, with text and gaps", "t.tsv", 2000, 5000, 4, True),
        ]
    )


def writing():
    header("Coordinates", "ordinate", "pandas `to_csv`")
    table = np.random.default_rng(0).normal(size=(200_000, 10))
    fit = ordinate.pca(table, labels=[f"s{i}" for i in range(len(table))])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "map.csv")
        calls = {"ours": partial(fit.write, path), "peer": partial(fit.to_pandas().to_csv, path)}
        times, _ = race(calls, turns=3, pause=0)
    row("200,000 by 10, CSV", duration(times["ours"]), versus(times["peer"], times["ours"]))


def importing():
    header("Start-up", "Time")
    code = "import numpy, time; t = time.time(); import ordinate; print(time.time() - t)"
    times = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(9)]
    row("`import ordinate`, after NumPy", duration(statistics.median(times)))


if __name__ == "__main__":
    main(reading, long_tables, wide_tables, writing, importing)
