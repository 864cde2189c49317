"""Which variables and categories go with each axis."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._backend import core
from .._input.arrays import Array, Floats
from .._input.labels import Labels
from .._options import Execution
from ..display import ROWS_SHOWN, Note, Summary, label_text
from .points import Variables
from .supplementary import Axes, Factor
from .tabulated import Tabulated, add_table

_KINDS = {"variable": "correlation", "factor": "r2", "category": "estimate"}
_AXES_SHOWN = 3


@dataclass(frozen=True, eq=False, repr=False)
class AxisDescription(Tabulated):
    """From `describe_axes`. It is `Tabulated`, with an entry for each link between an axis and a
    column.

    Attributes
    ----------
    axis
        Counted from 1.
    kind, labels
        "variable", "factor" (a variable of categories) or "category", whose label is a pair.
    value
        A variable's correlation, a factor's R², or a category's centroid less the plain mean of
        those of its factor.
    p_value, alpha
        Each one's, and the most that they may be.

    Examples
    --------
    >>> table = ordinate.read_table("examples/decathlon.csv")
    >>> fit = ordinate.pca(table, 3, supplementary=["Rank", "Points", "Competition"])
    >>> links = fit.describe_axes(alpha=0.01)
    >>> bool(links.p_value.max() <= 0.01)
    True
    """

    _NAME = "description"

    alpha: float
    axis: Array
    kind: tuple[str, ...]
    labels: Labels
    value: Floats
    p_value: Floats

    def summary(self) -> Summary:
        # The first three axes that have any links. Of a long list it has both ends.
        summary, (_, labels, columns) = Summary(self._title()), self._table()
        axes = np.unique(self.axis)
        for axis in axes[:_AXES_SHOWN]:
            for kind, statistic in _KINDS.items():
                at = np.flatnonzero((self.axis == axis) & (columns["kind"] == kind))
                title = f"axis {axis}: {kind}"
                if len(at) > 2 * ROWS_SHOWN:
                    title += f", both ends of {len(at):,}"
                    at = np.delete(at, slice(ROWS_SHOWN, -ROWS_SHOWN))
                if len(at):
                    shown = {statistic: self.value[at], "p_value": self.p_value[at]}
                    add_table(summary, title, [labels[i] for i in at.tolist()], shown)
        if more := axes[_AXES_SHOWN:].size:
            summary.add_notes([Note(f"... and {more:,} more {'axis' if more == 1 else 'axes'}")])
        return summary

    def _title(self) -> str:
        links = "What goes" if self.labels else "Nothing goes"
        return f"{links} with the axes at p ≤ {self.alpha:g}"

    def _table(self) -> tuple[str, Labels, dict[str, Array]]:
        columns = {"axis": self.axis, "kind": np.array(self.kind, str), "value": self.value}
        return "label", list(map(label_text, self.labels)), columns | {"p_value": self.p_value}


def describe(
    axes: Axes,
    rows: int,
    variables: list[Variables],
    factors: list[Factor],
    alpha: float,
    running: Execution,
) -> AxisDescription:
    """`rows` counts those that have a weight."""
    names = [name for some in variables for name in some.labels or range(len(some.correlations))]
    none = np.empty((0, axes.coordinates.shape[1]))
    correlations = np.vstack([none, *(some.correlations for some in variables)])
    counts = [
        np.full(len(some.correlations), float(rows)) if some._counts is None else some._counts
        for some in variables
    ]
    groups = [numbers for _, _, numbers in factors]
    arguments = correlations, np.concatenate([[], *counts]), groups, axes.weights, alpha, running
    of_variables, of_factors, of_groups = core.describe_axes(axes.coordinates, *arguments)
    links: list[Any] = [
        *((k, "variable", names[j], *rest) for k, j, _, *rest in of_variables),
        *((k, "factor", factors[j][0], *rest) for k, j, _, *rest in of_factors),
        *(
            (k, "category", (factors[j][0], factors[j][1][i]), *rest)
            for k, j, i, *rest in of_groups
        ),
    ]
    links.sort(key=lambda link: link[0])
    axis, kind, labels, value, p_value = zip(*links, strict=True) if links else [()] * 5
    return AxisDescription(
        alpha, np.array(axis, int) + 1, kind, labels, np.array(value), np.array(p_value)
    )
