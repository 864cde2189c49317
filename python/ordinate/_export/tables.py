"""The text formats that hold labelled tables."""

import re
from typing import Any, TextIO

from ..display import LabelledTable

FORMULA = r"^('*\s*[=+\-@]|[\t\r])"  # The report's script reads it too.


def guarded(label: str) -> str:
    """With an apostrophe, if a spreadsheet would run it as a formula."""
    return "'" * bool(re.match(FORMULA, label)) + label


def unguarded(label: str) -> str:
    return label[1:] if label[:1] == "'" and guarded(label[1:]) == label else label


def delimiter_for(suffix: str) -> str:
    return "," if suffix == ".csv" else "\t"


def write_delimited(
    file: TextIO, table: LabelledTable, delimiter: str, line_end: str = "\r\n"
) -> None:
    import csv

    writer = csv.writer(file, delimiter=delimiter, lineterminator=line_end)
    writer.writerow([table.corner, *map(guarded, table.column_names())])
    for label, row in zip(table.row_names(), table.values, strict=True):
        cells = row.tolist() if row.dtype.kind in "fiub" else map(_cell, row)
        writer.writerow([guarded(label), *cells])


def _cell(value: Any) -> Any:
    return guarded(value) if isinstance(value, str) else value if value == value else ""


def plain_label(label: str) -> str:
    """For the formats of scikit-bio and QIIME 2, which have no quotes."""
    if re.search(r"[\t\r\n]|^\s|^$", label):
        raise ValueError(f"scikit-bio's formats cannot hold the label {label!r}: write .csv")
    return label
