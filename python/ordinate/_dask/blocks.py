"""A Dask array as a graph with a key for each block: all that its two implementations share."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import dask.multiprocessing
import dask.threaded
import numpy as np
from dask.base import get_scheduler
from dask.core import flatten
from distributed import Client
from distributed.system import MEMORY_LIMIT


class Blocks(NamedTuple):
    graph: Mapping[Any, Any]
    keys: dict[tuple[int, ...], Any]  # By each block's position, in order.
    dtype: np.dtype[Any]
    size: int
    heights: tuple[int, ...] = ()  # Of the rows of blocks, for a table.
    array: Any = None  # It keeps alive the futures that the graph only names.

    @staticmethod
    def of(array: Any) -> Blocks:
        keys = list(flatten(array.__dask_keys__()))
        graph = array.__dask_optimize__(array.__dask_graph__(), keys)
        by_position = {key[1:]: key for key in keys}
        return Blocks(graph, by_position, array.dtype, array.size, array.chunks[0], array)


def scheduler() -> Callable[..., Any]:
    get = get_scheduler()
    # A pool of processes would be started, and sent every block, on each pass.
    return dask.threaded.get if get in (None, dask.multiprocessing.get) else get  # type: ignore[no-any-return]


def current_client() -> Client | None:
    owner = getattr(scheduler(), "__self__", None)
    return owner if isinstance(owner, Client) else None


def held(blocks: Blocks) -> Blocks:
    """Computed once, unless there is no cluster to spill them and they would not fit.

    On a cluster, the graph then holds a future for each block.
    """
    keys = list(blocks.keys.values())
    if client := current_client():
        values = client.get(blocks.graph, keys, sync=False)
    elif blocks.size * blocks.dtype.itemsize < MEMORY_LIMIT / 2:
        values = scheduler()(blocks.graph, keys)
    else:
        return blocks
    return blocks._replace(graph=dict(zip(keys, values, strict=True)), array=None)
