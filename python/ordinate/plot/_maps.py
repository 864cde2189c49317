"""Rows and variables on a plane of two axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Ellipse, FancyArrowPatch

from .. import Ordination, PCAResult, Share, Variables, symmetric_eigen
from ..display import NO_VALUE, PALETTE, Colouring
from ._canvas import Captions, Floats, columns, dots, plain, plane

_MOST_LABELS = 60
_MOST_LABELS_IN_COMPANY = 20
_MOST_ARROWS = 25
_MOST_GROUPS = 28
_MARKERS = "os^D"
_BLUE, _, _GREEN, _PURPLE = PALETTE[:4]


def individuals(
    result: Ordination,
    axes: Sequence[int] = (1, 2),
    *,
    color: Any = None,
    ellipses: bool = True,
    labels: bool | None = None,
    proportion: Share | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The map of the rows, with any supplementary rows and categories.

    `color` is "cos2", or a value for each row. Text makes groups, each with an ellipse that would
    hold 95% of a normal cloud. By default up to 60 rows are labelled, or 20 beside groups
    or arrows.
    """
    chosen = columns(result, axes)
    ax, captions = plane(result, chosen, proportion, ax), Captions()
    colours = result.colouring(color, axes)
    _draw_rows(ax, captions, result, chosen, colours, ellipses, labels)
    _finish(ax, captions, colours)
    return ax


def correlation_circle(
    result: Ordination,
    axes: Sequence[int] = (1, 2),
    *,
    variables: Variables | None = None,
    proportion: Share | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each variable's correlations with two axes: the 25 strongest, if there are more.

    `variables`, from `project_variables`, are drawn as supplementary. A PCoA or MDS needs them.
    """
    chosen = columns(result, axes)
    sets = _variable_sets(result, variables)
    ax, captions = plane(result, chosen, proportion, ax), Captions()
    ax.add_patch(Circle((0, 0), 1, fill=False, edgecolor="0.6", linewidth=0.8))
    for group, is_extra in sets:
        _draw_arrows(ax, captions, group, group.correlations[:, chosen], is_extra)
    ax.set_aspect("equal", adjustable="box")
    ax.set(xlim=(-1.25, 1.25), ylim=(-1.25, 1.25))
    _finish(ax, captions)
    return ax


def biplot(
    result: Ordination,
    axes: Sequence[int] = (1, 2),
    *,
    variables: Variables | None = None,
    color: Any = None,
    ellipses: bool = True,
    labels: bool | None = None,
    proportion: Share | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The rows of `individuals` with the variables as arrows, all stretched by one factor."""
    chosen = columns(result, axes)
    sets = _variable_sets(result, variables)
    ax, captions = plane(result, chosen, proportion, ax), Captions()
    reach = np.quantile(np.hypot(*result.coordinates[:, chosen].T), 0.95)
    longest = np.hypot(*sets[0][0].coordinates[:, chosen].T).max() or 1
    for group, is_extra in sets:
        tips = group.coordinates[:, chosen] * (reach / longest)
        if is_extra:  # In other units, they could be any length.
            tips /= max(1, np.hypot(*tips.T).max() / (1.2 * reach))
        _draw_arrows(ax, captions, group, tips, is_extra)
    colours = result.colouring(color, axes)
    _draw_rows(ax, captions, result, chosen, colours, ellipses, labels)
    _finish(ax, captions, colours)
    return ax


def _variable_sets(result: Ordination, given: Variables | None) -> list[tuple[Variables, bool]]:
    """Each with whether it is supplementary."""
    if isinstance(result, PCAResult):
        extra = [group for group in (result.supplementary_variables, given) if group is not None]
        return [(result.variables, False), *((group, True) for group in extra)]
    if given is None:
        raise ValueError(
            "this result has no variables: pass variables=result.project_variables(...)"
        )
    return [(given, False)]


def _draw_arrows(
    ax: Axes, captions: Captions, group: Variables, tips: Floats, is_extra: bool
) -> None:
    lengths = np.nan_to_num(np.hypot(*tips.T))
    kept = [j for j in np.argsort(-lengths, kind="stable")[:_MOST_ARROWS] if lengths[j] > 0]
    colour = _BLUE if is_extra else "0.15"
    style: Any = "--" if is_extra else "-"
    for j in kept:
        look = {"arrowstyle": "-|>", "mutation_scale": 9, "shrinkA": 0, "shrinkB": 0, "zorder": 3}
        ax.add_patch(FancyArrowPatch((0, 0), tuple(tips[j]), color=colour, linestyle=style, **look))  # type: ignore[arg-type]
    ax.update_datalim(tips[kept])
    ax.autoscale_view()
    if is_extra:
        ax.add_line(Line2D([], [], color=colour, linestyle=style, label="supplementary variable"))
    names = [group.labels[j] if group.labels else j for j in kept]
    captions.add(tips[kept], names, colour, arrows=True)


def _draw_rows(
    ax: Axes,
    captions: Captions,
    result: Ordination,
    chosen: list[int],
    colours: Colouring | None,
    ellipses: bool,
    labels: bool | None,
) -> None:
    points = result.coordinates[:, chosen]
    style = dots(len(points))
    if colours is None:
        ax.scatter(*points.T, color=_BLUE, **style)
    elif colours.groups is None:
        scale = colormaps["viridis"].with_extremes(bad=NO_VALUE)
        drawn = ax.scatter(
            points[:, 0], points[:, 1], c=colours.values, cmap=scale, plotnonfinite=True, **style
        )
        bar = ax.figure.colorbar(drawn, ax=ax, label=plain(colours.title), shrink=0.7)
        bar.solids.set_alpha(1)  # type: ignore[union-attr]
    else:
        _draw_groups(ax, points, colours, style, ellipses)

    if isinstance(result, PCAResult):
        for extra, name, marker, colour in (
            (result.supplementary_categories, "category", "s", _PURPLE),
            (result.supplementary_rows, "supplementary row", "^", _GREEN),
        ):
            if extra is not None:
                at = extra.coordinates[:, chosen]
                ax.scatter(
                    at[:, 0],
                    at[:, 1],
                    45,
                    marker=marker,
                    fc="white",
                    ec=colour,
                    lw=1.5,
                    label=name,
                    zorder=3,
                )
                if len(at) <= _MOST_LABELS:
                    names = [n[1] if name == "category" else n for n in extra.labels or ()]  # type: ignore[index]
                    captions.add(at, names, colour)
    most = _MOST_LABELS_IN_COMPANY if ax.patches else _MOST_LABELS
    if labels or (labels is None and result.labels and len(points) <= most):
        outermost = np.argsort(-np.hypot(*points.T))[:300]
        captions.add(
            points[outermost], [result.labels[i] if result.labels else i for i in outermost], "0.4"
        )


def _draw_groups(
    ax: Axes, points: Floats, colours: Colouring, style: dict[str, Any], ellipses: bool
) -> None:
    names = colours.groups or []
    if len(names) > _MOST_GROUPS:
        raise ValueError(
            f"color has {len(names):,} groups, and at most {_MOST_GROUPS} can be told apart"
        )
    if (colours.values < 0).any():
        ax.scatter(*points[colours.values < 0].T, color=NO_VALUE, label="(missing)", **style)
    for number, name in enumerate(names):
        members = points[colours.values == number]
        turn, place = divmod(number, len(PALETTE))
        # A legend leaves out a label that starts with an underscore.
        label = "\u200b" * name.startswith("_") + plain(name)
        ax.scatter(*members.T, color=PALETTE[place], marker=_MARKERS[turn], label=label, **style)
        if ellipses and len(members) > 3:
            spread = symmetric_eigen(np.cov(members.T))
            width, height = 2 * np.sqrt(-2 * np.log(0.05) * spread.eigenvalues.clip(0))
            angle = np.degrees(np.arctan2(*spread.eigenvectors[::-1, 0]))
            centre = tuple(members.mean(axis=0))
            ax.add_patch(Ellipse(centre, width, height, angle=angle, fill=False, ec=PALETTE[place]))


def _finish(ax: Axes, captions: Captions, colours: Colouring | None = None) -> None:
    entries = list(zip(*ax.get_legend_handles_labels(), strict=True))
    if entries:
        entries.sort(key=lambda entry: entry[1].startswith("supplementary"))
        place: dict[str, Any] = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "ncols": 3}
        if colours and colours.groups:
            place = {"loc": "upper left", "bbox_to_anchor": (1, 1), "title": plain(colours.title)}
        handles, names = zip(*entries, strict=True)
        legend = ax.legend(handles, names, frameon=False, fontsize=9, alignment="left", **place)
        for handle in legend.legend_handles:
            if handle is not None and hasattr(handle, "set_sizes"):
                handle.set(sizes=[35], alpha=1)
    captions.place(ax)
