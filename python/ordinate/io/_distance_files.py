"""Reads a distance matrix from any of the formats."""

import os
from dataclasses import replace
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np

from .._errors import FileError
from .._export.tables import unguarded
from .._input.distance_array import part_of
from ._binary import hdf5_distances, npy_distances
from ._cells import Grid, Row, split
from ._delimited import read_matrix
from ._label_files import labels_in
from ._matrix import LabelledDistances
from ._matrix_labels import is_counting
from ._mega import read_mega
from ._names import chosen, quoted
from ._numbers import NotANumberError, is_text
from ._pairs import are_pairs, read_pairs
from ._phylip import declared_size, read_phylip
from ._roles import labels_file
from ._sheets import read_sheet
from ._source import Options, Source, opened
from ._text import as_utf8, lines_of


def read_distance_file(path: Any, options: Options) -> LabelledDistances:
    said: list[str] = []
    with opened(path, "distances") as source:
        beside = f"{source.name}".removesuffix(".gz") + ".id"  # PLINK's.
        given = labels_file(options.labels, ())
        file: Any = given or (
            source.name and options.labels is None and os.path.isfile(beside) and beside
        )
        size = len(labels_in(file)) if file else None
        found = _read(source, options._replace(labels=None) if given else options, size, said)
        found = replace(found, labels=found.labels and tuple(map(unguarded, found.labels)))
        try:
            if given or (file and found.labels is None):
                found = replace(found, labels=labels_in(file, found.size))
                said.append(f"labels from {quoted([os.path.basename(file)])}")
            found = _mended(found, options, said)
            said.insert(0, f"{found.size:,} objects{'' if found.labels else ', with no labels'}")
        except FileError:
            raise
        except ValueError as error:  # An array of the wrong shape.
            raise FileError(getattr(error, "problem", str(error)), kind="needs_metric") from None
    return replace(found, path=source.name, description="; ".join(said))


def _read(source: Source, options: Options, size: int | None, said: list[str]) -> LabelledDistances:
    if source.kind == "xlsx":
        return _from_grid(read_sheet(source, options.sheet, said), options, size, said)
    if source.kind == "npy":
        return npy_distances(source)
    if source.kind == "hdf5":
        return hdf5_distances(source)
    if source.kind != "text":
        raise FileError("it holds a table, not distances", kind="needs_metric")
    data = as_utf8(source)
    head = [line for line in islice(lines_of(data), 20) if line[1].strip()]
    if head and head[0][1].strip().lower().startswith("#mega"):
        return read_mega("\n".join(text for _, text in lines_of(data)))
    for first, (_, second) in pairwise([*head, (0, "")]):
        if n := declared_size(first, second):
            return read_phylip(n, first[0], islice(lines_of(data), first[0], None), len(data))
        if any(character.isdigit() for character in first[1].rsplit(None, 1)[-1]):
            break  # Only titles may stand above the count.
    return _from_grid(split(data), options, size, said)


def _from_grid(
    grid: Grid, options: Options, size: int | None, said: list[str]
) -> LabelledDistances:
    head = list(islice(grid.rows, 12))
    grid = grid._replace(rows=chain(head, grid.rows))
    is_labelled = None if options.labels is None else str(options.labels) != "0"
    if is_labelled and head:
        widest = max(head[:3], key=lambda row: (str(options.labels) in row.cells, row.length))
        idle = chosen([options.labels], [cell if is_text(cell) else "" for cell in widest.cells])[0]
    else:
        idle = _has_idle_column(head)
    if idle and all(row.length > idle for row in head[-1:]):
        rest = (row.without_first(idle) for row in grid.rows)
        grid = Grid((row for row in rest if row.text), grid.delimiter)
        return _from_grid(grid, options._replace(labels=1 if is_labelled else None), size, said)
    if are_pairs(head) and not (is_counting(head[0]) and len(head) == 4):
        return read_pairs(grid, options, said)
    try:
        return read_matrix(grid, options, is_labelled, size)
    except NotANumberError as error:
        error.kind = "needs_metric"
        raise


def _has_idle_column(head: list[Row]) -> bool:
    """Whether labels come second: after a margin, groups, or the row numbers that R gives pairs."""
    last = [row.cells for row in head[1:][-2:]]
    if not last or any(len(cells) < 2 or not is_text(cells[1]) for cells in last):
        return False
    is_margin = not any(row.first for row in head)
    are_in_header = any(
        all(len(c) > 3 and c[1] in row.cells[2:] for c in last) for row in head[:-2]
    )
    are_in_header &= last[0][1] != last[-1][1]
    are_numbered = all(len(c) > 3 and c[0].isdigit() and not is_text(c[3]) for c in last)
    return is_margin or are_in_header or are_numbered


def _mended(found: LabelledDistances, options: Options, said: list[str]) -> LabelledDistances:
    values, similarity = found.values, None if options.similarity == "none" else options.similarity
    top = 100 if similarity == "percent" else 1
    if not found.has_diagonal:
        lowest = np.min(values, where=values > 0, initial=np.inf)  # 0 may stand for no match.
        if options.similarity is None and 50 <= lowest <= np.fmax.reduce(values, None) <= 100:
            problem = "it has no diagonal, and all its values are between 50 and 100"
            raise FileError(problem, kind="percent")
        if similarity == "kernel":
            raise FileError("a kernel needs its diagonal, which this file leaves out")
        absent = np.flatnonzero(np.isnan(values.diagonal()))
        values[absent, absent] = top if similarity else 0
    if dropped := chosen(options.drop, found.labels or [""] * found.size, "object"):
        kept = np.delete(np.arange(found.size), dropped)
        names = found.labels or range(1, found.size + 1)
        said.append(f"left out {quoted(names[i] for i in dropped)}")
        values = part_of(values, kept)
        labels, lines = (own and tuple(own[i] for i in kept) for own in (found.labels, found.lines))
        found = replace(found, labels=labels, lines=lines)  # type: ignore[arg-type]
    if options.symmetrize and values.ndim == 2:
        values = np.fmin(values, values.T) / 2 + np.fmax(values, values.T) / 2
        said.append("the mean of both directions")
    if options.clip_negative and similarity != "kernel":
        count = np.count_nonzero(values > top if similarity else values < 0)
        said.append(f"{count:,} cells clipped")
        values = np.minimum(values, top) if similarity else np.maximum(values, 0)
    if similarity:
        said.append(f"similarities ({similarity})")
    return replace(found, values=values, similarity=similarity)
