"""Filtering, rarefying and normalising a table of counts."""

import warnings
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from .._arguments import as_table
from .._backend import core
from .._errors import DroppedRowsWarning, naming_cells, some_of
from .._export.containers import table_like
from .._input.labels import select
from .._input.table import Part
from .._options import (
    Normalization,
    Progress,
    execution,
    integer,
    member,
    optional_integer,
    real_number,
    seed_of,
)


def prepare(
    table: object,
    *,
    min_total: float | None = None,
    min_prevalence: float | None = None,
    rarefy: int | None = None,
    normalize: Normalization | None = None,
    pseudocount: float = 1,
    seed: int = 0,
    labels: Iterable[Hashable] | None = None,
    return_index: bool = False,
    n_threads: int | None = None,
    progress: Progress = None,
) -> Any:
    """Filters, rarefies and normalises counts, in that order, with a row for each sample.

    Parameters
    ----------
    table
        An array, a sparse matrix or a frame.
    min_total
        Rows with a smaller sum are dropped.
    min_prevalence
        Columns that are non-zero in fewer of the remaining rows are dropped. An integer is a
        number of rows, and a float from 0 to 1 a share of them.
    rarefy, seed
        Each row keeps this many counts, drawn without replacement. One with fewer is dropped.
    normalize, pseudocount
        "proportions" of the row's sum, "log1p", or "clr": the logarithms of the counts plus the
        pseudocount, less their mean in the row.
    labels, n_threads, progress
        As for `pcoa`.
    return_index
        Whether to return the positions of the rows and columns that were kept too, in place of
        the `DroppedRowsWarning` that names the other rows.

    Returns
    -------
    array, sparse matrix or frame
        Of the kind that was given. It is sparse if that was, except after "clr".

    Examples
    --------
    >>> ordinate.prepare(np.array([[1, 3], [2, 2]]), normalize="proportions")
    array([[0.25, 0.75], [0.5 , 0.5 ]])
    """
    given = as_table(table, labels, whole_for="prepare")
    numbers = given.numbers()
    least = 0 if min_prevalence is None else min_prevalence
    is_count = hasattr(least, "__index__")
    found = naming_cells(
        given.rows,
        given.columns,
        core.prepare,
        numbers,
        0 if min_total is None else real_number(min_total, "min_total"),
        integer(least, "min_prevalence") if is_count else 0,
        0 if is_count else real_number(least, "min_prevalence"),
        optional_integer(rarefy, "rarefy"),
        member(core.Normalization, "normalize", normalize),
        real_number(pseudocount, "pseudocount"),
        seed_of(seed),
        execution(n_threads, progress),
    )
    rows, columns = found["rows"], found["columns"]
    values = found["values"].T.astype(float if normalize else numbers.dtype, copy=False)
    if len(found["starts"]):
        from scipy.sparse import csr_matrix

        values = csr_matrix(
            (values[0], found["indices"], found["starts"]), (len(rows), len(columns))
        )
    prepared = table_like(table, Part(given, rows, columns), values)
    if return_index:
        return prepared, np.array(rows), np.array(columns)
    if dropped := select(given.rows, np.delete(np.arange(given.shape[0]), rows).tolist()):
        problem = (
            f"dropped {len(dropped):,} of the {given.shape[0]:,} rows, for fewer than "
            f"{max(min_total or 0, rarefy or 0):,.10g} counts: {some_of(list(map(repr, dropped)))}"
        )
        warnings.warn(DroppedRowsWarning(problem, "", dropped), stacklevel=2)
    return prepared
