"""The distances between the rows of a Dask table, measured where the rows lie."""

from functools import partial
from typing import Any
from uuid import uuid4

import dask.array as da
import numpy as np
from dask.highlevelgraph import HighLevelGraph

from .._arrays import Array
from .._errors import naming_cells
from .._features import Features, Metric, checked_metric
from .._labels import Labels
from .._options import Execution
from .._tables import as_table
from .arrays import remote_table, upper_tiles
from .remote import Piece, Remote, held
from .table import DaskTable, by_blocks

_ONE_THREAD: Execution = 1, None


class DaskFeatures(Features):
    """Its `numbers` are a Dask array."""

    @staticmethod
    def lazily_of(table: DaskTable, metric: Metric) -> "DaskFeatures":
        return DaskFeatures(
            checked_metric(metric),
            table.lazy(),
            table.shape,
            table.rows,
            table.columns,
            {},
            table.label_column,
        )

    def is_linear(self) -> bool:
        return super().is_linear() and self.shape[0] > self.shape[1]

    def in_place(self) -> Remote:
        return remote_table(self.numbers)

    def kept(self) -> "DaskFeatures":
        return self

    def all_distances(self, running: Execution) -> Remote:
        n = self.shape[0]
        if n < 2:
            raise ValueError(f"at least 2 objects are needed, got {n}")
        side = min(max(n // 16, 256), 4096)
        table = held(da.rechunk(self.numbers, (side, -1)))
        heading = self.without_rows()._replace(columns=None)
        naming_cells(self.rows, self.columns, by_blocks, partial(_check, heading), table)

        measure = partial(_between, heading, self._extremes(table))
        name = f"ordinate-distances-{uuid4().hex}"
        pieces: list[Piece] = []
        tasks, sizes = {}, []
        for piece in upper_tiles([*range(0, n, side), n], mirrored=False):
            rows = sorted(set(piece.block))
            size = piece.rows * piece.cols if len(rows) == 2 else piece.rows * (piece.rows - 1) // 2
            tasks[name, len(pieces)] = measure, *((table.name, i, 0) for i in rows)
            pieces.append(piece._replace(block=(len(pieces),)))
            sizes.append(size)
        # A row of blocks, of which only the sizes are true: they are never joined.
        graph = HighLevelGraph.from_collections(name, tasks, [table])
        return Remote(da.Array(graph, name, (tuple(sizes),), float), pieces, (n, n))

    def distances_to(self, data: object, running: Execution) -> tuple[Array, Labels | None]:
        heading = self.without_rows()
        labels = heading.distances_to(data, running)[1]  # It checks the new rows.
        measure = partial(_to_new_rows, heading, self._extremes(self.numbers), data)
        return by_blocks(measure, self.numbers), labels

    def _extremes(self, table: Any) -> "Array | None":
        """Two rows that give any block Gower's ranges of the whole table."""
        if self.metric != "gower":
            return None
        return np.array(_extremes_of(by_blocks(_extremes_of, table)))


def _dense(block: Any) -> Array:
    return np.asarray(
        block.toarray() if hasattr(block, "tocsr") else np.ma.filled(1.0 * block, np.nan)
    )


def _extremes_of(block: Any) -> Array:
    values = _dense(block)
    return np.array([np.fmin.reduce(values), np.fmax.reduce(values)])


def _with_rows(heading: Features, block: Any, extremes: "Array | None" = None) -> Features:
    table = as_table(block if extremes is None else np.vstack([_dense(block), extremes]))
    return heading._replace(numbers=table.numbers(), shape=table.shape)


def _check(heading: Features, block: Any) -> Array:
    return _with_rows(heading, block).distances(heading, np.float64, _ONE_THREAD)


def _between(heading: Features, extremes: "Array | None", block: Any, other: Any = None) -> Array:
    """Condensed, if there is no other block."""
    own, rows = _with_rows(heading, block, extremes), block.shape[0]
    if other is None and extremes is None:
        return own.distances(None, np.float64, _ONE_THREAD)
    second = _with_rows(heading, block if other is None else other)
    tile = own.distances(second, np.float64, _ONE_THREAD)[:rows]
    return tile[np.triu_indices(rows, 1)] if other is None else tile


def _to_new_rows(heading: Features, extremes: "Array | None", new: object, block: Any) -> Array:
    return _with_rows(heading, block, extremes).distances_to(new, _ONE_THREAD)[0][: block.shape[0]]
