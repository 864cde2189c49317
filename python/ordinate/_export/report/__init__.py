"""A map and its tables as one HTML page that works offline."""

from typing import Any

import numpy as np

from ...display import NO_VALUE, PALETTE, Colouring, Note, axis_names
from ...extras import needs_extra
from ..tables import LabelledTable

_MOST_AXES = 10


def render(
    title: str,
    notes: list[Note],
    axes: list[str],
    tables: list[LabelledTable],
    colours: Colouring | None,
) -> str:
    with needs_extra("cli"):
        from jinja2 import Environment, PackageLoader

    axes = axes[:_MOST_AXES]
    data = {
        "axes": axes,
        "palette": PALETTE,
        "noValue": NO_VALUE,
        "colour": colours and colours._replace(values=colours.values.tolist())._asdict(),
        "tables": [
            {
                "title": table.title,
                "labels": table.row_names(),
                "columns": (table.columns or axis_names(len(axes)))[:_MOST_AXES],
                "rows": _plain(table.values[:, :_MOST_AXES]),
                "mark": table.mark,
            }
            for table in tables
        ],
    }
    page = Environment(loader=PackageLoader(__name__, "."), autoescape=True).get_template(
        "page.html"
    )
    return page.render(title=title, notes=[note.worded() for note in notes], data=data)


def _plain(values: Any) -> Any:
    """Lists of numbers, each rounded to 6 digits of its own to keep the page small."""
    places = 5 - np.floor(np.log10(np.where(np.isfinite(values) & (values != 0), abs(values), 1)))
    unit = 10.0 ** places.clip(0, 300)
    return (np.round(values * unit) / unit).tolist()
