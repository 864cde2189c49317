"""Rows and variables on a plane."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from .. import EnvfitResult, Ordination, PermutationTest, Share, Species, Variables
from ..display import Colouring, Marks, Palette, colour_scale, taxon_names
from ._arrows import Taxonomy, choose_arrows, taxa_in
from ._canvas import (
    Captions,
    columns,
    dots,
    fit_figure,
    frame,
    note_below,
    note_statistics,
    plain,
    plane,
)
from ._rows import Cloud, Ellipses, draw_marks


def individuals(
    result: Ordination,
    axes: Sequence[int] = (1, 2),
    *,
    color: Any = None,
    shape: Any = None,
    palette: Palette = None,
    ellipses: Ellipses | None = None,
    hulls: bool = False,
    labels: bool | None = None,
    min_cos2: float = 0,
    tests: Iterable[PermutationTest] = (),
    proportion: Share | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draws the map of the rows, with any supplementary rows and categories.

    Parameters
    ----------
    result
        Any map.
    axes
        The two to show, counted from 1.
    color
        "cos2", the name of a supplementary column, or a value for each row, matched by label if it
        has labels. Numbers get a colour scale, and anything else makes up to 28 groups. A row
        without a value is grey.
    shape
        The same for a second factor, with up to 8 groups.
    palette
        The name of a Matplotlib colormap, a list of colours, or a dictionary from groups to
        colours. The default suits colour-blind readers.
    ellipses
        For each colour's group of over 3 rows. True draws one that would hold 95% of a normal
        cloud, and "mean" the 95% confidence region of its mean. By default True, unless `hulls`.
    hulls
        Whether to draw the convex hull of each group.
    labels
        Whether to name the rows, the outermost 300 at most. By default, only up to 60 are named.
        A name that finds no free place is left out.
    min_cos2
        Rows with a smaller cos² on this plane are faint, and have no name.
    tests
        Their statistics and p-values are written above the map.
    proportion
        The share in the axes' titles, as in `pcoa`.
    ax
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> table = ordinate.read_table("examples/decathlon.csv")
    >>> fit = ordinate.pca(table, supplementary=["Rank", "Points", "Competition"])
    >>> ax = ordinate.plot.individuals(fit, color=table["Competition"], ellipses="mean")
    >>> ax.get_xlabel()
    'PC1 (32.7%)'
    """
    if min_cos2 and not hasattr(result, "cos2"):
        raise ValueError(f"min_cos2 needs a cos², which a {type(result).__name__} lacks")
    sheet = _Sheet(result, axes, proportion, ax)
    sheet.draw_rows(color, shape, palette, min_cos2)
    return sheet.finish(sheet.result.marks(), ellipses, hulls, labels, tests)


def biplot(
    result: Ordination,
    axes: Sequence[int] = (1, 2),
    *,
    variables: Variables | EnvfitResult | Species | None = None,
    arrows: int = 10,
    taxonomy: Taxonomy = None,
    color: Any = None,
    shape: Any = None,
    palette: Palette = None,
    ellipses: Ellipses | None = None,
    hulls: bool = False,
    labels: bool | None = None,
    min_cos2: float = 0,
    tests: Iterable[PermutationTest] = (),
    proportion: Share | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draws the rows, and the variables as arrows that are all stretched by one factor.

    Parameters
    ----------
    result, axes, color, shape, palette, ellipses, hulls, labels, tests, proportion, ax
        As for `individuals`.
    variables
        From `project_variables`, `envfit` or `species_scores`. A PCoA or an MDS needs them. An
        arrow of `envfit` is as long as its correlation, and species are points.
    arrows
        How many of each kind to draw: the longest, or the most abundant species.
    taxonomy
        Names for the variables: a file for `read_taxonomy`, or a dictionary.
    min_cos2
        Variables with a smaller cos² on this plane are left out, and such rows are faint.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> counts = ordinate.read_table("examples/mites.csv")
    >>> fit = ordinate.pcoa(counts, 2, metric="braycurtis")
    >>> ax = ordinate.plot.biplot(fit, variables=fit.project_variables(counts), arrows=5)
    >>> len(ax.patches)
    5
    """
    sheet, taxa = _Sheet(result, axes, proportion, ax), taxa_in(taxonomy)
    result, chosen = sheet.result, sheet.chosen
    sets = choose_arrows(result, variables, chosen, "coordinates", arrows, min_cos2, taxa)
    reach, stretch, keys = np.quantile(np.hypot(*result.coordinates[:, chosen].T), 0.95), 0.0, []
    for own in (own for own in sets if len(own.tips)):
        longest = np.hypot(*own.tips[0])
        stretch = stretch or 0.85 * reach / longest
        # In other units, the later sets could be any length.
        keys += own.draw(sheet.ax, sheet.captions, min(stretch, reach / longest))
    sheet.remarks += [own.remark() for own in sets]
    marks = result.marks(variables)
    if marks and marks[-1].kind == "species":
        kind, names, at = marks.pop()
        marks.append(Marks(kind, taxon_names((names or [])[:arrows], taxa), at[:arrows]))
        sheet.remarks.append(f"{arrows:,} of {len(at):,} species" * (arrows < len(at)))
    sheet.draw_rows(color, shape, palette, min_cos2 if hasattr(result, "cos2") else 0)
    sheet.keys += keys
    return sheet.finish(marks, ellipses, hulls, labels, tests)


def correlation_circle(
    result: Ordination,
    axes: Sequence[int] = (1, 2),
    *,
    variables: Variables | EnvfitResult | None = None,
    arrows: int = 10,
    taxonomy: Taxonomy = None,
    min_cos2: float = 0,
    proportion: Share | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draws each variable's correlations with two axes. Supplementary ones are dashed.

    Parameters
    ----------
    result, axes, variables, arrows, taxonomy, min_cos2, proportion, ax
        As for `biplot`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> table = ordinate.read_table("examples/decathlon.csv")
    >>> fit = ordinate.pca(table, supplementary=["Rank", "Points", "Competition"])
    >>> ax = ordinate.plot.correlation_circle(fit, (1, 3), min_cos2=0.5)
    >>> ax.get_ylabel()
    'PC3 (14.0%)'
    """
    result = result.with_axes(max(axes, default=0))
    chosen, taxa = columns(result, axes), taxa_in(taxonomy)
    sets = choose_arrows(result, variables, chosen, "correlations", arrows, min_cos2, taxa)
    ax, captions = plane(result, chosen, proportion, frame(ax, (6, 6))), Captions()
    ax.add_patch(Circle((0, 0), 1, fill=False, edgecolor="0.6", linewidth=0.8))
    keys = [key for own in sets for key in own.draw(ax, captions)]
    ax.set_aspect("equal", adjustable="box")
    ax.set(xlim=(-1.3, 1.3), ylim=(-1.3, 1.3))
    if keys:
        ax.legend(handles=keys, frameon=False, fontsize=9, loc="upper left")
    note_below((own.remark() for own in sets), ax)
    captions.place(ax)
    return ax


def at_positions(
    result: Ordination,
    positions: object,
    axis: int = 1,
    *,
    palette: Palette = None,
    labels: bool | None = None,
    proportion: Share | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draws the rows where they are, coloured by their coordinate on an axis.

    Parameters
    ----------
    result, labels, proportion, ax
        As for `individuals`.
    positions
        Two columns, across and then up, matched by label. If they are named as a longitude and a
        latitude, in either order, a kilometre is as long in both directions.
    axis
        Counted from 1.
    palette
        The name of a Matplotlib colormap, or a list of colours. Its middle is 0.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> fit = ordinate.pcoa([3, 4, 5], 2)
    >>> ax = ordinate.plot.at_positions(fit, {"lat": [48.9, 45.8, 43.3], "lon": [2.4, 4.8, 5.4]})
    >>> ax.get_xlabel()
    'lon'
    """
    result = result.with_axes(axis)
    [chosen], given = columns(result, [axis], 1), result.colourings(positions)
    if len(given) != 2 or any(column.groups is not None for column in given):
        raise ValueError("positions must be two columns of numbers")
    if is_geographic := {_direction(column) for column in given} == {"lon", "lat"}:
        given.sort(key=_direction, reverse=True)
    points = np.column_stack([column.values for column in given])
    is_placed, values = np.isfinite(points).all(axis=1), result.coordinates[:, chosen]
    if not is_placed.any():
        raise ValueError("no row has a position")
    is_own, ax, captions, reach = ax is None, frame(ax), Captions(), np.abs(values).max()
    look: dict[str, Any] = dots(len(points)) | {"cmap": colour_scale(palette, "RdBu_r"), "alpha": 1}
    look |= {"vmin": -reach, "vmax": reach, "c": values[is_placed]}
    look |= {"s": 2.5 * look["s"], "edgecolors": "0.3", "linewidths": 0.4 * (len(points) < 1000)}
    x, y = points[is_placed].T
    drawn = ax.scatter(x, y, **look)
    ax.figure.colorbar(drawn, ax=ax, label=result.axis_titles(proportion)[chosen], shrink=0.7)
    middle = np.radians(np.clip(y.mean(), -80, 80))
    ax.set_aspect(1 / np.cos(middle) if is_geographic else 1, adjustable="datalim")
    ax.margins(0.1)
    across, up = plain(column.title for column in given)
    ax.set(xlabel=across, ylabel=up)
    note_below([f"{np.count_nonzero(~is_placed):,} without a position"] * (not is_placed.all()), ax)
    if is_own:
        fit_figure(ax)
    Cloud(points, None, None, None, is_placed).label(result, labels, captions)
    captions.place(ax)
    return ax


def _direction(column: Colouring) -> str:
    found = re.search(
        r"(?i)(?:^|[\W_]|decimal)(lon|lng|lat)(?:g|gitude|i|itude)?(?:$|[\W_])", column.title
    )
    return found[1].lower().replace("lng", "lon") if found else ""


class _Sheet:
    """A map while it is drawn."""

    def __init__(
        self, result: Ordination, axes: Sequence[int], proportion: Share | None, ax: Axes | None
    ) -> None:
        if len(result.coordinates) == 0:
            raise ValueError("this result has no rows: draw its correlation_circle")
        self.result = result.with_axes(max(axes, default=0))
        self.axes, self.chosen = axes, columns(self.result, axes)
        self.ax = plane(self.result, self.chosen, proportion, ax)
        self.captions, self.is_own = Captions(), ax is None
        self.keys: list[Any] = []
        self.remarks: list[str] = []

    def draw_rows(self, color: Any, shape: Any, palette: Palette, min_cos2: float) -> None:
        result, points = self.result, self.result.coordinates[:, self.chosen]
        if not 0 <= min_cos2 <= 1:
            raise ValueError(f"min_cos2 must be from 0 to 1, got {min_cos2}")
        quality = result.colouring("cos2" if min_cos2 else None, self.axes)
        is_clear = np.ones(len(points), bool) if quality is None else quality.values >= min_cos2
        self.remarks.append(f"faint points have a cos² under {min_cos2:g}" * (not is_clear.all()))
        colours, shapes = result.colouring(color, self.axes), result.colouring(shape)
        self.cloud = Cloud(points, colours, shapes and shapes.as_shapes(), palette, is_clear)
        self.keys = self.cloud.draw(self.ax)

    def finish(
        self,
        marks: list[Marks],
        ellipses: Ellipses | None,
        hulls: bool,
        labels: bool | None,
        tests: Iterable[PermutationTest],
    ) -> Axes:
        ax, cloud = self.ax, self.cloud
        cloud.outline(ax, not hulls if ellipses is None else ellipses, hulls)
        self.keys += [draw_marks(ax, self.captions, own, self.chosen, cloud) for own in marks]
        cloud.label(self.result, labels, self.captions)
        note_statistics(self.result, tests, ax)
        note_below(self.remarks, ax)
        has_groups = cloud.colours is not None and cloud.colours.groups is not None
        if self.keys:
            place: dict[str, Any] = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "ncols": 3}
            if has_groups or cloud.shapes or ax.get_title("right"):
                place = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
            title = plain([cloud.colours.title])[0] if cloud.colours and has_groups else None
            # Given as they are, so that a label may start with an underscore.
            names = [key.get_label() for key in self.keys]
            ax.legend(
                self.keys, names, title=title, frameon=False, fontsize=9, alignment="left", **place
            )
        if self.is_own:
            fit_figure(ax)
        self.captions.place(ax)
        return ax
