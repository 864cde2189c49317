"""Cuts Dask arrays into the pieces that the core takes."""

from functools import partial
from itertools import accumulate, combinations_with_replacement, pairwise
from typing import Any

import numpy as np

from .. import _backend
from .._arrays import numeric_array
from .._tables import Selection
from .blocks import Blocks
from .remote import Piece, Remote

# A pass makes a task, or a call, for each tile, so finer chunks than this are merged.
_MOST_SMALL_CHUNKS = 32
_SMALL_CHUNK = 1000
NO_PLANNING = "while array.query-planning is on: turn it off"


def with_known_chunks(array: Any) -> Any:
    if not np.isnan(array.shape).any():
        return array
    if not hasattr(array, "compute_chunk_sizes"):
        raise ValueError(
            f"the array's chunk sizes are unknown, and Dask cannot find them {NO_PLANNING}"
        )
    return array.copy().compute_chunk_sizes()


def readable(array: Any, name: str) -> Any:
    """With known chunk sizes, and of a type that the core reads in place."""
    return with_known_chunks(array).astype(numeric_array(np.zeros(1, array.dtype), name).dtype)


def _bounds(chunks: tuple[int, ...]) -> list[int]:
    return sorted({0, *accumulate(chunks)})


def _sizes(bounds: list[int]) -> tuple[int, ...]:
    return tuple(end - start for start, end in pairwise(bounds))


def upper_tiles(bounds: list[int], *, mirrored: bool) -> list[Piece]:
    """Those on and above the diagonal of a matrix that is cut at these bounds both ways."""
    sizes = _sizes(bounds)
    return [
        Piece(
            bounds[i], bounds[j], sizes[i], sizes[j], (i, j), (j, i) if mirrored and i < j else None
        )
        for i, j in combinations_with_replacement(range(len(sizes)), 2)
    ]


def remote_distances(data: Any) -> Remote:
    array = readable(data, "the distances")
    n = _backend.core.count_objects(np.broadcast_to(0.0, array.shape))
    if n < 2:
        raise ValueError(f"at least 2 objects are needed, got {n}")
    return _condensed(array, n) if array.ndim == 1 else _square(array, n)


def _square(array: Any, n: int) -> Remote:
    bounds = max(map(_bounds, array.chunks), key=len)
    step = -(-(len(bounds) - 1) // max(_MOST_SMALL_CHUNKS, n // _SMALL_CHUNK))
    bounds = [*bounds[:-1:step], n]
    tiles = array.rechunk((_sizes(bounds),) * 2)
    return Remote(Blocks.of(tiles), upper_tiles(bounds, mirrored=True), (n, n), is_square=True)


def _condensed(array: Any, n: int) -> Remote:
    """Each chunk's end moves to the end of a row."""
    starts = np.concatenate([[0], np.arange(n - 1, 0, -1).cumsum()])
    rows = np.unique(starts.searchsorted(_bounds(array.chunks[0]))).tolist()
    bands = [
        Piece(top, top, bottom - top, n - top, (number,))
        for number, (top, bottom) in enumerate(pairwise(rows))
    ]
    return Remote(Blocks.of(array.rechunk((_sizes(starts[rows].tolist()),))), bands, (n, n))


def whole_rows(table: Any) -> Any:
    """With no empty chunk, and none that splits a row."""
    rows = _sizes(_bounds(table.chunks[0])) or (0,)
    chunk_bytes = max(rows) * table.shape[1] * table.dtype.itemsize
    is_too_large = table.numblocks[1] > 1 and chunk_bytes > 2**29
    return table.rechunk(("auto" if is_too_large else rows, -1))


def taken(table: Any, rows: Selection, columns: Selection) -> Any:
    """These rows, which rise, or these columns. Dask's query planner cannot index by a list."""
    table = whole_rows(table)
    bounds = _bounds(table.chunks[0])
    cuts = bounds if rows is None else np.searchsorted(rows, bounds).tolist()
    width = table.shape[1] if columns is None else len(columns)
    take = partial(_take_from_block, None if rows is None else np.array(rows, int), columns, bounds)
    return table.map_blocks(take, chunks=(_sizes(cuts), (width,)), meta=table._meta)


def _take_from_block(
    rows: Any, columns: Selection, bounds: list[int], block: Any, block_id: Any = None
) -> Any:
    block = block.tocsr() if hasattr(block, "tocsr") else block
    if rows is None:
        return block[:, columns]
    top, bottom = bounds[block_id[0] : block_id[0] + 2]
    return block[rows[slice(*rows.searchsorted([top, bottom]))] - top]


def remote_table(table: Any) -> Remote:
    array, columns = whole_rows(table), table.shape[1]
    pieces = [
        Piece(top, 0, bottom - top, columns, (number, 0))
        for number, (top, bottom) in enumerate(pairwise(_bounds(array.chunks[0])))
    ]
    return Remote(Blocks.of(array), pieces, array.shape)
