"""For the command: a table of counts as a whole."""

from typing import Any

import numpy as np

from .._export.files import File, write_delimited_file
from .._input.convert import local_table, source_of
from .._options import facts_of
from ..display import LabelledTable

_LARGEST_CODE = 9  # Presence, genotypes and classes of cover are no counts.


def takes_counts(metric: str | None) -> bool:
    """Then a column that only one of two tables has counts as zeros in the other."""
    return metric is not None and facts_of(metric).takes_counts


def depths_of(frame: Any, metric: str | None) -> Any:
    """Each row's sum, if it holds counts: whole numbers, mostly zeros unless the metric says so."""
    import pandas as pd

    if frame.empty or not all(dtype.kind in "fiu" for dtype in set(frame.dtypes)):
        return None
    numbers = local_table(frame).numbers()
    cells = numbers if isinstance(numbers, np.ndarray) else numbers.data
    for some in cells[:10], cells:  # Most tables of measurements fail at once.
        if not (np.isfinite(some) & (some >= 0) & (some == np.floor(some))).all():
            return None
    if cells.max(initial=0) <= _LARGEST_CODE or not (
        takes_counts(metric) or 2 * np.count_nonzero(cells) < frame.size
    ):
        return None
    return pd.Series(np.asarray(numbers.sum(axis=1, dtype=float)).ravel(), frame.index)


def write_table(frame: Any, path: File) -> None:
    """A frame of numbers, as .tsv or .csv."""
    numbers = local_table(frame).numbers()
    rows = (
        numbers
        if isinstance(numbers, np.ndarray)
        else (row.toarray().ravel() for row in numbers.tocsr())
    )
    whole = (
        row.astype(np.int64) if (row == row.round()).all() and abs(row).max() < 2**53 else row
        for row in rows
    )
    table = LabelledTable("", "", frame.index.tolist(), list(map(str, frame.columns)), whole)
    write_delimited_file(path, table, [source_of(frame)])
