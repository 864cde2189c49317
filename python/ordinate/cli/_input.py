"""A command's data, with the metadata and colours that go with it."""

from pathlib import Path
from typing import Any

from ..io import Metadata, chosen, read_distances, read_table_file
from ._flags import as_flag

_FOR_ANY = "header", "labels", "drop", "sheet"
_FOR_TABLES = "transpose", "blank_is_zero", "drop_empty"
_FOR_DISTANCES = "similarity", "symmetrize", "clip_negative"


class Input:
    def __init__(self, options: dict[str, Any]) -> None:
        """From the command's parameters, by name."""
        self.file: Path = options["file"]
        self.files = [self.file, options["metadata"], options["labels"]]
        self.size = 0
        self.description = ""
        self.lines: dict[object, int] = {}  # Of each row, by its label.
        self.color: Any = None
        self._options = options
        self._labels: Any = None
        self._columns: list[Any] = []
        self._left_out: dict[str, Any] = {}

    def _given(self, *names: str) -> dict[str, Any]:
        """`header` and `transpose` have three states, and the other flags two."""
        values = {name: self._options.get(name) for name in names}
        return {
            name: value
            for name, value in values.items()
            if value or (value is False and name in ("header", "transpose"))
        }

    def distances_or_table(self) -> Any:
        if self._options["metric"]:
            for name in self._given(*_FOR_DISTANCES):
                raise ValueError(
                    f"{as_flag(name)} is for a square matrix, and --metric for a table"
                )
            return self.table()
        for name in self._given(*_FOR_TABLES, "categorical"):
            raise ValueError(f"{as_flag(name)} is for a table, which needs --metric")
        data = read_distances(self.file, **self._given(*_FOR_ANY, *_FOR_DISTANCES))
        self.size, self.description = data.size, data.description
        self.lines = dict(zip(data.labels or range(self.size), data.lines, strict=False))
        self._labels, self._metadata = data.labels, Metadata(self._options["metadata"])
        self._find_color(None)
        return data

    def table(self) -> Any:
        found = read_table_file(self.file, **self._given(*_FOR_ANY, *_FOR_TABLES))
        self.description, self._left_out = found.frame.attrs["description"], found.left_out
        self._metadata = Metadata(self._options["metadata"])
        frame = self._metadata.labelled(found.frame)
        if frame is not found.frame:
            self.description += f'; labels from "{frame.index.name}", as in the metadata'
        self.lines = dict(zip(frame.index, found.lines, strict=False))
        self._labels = None if hasattr(frame.index, "step") else frame.index.tolist()
        self.size, self._columns = len(frame), found.names
        if categorical := self._options.get("categorical"):
            frame, names = self.with_columns(frame, categorical)
            frame = frame.astype(dict.fromkeys(names, "category"))
        return self._find_color(frame)

    def with_columns(self, frame: Any, specs: list[str]) -> tuple[Any, list[Any]]:
        """The table with those of the columns that it lacks, and their labels in it."""
        about = [] if self._metadata.frame is None else list(self._metadata.frame)
        known = [*self._columns, *about]
        names = list(dict.fromkeys(known[j] for j in chosen(specs, known)))
        for name in [name for name in names if name not in frame]:
            is_color = name == self._options["color"] and self.color is not None
            frame = frame.assign(**{name: self.color if is_color else self._column(name)})
        return frame, names

    def _column(self, name: str) -> Any:
        if name in self._left_out:
            return self._left_out[name]()
        return self._metadata.column(name, self._labels, self._columns)

    def _find_color(self, frame: Any) -> Any:
        """Returns the table, without a column of text that is there only to colour the map."""
        name = self._options["color"]
        if frame is not None and name in frame:
            self.color = frame[name]
            if self.color.dtype.kind not in "fiu":
                self.description += f'; "{name}" only colours the map'
                return frame.drop(columns=name)
        elif name is not None:
            self.color = name if name == "cos2" else self._column(name)
        return frame
