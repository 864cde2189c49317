"""The chunks of Dask arrays."""

from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from .._input.arrays import numeric_array
from .._input.table import Selection
from .blocks import Blocks
from .remote import Piece, Remote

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


def bounds_of(chunks: tuple[int, ...]) -> list[int]:
    return sorted({0, *accumulate(chunks)})


def sizes_of(bounds: list[int]) -> tuple[int, ...]:
    return tuple(end - start for start, end in pairwise(bounds))


def whole_rows(table: Any) -> Any:
    """With no empty chunk, and none that splits a row."""
    rows = sizes_of(bounds_of(table.chunks[0])) or (0,)
    chunk_bytes = max(rows) * table.shape[1] * table.dtype.itemsize
    is_too_large = table.numblocks[1] > 1 and chunk_bytes > 2**29
    return table.rechunk(("auto" if is_too_large else rows, -1))


def taken(table: Any, rows: Selection, columns: Selection) -> Any:
    """These rows, which rise, or these columns. Dask's query planner cannot index by a list."""
    table = whole_rows(table)
    bounds = bounds_of(table.chunks[0])
    cuts = bounds if rows is None else np.searchsorted(rows, bounds).tolist()
    width = table.shape[1] if columns is None else len(columns)
    take = partial(_take_from_block, None if rows is None else np.array(rows, int), columns, bounds)
    return table.map_blocks(take, chunks=(sizes_of(cuts), (width,)), meta=table._meta)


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
        for number, (top, bottom) in enumerate(pairwise(bounds_of(array.chunks[0])))
    ]
    return Remote(Blocks.of(array), pieces, array.shape)
