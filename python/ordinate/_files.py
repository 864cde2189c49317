"""The file readers, whose libraries load on first use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from .io._matrix import LabelledDistances


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"this needs {error.name}: install ordinate with its [{extra}] extra"
        raise ModuleNotFoundError(message, name=error.name) from None


def read_distances(path: str | os.PathLike[str]) -> "LabelledDistances":
    """Reads a distance matrix, as `.values` and `.labels`, which `pcoa` and `mds` accept.

    It takes delimited text (square, a triangle or pairs), PHYLIP, .xlsx, .qza, scikit-bio's HDF5
    and .npy, gzipped or not. The format is told from the content.
    """
    with needs_extra("cli"):
        from .io._distance_files import read_distances

        return read_distances(path)


def read_table(path: str | os.PathLike[str]) -> "pd.DataFrame":
    """Reads a table with a row for each sample. BIOM and .npz give a sparse frame.

    It takes delimited text, QIIME metadata and feature tables, .xlsx, Parquet, BIOM, .qza, .npy
    and SciPy's .npz. The format is told from the content.
    """
    with needs_extra("cli"):
        from .io._table_files import read_table_file

        return read_table_file(path).frame


def source_of(data: object) -> str | None:
    """The file that the data was read from, which a result must not be written over."""
    attributes = getattr(data, "attrs", None)
    path = attributes.get("path") if isinstance(attributes, dict) else getattr(data, "path", None)
    path = path or getattr(data, "filename", None)  # A memory map's.
    return os.fspath(path) if isinstance(path, str | os.PathLike) else None
