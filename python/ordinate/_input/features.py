"""A table of observations, ready to be measured with a metric."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from .. import _backend
from .._errors import CellError, some_of
from .._metric import Metric
from .._options import Execution, facts_of, member
from .array_tables import SparseTable
from .arrays import Array, Floats, check_out, new_array
from .convert import local_table
from .labels import Labels, checked_labels, matching, near_match
from .mixed_columns import Codes, Scales, as_numbers, classify
from .table import Numbers, Table
from .tree import Tree

_TOO_LARGE = "write it to a mapped file with pairwise_distances(out=), or give pcoa a Dask table"


class Features(NamedTuple):
    metric: Metric
    numbers: Numbers
    shape: tuple[int, int]
    rows: Labels | None
    columns: Labels | None
    codes: Codes
    label_column: Hashable = None
    scales: Scales | None = None
    epsilons: Floats | None = None
    ranges_of: Array | None = None  # Rows that set Gower's ranges in place of these.
    pseudocount: float = 1.0
    tree: Tree | None = None
    nodes: Array | None = None  # Of the columns, in the tree.

    @staticmethod
    def of(table: Table, metric: Metric) -> Features:
        codes: Codes = {}
        scales = epsilons = None
        if facts_of(metric).takes_mixed:
            (codes, scales), epsilons = classify(table), table.epsilons()
        else:
            table.text_kind = "gower"
        numbers, labels = as_numbers(table, None, codes, scales), (table.rows, table.columns)
        return Features(
            metric, numbers, table.shape, *labels, codes, table.label_column, scales, epsilons
        )

    def with_tree(self, tree: Tree | None) -> Features:
        if tree is None:
            return self
        return self._replace(tree=tree, nodes=tree._nodes_of(self.columns, self.shape[1]))

    @property
    def is_remote(self) -> bool:
        return False

    def is_linear(self) -> bool:
        """Whether its PCoA is a projection of the rows, which needs no distances."""
        return facts_of(self.metric).is_linear

    def in_place(self) -> Any:
        return self.numbers

    def gathered(self) -> Numbers:
        """The numbers, in this process."""
        return self.numbers

    def checked_rows(self) -> Labels | None:
        return None if self.rows is None else checked_labels(self.rows, self.shape[0], "rows")

    def without_rows(self) -> Features:
        shape = 0, self.shape[1]
        return Features(*self._replace(numbers=np.empty(shape), shape=shape, rows=None))

    def kept(self) -> Features:
        """A copy that later changes to the caller's table do not reach."""
        own = self.numbers
        return self._replace(numbers=np.array(own) if isinstance(own, np.ndarray) else own.copy())

    def beside(self, table: Table) -> tuple[Features, Features]:
        """These features and those of another table, with the same columns in the same order."""
        if self.label_column is not None and self.label_column in (table.columns or ()):
            table.label_by(self.label_column)
        own, other = self.columns, table.columns
        if own and other and own != other and facts_of(self.metric).takes_counts:
            # A feature that only one table has was counted 0 times in the other.
            _check_overlap(own, other)
            columns = tuple(dict.fromkeys((*own, *other)))
            new = Features.of(table, self.metric).widened(columns)
            if self.metric != "aitchison":
                return self.widened(columns), new
            # Even a column of zeros would change the log ratios of these rows.
            numbers = local_table(new.numbers).numbers(None, range(len(own)))
            return self, new._replace(numbers=numbers, shape=numbers.shape, columns=own)
        order = table.columns_like(own, "columns of the other table")
        if order is None and table.shape[1] != self.shape[1]:
            raise ValueError(f"the rows must have {self.shape[1]} columns, got {table.shape[1]}")
        codes = {column: dict(known) for column, known in self.codes.items()}
        numbers, shape = (
            as_numbers(table, order, codes, self.scales),
            (table.shape[0], self.shape[1]),
        )
        return self, Features(self.metric, numbers, shape, table.rows, own, codes)

    def all_distances(self, options: Any, running: Execution) -> Any:
        """Once any options of the core's method, and its memory, have been checked."""
        n = self.shape[0]
        if options:
            options.check(n, extra_bytes=8 * _backend.core.count_pairs(n))
        return self.distances(None, running)

    def distances_to(self, table: Table, running: Execution) -> Array:
        """With a column for each row of the table."""
        own, other = self.beside(table)
        return own.distances(other, running)

    def distances(
        self, other: Features | None, running: Execution, dtype: Any = float, out: Any = None
    ) -> Array:
        """Condensed, or with a column for each row of `other`."""
        core, n = _backend.core, self.shape[0]
        shape = (core.count_pairs(n),) if other is None else (n, other.shape[0])
        if out is None:
            out = new_array(shape, dtype, "the distance matrix", _TOO_LARGE)
        else:
            check_out(out, shape)
            if any(np.may_share_memory(out, side.numbers.data) for side in (self, other or self)):
                raise ValueError("out overlaps the table")
        metric = member(core.Metric, "metric", self.metric)
        options = (
            np.array(list(self.codes), np.intp) if self.codes else None,
            self.ranges_of,
            self.epsilons,
            self.tree.parents if self.tree else None,
            self.tree.lengths if self.tree else None,
            self.nodes,
            self.pseudocount,
        )
        try:
            core.pairwise_distances(
                self.numbers, other and other.numbers, metric, out, *options, running
            )
        except CellError as error:
            # The core numbers the other table's rows on from this one's.
            others = () if other is None else other.rows or range(other.shape[0])
            raise error.named((*(self.rows or range(n)), *others), self.columns) from None
        return out  # type: ignore[no-any-return]

    def widened(self, columns: Labels) -> Features:
        """With zeros for those of these columns that it lacks."""
        places = matching(self.columns, columns, "columns")
        if places is None:
            return self
        shape = self.shape[0], len(columns)
        if isinstance(self.numbers, np.ndarray):
            values = np.zeros(shape)
            values[:, places] = self.numbers
        else:
            own = self.numbers.tocsr()
            parts = own.data, np.array(places)[own.indices], own.indptr
            values = SparseTable(type(own)(parts, shape)).numbers()
        return self._replace(numbers=values, shape=shape, columns=columns).with_tree(self.tree)


def _check_overlap(own: Labels, other: Labels) -> None:
    """Refuses two tables of counts whose columns were surely meant to match, and do not."""
    known, offered = set(own), set(other)
    new = [name for name in other if name not in known]
    hint = near_match([name for name in own if name not in offered], new)
    if len(new) == len(other):
        raise ValueError(
            f"the two tables share no column: the first has {len(own):,} "
            f"({some_of(list(map(repr, own)))}), and the other {len(other):,} "
            f"({some_of(list(map(repr, other)))}){hint}"
        )
    if hint:
        raise ValueError(
            f"the two tables spell a column in two ways{hint} Rename it or, if they are two "
            "features, add the missing one as a column of zeros"
        )
