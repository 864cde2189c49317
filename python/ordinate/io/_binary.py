"""Tables and distances in binary formats, which other libraries decode."""

import io
import json
from collections import Counter
from typing import Any

import numpy as np

from .._errors import FileError, all_such
from .._export.containers import sparse_frame
from .._input.arrays import Array
from .._input.distances import count_objects
from ._matrix import LabelledDistances
from ._source import BEST_COMPRESSION, Source, decoding


def mapped_array(source: Source) -> Array:
    # The size in a damaged header may overflow.
    with decoding("a NumPy array", source.most_bytes), np.errstate(over="raise"):
        return _checked(np.load(source.path, "r") if source.path else np.load(source.file))


def npy_distances(source: Source) -> LabelledDistances:
    """`write_distances` puts the labels in a second array."""
    values = mapped_array(source)
    if isinstance(values, np.memmap):
        source.file.seek(values.offset + values.nbytes)
    rest = source.file.read(6)
    if rest != b"\x93NUMPY":
        return LabelledDistances(values, None)
    with decoding("an array of labels", source.most_bytes):
        source.file.seek(-len(rest), io.SEEK_CUR)
        labels = np.load(source.file)
    if labels.dtype.kind != "U" or labels.shape != (count_objects(values.shape),):
        return LabelledDistances(values, None)
    return LabelledDistances(values, tuple(labels.tolist()))


def _checked(array: Array) -> Array:
    if array.ndim not in (1, 2) or 0 in array.shape or not array.itemsize:
        raise FileError(f"its array has the shape {array.shape}, which is no matrix")
    return array


def _whole(dataset: Any, source: Source) -> Any:
    """HDF5 stores nothing for cells that were never written, however many they are."""
    if dataset.nbytes > source.size * BEST_COMPRESSION:
        raise FileError(f"it claims the shape {dataset.shape}, more than a file of its size holds")
    return dataset[()]


def hdf5_distances(source: Source) -> LabelledDistances:
    import h5py

    with decoding("HDF5", source.most_bytes), h5py.File(source.file, "r") as file:
        matrix = file.get("matrix", file.get("matrix:0"))
        if matrix is None or "order" not in file:
            raise FileError("it is not scikit-bio's distance format", kind="needs_metric")
        labels = tuple(label.decode() for label in _whole(file["order"], source))
        if matrix.size > len(labels) ** 2:
            raise FileError(f"its matrix of shape {matrix.shape} has only {len(labels)} labels")
        return LabelledDistances(_checked(_whole(matrix, source)), labels)


def binary_table(source: Source) -> Any:
    """A BIOM table comes with a row for each sample."""
    import pandas as pd

    if source.kind == "npy":
        array = mapped_array(source)
        with decoding("a table", source.most_bytes):
            return pd.DataFrame(array, copy=False)
    if source.kind == "parquet":
        with decoding("Parquet", source.most_bytes):
            return pd.read_parquet(source.file)
    if source.kind == "npz":
        from scipy.sparse import load_npz

        with decoding("a sparse matrix of SciPy", source.most_bytes):
            return _sparse_frame(load_npz(source.file), source)
    with decoding("a BIOM table", source.most_bytes):
        return _from_json(source) if source.kind == "json" else _from_hdf5(source)


def _from_json(source: Source) -> Any:
    from biom import Table

    table = Table.from_json(json.load(source.file))
    samples, features = table.ids().tolist(), table.ids("observation").tolist()
    return _sparse_frame(table.matrix_data.T, source, samples, features)


def _from_hdf5(source: Source) -> Any:
    """BIOM's own reader follows the indices before they can be checked."""
    import h5py
    from scipy.sparse import csr_matrix

    # Seeking backwards in an archive starts its decompression again.
    with h5py.File(source.file if source.path else io.BytesIO(source.file.read())) as file:
        if "sample" not in file:
            raise FileError("it is not a BIOM table")
        samples, features = (
            [label.decode() for label in _whole(file[axis]["ids"], source)]
            for axis in ("sample", "observation")
        )
        parts = tuple(
            _whole(file["sample/matrix"][name], source) for name in ("data", "indices", "indptr")
        )
    matrix = csr_matrix(parts, (len(samples), len(features)), dtype=float)
    return _sparse_frame(matrix, source, samples, features)


def _sparse_frame(
    matrix: Any, source: Source, rows: list[str] | None = None, columns: list[str] | None = None
) -> Any:
    # Each column is an object of its own, however empty.
    if max(matrix.shape) > 50_000 + 30 * source.size:
        raise FileError(f"it claims the shape {matrix.shape}, more than a file of its size holds")
    if hasattr(matrix, "indptr"):  # SciPy trusts the indices, and a wrong one corrupts memory.
        matrix.check_format(full_check=True)
        if (matrix.indptr[1:] < matrix.indptr[:-1]).any():  # It skips this if it counts no entries.
            raise FileError("its rows are out of order")
    for labels in rows, columns:
        if repeated := [name for name, copies in Counter(labels).items() if copies > 1]:
            raise FileError(f"duplicate label {repeated[0]!r}{all_such('labels', repeated)}")
    return sparse_frame(matrix, rows, columns)
