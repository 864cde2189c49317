"""A Dask array or data frame as a table, and what a fit does with its rows where they lie."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate, repeat
from typing import Any

import dask
import numpy as np
from dask.delayed import Delayed

from .._errors import CellError, TextColumnError, all_such
from .._input.arrays import Floats
from .._input.convert import is_frame, is_series, local_table
from .._input.frames import numpy_type
from .._input.labels import checked_labels, positions, to_labels
from .._input.table import Numbers, Selection, Table
from .arrays import NO_PLANNING, readable, remote_table, taken, whole_rows, with_known_chunks
from .blocks import Blocks, current_client
from .remote import Remote, raise_first


class DaskTable(Table):
    """`numbers` and `cells` bring what they return here, so they are for small parts."""

    is_remote = True

    def __init__(self, data: Any, vector_is_column: bool = False) -> None:
        if vector_is_column and data.ndim == 1:
            data = data.to_frame() if is_series(data) else data[:, None]
        if data.ndim != 2:
            raise ValueError(f"a table must have 2 dimensions, got {data.ndim}")
        if not is_frame(data):
            self._data = with_known_chunks(data)
            self.shape = self._data.shape
            return
        # A frame's partitions, and the order of its rows, can differ between computations.
        client = current_client()
        self._data = client.persist(data) if client else data.persist()
        indexes = dask.compute(*self._data.index.to_delayed())
        self._lengths = list(map(len, indexes))
        index = indexes[0].append(list(indexes[1:]))
        is_counted = index.name is None and not index.is_unique and _count_rows(data, indexes)
        self.rows = range(len(index)) if is_counted else to_labels(index)
        self.columns = checked_labels(data.columns, len(data.columns), "columns")
        self.shape = len(index), len(self.columns)

    def label_by(self, labels: Any) -> None:
        if not isinstance(labels, str):
            return super().label_by(labels)
        (position,) = positions([labels], self.columns or (), "columns")
        self.label_column = labels
        self.rows = tuple(self.cells(position))
        self._data = self._data.drop(columns=labels)
        self.columns = tuple(self._data.columns)
        self.shape = self.shape[0], len(self.columns)

    def lazy(self, rows: Selection = None, columns: Selection = None) -> Any:
        """The chosen cells, as a Dask array. The rows must be in their own order."""
        if self.columns is None:
            array = self._data if columns is None else taken(self._data, None, columns)
        else:
            chosen = range(self.shape[1]) if columns is None else columns
            if dask.config.get("array.query-planning", None):
                raise ValueError(f"Dask cannot make an array of a data frame {NO_PLANNING}")
            types = self.types() or []
            if others := [self.name(column) for column in chosen if types[column].kind == "O"]:
                problem = f"column {others[0]!r} is not numeric, as a Dask table's must be"
                raise TextColumnError(problem + all_such("columns", others), self.text_kind)
            dtype = np.float32 if all(types[column] == np.float32 for column in chosen) else float
            frame = self._data[[self.name(column) for column in chosen]]
            array = frame.astype(dtype).to_dask_array(self._lengths)
        return readable(array if rows is None else taken(array, rows, None), "the table")

    def types(self) -> list[np.dtype[Any]] | None:
        if self.columns is None:
            return [self._data.dtype] * self.shape[1]
        return list(map(numpy_type, self._data.dtypes))

    def in_place(self, rows: Selection = None, columns: Selection = None) -> Remote:
        return remote_table(self.lazy(rows, columns))

    def numbers(self, rows: Selection = None, columns: Selection = None) -> Numbers:
        if rows is None:
            return local_table(self.lazy(None, columns).compute()).numbers()
        rising, places = np.unique(rows, return_inverse=True)
        return local_table(self.lazy(rising.tolist(), columns).compute()).numbers(places.tolist())

    def cells(self, column: int) -> list[Any]:
        part = (
            self._data[:, column : column + 1]
            if self.columns is None
            else self._data[[self.name(column)]]
        )
        return local_table(part.compute()).cells(0)

    def is_quantity(self, column: int) -> bool:
        own = self._data.dtype if self.columns is None else self._data.dtypes.iloc[column]
        return numpy_type(own).kind in "fiu"


def _count_rows(frame: Any, indexes: list[Any]) -> bool:
    """The partitions of a file each count their rows from 0, and a filter leaves gaps in that."""
    if all(np.array_equal(index, np.arange(len(index))) for index in indexes):
        return True
    sources = [step._meta for step in frame.expr.walk() if not step.dependencies()]
    return all(hasattr(getattr(source, "index", None), "step") for source in sources) and all(
        index.dtype.kind == "i" and (np.diff(index) > 0).all() for index in indexes
    )


def _on_block(function: Callable[[Any], Any], first_row: int | None, block: Any) -> Any:
    try:
        return function(block)
    except CellError as error:
        rows = None if first_row is None else range(first_row, first_row + block.shape[0])
        return error.named(rows, None)


def by_blocks(function: Callable[[Any], Floats], data: Any) -> Floats:
    """Stacks what a function returns for each run of rows. It is called where they lie."""
    firsts: Iterable[int | None]
    if is_frame(data):
        blocks, firsts = data.to_delayed(), repeat(None)
    else:
        rows = data if isinstance(data, Blocks) else Blocks.of(whole_rows(DaskTable(data).lazy()))
        blocks = [Delayed(key, rows.graph) for key in rows.keys.values()]
        firsts = accumulate(rows.heights, initial=0)
    # Sent once, not with each task.
    shared = dask.delayed([function], traverse=False, pure=False)[0]
    task = dask.delayed(_on_block, pure=False)
    results = dask.compute(*map(partial(task, shared), firsts, blocks, strict=False))
    raise_first([result for result in results if isinstance(result, CellError)])
    return np.concatenate(results)
