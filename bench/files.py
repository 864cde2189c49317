"""Reading and writing files, beside scikit-bio and pandas."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv
from skbio import DistanceMatrix

import inputs
import ordinate
from harness import compare, difference


def saved(n, folder, decimals=17):
    path = Path(folder, f"{n}.tsv")
    with path.open("w") as file:
        print("", *(f"s{i}" for i in range(n)), sep="\t", file=file)
        for i, values in enumerate(inputs.bray_curtis(n).round(decimals)):
            file.write("\t".join([f"s{i}", *map(repr, values.tolist())]) + "\n")
    return str(path)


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


def reading():
    with tempfile.TemporaryDirectory() as folder:
        path = saved(2000, folder, 6)
        peers = {"scikit-bio": lambda: DistanceMatrix.read(path).data}
        compare("`read_distances`, n = 2,000", lambda: ordinate.read_distances(path).values, peers)
        for title, name, *shape in [
            ("200,000 x 50, 17 digits", "t.csv", 200_000, 50),
            ("200,000 x 50, 4 decimals, gaps and text", "t.tsv", 200_000, 50, 4, True),
            ("the same, with quotes", "t.csv", 200_000, 50, 4, True, True),
            ("2,000 x 5,000, 4 decimals", "t.csv", 2000, 5000, 4),
        ]:
            path = Path(folder, name)
            peer = partial(pd.read_csv, path, sep=saved_table(path, *shape), index_col=0)
            compare(
                f"`read_table`, {title}",
                partial(ordinate.read_table, path),
                {"pandas": peer},
                same=lambda *both: difference(*(x.select_dtypes("number").fillna(0) for x in both)),
            )


def writing():
    table = np.random.default_rng(0).normal(size=(50_000, 10))
    fit = ordinate.pca(table, labels=[f"s{i}" for i in range(len(table))])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "map.csv")
        peers = {"pandas": partial(fit.to_pandas().to_csv, path)}
        compare("`write`, 50,000 x 10", partial(fit.write, path), peers, same=None)
        fit, path = ordinate.pca(table[:5000], labels=fit.labels[:5000]), Path(folder, "map.xlsx")
        frames = {name: fit.to_pandas(name) for name in fit.tables()}

        def by_pandas():
            with pd.ExcelWriter(path, engine="xlsxwriter") as book:
                for name, frame in frames.items():
                    frame.to_excel(book, sheet_name=name)

        job = "`write`, a workbook of 5,000 x 10"
        compare(job, partial(fit.write, path), {"pandas": by_pandas}, same=None)


SUITES = reading, writing
