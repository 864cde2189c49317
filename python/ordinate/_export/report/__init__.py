"""A map, its figures and its tables as one HTML page that works offline."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...display import (
    MOST_GROUPS,
    NO_VALUE,
    PALETTE,
    Arrows,
    Colouring,
    LabelledTable,
    Marks,
    Palette,
    Scree,
    colour_scale,
    short_labels,
    taxon_names,
)
from ...extras import needs_extra
from ..files import text_file
from ..tables import FORMULA

_MOST_AXES = 10
_MOST_CELLS = 200_000  # A table past this keeps only its first columns.
_MOST_ARROWS = 300
_MOST_SPECIES = 25


class Choices(NamedTuple):
    """The columns that can colour and shape the map, and the titles of those that do at first."""

    columns: list[Colouring]
    color: str | None
    shape: str | None


class Report(NamedTuple):
    heading: list[str]  # The title, the methods, and any notes.
    tables: list[LabelledTable]
    axes: list[str]
    marks: list[Marks]
    arrows: list[Arrows]
    scree: Scree | None
    choices: Choices
    taxonomy: Mapping[Any, Any] | None

    def write(self, path: str, axes: Sequence[int], palette: Palette) -> None:
        with needs_extra("cli"):
            from jinja2 import Environment, PackageLoader
            from plotly.offline import get_plotlyjs

        titles, store = self.axes[:_MOST_AXES], _Store(self.taxonomy)
        if tuple(axes) != (1, 2) and not all(1 <= axis <= len(titles) for axis in axes):
            raise ValueError(f"a report's axes must be from 1 to {len(titles)}, got {tuple(axes)}")
        columns, color, shape = self.choices
        data = {
            "axes": titles,
            "shown": [axis - 1 for axis in axes if axis <= len(titles)],
            "look": {"plain": PALETTE[0], "noValue": NO_VALUE, "mostGroups": MOST_GROUPS},
            "tables": [_table(table, store) for table in self.tables],
            "marks": [_marks(marks, store) for marks in self.marks],
            "arrows": [_arrows(own, store) for own in self.arrows if own.correlations is not None],
            "scree": self.scree and _plain(self.scree),
            "columns": [
                _column(own, palette if own.title == color else None, store) for own in columns
            ],
            "formula": FORMULA,
            "color": color,
            "shape": shape,
            "labels": store.labels,
        }
        environment = Environment(loader=PackageLoader(__name__, "."), autoescape=True)
        environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        page = environment.get_template("page.html")
        with text_file(path) as file:
            contents = {"data": data, "arrays": store.arrays, "plotly": get_plotlyjs()}
            file.writelines(page.generate(heading=self.heading, **contents))


class _Store:
    """What is large. The page decodes an array only when it is needed."""

    def __init__(self, taxonomy: Mapping[Any, Any] | None) -> None:
        self.taxonomy = taxonomy
        self.arrays: list[str] = []
        self.labels: list[list[str]] = []

    def array(self, values: Any) -> int:
        self.arrays.append(b64encode(np.asarray(values, "<f8").tobytes("F")).decode())
        return len(self.arrays) - 1

    def names(self, names: list[str]) -> int:
        if names not in self.labels:
            self.labels.append(names)
        return self.labels.index(names)


def _table(table: LabelledTable, store: _Store) -> dict[str, Any]:
    count = max(_MOST_AXES, _MOST_CELLS // len(table.values))
    values = table.values[:, :count]
    texts = {j: values[:, j].tolist() for j, top in enumerate(values[0]) if isinstance(top, str)}
    return {
        "name": table.name,
        "title": table.title,
        "corner": table.corner,
        "labels": store.names(table.row_names()),
        "columns": table.column_names()[:count],
        "width": len(table.columns),
        "shares": list(table.shares[:count]),
        "texts": texts,
        "array": store.array(np.where(np.isin(range(values.shape[1]), list(texts)), 0, values)),
    }


def _marks(marks: Marks, store: _Store) -> dict[str, Any]:
    rows = slice(_MOST_SPECIES if marks.kind == "species" else None)
    values = store.array(marks.coordinates[rows, :_MOST_AXES])
    names = taxon_names(marks.names()[rows], store.taxonomy if marks.kind == "species" else None)
    return {"kind": marks.kind, "labels": store.names(names), "array": values}


def _arrows(arrows: Arrows, store: _Store) -> dict[str, Any]:
    """Of very many, the longest on each axis."""
    tips = arrows.correlations[:, :_MOST_AXES]
    kept = np.unique(np.argsort(-np.abs(tips), axis=0)[:_MOST_ARROWS]).tolist()
    names = taxon_names([arrows.labels[j] if arrows.labels else j for j in kept], store.taxonomy)
    return {
        "kind": arrows.kind,
        "colour": arrows.colour,
        "isDashed": arrows.is_dashed,
        "labels": store.names(names),
        "short": short_labels(names, 24),
        "total": int(np.count_nonzero(np.nan_to_num(tips).any(axis=1))),
        "array": store.array(tips[kept]),
    }


def _column(column: Colouring, palette: Palette, store: _Store) -> dict[str, Any]:
    own: dict[str, Any] = {"title": column.title, "array": store.array(column.values)}
    if column.groups is not None:
        legend = short_labels(column.groups[:MOST_GROUPS])
        return own | {"groups": column.groups, "legend": legend, "colours": column.colours(palette)}
    if palette is not None:
        channels = colour_scale(palette)(np.linspace(0, 1, 17), bytes=True)
        own["scale"] = [[k / 16, f"rgb({r},{g},{b})"] for k, (r, g, b, _) in enumerate(channels)]
    return own


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {name: _plain(field) for name, field in value._asdict().items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value.tolist() if isinstance(value, np.ndarray) else value
