"""Reads a table of observations from any of the formats."""

import io
import json
import os
from typing import Any

import pandas as pd

from ._cells import grid_of
from ._columns import TableFile, read_columns
from ._distance_files import mapped_array
from ._source import FileError, Source, opened
from ._table_layout import IDENTIFIER


def read_table_file(path: str | os.PathLike[str]) -> TableFile:
    with opened(path) as source:
        if source.kind in ("text", "xlsx"):
            found = read_columns(grid_of(source))
        else:
            found = TableFile(_from_binary(source, path), [])
    found.frame.attrs["path"] = os.path.abspath(path)
    return found


def _from_binary(source: Source, path: str | os.PathLike[str]) -> pd.DataFrame:
    if source.kind == "npy":
        return pd.DataFrame(mapped_array(source, path), copy=False)
    if source.kind == "parquet":
        frame = pd.read_parquet(source.file)
        first = frame.iloc[:, 0]
        is_label = first.is_unique and (
            pd.api.types.is_string_dtype(first) or IDENTIFIER.fullmatch(str(first.name))
        )
        return (
            frame.set_index(first.name)
            if is_label and isinstance(frame.index, pd.RangeIndex)
            else frame
        )
    if source.kind == "npz":
        from scipy.sparse import load_npz

        return _sparse_frame(load_npz(source.file))
    return _from_biom(source)


def _from_biom(source: Source) -> pd.DataFrame:
    import h5py
    from biom import Table
    from biom.exception import TableException

    try:
        if source.kind == "json":
            table = Table.from_json(json.load(source.file))
        else:
            # Seeking backwards in an archive starts its decompression again.
            with h5py.File(
                io.BytesIO(source.file.read()) if source.is_packed else source.file
            ) as file:
                table = Table.from_hdf5(file)
    except (KeyError, TableException) as error:
        raise FileError(f"it is not a BIOM table ({error})") from None
    return _sparse_frame(
        table.matrix_data.T, table.ids().tolist(), table.ids("observation").tolist()
    )


def _sparse_frame(matrix: Any, rows: Any = None, columns: Any = None) -> pd.DataFrame:
    frame: pd.DataFrame = pd.DataFrame.sparse.from_spmatrix(matrix, rows, columns)  # type: ignore[attr-defined]
    return frame
