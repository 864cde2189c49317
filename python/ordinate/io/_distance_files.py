"""Reads a distance matrix from any of the formats."""

import os
from dataclasses import replace
from itertools import chain, islice, pairwise

import numpy as np

from .._errors import FileError
from .._input.arrays import Array
from ._cells import Grid, Row, grid_of, singly, split
from ._delimited import read_matrix
from ._matrix import LabelledDistances
from ._matrix_labels import is_counting
from ._numbers import NotANumberError, is_gap, is_number
from ._pairs import are_pairs, read_pairs
from ._phylip import declared_size, read_phylip
from ._source import Source, decoding, opened
from ._text import batches_of, lines_of, peek


def read_distances(path: str | os.PathLike[str]) -> LabelledDistances:
    with opened(path) as source:
        if source.kind == "text":
            found = _from_text(source)
        elif source.kind == "xlsx":
            found = _from_grid(grid_of(source))
        elif source.kind == "npy":
            found = LabelledDistances(mapped_array(source, path), None)
        elif source.kind == "hdf5":
            found = _from_hdf5(source)
        else:
            raise FileError("it holds a table, not distances", kind="needs_metric")
    return replace(found, path=os.path.abspath(path))


def mapped_array(source: Source, path: str | os.PathLike[str]) -> Array:
    # The size in a damaged header may overflow.
    with decoding("a NumPy array", source.most_bytes), np.errstate(over="raise"):
        array: Array = np.load(source.file) if source.is_packed else np.load(path, mmap_mode="r")
    return _checked(array)


def _checked(array: Array) -> Array:
    if array.ndim not in (1, 2) or 0 in array.shape or not array.itemsize:
        raise FileError(f"its array has the shape {array.shape}, which is no matrix")
    return array


def _from_text(source: Source) -> LabelledDistances:
    head, batches = peek(batches_of(source.file), 20)
    filled = [(number, text) for number, text in head if text.strip()]
    for (number, first), (_, second) in pairwise(filled):
        if n := declared_size(first, second):
            return read_phylip(
                n, number, islice(lines_of(batches), number, None), source.most_bytes
            )
        if any(character.isdigit() for character in first.split()[-1]):
            break  # Only titles may stand above the count.
    return _from_grid(split(batches))


def _from_grid(grid: Grid) -> LabelledDistances:
    head = list(islice(grid.rows, 12))
    rows = chain(head, grid.rows)
    if _has_idle_column(head):
        rest = (row.without_first() for row in singly(rows))
        return _from_grid(Grid((row for row in rest if row.text), grid.delimiter))
    if are_pairs(head) and not (is_counting(head[0]) and len(head) == 4):
        return read_pairs(rows, grid.delimiter)
    try:
        return read_matrix(Grid(singly(rows), grid.delimiter))
    except NotANumberError as error:
        error.kind = "needs_metric"
        raise


def _has_idle_column(head: list[Row]) -> bool:
    """Whether labels come second: after an empty margin, or the row numbers that R gives pairs."""
    body = [row.cells for row in head[1:]]
    if not body or any(len(c) < 2 or is_number(c[1]) or is_gap(c[1]) for c in body[-2:]):
        return False
    is_margin = not any(row.cells[0].strip() for row in head)
    return is_margin or all(len(cells) == 4 and cells[0].strip().isdigit() for cells in body)


def _from_hdf5(source: Source) -> LabelledDistances:
    import h5py

    with decoding("HDF5", source.most_bytes), h5py.File(source.file, "r") as file:
        matrix = file.get("matrix", file.get("matrix:0"))
        if matrix is None or "order" not in file:
            raise FileError("it is not scikit-bio's distance format", kind="needs_metric")
        labels = tuple(label.decode() for label in file["order"][()])
        if matrix.size > len(labels) ** 2:
            raise FileError(f"its matrix of shape {matrix.shape} has only {len(labels)} labels")
        return LabelledDistances(_checked(matrix[()]), labels)
