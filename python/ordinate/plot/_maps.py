"""Rows and variables on a plane of two axes."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Ellipse, FancyArrowPatch

from .. import (
    CanonicalResult,
    ConstrainedResult,
    EnvfitResult,
    Ordination,
    PCAResult,
    PermutationTest,
    RegressionResult,
    Share,
    Species,
    Variables,
    symmetric_eigen,
)
from ..display import NO_VALUE, PALETTE, Colouring
from ._canvas import Captions, Floats, columns, dots, note_tests, plain, plane

_MOST_LABELS = 60
_MOST_LABELS_IN_COMPANY = 20
_MOST_ARROWS = 25
_MOST_GROUPS = 28
_MARKERS = "os^D"
_BLUE = PALETTE[0]
_MARKS = {"category": "s", "supplementary row": "^", "species": "X"}
_SUPPLEMENTARY = "supplementary variable"
_RESPONSE = "variable of the table"
_OF_Y = "variable of y"


class _Arrows(NamedTuple):
    labels: Any
    tips: Floats
    extra: str = ""  # What the legend calls them, if they are not the main ones.


def individuals(
    result: Ordination,
    axes: Sequence[int] = (1, 2),
    *,
    color: Any = None,
    ellipses: bool = True,
    labels: bool | None = None,
    tests: Iterable[PermutationTest] = (),
    proportion: Share | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The map of the rows, with any supplementary rows and categories.

    `color` is "cos2", or a value for each row. Text makes groups, each with an ellipse that would
    hold 95% of a normal cloud. By default up to 60 rows are labelled, or 20 beside groups
    or arrows. The statistics and p-values of `tests` are written above it.
    """
    result = _with_rows(result, axes)
    chosen = columns(result, axes)
    ax, captions = plane(result, chosen, proportion, ax), Captions()
    colours = result.colouring(color, axes)
    _draw_rows(ax, captions, result, chosen, colours, ellipses, labels)
    note_tests(tests, ax)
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
    result = result.with_axes(max(axes, default=0))
    chosen = columns(result, axes)
    sets = _arrow_sets(result, variables, chosen, "correlations")
    ax, captions = plane(result, chosen, proportion, ax), Captions()
    ax.add_patch(Circle((0, 0), 1, fill=False, edgecolor="0.6", linewidth=0.8))
    for arrows in sets:
        _draw_arrows(ax, captions, arrows)
    ax.set_aspect("equal", adjustable="box")
    ax.set(xlim=(-1.25, 1.25), ylim=(-1.25, 1.25))
    _finish(ax, captions)
    return ax


def biplot(
    result: Ordination,
    axes: Sequence[int] = (1, 2),
    *,
    variables: Variables | EnvfitResult | Species | None = None,
    color: Any = None,
    ellipses: bool = True,
    labels: bool | None = None,
    tests: Iterable[PermutationTest] = (),
    proportion: Share | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The rows of `individuals` with the variables as arrows, all stretched by one factor.

    `variables` come from `project_variables`, `envfit` or `species_scores`. An arrow of `envfit`
    is as long as its correlation, and species are points: the 25 with the largest totals.
    """
    result = _with_rows(result, axes)
    chosen = columns(result, axes)
    sets = _arrow_sets(result, variables, chosen, "coordinates")
    ax, captions = plane(result, chosen, proportion, ax), Captions()
    reach = np.quantile(np.hypot(*result.coordinates[:, chosen].T), 0.95)
    stretch = 0.0
    for arrows in sets:
        longest = np.nan_to_num(np.hypot(*arrows.tips.T)).max(initial=0)
        stretch = stretch or (longest and reach / longest)
        # In other units, the supplementary ones could be any length.
        factor = min(stretch, 1.2 * reach / longest) if longest else 0
        _draw_arrows(ax, captions, arrows._replace(tips=factor * arrows.tips))
    if isinstance(variables, EnvfitResult) and (groups := variables.centroids):
        _draw_marks(ax, captions, "category", groups.labels, groups.coordinates[:, chosen])
    if isinstance(variables, Species):
        kept = np.argsort(-variables.totals, kind="stable")[:_MOST_ARROWS]
        kept = kept[variables.totals[kept] > 0]
        names = [variables.labels[j] if variables.labels else j for j in kept]
        _draw_marks(ax, captions, "species", names, variables.coordinates[kept][:, chosen])
    colours = result.colouring(color, axes)
    _draw_rows(ax, captions, result, chosen, colours, ellipses, labels)
    note_tests(tests, ax)
    _finish(ax, captions, colours)
    return ax


def _with_rows(result: Ordination, axes: Sequence[int]) -> Ordination:
    if len(result.coordinates) == 0:
        raise ValueError("this result has no rows: draw its correlation_circle")
    return result.with_axes(max(axes, default=0))


def _arrow_sets(result: Ordination, given: Any, chosen: list[int], field: str) -> list[_Arrows]:
    """`field` is that of variables to draw."""

    def of(group: Variables, extra: str) -> _Arrows:
        return _Arrows(group.labels, getattr(group, field)[:, chosen], extra)

    sets = []
    if isinstance(result, PCAResult):
        sets.append(of(result.variables, ""))
        if result.supplementary_variables is not None:
            sets.append(of(result.supplementary_variables, _SUPPLEMENTARY))
    elif isinstance(result, RegressionResult | CanonicalResult):
        y = result.y_cross_variables if isinstance(result, CanonicalResult) else result.y_variables
        field = "correlations"  # The two tables need not have the same units.
        sets += [of(result.variables, ""), of(y, _OF_Y)]
    elif isinstance(result, ConstrainedResult):
        sets.append(_Arrows(result.arrows.labels, result.arrows.coordinates[:, chosen]))
        if hasattr(result, "loadings") and field == "coordinates":
            spreads = (
                result.to_pandas("loadings").iloc[:, chosen] * result.eigenvalues[chosen] ** 0.5
            )
            tips = spreads.to_numpy() / (np.hypot(*spreads.to_numpy().T).max() or 1)
            sets.append(_Arrows(spreads.index.tolist(), tips, _RESPONSE))
    elif given is None:
        raise ValueError(
            "this result has no variables: pass variables=result.project_variables(...)"
        )
    extra = _SUPPLEMENTARY if sets else ""
    if isinstance(given, EnvfitResult):
        if sorted(given.axes) != sorted(k + 1 for k in chosen):
            raise ValueError(f"the variables were fitted to axes {given.axes}: draw those")
        tips = given.arrows[:, [given.axes.index(k + 1) for k in chosen]]
        sets.append(_Arrows(given.variables, tips * np.sqrt(given.r2)[:, None], extra))
    elif given is not None and not isinstance(given, Species):
        sets.append(of(given, extra))
    return sets


def _draw_marks(ax: Axes, captions: Captions, kind: str, labels: Any, at: Floats) -> None:
    """In grey, which no group has."""
    look: dict[str, Any] = {"fc": "white", "ec": "0.25", "lw": 1.3, "zorder": 3}
    ax.scatter(at[:, 0], at[:, 1], 45, marker=_MARKS[kind], label=kind, **look)
    if len(at) <= _MOST_LABELS:
        captions.add(
            at, list(map(_category_name, labels)) if kind == "category" else labels, "0.25"
        )


def _category_name(label: tuple[object, object]) -> object:
    """Without its variable, if it means something alone."""
    says_little = not isinstance(label[1], str) or label[1].lower() in (
        "yes",
        "no",
        "true",
        "false",
    )
    return label if says_little else label[1]


def _draw_arrows(ax: Axes, captions: Captions, arrows: _Arrows) -> None:
    labels, tips, extra = arrows
    lengths = np.nan_to_num(np.hypot(*tips.T))
    kept = [j for j in np.argsort(-lengths, kind="stable")[:_MOST_ARROWS] if lengths[j] > 0]
    colour = "#8B1A1A" if extra == _OF_Y else _BLUE if extra else "0.15"  # No group has that red.
    style: Any = "-" if extra in ("", _OF_Y) else "--"
    for j in kept:
        look = {"arrowstyle": "-|>", "mutation_scale": 9, "shrinkA": 0, "shrinkB": 0, "zorder": 3}
        ax.add_patch(FancyArrowPatch((0, 0), tuple(tips[j]), color=colour, linestyle=style, **look))  # type: ignore[arg-type]
    ax.update_datalim(tips[kept])
    ax.autoscale_view()
    if extra:
        ax.add_line(Line2D([], [], color=colour, linestyle=style, label=extra))
    names = [labels[j] if labels else j for j in kept]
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

    for field, kind in (
        ("supplementary_categories", "category"),
        ("centroids", "category"),
        ("supplementary_rows", "supplementary row"),
    ):
        if (extra := getattr(result, field, None)) is not None and len(extra.coordinates):
            _draw_marks(ax, captions, kind, extra.labels, extra.coordinates[:, chosen])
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
        entries.sort(key=lambda entry: entry[1] in (*_MARKS, _SUPPLEMENTARY, _RESPONSE, _OF_Y))
        place: dict[str, Any] = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "ncols": 3}
        if colours and colours.groups:
            place = {"loc": "upper left", "bbox_to_anchor": (1, 1), "title": plain(colours.title)}
        elif ax.get_title("right"):
            place |= {"loc": "upper center", "bbox_to_anchor": (0.5, -0.11)}
        handles, names = zip(*entries, strict=True)
        legend = ax.legend(handles, names, frameon=False, fontsize=9, alignment="left", **place)
        for handle in legend.legend_handles:
            if handle is not None and hasattr(handle, "set_sizes"):
                handle.set(sizes=[35], alpha=1)
    captions.place(ax)
