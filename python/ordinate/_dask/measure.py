"""The distances between the rows of a Dask table, measured where the rows lie."""

from functools import partial
from typing import Any
from uuid import uuid4

import numpy as np

from .. import _backend
from .._errors import naming_cells
from .._input.arrays import Array
from .._input.convert import local_table
from .._input.features import Features
from .._metric import Metric
from .._options import Execution, execution, facts_of
from .arrays import remote_table
from .blocks import Blocks, held
from .distances import upper_tiles
from .remote import Remote
from .table import by_blocks


class DaskFeatures(Features):
    """Its `numbers` are a Dask array."""

    @staticmethod
    def of(table: Any, metric: Metric) -> DaskFeatures:
        numbers, columns = (
            table.lazy(),
            range(table.shape[1] if facts_of(metric).takes_mixed else 0),
        )
        codes: Any = {j: {False: 0, True: 1} for j in columns if not table.is_quantity(j)}
        labels = table.rows, table.columns
        return DaskFeatures(
            metric, numbers, table.shape, *labels, codes, table.label_column, None, table.epsilons()
        )

    @property
    def is_remote(self) -> bool:
        return True

    def is_linear(self) -> bool:
        return super().is_linear() and self.shape[0] > self.shape[1]

    def in_place(self) -> Remote:
        return remote_table(self.numbers)

    def gathered(self) -> Any:
        return local_table(self.numbers.compute()).numbers()

    def kept(self) -> DaskFeatures:
        return self

    def all_distances(self, options: Any, running: Execution) -> Remote:
        n = self.shape[0]
        if options:
            options.check(n, extra_bytes=0)
        side = min(max(n // 16, 256), 4096)
        table = held(Blocks.of(self.numbers.rechunk((side, -1))))
        heading = self.without_rows()._replace(columns=None)
        naming_cells(self.rows, self.columns, by_blocks, partial(_between, heading, heading), table)

        measure = partial(_within, heading._replace(ranges_of=self._extremes(table)))
        name = f"ordinate-distances-{uuid4().hex}"
        pieces = upper_tiles([*range(0, n, side), n], mirrored=False)
        tasks = {
            (name, *piece.block): (measure, *(table.keys[i, 0] for i in sorted(set(piece.block))))
            for piece in pieces
        }
        keys = {piece.block: (name, *piece.block) for piece in pieces}
        tiles = Blocks(
            {**table.graph, **tasks}, keys, np.dtype(float), _backend.core.count_pairs(n)
        )
        return Remote(tiles, pieces, (n, n))

    def distances_to(self, table: Any, running: Execution) -> Array:
        heading = self.without_rows()._replace(ranges_of=self._extremes(self.numbers))
        widened, new = heading.beside(table)
        widened.distances(new, running)  # It checks the new rows.
        return by_blocks(partial(_between, heading, new), self.numbers)

    def _extremes(self, table: Any) -> Array | None:
        """Rows that give any block Gower's ranges of the whole table."""
        return (
            _extremes_of(by_blocks(_extremes_of, table))
            if facts_of(self.metric).takes_mixed
            else None
        )


def _extremes_of(block: Any) -> Array:
    return _backend.core.column_extremes(local_table(block).numbers(), execution(1))


def _with_rows(heading: Features, block: Any) -> Features:
    return heading._replace(numbers=local_table(block).numbers(), shape=block.shape)


def _between(heading: Features, other: Features | None, block: Any) -> Array:
    own = _with_rows(heading, block)
    if other and other.columns and own.columns:
        own = own.widened(other.columns)
    return own.distances(other, execution(1))


def _within(heading: Features, block: Any, other: Any = None) -> Array:
    """A tile: condensed, if there is no other block."""
    return _between(heading, None if other is None else _with_rows(heading, other), block)
