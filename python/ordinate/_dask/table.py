"""A Dask array or data frame as a table, and what a fit does with its rows where they lie."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from itertools import accumulate, repeat
from typing import Any

import dask
import numpy as np

from .._arrays import Floats
from .._errors import CellError
from .._labels import checked_labels, positions, to_labels
from .._tables import Numbers, Selection, Table, as_table, is_frame
from .arrays import readable, remote_table, whole_rows, with_known_chunks
from .remote import Remote, persisted


class DaskTable(Table):
    """`numbers` and `cells` bring what they return here, so they are for small parts."""

    def __init__(self, data: Any, vector_is_column: bool = False) -> None:
        if vector_is_column and data.ndim == 1:
            data = data[:, None]
        if data.ndim != 2:
            raise ValueError(f"a table must have 2 dimensions, got {data.ndim}")
        if not is_frame(data):
            self._data = with_known_chunks(data)
            self.shape = self._data.shape
            return
        # A frame's partitions, and the order of its rows, can differ between computations.
        self._data = persisted(data)
        indexes = dask.compute(*self._data.index.to_delayed())
        self._lengths = list(map(len, indexes))
        index = indexes[0].append(list(indexes[1:]))
        # The partitions of a file each count their rows from 0.
        is_counted = index.name is None and index.dtype.kind == "i" and not index.is_unique
        self.rows = range(len(index)) if is_counted else to_labels(index)
        self.columns = checked_labels(data.columns, len(data.columns), "columns")
        self.shape = len(index), len(self.columns)

    def take_labels_from(self, name: Hashable) -> None:
        """Turns a column into the labels of the rows."""
        (position,) = positions([name], self.columns or (), "columns")
        self.label_column = name
        self.rows = tuple(self.cells(position))
        self._data = self._data.drop(columns=name)
        self.columns = tuple(self._data.columns)
        self.shape = self.shape[0], len(self.columns)

    def lazy(self, rows: Selection = None, columns: Selection = None) -> Any:
        """The chosen cells, as a Dask array."""
        if self.columns is None:
            array = self._data if columns is None else self._data[:, list(columns)]
        else:
            chosen = range(self.shape[1]) if columns is None else columns
            dtypes = self._data.dtypes.tolist()
            for column in chosen:
                if dtypes[column].kind not in "fiub":
                    raise ValueError(
                        f"column {self.name(column)!r} is not numeric{self.text_advice}"
                    )
            frame = self._data[[self.name(column) for column in chosen]]
            array = frame.astype(float).to_dask_array(self._lengths)
        return readable(array if rows is None else array[np.array(rows, int)], "the table")

    def in_place(self, rows: Selection = None, columns: Selection = None) -> Remote:
        return remote_table(self.lazy(rows, columns))

    def numbers(self, rows: Selection = None, columns: Selection = None) -> Numbers:
        return as_table(self.lazy(rows, columns).compute()).numbers()

    def cells(self, column: int) -> list[Any]:
        part = self._data[:, [column]] if self.columns is None else self._data[[self.name(column)]]
        return as_table(part.compute()).cells(0)

    def is_quantity(self, column: int) -> bool:
        dtype = self._data.dtype if self.columns is None else self._data.dtypes.iloc[column]
        return bool(dtype.kind in "fiu")


def _on_block(function: Callable[[Any], Any], first_row: int | None, block: Any) -> Any:
    try:
        return function(block)
    except CellError as error:
        return error if first_row is None else CellError(first_row + error.args[0], *error.args[1:])


def by_blocks(function: Callable[[Any], Floats], data: Any) -> Floats:
    """Stacks what a function returns for each run of rows. It is called where they lie."""
    firsts: Iterable[int | None]
    if is_frame(data):
        blocks, firsts = data.to_delayed(), repeat(None)
    else:
        array = whole_rows(DaskTable(data).lazy())
        blocks, firsts = array.to_delayed()[:, 0], accumulate(array.chunks[0], initial=0)
    # Sent once, not with each task.
    shared = dask.delayed([function], traverse=False, pure=False)[0]
    task = dask.delayed(_on_block, pure=False)
    results = dask.compute(*map(partial(task, shared), firsts, blocks))
    for result in results:
        if isinstance(result, CellError):
            raise result
    return np.concatenate(results)
