"""Reads a table of observations from any of the formats."""

import io
import json
import os
from collections import Counter
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from .._errors import FileError, all_such
from ._cells import grid_of
from ._columns import TableFile, read_columns
from ._distance_files import mapped_array
from ._numbers import is_gap, to_number
from ._source import Source, decoding, opened
from ._table_layout import IDENTIFIER


def read_table_file(path: str | os.PathLike[str], transpose: bool = False) -> TableFile:
    with opened(path) as source:
        if source.kind in ("text", "xlsx"):
            found = read_columns(grid_of(source))
        else:
            found = TableFile(_from_binary(source, path), [])
    if transpose:
        found = TableFile(_transposed(found.frame), [])
    found.frame.attrs["path"] = os.path.abspath(path)
    return found


def _transposed(frame: Any) -> Any:
    """A row of text had made every column text, so the new columns are typed afresh."""
    turned = frame.T
    for name in turned.select_dtypes(exclude="number"):
        with suppress(ValueError):
            turned[name] = [np.nan if is_gap(str(c)) else to_number(str(c)) for c in turned[name]]
    return turned


def _from_binary(source: Source, path: str | os.PathLike[str]) -> pd.DataFrame:
    if source.kind == "npy":
        array = mapped_array(source, path)
        with decoding("a table", source.most_bytes):
            return pd.DataFrame(array, copy=False)
    if source.kind == "parquet":
        with decoding("Parquet", source.most_bytes):
            return _from_parquet(source)
    if source.kind == "npz":
        from scipy.sparse import load_npz

        with decoding("a sparse matrix of SciPy", source.most_bytes):
            return _sparse_frame(load_npz(source.file), source)
    with decoding("a BIOM table", source.most_bytes):
        return _from_json(source) if source.kind == "json" else _from_hdf5(source)


def _from_parquet(source: Source) -> pd.DataFrame:
    frame = pd.read_parquet(source.file)
    if frame.columns.empty:
        raise FileError("it has no columns")
    first = frame.iloc[:, 0]
    is_label = first.is_unique and (
        pd.api.types.is_string_dtype(first) or IDENTIFIER.fullmatch(str(first.name))
    )
    if is_label and isinstance(frame.index, pd.RangeIndex):
        return frame.set_index(first.name)
    return frame


def _from_json(source: Source) -> pd.DataFrame:
    from biom import Table

    table = Table.from_json(json.load(source.file))
    samples, features = table.ids().tolist(), table.ids("observation").tolist()
    return _sparse_frame(table.matrix_data.T, source, samples, features)


def _from_hdf5(source: Source) -> pd.DataFrame:
    """BIOM's own reader follows the indices before they can be checked."""
    import h5py
    from scipy.sparse import csr_matrix

    # Seeking backwards in an archive starts its decompression again.
    with h5py.File(io.BytesIO(source.file.read()) if source.is_packed else source.file) as file:
        if "sample" not in file:
            raise FileError("it is not a BIOM table")
        samples, features = (
            [label.decode() for label in file[axis]["ids"][()]]
            for axis in ("sample", "observation")
        )
        parts = tuple(file["sample/matrix"][name][()] for name in ("data", "indices", "indptr"))
    matrix = csr_matrix(parts, (len(samples), len(features)), dtype=float)
    return _sparse_frame(matrix, source, samples, features)


def _sparse_frame(
    matrix: Any, source: Source, rows: list[str] | None = None, columns: list[str] | None = None
) -> pd.DataFrame:
    if max(matrix.shape) > source.most_bytes:
        raise FileError(f"it claims the shape {matrix.shape}, more than a file of its size holds")
    if hasattr(matrix, "indptr"):  # SciPy trusts the indices, and a wrong one corrupts memory.
        matrix.check_format(full_check=True)
        if (matrix.indptr[1:] < matrix.indptr[:-1]).any():  # It skips this if it counts no entries.
            raise FileError("its rows are out of order")
    for labels in rows, columns:
        if repeated := [name for name, copies in Counter(labels).items() if copies > 1]:
            raise FileError(f"duplicate label {repeated[0]!r}{all_such('labels', repeated)}")
    frame: pd.DataFrame = pd.DataFrame.sparse.from_spmatrix(matrix, rows, columns)  # type: ignore[attr-defined]
    if frame.empty or frame.dtypes.iloc[0].fill_value == 0:
        return frame
    # pandas 3.0 takes the cells that are not stored for missing ones.
    arrays: list[Any] = [series.array for _, series in frame.items()]
    zeros = {
        j: pd.arrays.SparseArray(array.sp_values, sparse_index=array.sp_index, fill_value=0)
        for j, array in enumerate(arrays)
    }
    return pd.DataFrame(zeros, frame.index, copy=False).set_axis(frame.columns, axis=1)
