"""A command's data, with the metadata and colours that go with it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..io import Metadata, read_distances, read_table_with_lines
from ._flags import worded


class Input:
    def __init__(
        self, file: Path, metadata: Path | None, color: str | None, categorical: list[str]
    ) -> None:
        self.file = file
        self.metadata_file = metadata
        self.size = 0
        self.lines: dict[object, int] = {}  # Of each row, by its label.
        self.color: Any = None
        self._color_name = color
        self._categorical = categorical
        self._labels: Any = None
        self._columns: list[Any] = []

    def distances_or_table(
        self, metric: str | None, similarity: str | None, transpose: bool
    ) -> Any:
        if metric:
            return self.table(transpose)
        if transpose or self._categorical:
            raise ValueError("--transpose and --categorical are for a table, which needs --metric")
        data = read_distances(self.file)
        try:
            self.size = data.size
        except ValueError as error:
            raise ValueError(f"{self.file}: {worded(error)}") from None
        self.lines = dict(zip(data.labels or range(self.size), data.lines, strict=False))
        if similarity and not data.has_diagonal:
            data = replace(data, values=data.values[np.triu_indices(self.size, 1)])
        self._labels, self._metadata = data.labels, Metadata(self.metadata_file)
        self._find_color(None)
        return data

    def table(self, transpose: bool) -> Any:
        frame, lines = read_table_with_lines(self.file, transpose)
        self._metadata = Metadata(self.metadata_file)
        frame = self._metadata.labelled(frame)
        self.lines = dict(zip(frame.index, lines, strict=False))
        self._labels = None if hasattr(frame.index, "step") else frame.index.tolist()
        self.size, self._columns = len(frame), frame.columns.tolist()
        if self._categorical:
            frame, names = self.with_columns(frame, self._categorical)
            frame = frame.astype(dict.fromkeys(names, "category"))
        return self._find_color(frame)

    def with_columns(self, frame: Any, names: list[str]) -> tuple[Any, list[Any]]:
        """The table with those of the columns that it lacks, and their labels in it."""
        own = {str(column): column for column in frame.columns}
        for name in [name for name in names if name not in own]:
            column = (
                self.color
                if name == self._color_name and self.color is not None
                else self._column(name)
            )
            frame = frame.assign(**{name: column})
        return frame, [own.get(name, name) for name in names]

    def _column(self, name: str) -> Any:
        return self._metadata.column(name, self._labels, self._columns)

    def _find_color(self, frame: Any) -> Any:
        """Returns the table, without a column of text that is there only to colour the map."""
        name = self._color_name
        if frame is not None and name in frame:
            self.color = frame[name]
            return frame if self.color.dtype.kind in "fiu" else frame.drop(columns=name)
        if name is not None:
            self.color = name if name == "cos2" else self._column(name)
        return frame
