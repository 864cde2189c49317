"""A PCA's tables on rotated axes."""

from dataclasses import replace
from typing import Any

import numpy as np

from .._errors import InputError
from .._input.arrays import Floats
from .._options import Execution
from .points import Rows
from .supplementary import place_categories, place_variables


def shared_out(quality: Any, coordinates: Floats) -> Floats:
    """Rotated axes are oblique among the rows. So their cos² divide up what they show together."""
    squares = np.square(coordinates, dtype=float)
    totals = squares.sum(axis=1, keepdims=True)
    return np.asarray(quality * squares / np.where(totals > 0, totals, 1))


def with_varimax(fit: Any, running: Execution) -> Any:
    """Of a PCAResult, in float64."""
    fields = fit._axes_model._core.varimax(fit._exact("eigenvalues"), running)
    turn = fields.pop("turn")
    coordinates, shares = fit.coordinates @ turn, fields["eigenvalues"] / fit.total_inertia
    before, after = (np.square(a, dtype=float).sum(axis=1) for a in (fit.coordinates, coordinates))
    if fit.rotation is not None:
        fields["rotation"] = fit.rotation @ fields["rotation"]
    turned = replace(
        fit,
        coordinates=np.asfortranarray(coordinates),
        proportion_explained=shares,
        cumulative_proportion=shares.cumsum(),
        squared_norms=fit.squared_norms
        * np.divide(after, before, np.ones_like(after), where=before > 0),
        mean=fit._exact("mean"),
        scale=fit._exact("scale"),
        _unrounded=None,
        _spectrum=None,
        **fields,
    )
    return replace(turned, **_supplementary(fit, turned._axes(), turn, running))


def _supplementary(fit: Any, axes: Any, turn: Floats, running: Execution) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if rows := fit.supplementary_rows:
        coordinates = rows.coordinates @ turn
        cos2 = shared_out(rows.cos2.sum(axis=1, keepdims=True), coordinates)
        found["supplementary_rows"] = Rows(rows.labels, coordinates, cos2)
    check_columns_kept(fit)
    if fit._quantities:
        found["supplementary_variables"] = place_variables(
            axes, fit.labels, fit._quantities, running
        )
    if fit._factors:
        cos2 = fit.supplementary_categories._cos2
        groups = place_categories(axes, fit._factors, "")
        if not isinstance(cos2, str):
            cos2 = shared_out(cos2.sum(axis=1, keepdims=True), groups.coordinates)
        found["supplementary_categories"] = replace(groups, _cos2=cos2)
    return found


def check_columns_kept(fit: Any) -> None:
    has_columns = fit.supplementary_variables or fit.supplementary_categories
    if has_columns and not (fit._quantities or fit._factors):
        raise InputError("this result was stored without its supplementary columns: fit it again")
