"""Puts numbers into the kind of table that the caller uses."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .._input.convert import is_frame, is_sparse
from .._input.table import Part


def sparse_frame(matrix: Any, rows: Any, columns: Any) -> Any:
    import pandas as pd

    frame: Any = pd.DataFrame.sparse.from_spmatrix(matrix, rows, columns)  # type: ignore[attr-defined]
    if frame.empty or frame.dtypes.iloc[0].fill_value == 0:
        return frame
    # pandas 3.0 takes the cells that are not stored for missing ones.
    arrays: list[Any] = [series.array for _, series in frame.items()]
    zeros = {
        j: pd.arrays.SparseArray(array.sp_values, sparse_index=array.sp_index, fill_value=0)
        for j, array in enumerate(arrays)
    }
    return pd.DataFrame(zeros, frame.index, copy=False).set_axis(frame.columns, axis=1)


def table_like(original: Any, part: Part, values: Any) -> Any:
    """`values`, an array or a CSR matrix, stand for this part of the original."""
    is_dense = isinstance(values, np.ndarray)
    columns: Any = part.column_labels()
    if hasattr(type(original), "matrix_data"):
        return _biom_table(original, part, values)
    if isinstance(original, Mapping) and not is_sparse(original):  # SciPy's DOK is a dict.
        return dict(zip(columns, values.T, strict=True))
    if not is_frame(original):
        return values if is_dense else type(original)(values)
    import narwhals as nw

    if nw.dependencies.is_pandas_dataframe(original):
        return _pandas_frame(original, part, values)
    frame, new = (
        nw.from_native(original, eager_only=True),
        dict(zip(columns, values.T, strict=True)),
    )
    counted = set(part.table.columns or ())
    labels = frame[list(part.rows or ()), [name for name in frame.columns if name not in counted]]
    new |= {series.name: series.to_native() for series in labels.iter_columns()}
    in_order = {name: new[name] for name in frame.columns if name in new}
    made = nw.from_dict(in_order, backend=frame.implementation).to_native()
    is_arrow = hasattr(made, "replace_schema_metadata")  # That says which columns are the index.
    return made.replace_schema_metadata(original.schema.metadata) if is_arrow else made


def _biom_table(original: Any, part: Part, values: Any) -> Any:
    about = [
        (metadata := original.metadata(axis=axis)) and [dict(metadata[i]) for i in chosen or ()]
        for axis, chosen in (("observation", part.columns), ("sample", part.rows))
    ]
    labels = part.column_labels(), part.row_labels()
    return type(original)(values.T, *labels, *about, original.table_id, original.type)


def _pandas_frame(original: Any, part: Part, values: Any) -> Any:
    name, rows = part.table.label_column, list(part.rows or ())
    names = original.columns if name is None else original.columns.drop(name)
    axes = original.index[rows], names[list(part.columns or ())]
    if isinstance(values, np.ndarray):
        frame = type(original)(values, *axes, copy=False)
    else:
        frame = sparse_frame(values, *axes)
    if name is not None:
        frame.insert(0, name, original[name].array[rows])
    frame.attrs = dict(original.attrs)
    return frame
