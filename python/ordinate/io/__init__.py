"""Reading files, and writing them safely. The readers' libraries load on first use."""

import warnings
from collections.abc import Hashable, Iterable
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, get_args

from .._errors import OrdinateWarning, some_of
from .._export.distances import DISTANCE_SUFFIXES
from .._export.files import (
    RESULT_SUFFIXES,
    TABLE_SUFFIXES,
    TEST_SUFFIXES,
    File,
    check_output,
    replacing,
)
from .._export.tables import write_delimited
from .._input.distances import LabelledDistances
from .._input.formulas import terms_of
from .._input.labels import Labels, near_match, positions_or_gaps, to_labels
from .._input.tree import Tree
from .._options import Similarity, check_choice
from ..extras import needs_extra
from ._counts import depths_of, takes_counts, write_table
from ._names import chosen

if TYPE_CHECKING:
    import pandas as pd

    from ._table_files import TableFile

__all__ = [
    "DISTANCE_SUFFIXES",
    "RESULT_SUFFIXES",
    "TABLE_SUFFIXES",
    "TEST_SUFFIXES",
    "Metadata",
    "check_output",
    "chosen",
    "depths_of",
    "read_distances",
    "read_table",
    "read_table_file",
    "read_taxonomy",
    "read_tree",
    "replacing",
    "takes_counts",
    "terms_of",
    "write_delimited",
    "write_table",
]


def read_distances(
    path: File,
    *,
    header: bool | None = None,
    labels: File | int | None = None,
    drop: str | Iterable[str | int] = (),
    sheet: str | int | None = None,
    similarity: Similarity | Literal["none"] | None = None,
    symmetrize: bool = False,
    clip_negative: bool = False,
) -> LabelledDistances:
    """Reads a distance matrix.

    Parameters
    ----------
    path
        Delimited text (square, a triangle or pairs), PHYLIP, MEGA, PLINK, .xlsx, .qza, scikit-bio's
        HDF5 or .npy, gzipped or not.
    header, labels, sheet
        As for `read_table`.
    drop
        Objects to leave out.
    similarity
        What the file holds, if not distances. `pcoa` and `mds` then convert it so.
    symmetrize
        Whether to take the mean of both directions.
    clip_negative
        Whether to set negative distances to 0.

    Returns
    -------
    LabelledDistances

    Examples
    --------
    >>> roads = ordinate.read_distances("examples/eurodist.csv")
    >>> roads.labels[:2], float(roads.values[0, 1])
    (('Athens', 'Barcelona'), 3313.0)
    """
    check_choice(similarity, "similarity", (*get_args(Similarity), "none"))
    with needs_extra("cli"):
        from ._distance_files import read_distance_file
        from ._source import Options

        mending = {"symmetrize": symmetrize, "clip_negative": clip_negative}
        options = Options(header, labels, _listed(drop), sheet, similarity=similarity, **mending)
        return read_distance_file(path, options)


def read_table(
    path: File,
    *,
    header: bool | None = None,
    labels: File | int | None = None,
    drop: str | Iterable[str | int] = (),
    sheet: str | int | None = None,
    transpose: bool | None = None,
    blank_is_zero: bool = False,
    drop_empty: bool = False,
) -> "pd.DataFrame":
    """Reads a table with a row for each sample. `.attrs["description"]` says what was read.

    Parameters
    ----------
    path
        Delimited text, QIIME's metadata and feature tables, .xlsx, Parquet, BIOM, .qza, .npy or
        SciPy's .npz. BIOM and .npz give a sparse frame. "-" is standard input.
    header, transpose
        Whether the first row holds names, and whether the samples are the file's columns. By
        default the file's contents decide.
    labels
        The column that holds them, by name or number from 1; a file of them; or 0 for none.
    drop
        Columns or rows to leave out: names, numbers, lists ("a,b") and ranges ("Jan:Dec").
    sheet
        A spreadsheet's, by name or number from 1.
    blank_is_zero, drop_empty
        Reads an empty cell as 0, and leaves out samples that have no number but 0.

    Returns
    -------
    pandas.DataFrame

    Examples
    --------
    >>> ordinate.read_table("examples/decathlon.csv", drop="Rank:Competition").shape
    (41, 10)
    """
    options = {"transpose": transpose, "blank_is_zero": blank_is_zero, "drop_empty": drop_empty}
    found = read_table_file(path, header=header, labels=labels, drop=drop, sheet=sheet, **options)
    if found.was_turned:
        problem = f"the corner cell of {path} names features, so its columns were taken as samples"
        warnings.warn(OrdinateWarning(problem, "transpose"), stacklevel=2)
    return found.frame


def read_table_file(path: File, drop: Any = (), **options: Any) -> TableFile:
    """As `read_table`, with each row's line in the file, and the columns that were left out."""
    with needs_extra("cli"):
        from ._source import Options
        from ._table_files import read_table_file

        return read_table_file(path, Options(drop=_listed(drop), **options))


def read_tree(tree: object, *, features: File | Iterable[Hashable] | None = None) -> Tree:
    """Reads a phylogeny once, for any number of calls that take `tree=`.

    Parameters
    ----------
    tree
        A Newick file, gzipped or not, a .qza, or scikit-bio's `TreeNode`. Its tips are matched to a
        table's columns by name.
    features
        For a table without names, such as a sparse matrix: its columns' names in order, or a file
        with one on each line.

    Returns
    -------
    Tree

    Examples
    --------
    >>> _ = (folder / "tree.nwk").write_text("((a:1,b:1):2,c:3);")
    >>> tree = ordinate.read_tree(folder / "tree.nwk", features=["a", "b", "c"])
    >>> ordinate.pairwise_distances([[1, 0, 0], [0, 1, 0]], "unweighted_unifrac", tree=tree)
    array([0.5])
    """
    with needs_extra("community"):
        if isinstance(tree, str | PathLike):
            from ._tree_files import read_tree_file

            tree = read_tree_file(tree)
        if isinstance(features, str | PathLike):
            from ._label_files import labels_in

            features = labels_in(features)
    if hasattr(tree, "children"):
        tree = Tree._from_node(tree)
    if not isinstance(tree, Tree):
        raise TypeError(f"tree must be a file or a TreeNode, got {type(tree).__name__}")
    return tree if features is None else replace(tree, features=to_labels(features))


def read_taxonomy(path: File) -> dict[str, str]:
    """Reads a short name for each feature: its deepest rank that has one.

    Parameters
    ----------
    path
        A table whose first column has the features' labels, or QIIME 2's .qza of a taxonomy. It
        has a column of lineages, as from QIIME or mothur, or one for each rank, as from DADA2.

    Returns
    -------
    dict
        From labels to names. A feature with no named rank is left out.

    Examples
    --------
    >>> lineage = "k__Bacteria; g__Bacteroides; s__fragilis"
    >>> _ = (folder / "taxa.tsv").write_text(f"Feature ID\\tTaxon\\nASV1\\t{lineage}\\n")
    >>> ordinate.read_taxonomy(folder / "taxa.tsv")
    {'ASV1': 'Bacteroides fragilis'}
    """
    with needs_extra("cli"):
        from ._taxonomy import read_taxonomy_file

        return read_taxonomy_file(path)


def _listed(given: Any) -> list[object]:
    return [given] if isinstance(given, str | int) else list(given)


class Metadata:
    """A file about the samples, or none. Its first column holds their labels."""

    def __init__(self, path: File | None) -> None:
        self.path = path
        self.frame = (
            None if path is None else _labelled(read_table_file(path, is_metadata=True).frame, None)
        )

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
        own = list(map(str, self.frame.index))
        rows = positions_or_gaps(list(map(str, labels)), own, f"file {self.path}")
        return self.frame[name].reset_index(drop=True).reindex(rows).set_axis(labels)


def _labelled(frame: Any, name: str | None) -> Any:
    """With its first column as labels, if it has none and that column has this name, or any."""
    if not hasattr(frame.index, "step") or name not in (None, frame.columns[0]):
        return frame
    first = frame.iloc[:, 0].astype(str).str.removesuffix(".0")
    return frame.iloc[:, 1:].set_index(first)
