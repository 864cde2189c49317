"""A command's data, with the metadata and colours that go with it."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .. import _backend
from .._errors import some_of
from .._files import read_distances, read_table
from .._labels import Labels, near_match, positions
from ..io._numbers import is_gap, to_number
from ..io._source import FileError


def _labelled(frame: Any, name: str | None) -> Any:
    """With its first column as labels, if it has none and that column has this name, or any."""
    if not hasattr(frame.index, "step") or name not in (None, frame.columns[0]):
        return frame
    first = frame.iloc[:, 0].astype(str).str.removesuffix(".0")
    return frame.iloc[:, 1:].set_index(first)


def _transposed(frame: Any) -> Any:
    """A row of text had made every column text, so the new columns are typed afresh."""
    turned = frame.T
    for name in turned.select_dtypes(exclude="number"):
        with suppress(ValueError):
            turned[name] = [np.nan if is_gap(str(c)) else to_number(str(c)) for c in turned[name]]
    return turned


class Input:
    def __init__(self, file: Path, metadata: Path | None, color: str | None) -> None:
        self.file = file
        self.metadata_file = metadata
        self.size = 0
        self.lines: dict[object, int] = {}  # Of each row, by its label.
        self.color: Any = None
        self._color_name = color
        self._metadata: Any = None
        self._labels: Labels | None = None
        self._columns: Labels = ()

    def distances_or_table(
        self, metric: str | None, similarity: str | None, transpose: bool
    ) -> Any:
        return self.table(transpose) if metric else self._distances(similarity, transpose)

    def _distances(self, similarity: str | None, transpose: bool) -> Any:
        if transpose:
            raise ValueError("--transpose is for a table, which needs a metric")
        data = read_distances(self.file)
        values = data.values
        try:
            self.size = _backend.core.count_objects(np.broadcast_to(0.0, values.shape))
        except ValueError as error:
            raise FileError(str(error), None, str(self.file)) from None
        self.lines = dict(zip(data.labels or range(self.size), data.lines, strict=False))
        if similarity and not data.has_diagonal:
            data = replace(data, values=values[np.triu_indices(self.size, 1)])
        self._labels = data.labels
        self._read_metadata(None)
        self._find_color(None)
        return data

    def table(self, transpose: bool) -> Any:
        from ..io._table_files import read_table_file

        frame, lines = read_table_file(self.file)
        frame = self._read_metadata(_transposed(frame) if transpose else frame)
        if not transpose:
            self.lines = dict(zip(frame.index, lines, strict=False))
        self._labels = None if hasattr(frame.index, "step") else frame.index.tolist()
        self.size, self._columns = len(frame), frame.columns.tolist()
        return self._find_color(frame)

    def with_supplementary(self, frame: Any, names: list[str]) -> tuple[Any, list[Any]]:
        """The table with those of the columns that it lacks, and their labels in it."""
        own = {str(column): column for column in frame.columns}
        for name in [name for name in names if name not in own]:
            column = self.color if name == self._color_name else self._metadata_column(name)
            frame = frame.assign(**{name: column})
        return frame, [own.get(name, name) for name in names]

    def _read_metadata(self, frame: Any) -> Any:
        """Its first column holds the labels, whatever they look like.

        Returns the table, labelled by its own column of that name if it had no labels.
        """
        if self.metadata_file is None:
            return frame
        metadata = self._metadata = _labelled(read_table(self.metadata_file), None)
        return frame if frame is None else _labelled(frame, metadata.index.name or "")

    def _metadata_column(self, name: str) -> Any:
        if self._metadata is None:
            hint = near_match([name], self._columns) or ": is it in a file for --metadata?"
            raise ValueError(f"there is no column {name!r}{hint}")
        if name not in self._metadata:
            names = list(map(str, self._metadata.columns))
            hint = near_match([name], names)
            raise ValueError(
                f"{self.metadata_file} has no column {name!r}, but: {some_of(names, 30)}{hint}"
            )
        if self._labels is None:
            raise ValueError(f"{self.file} has no labels to match with {self.metadata_file}")
        rows = positions(self._labels, self._metadata.index.tolist(), f"file {self.metadata_file}")
        return self._metadata[name].iloc[rows]

    def _find_color(self, frame: Any) -> Any:
        """Returns the table, without a column of text that is there only to colour the map."""
        name = self._color_name
        if frame is not None and name in frame:
            self.color = frame[name]
            return frame if self.color.dtype.kind in "fiu" else frame.drop(columns=name)
        if name is not None:
            self.color = name if name == "cos2" else self._metadata_column(name)
        return frame
