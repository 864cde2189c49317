"""Cuts a Dask array of distances into the pieces that the core takes."""

from bisect import bisect_left
from itertools import combinations_with_replacement, pairwise
from typing import Any

from .. import _backend
from .._input.convert import is_frame
from .._input.distances import Distances, count_objects, square_of
from .._input.labels import checked_labels
from .arrays import bounds_of, readable, sizes_of
from .blocks import Blocks
from .remote import Piece, Remote
from .table import DaskTable

# A pass makes a task, or a call, for each tile, so finer chunks than this are merged.
_MOST_SMALL_CHUNKS = 32
_SMALL_CHUNK = 1000


def upper_tiles(bounds: list[int], *, mirrored: bool) -> list[Piece]:
    """Those on and above the diagonal of a matrix that is cut at these bounds both ways."""
    sizes = sizes_of(bounds)
    return [
        Piece(
            bounds[i], bounds[j], sizes[i], sizes[j], (i, j), (j, i) if mirrored and i < j else None
        )
        for i, j in combinations_with_replacement(range(len(sizes)), 2)
    ]


def remote_distances(data: Any, labels: Any) -> Distances:
    if is_frame(data):
        table = DaskTable(data)
        order, labels = square_of(table, labels)
        data = table.lazy(None, order)
    array = readable(data, "the distances")
    n = count_objects(array.shape)
    if n < 2:
        raise ValueError(f"at least 2 objects are needed, got {n}")
    values = _condensed(array, n) if array.ndim == 1 else _square(array, n)
    return Distances(values, None if labels is None else checked_labels(labels, n, "objects"))


def _square(array: Any, n: int) -> Remote:
    bounds = max(map(bounds_of, array.chunks), key=len)
    step = -(-(len(bounds) - 1) // max(_MOST_SMALL_CHUNKS, n // _SMALL_CHUNK))
    bounds = [*bounds[:-1:step], n]
    tiles = array.rechunk((sizes_of(bounds),) * 2)
    return Remote(Blocks.of(tiles), upper_tiles(bounds, mirrored=True), (n, n), is_square=True)


def _condensed(array: Any, n: int) -> Remote:
    """Each chunk's end moves to the end of a row."""

    def start(row: int) -> int:
        return _backend.core.condensed_index(n, row, row + 1)

    rows = sorted({bisect_left(range(n), end, key=start) for end in bounds_of(array.chunks[0])})
    bands = [
        Piece(top, top, bottom - top, n - top, (number,))
        for number, (top, bottom) in enumerate(pairwise(rows))
    ]
    return Remote(Blocks.of(array.rechunk((sizes_of(list(map(start, rows))),))), bands, (n, n))
