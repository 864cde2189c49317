"""Reads a table of observations from any of the formats."""

from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._errors import FileError
from ._arranging import check_for_totals, deepest_ranks, filled_rows, turned
from ._binary import binary_table
from ._cells import split
from ._label_files import labels_in
from ._names import chosen, quoted
from ._roles import Roles, labels_file, roles_of
from ._sheets import read_sheet
from ._source import Options, Source, opened
from ._text import as_utf8
from ._text_tables import TextTable


class TableFile(NamedTuple):
    frame: pd.DataFrame
    lines: Sequence[int]  # Of each row, if they are lines of the file.
    names: list[Any]  # Of all the file's columns, or its rows if it was turned.
    left_out: dict[str, Any]  # Each is a function that gives its column.
    was_turned: bool  # For its corner cell, where that is not the mark of BIOM's text format.


class _Frame:
    """A binary format's frame, with the methods of a `TextTable`."""

    lines = ()

    def __init__(self, frame: Any) -> None:
        self.own, self.names = frame, frame.columns.tolist()

    def cells(self, column: int, most: int | None = None) -> list[str]:
        return [str(cell).removesuffix(".0") for cell in self.own.iloc[:most, column]]

    def labels(self, column: int) -> Any:
        return self.own.iloc[:, column]

    def frame(self, kept: list[int], codes: Sequence[int] = (), all_numbers: bool = False) -> Any:
        frame = self.own if len(kept) == len(self.names) else self.own.iloc[:, kept]
        texts = [self.names[j] for j in codes if j in kept]
        return frame.astype(dict.fromkeys(texts, "category")) if texts else frame


def read_table_file(path: Any, options: Options, holds: str = "a table") -> TableFile:
    said: list[str] = []
    with opened(path, holds) as source:
        found = _read(source, options, said)
    frame = found.frame
    size = "{:,} samples × {:,} columns".format(*frame.shape)
    frame.attrs |= {"path": source.name, "description": "; ".join([size, *said])}
    return found


def _contents(source: Source, options: Options, said: list[str]) -> tuple[Any, Roles]:
    table: Any
    if source.kind == "text":
        table = TextTable(split(as_utf8(source), options.prefers_tabs), options, said)
    elif source.kind == "xlsx":
        table = TextTable(read_sheet(source, options.sheet, said), options, said)
    else:
        table = _Frame(binary_table(source))
        if source.kind != "parquet" and options.labels is None:
            return table, Roles(None, [], [], False)
        index = table.own.index
        if index.name is not None or index.dtype.kind != "i":  # Else pandas numbered the rows.
            return table, roles_of(table.names, table.cells, options, index.name or "")
    return table, roles_of(table.names, table.cells, options)


def _samples_as_rows(
    frame: Any, lines: Any, source: Source, roles: Roles, options: Options, said: list[str]
) -> tuple[Any, Sequence[int]]:
    is_biom = source.kind in ("hdf5", "json")  # It has been turned already.
    turns = (is_biom or roles.has_features) if options.transpose is None else options.transpose
    if (turns or roles.has_features) and not is_biom:
        count, frame = len(frame), deepest_ranks(frame, said)
        lines = lines if len(frame) == count else ()
    if turns:
        said.append("turned")
    return (frame, lines) if turns == is_biom else (turned(frame, options.blank_is_zero), ())


def _read(source: Source, options: Options, said: list[str]) -> TableFile:
    table, roles = _contents(source, options, said)
    names, lines, index = table.names, table.lines, None
    if roles.labels is not None:
        name = names[roles.labels]
        is_named = isinstance(name, str) and name
        index = pd.Index(table.labels(roles.labels), name=name if is_named else None)
        said.append(f"labels from {quoted([name]) if is_named else f'column {roles.labels + 1}'}")
    elif isinstance(table, _Frame):
        index = table.own.index
    turns = roles.has_features if options.transpose is None else options.transpose

    # An option may name the file's columns, or its rows.
    rows = () if index is None or not options.drop else index
    dropped = chosen(options.drop, [*names, *rows], "column or row")
    left_out = sorted({*roles.left_out, *(j for j in dropped if j < len(names))} - {roles.labels})
    kept = sorted(set(range(len(names))) - {roles.labels, *left_out})
    if not kept:
        raise FileError("it has no columns of data")
    # A row of text among the features may be wanted, or be about to go.
    all_numbers = roles.has_features and not options.header and max(dropped, default=0) < len(names)
    frame = table.frame(kept, () if turns else roles.codes, all_numbers)
    if options.blank_is_zero and not lines:
        frame = frame.fillna(dict.fromkeys(frame.select_dtypes("number"), 0))
    if index is not None:
        frame.index = index
    index = frame.index
    stays = np.ones(len(frame), bool)
    stays[[j - len(names) for j in dropped if j >= len(names)]] = False
    if not stays.all():
        frame, lines = frame[stays], list(compress(lines, stays))
    check_for_totals(frame, lines)
    frame, lines = _samples_as_rows(frame, lines, source, roles, options, said)
    if file := labels_file(options.labels, names):
        frame.index = pd.Index(labels_in(file, len(frame)))
        said.append(f"labels from {quoted([file])}")
    elif hasattr(frame.index, "step"):
        said.append("no labels")
    if gone := [*(names[j] for j in left_out), *index[~stays]]:
        said.append(f"left out {quoted(name or 'column 1' for name in gone)}")
    if options.blank_is_zero:
        said.append("blanks as 0")
    if options.drop_empty:
        is_filled = filled_rows(frame, said)
        frame, lines = frame[is_filled], list(compress(lines, is_filled))

    def column(j: int) -> Any:
        return table.frame([j]).iloc[:, 0].set_axis(index).loc[frame.index]

    aside = {} if turns else {str(names[j]): partial(column, j) for j in left_out}
    is_marked = str(index.name).lower().replace(" ", "") in ("#otuid", "#featureid")
    was_turned = turns and options.transpose is None and not is_marked
    return TableFile(
        frame, lines, names if set(frame) <= set(names) else list(frame), aside, was_turned
    )
