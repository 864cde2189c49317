"""Carries the core's requests to the blocks of a Dask array, and their replies back."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

import dask
import numpy as np
from distributed import Client, get_worker, wait, worker_client
from distributed.system import MEMORY_LIMIT

from .. import _backend
from .._errors import CellError
from .._input.arrays import Floats, numeric_array
from .._input.convert import local_table
from .._options import execution
from .blocks import Blocks, current_client, held, scheduler

_VERSION = _backend.build_info()["version"]


class Piece(NamedTuple):
    """Where a block lies in the whole, with its number and its mirror image's in the array."""

    row: int
    col: int
    rows: int
    cols: int
    block: tuple[int, ...]
    mirror: tuple[int, ...] | None = None


class Remote:
    """What the core takes in place of an array. The blocks are computed once, and stay put."""

    def __init__(
        self,
        blocks: Blocks,
        pieces: list[Piece],
        shape: tuple[int, int],
        *,
        is_square: bool = False,
    ) -> None:
        self.shape = shape
        self.dtype = blocks.dtype
        self.is_square = is_square
        self._pieces = pieces
        self._blocks = blocks
        self._scheduler: _Cluster | _Local | None = None

    def ask(self, request: Floats, needs_mirrors: bool) -> list[Floats]:
        if self._scheduler is None:  # Not before, so that a bad option costs nothing.
            client = current_client()
            self._scheduler = (
                _Cluster(client, self._blocks, self._pieces)
                if client
                else _Local(self._blocks, self._pieces)
            )
        replies = self._scheduler.ask(request, needs_mirrors)
        # Tasks return a bad cell, so that the first is named whichever task ends first.
        errors = [reply for reply in replies if isinstance(reply, CellError)]
        raise_first(sorted(errors, key=lambda error: error.rows[0]), sorted)
        return replies


def raise_first(errors: list[CellError], in_order: Callable[[list[Any]], list[Any]] = list) -> None:
    """If its fault is of a whole row, it names the rows of all the blocks that have it."""
    if not errors:
        return
    first = errors[0]
    if first.column is not None:
        raise first
    rows = [row for error in errors if error.column is None for row in error.rows]
    raise CellError(first.problem, first.kind, in_order(rows), None)


@contextmanager
def _off_the_workers_threads() -> Iterator[None]:
    """A call from within a task must leave its thread to the tasks that it waits for."""
    with ExitStack() as stack:
        with suppress(ValueError):  # Not in a task.
            stack.enter_context(worker_client())
        yield


def _answer(
    version: str, pieces: list[Piece], n_threads: int | None, request: Floats, *blocks: Any
) -> Floats | CellError:
    """The task. Any blocks beyond one for each piece are their mirror images."""
    if version != _VERSION:
        raise RuntimeError(f"a worker has ordinate {_VERSION}, but the client has {version}")
    values = [
        numeric_array(block, "the distances") if block.ndim == 1 else local_table(block).numbers()
        for block in blocks
    ]
    mirrors = iter(values[len(pieces) :])
    placed = [
        _backend.core.Piece(
            block,
            *piece[:4],
            is_condensed=block.ndim == 1,
            mirror=next(mirrors, None) if piece.mirror else None,
        )
        for piece, block in zip(pieces, values, strict=False)
    ]
    try:
        running = execution(n_threads or get_worker().state.nthreads)
        return _backend.core.answer(np.require(request, requirements="A"), placed, running)
    except CellError as error:
        return error


def _blocks(pieces: list[Piece], needs_mirrors: bool) -> list[tuple[int, ...]]:
    mirrors = [piece.mirror for piece in pieces if needs_mirrors and piece.mirror]
    return [piece.block for piece in pieces] + mirrors


class _Local:
    """Without a cluster, a task for each piece."""

    def __init__(self, blocks: Blocks, pieces: list[Piece]) -> None:
        self._held = held(blocks)
        self._pieces = pieces

    def ask(self, request: Floats, needs_mirrors: bool) -> list[Any]:
        name = f"ordinate-pass-{uuid4().hex}"
        tasks = {
            (name, number): (
                partial(_answer, _VERSION, [piece], 1, request),
                *(self._held.keys[block] for block in _blocks([piece], needs_mirrors)),
            )
            for number, piece in enumerate(self._pieces)
        }
        return list(scheduler()({**self._held.graph, **tasks}, list(tasks)))


class _Cluster:
    """A task for each worker, on the blocks that it holds, so that each sends one reply."""

    def __init__(self, client: Client, blocks: Blocks, pieces: list[Piece]) -> None:
        self._client: Any = client
        self._pieces = pieces
        futures = held(blocks).graph
        self._futures = {block: futures[key] for block, key in blocks.keys.items()}
        self._cell_bytes = blocks.dtype.itemsize
        self._is_checked = False
        with client.as_current(), _off_the_workers_threads():
            wait(list(self._futures.values()))
        workers = self._client.scheduler_info(n_workers=-1)["workers"].values()
        self._room = min(worker["memory_limit"] or MEMORY_LIMIT for worker in workers) / 4

    def ask(self, request: Floats, needs_mirrors: bool) -> list[Any]:
        if self._is_checked and not needs_mirrors:
            self._futures = {piece.block: self._futures[piece.block] for piece in self._pieces}
        self._is_checked |= needs_mirrors
        name = f"ordinate-pass-{uuid4().hex}"
        # As a task, not scattered: the scheduler can then send it again if a worker is lost.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            shared = self._client.submit(_same, request, key=name)
        replies = [
            self._client.submit(
                partial(_answer, _VERSION, pieces, None if worker else 1),
                shared,
                *(self._futures[block] for block in _blocks(pieces, needs_mirrors)),
                key=(name, number),
                workers=worker,
                allow_other_workers=worker is not None,
            )
            for number, (worker, pieces) in enumerate(self._groups(needs_mirrors))
        ]
        try:
            with _off_the_workers_threads():
                return list(self._client.gather(replies))
        except BaseException:  # Its traceback would keep every tile on the workers.
            self._futures.clear()
            raise
        finally:
            for future in shared, *replies:
                future.release()

    def _groups(self, needs_mirrors: bool) -> list[tuple[str | None, list[Piece]]]:
        """A piece goes alone, wherever Dask likes, if it must meet its mirror image or was lost."""
        holders = self._client.who_has([self._futures[piece.block] for piece in self._pieces])
        places = {p: holders.get(self._futures[p.block].key, ()) for p in self._pieces}
        groups: dict[str, list[Piece]] = defaultdict(list)
        loads = Counter[str]()
        alone = []
        for piece in sorted(places, key=lambda piece: len(places[piece])):
            worker = min(sorted(places[piece]), key=loads.__getitem__, default=None)
            # One task's blocks must all be in memory at once, where Dask cannot spill them.
            if worker is None or loads[worker] > self._room or (needs_mirrors and piece.mirror):
                alone.append(piece)
                continue
            groups[worker].append(piece)
            loads[worker] += piece.rows * piece.cols * self._cell_bytes
        together = [(worker, sorted(pieces)) for worker, pieces in groups.items()]
        return [*sorted(together, key=lambda group: group[1]), *((None, [p]) for p in alone)]


def _same(value: Floats) -> Floats:
    return value
