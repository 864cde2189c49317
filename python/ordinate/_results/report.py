"""What a map gives to its report."""

from collections.abc import Mapping
from typing import Any

from .._export.report import Choices, Report
from .._input.labels import positions
from .._options import Share
from ..display import Colouring, LabelledTable


def report_of(
    result: Any,
    heading: list[str],
    tables: list[LabelledTable],
    proportion: Share | None,
    variables: object,
    choices: Choices,
    taxonomy: Mapping[Any, Any] | None,
) -> Report:
    drawn = result.marks(variables), result.arrow_sets(variables), result.scree_bars(proportion)
    return Report(heading, tables, result.axis_titles(proportion), *drawn, choices, taxonomy)


def choices_of(result: Any, metadata: object, color: Any, shape: Any) -> Choices:
    """What its reader can colour and shape the map by. The last two are columns, or names."""
    given = [] if metadata is None else result.colourings(metadata)
    columns: dict[str, Colouring] = {own.title: own for own in result._own_colourings() + given}

    def choose(column: Any, default_title: str) -> str | None:
        if column is None:
            return None
        if isinstance(column, str) and column != "cos2":
            positions([column], list(columns), "columns of the metadata")
            return column
        found = result.colouring(column, (1,))
        if isinstance(column, str):
            return str(found.title)  # The page works it out for the axes that it shows.
        title = found.title or default_title
        columns[title] = found._replace(title=title)
        return title

    chosen = choose(color, "colour"), choose(shape, "shape")
    if chosen[1] in columns:
        columns[chosen[1]].as_shapes()  # It refuses too many.
    return Choices(list(columns.values()), *chosen)
