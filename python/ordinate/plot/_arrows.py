"""Variables as arrows: which are drawn, and what they are called."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from .. import EnvfitResult, Ordination, read_taxonomy
from ..display import Arrows, taxon_names
from ._canvas import Captions, Floats

type Taxonomy = str | PathLike[str] | Mapping[Any, Any] | None


class Chosen(NamedTuple):
    """The arrows of one set that are drawn, the longest first."""

    of: Arrows
    names: list[str]
    tips: Floats
    total: int

    def draw(self, ax: Axes, captions: Captions, stretch: float = 1) -> list[Any]:
        """Returns any entry for the legend."""
        tips, colour = stretch * self.tips, self.of.colour
        line: Any = "--" if self.of.is_dashed else "-"
        look = {"arrowstyle": "-|>", "mutation_scale": 9, "shrinkA": 0, "shrinkB": 0, "zorder": 3}
        for tip in tips:
            ax.add_patch(FancyArrowPatch((0, 0), tuple(tip), color=colour, linestyle=line, **look))  # type: ignore[arg-type]
        ax.update_datalim(tips)
        ax.autoscale_view()
        captions.add(tips, self.names, colour, arrows=True)
        return [Line2D([], [], color=colour, ls=line, label=self.of.kind)] * bool(
            self.of.kind and len(tips)
        )

    def remark(self) -> str:
        what = (self.of.kind or "variable").replace("variable", "variables")
        return f"{len(self.tips):,} of {self.total:,} {what}" * (len(self.tips) < self.total)


def choose_arrows(
    result: Ordination,
    variables: Any,
    chosen: list[int],
    field: str,
    count: int,
    min_cos2: float,
    taxonomy: Mapping[Any, Any] | None,
) -> list[Chosen]:
    """`field` has the tips."""
    if isinstance(variables, EnvfitResult) and set(variables.axes) != {k + 1 for k in chosen}:
        raise ValueError(f"the variables were fitted to axes {variables.axes}: draw those")
    if count < 0:
        raise ValueError(f"arrows must be 0 or more, got {count}")
    sets = result.arrow_sets(variables)
    if not sets and variables is None:
        raise ValueError(
            "this result has no variables: pass variables=result.project_variables(...)"
        )
    found = []
    for arrows in (own for own in sets if getattr(own, field) is not None):
        tips = getattr(arrows, field)[:, chosen]
        lengths = np.nan_to_num(np.hypot(*tips.T))
        is_shown = lengths > 0
        if arrows.correlations is not None:
            is_shown &= np.square(arrows.correlations[:, chosen]).sum(axis=1) >= min_cos2
        kept = [j for j in np.argsort(-lengths, kind="stable").tolist() if is_shown[j]][:count]
        names = taxon_names([arrows.labels[j] if arrows.labels else j for j in kept], taxonomy)
        found.append(Chosen(arrows, names, tips[kept], int(np.count_nonzero(lengths))))
    return found


def taxa_in(taxonomy: Taxonomy) -> Mapping[Any, Any] | None:
    if isinstance(taxonomy, str | PathLike):
        return read_taxonomy(taxonomy)
    return None if taxonomy is None else dict(taxonomy)
