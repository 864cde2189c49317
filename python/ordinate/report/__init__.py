"""A result as one HTML page that works offline."""

from typing import Any

import numpy as np

from .._arrays import Floats
from .._colouring import NO_VALUE, PALETTE, colouring
from .._files import needs_extra
from .._labels import Labels
from .._options import Share
from .._ordination import EigenOrdination, Ordination
from .._pca_result import PCAResult
from .._summary import axis_names, label_text

_MOST_AXES = 10


def render(result: Ordination, color: object, proportion: Share | None) -> str:
    with needs_extra("cli"):
        from jinja2 import Environment, PackageLoader

    k = min(_MOST_AXES, result.coordinates.shape[1])
    colours = colouring(result, color, list(range(min(2, k))))
    data = {
        "axes": result._axis_titles(proportion)[:k],
        "palette": PALETTE,
        "noValue": NO_VALUE,
        "colour": colours and colours._replace(values=colours.values.tolist())._asdict(),
        "tables": _tables(result, k, proportion),
    }
    loader = PackageLoader("ordinate.report", ".")
    page = Environment(loader=loader, autoescape=True).get_template("page.html")
    return page.render(
        title=result._summary(proportion).title, notes=result._notes(proportion), data=data
    )


def _tables(result: Ordination, k: int, proportion: Share | None) -> list[dict[str, Any]]:
    """Those with a `mark` are drawn on the map too."""

    def table(title: str, labels: Labels | None, values: Floats, **more: Any) -> dict[str, Any]:
        names = [label_text(label) for label in labels or range(len(values))]
        return {
            "title": title,
            "labels": names,
            "columns": axis_names(k),
            "rows": _plain(values[:, :k]),
        } | more

    tables = [table("Coordinates", result.labels, result.coordinates, mark="dot")]
    if isinstance(result, EigenOrdination):
        shares = result._share_columns(proportion)
        by_axis = np.column_stack([result.eigenvalues, *(100 * values for _, values in shares)])
        columns = ["eigenvalue", *(f"{name} (%)" for name, _ in shares)]
        tables += [
            table(
                "Eigenvalues",
                axis_names(len(by_axis)),
                by_axis,
                columns=columns,
                rows=_plain(by_axis),
            ),
            table("Contributions", result.labels, result.contributions),
            table("cos²", result.labels, result.cos2),
        ]
    if isinstance(result, PCAResult):
        active = result.variables
        tables.append(table("Variables: correlations", active.labels, active.correlations))
        tables.append(table("Variables: contributions", active.labels, active.contributions))
        if extra := result.supplementary_variables:
            tables.append(table("Supplementary variables", extra.labels, extra.correlations))
        if rows := result.supplementary_rows:
            tables.append(
                table("Supplementary rows", rows.labels, rows.coordinates, mark="triangle")
            )
        if groups := result.supplementary_categories:
            tables.append(table("Categories", groups.labels, groups.coordinates, mark="square"))
            tables.append(table("Categories: v-tests", groups.labels, groups.v_test))
    return tables


def _plain(values: Floats) -> Any:
    """Lists of numbers, each rounded to 6 digits of its own to keep the page small."""
    places = 5 - np.floor(np.log10(np.where(np.isfinite(values) & (values != 0), abs(values), 1)))
    unit = 10.0 ** places.clip(0, 300)
    return (np.round(values * unit) / unit).tolist()
