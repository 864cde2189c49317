"""What all figures share: their frame, and labels that keep clear of each other."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import textalloc
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .. import EigenOrdination, InputError, MDSResult, Ordination, PermutationTest, Share
from ..display import SHARES_LEFT_OUT, short_labels

type Floats = NDArray[np.float64]

LABEL_SIZE = 8
MANY_POINTS = 5000
_LONGEST_CAPTION = 28
_MOST_AVOIDED = 100


def frame(ax: Axes | None, size: tuple[float, float] = (7.2, 5.6)) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(figsize=size, layout="constrained")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def fit_figure(ax: Axes) -> None:
    """Gives the frame the shape of its contents, and room around it for what stands outside."""
    figure = ax.get_figure(root=True)
    assert figure is not None
    figure.draw_without_rendering()
    around = figure.get_size_inches() - np.divide(ax.get_window_extent().size, figure.dpi)
    width, height = ax.dataLim.size
    ratio = np.clip(float(ax.get_aspect()) * height / width if width > 0 else 1, 0.55, 1.6)
    figure.set_size_inches(*(around + np.array([1, ratio]) * 5.6 / max(ratio, 0.85)))


def columns(result: Ordination, axes: Sequence[int], count: int | None = 2) -> list[int]:
    k = result.coordinates.shape[1]
    if k == 1 and count == 2:
        raise InputError("a figure of a plane needs two axes, and this result has one", "more_axes")
    if len(axes) != (count or len(axes)) or not all(1 <= axis <= k for axis in axes):
        raise ValueError(f"axes must be {count or 'some'} of the result's 1 to {k}, got {axes}")
    return [axis - 1 for axis in axes]


def note_missing_shares(result: Ordination, proportion: Share | None, ax: Axes) -> None:
    if isinstance(result, EigenOrdination) and not result.shares(proportion):
        ax.set_title(
            SHARES_LEFT_OUT.worded().replace(". ", ".\n"),
            loc="left",
            fontsize=LABEL_SIZE,
            color="0.4",
        )


def plane(result: Ordination, chosen: list[int], proportion: Share | None, ax: Axes | None) -> Axes:
    titles = result.axis_titles(proportion)
    note_missing_shares(result, proportion, ax := frame(ax))
    ax.set(xlabel=titles[chosen[0]], ylabel=titles[chosen[1]])
    ax.set_aspect("equal", adjustable="datalim")
    ax.margins(0.08)
    for line in ax.axhline, ax.axvline:
        line(0, color="0.85", linewidth=0.8, zorder=0)
    return ax


def note_statistics(result: Ordination, tests: Iterable[PermutationTest], ax: Axes) -> None:
    """Above the frame, where they cover no point."""
    lines = [f"Stress {result.stress:.3g}"] if isinstance(result, MDSResult) else []
    lines += [line.replace("$", r"\$") for test in tests for line in test.captions()]
    if lines:
        below = "\n" * 2 * bool(ax.get_title("left"))
        ax.set_title("\n".join(lines) + below, loc="right", fontsize=9)


def note_below(texts: Iterable[str], ax: Axes) -> None:
    """What the figure leaves out."""
    if text := "; ".join(filter(None, texts)):
        place: dict[str, Any] = {"xycoords": ("axes fraction", ax.xaxis.label), "va": "top"}
        look: dict[str, Any] = {"fontsize": LABEL_SIZE, "color": "0.4", "ha": "center"}
        ax.annotate(text, (0.5, 0), (0, -3), textcoords="offset points", **place, **look)


def plain(labels: Iterable[object], most: int = 30) -> list[str]:
    """Short but distinct. Matplotlib would read text between dollar signs as a formula."""
    return [text.replace("$", r"\$") for text in short_labels(labels, most)]


def dots(count: int) -> dict[str, Any]:
    """Smaller and fainter as they crowd."""
    return {
        "s": float(np.clip(1500 / count**0.7, 0.6, 30)),
        "alpha": float(np.clip(8 / count**0.3, 0.3, 0.9)),
        "linewidths": 0,
        "rasterized": count > MANY_POINTS,
    }


class Captions:
    """Labels are placed together, once the figure's layout is final. The first have priority."""

    def __init__(self) -> None:
        self._items: list[tuple[float, float, str, str]] = []
        self._arrows: list[Floats] = []
        self._others: list[Floats] = []

    def add(
        self, points: Floats, labels: Iterable[object], colour: str, *, arrows: bool = False
    ) -> None:
        texts = plain(labels, _LONGEST_CAPTION)
        self._items += [(x, y, text, colour) for (x, y), text in zip(points, texts, strict=True)]
        if arrows:
            self._arrows += list(points)

    def avoid(self, points: Floats) -> None:
        """Unless they are so many that no label would find room."""
        self._others += list(points) * (len(points) <= _MOST_AVOIDED)

    def place(self, ax: Axes) -> None:
        if not self._items:
            return
        figure = ax.get_figure(root=True)
        assert figure is not None
        figure.draw_without_rendering()
        x, y, texts, colours = (list(field) for field in zip(*self._items, strict=True))
        shafts: Any = [[[0, tip[axis]] for tip in self._arrows] or None for axis in (0, 1)]
        textalloc.allocate(
            ax,
            x,
            y,
            texts,
            x_scatter=x + [point[0] for point in self._others],
            y_scatter=y + [point[1] for point in self._others],
            x_lines=shafts[0],
            y_lines=shafts[1],
            textsize=LABEL_SIZE,
            textcolor=colours,
            linecolor="0.55",
            linewidth=0.5,
            margin=0.006,
            min_distance=0.012,
            max_distance=0.17,
            nbr_candidates=500,
            draw_all=False,
            plot_kwargs={"scalex": False, "scaley": False},
        )
