"""The distances between the rows of a Dask table, measured where the rows lie."""

from functools import partial
from typing import Any, cast
from uuid import uuid4

import numpy as np

from .. import _backend
from .._arrays import Array
from .._errors import naming_cells
from .._features import Features, Metric, checked_metric
from .._labels import Labels
from .._options import Execution
from .._tables import as_table
from .arrays import remote_table, upper_tiles
from .blocks import Blocks, held
from .remote import Remote
from .table import DaskTable, by_blocks

_ONE_THREAD: Execution = 1, None


class DaskFeatures(Features):
    """Its `numbers` are a Dask array."""

    @staticmethod
    def lazily_of(table: DaskTable, metric: Metric) -> "DaskFeatures":
        is_mixed = checked_metric(metric) == "gower"
        table.text_advice = ": a Dask table may hold only numbers and truth values"
        numbers, columns = table.lazy(), range(table.shape[1] if is_mixed else 0)
        codes: Any = {j: {False: 0, True: 1} for j in columns if not table.is_quantity(j)}
        labels = table.rows, table.columns
        return DaskFeatures(
            metric, numbers, table.shape, *labels, codes, table.label_column, {}, table.epsilons()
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
        table = held(Blocks.of(cast(Any, self.numbers).rechunk((side, -1))))
        heading = self.without_rows()._replace(columns=None)
        naming_cells(self.rows, self.columns, by_blocks, partial(_check, heading), table)

        measure = partial(_between, heading._replace(ranges_of=self._extremes(table)))
        name = f"ordinate-distances-{uuid4().hex}"
        pieces = upper_tiles([*range(0, n, side), n], mirrored=False)
        tasks = {
            (name, *piece.block): (measure, *(table.keys[i, 0] for i in sorted(set(piece.block))))
            for piece in pieces
        }
        keys = {piece.block: (name, *piece.block) for piece in pieces}
        tiles = Blocks({**table.graph, **tasks}, keys, np.dtype(float), n * (n - 1) // 2)
        return Remote(tiles, pieces, (n, n))

    def distances_to(self, data: object, running: Execution) -> tuple[Array, Labels | None]:
        heading = self.without_rows()
        labels = heading.distances_to(data, running)[1]  # It checks the new rows.
        heading = heading._replace(ranges_of=self._extremes(self.numbers))
        return by_blocks(partial(_to_new_rows, heading, data), self.numbers), labels

    def _extremes(self, table: Any) -> "Array | None":
        """Rows that give any block Gower's ranges of the whole table."""
        return _extremes_of(by_blocks(_extremes_of, table)) if self.metric == "gower" else None


def _extremes_of(block: Any) -> Array:
    return _backend.core.column_extremes(as_table(block).numbers())


def _with_rows(heading: Features, block: Any) -> Features:
    return heading._replace(numbers=as_table(block).numbers(), shape=block.shape)


def _check(heading: Features, block: Any) -> Array:
    return _with_rows(heading, block).distances(heading, np.float64, _ONE_THREAD)


def _between(heading: Features, block: Any, other: Any = None) -> Array:
    """Condensed, if there is no other block."""
    second = None if other is None else _with_rows(heading, other)
    return _with_rows(heading, block).distances(second, np.float64, _ONE_THREAD)


def _to_new_rows(heading: Features, new: object, block: Any) -> Array:
    return _with_rows(heading, block).distances_to(new, _ONE_THREAD)[0]
