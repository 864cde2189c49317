"""Reading files, and writing them safely. The readers' libraries load on first use."""

from typing import TYPE_CHECKING, Any

from .._errors import some_of
from .._export.files import File, check_output, replacing
from .._input.distances import LabelledDistances
from .._input.labels import Labels, near_match, positions
from ..extras import needs_extra

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "Metadata",
    "check_output",
    "read_distances",
    "read_table",
    "read_table_with_lines",
    "replacing",
]


def read_distances(path: File) -> LabelledDistances:
    """Reads a distance matrix, as `.values` and `.labels`, which `pcoa` and `mds` accept.

    It takes delimited text (square, a triangle or pairs), PHYLIP, .xlsx, .qza, scikit-bio's HDF5
    and .npy, gzipped or not. The format is told from the content.
    """
    with needs_extra("cli"):
        from ._distance_files import read_distances

        return read_distances(path)


def read_table(path: File) -> "pd.DataFrame":
    """Reads a table with a row for each sample. BIOM and .npz give a sparse frame.

    It takes delimited text, QIIME metadata and feature tables, .xlsx, Parquet, BIOM, .qza, .npy
    and SciPy's .npz. The format is told from the content.
    """
    return read_table_with_lines(path)[0]


def read_table_with_lines(path: File, transpose: bool = False) -> "tuple[pd.DataFrame, list[int]]":
    """As `read_table`, with each row's line in the file, if the rows are lines."""
    with needs_extra("cli"):
        from ._table_files import read_table_file

        return read_table_file(path, transpose)


class Metadata:
    """A file about the samples, or none. Its first column holds their labels."""

    def __init__(self, path: File | None) -> None:
        self.path = path
        self.frame = None if path is None else _labelled(read_table(path), None)

    def labelled(self, table: Any) -> Any:
        """A table without labels takes them from a first column that is named as this file's."""
        return table if self.frame is None else _labelled(table, self.frame.index.name or "")

    def column(self, name: str, labels: Labels | None, elsewhere: Labels = ()) -> Any:
        """In the order of the labels. `elsewhere` has other columns that may have been meant."""
        names = [] if self.frame is None else list(map(str, self.frame.columns))
        hint = near_match([name], [*names, *elsewhere])
        if self.frame is None:
            raise ValueError(f"there is no column {name!r}, and no file of metadata{hint}")
        if name not in self.frame:
            raise ValueError(f"{self.path} has no column {name!r}, but: {some_of(names, 30)}{hint}")
        if labels is None:
            raise ValueError(f"the data has no labels to match with {self.path}")
        rows = positions(labels, self.frame.index.tolist(), f"file {self.path}")
        return self.frame[name].iloc[rows]


def _labelled(frame: Any, name: str | None) -> Any:
    """With its first column as labels, if it has none and that column has this name, or any."""
    if not hasattr(frame.index, "step") or name not in (None, frame.columns[0]):
        return frame
    first = frame.iloc[:, 0].astype(str).str.removesuffix(".0")
    return frame.iloc[:, 1:].set_index(first)
