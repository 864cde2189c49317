"""The PCA of rows that come a batch at a time."""

from threading import Lock
from typing import Any

import numpy as np

from .._arguments import as_table
from .._backend import core
from .._errors import CellError, naming_cells
from .._input.labels import Labels
from .._options import Progress, execution
from .._results.pca_model import PCAModel
from .._stored import FORMAT, check_format


class RowSummary:
    """What a PCA needs of all the rows so far. `pca_model(summary)` is that of the whole table.

    It is as accurate as one fit, and takes no row weights or missing values. It holds at most max(4
    p**2, 8,000,000) numbers for p columns. Its pickle holds about p**2, and none of the rows.

    Attributes
    ----------
    shape
        Of the table so far.
    columns
        The labels of the first frame's columns, or None.

    Examples
    --------
    >>> events = ordinate.read_table("examples/decathlon.csv").iloc[:, :10]
    >>> summary = ordinate.RowSummary()
    >>> summary.add(events[:20])
    >>> summary.add(events[20:])
    >>> ordinate.pca_model(summary, 2).eigenvalues.round(3)
    array([3.272, 1.737])
    """

    columns: Labels | None
    _core: core.RowSummary
    _lock: Any

    def __init__(self) -> None:
        self._start(None, 0, 0, *[None] * 6)

    def add(self, rows: object, *, n_threads: int | None = None, progress: Progress = None) -> None:
        """Takes in more rows. After an error, nothing has been added.

        Parameters
        ----------
        rows
            A table of any height. A frame's columns are matched to the first one's.
        n_threads, progress
            As for `pcoa`.
        """
        table = as_table(rows, whole_for="a RowSummary")
        with self._lock:
            order = table.columns_like(self.columns, "columns of the new rows")
            columns = self.columns if self._core.rows else table.columns
            numbers = table.numbers(None, order)
            arguments = numbers, table.epsilons(order), execution(n_threads, progress)
            try:
                naming_cells(table.rows, columns, self._core.add_rows, *arguments)
            except CellError as error:
                error.kind = ""  # No option here fills in a gap.
                raise
            self.columns, self._width = columns, numbers.shape[1]

    @property
    def shape(self) -> tuple[int, int]:
        """Of the table so far."""
        return self._core.rows, self._width

    @classmethod
    def of_model(cls, model: PCAModel, rows: int, ddof: int = 0) -> RowSummary:
        """The summary of the rows that gave a model.

        Parameters
        ----------
        model
            With all its axes, a centre and no weights.
        rows, ddof
            How many rows it was fitted to, and with which `ddof`.

        Returns
        -------
        RowSummary
        """
        p = len(model.mean)
        has_weights = model.column_weights is not None and len(model.column_weights) > 0
        if len(model.eigenvalues) < min(rows, p) or has_weights:
            raise ValueError(f"the model must have all {min(rows, p)} axes, and no column weights")
        lengths = np.sqrt((rows - ddof) * np.asarray(model.eigenvalues, float))
        root = np.ascontiguousarray((model.loadings * lengths).T) * (
            1 if model.scale is None else model.scale
        )
        mean, reach = np.asarray(model.mean, float), np.linalg.norm(root, axis=0)
        epsilons = np.full(p, np.finfo(model.dtype).eps, float)
        summary = cls()
        summary._start(
            model.columns, p, rows, mean, 0 * mean, mean - reach, mean + reach, epsilons, root
        )
        return summary

    def __repr__(self) -> str:
        return "<RowSummary: {:,} rows of {:,} columns>".format(*self.shape)

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            copy = core.RowSummary(**self._core.fields())
        copy.compress(execution())
        return {"format": FORMAT, "columns": self.columns} | copy.fields()

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_format(state)
        names = "rows", "mean", "mean_rest", "lowest", "highest", "column_epsilons", "root"
        self._start(state["columns"], len(state["mean"]), *(state[name] for name in names))

    def _start(self, columns: Labels | None, width: int, *fields: Any) -> None:
        self.columns, self._width = columns, width
        self._core = core.RowSummary(*fields)
        self._lock = Lock()  # The core works on it without the GIL.
