"""Labelled tables, and the text formats that hold them."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple, TextIO

from ..display import axis_names, label_text


class LabelledTable(NamedTuple):
    title: str
    labels: Sequence[object] | None
    values: Any
    columns: list[str] | None = None  # By default, the axes.
    mark: str | None = None  # How its rows are drawn on the map, if they are.

    def row_names(self) -> list[str]:
        return [label_text(label) for label in self.labels or range(len(self.values))]


def guarded(label: str) -> str:
    """With an apostrophe, if a spreadsheet would run it as a formula."""
    return "'" * bool(re.match(r"'*\s*[=+\-@]|[\t\r]", label)) + label


def unguarded(label: str) -> str:
    return label[1:] if label[:1] == "'" and guarded(label[1:]) == label else label


def delimiter_for(suffix: str) -> str:
    return "," if suffix == ".csv" else "\t"


def write_delimited(file: TextIO, table: LabelledTable, delimiter: str) -> None:
    import csv

    writer = csv.writer(file, delimiter=delimiter)
    writer.writerow(["id", *map(guarded, table.columns or axis_names(table.values.shape[1]))])
    for label, row in zip(table.row_names(), table.values, strict=True):
        writer.writerow([guarded(label), *row.tolist()])


def plain_label(label: str) -> str:
    """For the formats of scikit-bio and QIIME 2, which have no quotes."""
    if re.search(r"[\t\r\n]|^\s|^$", label):
        raise ValueError(f"scikit-bio's formats cannot hold the label {label!r}: write .csv")
    return label


def write_ordination(file: TextIO, table: LabelledTable, eigenvalues: Any, shares: Any) -> None:
    """The format of scikit-bio and QIIME 2. `shares` may be None."""

    def line(*cells: object) -> None:
        file.write("\t".join(map(str, cells)) + "\n")

    for title, values in ("Eigvals", eigenvalues), ("Proportion explained", shares):
        line(title, 0 if values is None else len(values))
        if values is not None:
            line(*values.tolist())
        line()
    line("Species\t0\t0\n")
    line("Site", *table.values.shape)
    for label, row in zip(table.row_names(), table.values, strict=True):
        line(plain_label(label), *row.tolist())
    line("\nBiplot\t0\t0\n\nSite constraints\t0\t0")
