"""The rows as points, with their groups' outlines and the legend."""

from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse, Polygon

from .. import Ordination, symmetric_eigen
from ..display import MOST_GROUPS, NO_VALUE, PALETTE, Colouring, Marks, Palette, colour_scale
from ._canvas import Captions, Floats, dots, plain

type Ellipses = bool | Literal["mean"]

_MOST_LABELS = 60
_MOST_LABELS_IF_ASKED = 300
_SHAPES = "os^DvP*<"
_MARKS = {"category": "s", "supplementary row": "^", "species": "X"}
_FAINT = 0.15


class Cloud(NamedTuple):
    points: Floats
    colours: Colouring | None
    shapes: Colouring | None
    palette: Palette
    is_clear: Any  # For each row, whether it passes the threshold on cos².

    def draw(self, ax: Axes) -> list[Any]:
        """Returns the entries of the legend."""
        colours, shapes = self.colours, self.shapes
        everyone, entries = np.ones(len(self.points), bool), []
        if colours is None:
            own = Colouring("", (), [""]).colours(self.palette)[0]
            self._scatter(ax, everyone, color=own)
        elif colours.groups is None:
            self._draw_quantity(ax, colours)
        else:
            entries = self._draw_groups(ax, colours)
        if shapes is not None:
            entries += [Line2D([], [], ls="", label=" ")] * bool(entries)
            entries += [Line2D([], [], ls="", label=f" {name}") for name in plain([shapes.title])]
            names = zip(plain(shapes.groups or ()), _SHAPES, strict=False)
            entries += [_key(name, "0.35", marker) for name, marker in names]
            entries += [_key("(missing)", "0.35", "X")] * bool((shapes.values < 0).any())
        return entries

    def outline(self, ax: Axes, ellipses: Ellipses, hulls: bool) -> None:
        """Of each group of the colours."""
        if ellipses not in (True, False, "mean"):
            raise ValueError(f'ellipses must be True, False or "mean", got {ellipses!r}')
        if self.colours is None or self.colours.groups is None:
            return
        for number, colour in enumerate(self.colours.colours(self.palette)):
            members = self.points[self.colours.values == number]
            if ellipses and len(members) > 3:
                ax.add_patch(_ellipse(members, ellipses == "mean", colour))
            if hulls and len(members) > 1:
                look: dict[str, Any] = {"fc": (colour, 0.1), "ec": colour, "lw": 0.8, "zorder": 0.5}
                ax.add_patch(Polygon(_hull(members), **look))
        ax.autoscale_view()

    def label(self, result: Ordination, labels: bool | None, captions: Captions) -> None:
        shown = np.flatnonzero(self.is_clear)
        if labels or (labels is None and result.labels and len(shown) <= _MOST_LABELS):
            shown = shown[np.argsort(-np.hypot(*self.points[shown].T))][:_MOST_LABELS_IF_ASKED]
            names = [result.labels[i] if result.labels else i for i in shown.tolist()]
            captions.add(self.points[shown], names, "0.4")
        else:
            captions.avoid(self.points)

    def _draw_quantity(self, ax: Axes, colours: Colouring) -> None:
        known = colours.values[np.isfinite(colours.values)]
        low, high = (known.min(), known.max()) if len(known) else (0, 1)
        look = {"cmap": colour_scale(self.palette), "vmin": low, "vmax": high}
        everyone = np.ones(len(self.points), bool)
        drawn = self._scatter(ax, everyone, colours.values, plotnonfinite=True, **look)
        scale = ScalarMappable(drawn.norm, drawn.cmap)
        below_legend = ax.inset_axes((1.04, 0, 0.03, 0.5))
        ax.figure.colorbar(scale, below_legend, label=plain([colours.title])[0])

    def _draw_groups(self, ax: Axes, colours: Colouring) -> list[Any]:
        colours.check_count("color", MOST_GROUPS)
        entries = []
        named = zip(plain(colours.groups or ()), colours.colours(self.palette), strict=True)
        for number, (name, colour) in enumerate(named):
            # Past the palette, colours alone are hard to tell apart.
            marker = "o" if self.shapes else _SHAPES[number // len(PALETTE)]
            self._scatter(ax, colours.values == number, color=colour, marker=marker)
            entries.append(_key(name, colour, marker))
        if (colours.values < 0).any():
            self._scatter(ax, colours.values < 0, color=NO_VALUE, zorder=0.9)
            entries.append(_key("(missing)", NO_VALUE, "o"))
        return entries

    def _scatter(self, ax: Axes, members: Any, values: Any = None, **look: Any) -> Any:
        style, shapes = dots(len(self.points)) | look, self.shapes
        for place in [0] if shapes is None else np.unique(shapes.values[members]):
            own = members if shapes is None else members & (shapes.values == place)
            if shapes is not None:
                style["marker"] = "X" if place < 0 else _SHAPES[place]
            x, y = self.points[own].T
            drawn = ax.scatter(x, y, c=None if values is None else values[own], **style)
            if not self.is_clear[own].all():
                drawn.set_alpha(np.where(self.is_clear[own], style["alpha"], _FAINT).tolist())
        return drawn if members.any() else None


def draw_marks(ax: Axes, captions: Captions, marks: Marks, chosen: list[int], cloud: Cloud) -> Any:
    """In grey, which no group has, but a group's own centre takes its colour.

    Returns its entry in the legend.
    """
    at = marks.coordinates[:, chosen]
    own: dict[tuple[str, ...], str] = {}
    if marks.kind == "category" and (colours := cloud.colours) and colours.groups:
        named = zip(colours.groups, colours.colours(cloud.palette), strict=True)
        own = {(colours.title, name): colour for name, colour in named}
    edges = (
        [own.get(tuple(map(str, label)), "0.25") for label in marks.labels or ()] if own else "0.25"
    )
    marker: Any = _MARKS[marks.kind]
    ax.scatter(at[:, 0], at[:, 1], 50, marker=marker, fc="white", ec=edges, lw=1.4, zorder=3)
    if len(at) <= _MOST_LABELS:
        captions.add(at, marks.names(), "0.1")
    return Line2D([], [], ls="", marker=marker, mfc="white", mec="0.25", mew=1.4, label=marks.kind)


def _key(name: str, colour: str, marker: str) -> Line2D:
    return Line2D([], [], ls="", marker=marker, color=colour, mew=0, ms=7, label=name)


def _ellipse(members: Floats, is_of_mean: bool, colour: str) -> Ellipse:
    """It holds 95% of a normal cloud, or is Hotelling's 95% confidence region of its mean."""
    n = len(members)
    square = (n - 1) / n * (0.05 ** (-2 / (n - 2)) - 1) if is_of_mean else -2 * np.log(0.05)
    spread = symmetric_eigen(np.cov(members.T))
    width, height = 2 * np.sqrt(square * spread.eigenvalues.clip(0))
    angle = np.degrees(np.arctan2(*spread.eigenvectors[::-1, 0]))
    inside = (colour, 0.12 * is_of_mean)
    return Ellipse(tuple(members.mean(axis=0)), width, height, angle=angle, fc=inside, ec=colour)


def _hull(members: Floats) -> Floats:
    from scipy.spatial import ConvexHull, QhullError

    try:
        return np.asarray(members[ConvexHull(members).vertices])
    except QhullError:  # They lie on a line.
        return members[np.lexsort(members.T)[[0, -1]]]
