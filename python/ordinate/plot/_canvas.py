"""What all figures share: their frame, and labels that keep clear of each other."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import textalloc
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .. import EigenOrdination, Ordination, PermutationTest, Share
from ..display import SHARES_LEFT_OUT, short_label

type Floats = NDArray[np.float64]

LABEL_SIZE = 8
MANY_POINTS = 5000


def frame(ax: Axes | None, size: tuple[float, float] = (6.4, 5.2)) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(figsize=size, layout="constrained")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def columns(result: Ordination, axes: Sequence[int], count: int | None = 2) -> list[int]:
    k = result.coordinates.shape[1]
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
    ax = frame(ax)
    note_missing_shares(result, proportion, ax)
    ax.set(xlabel=titles[chosen[0]], ylabel=titles[chosen[1]])
    ax.set_aspect("equal", adjustable="datalim")
    ax.margins(0.1)
    for line in ax.axhline, ax.axvline:
        line(0, color="0.85", linewidth=0.8, zorder=0)
    return ax


def note_tests(tests: Iterable[PermutationTest], ax: Axes) -> None:
    """Above the frame, where they cover no point."""
    lines = [line.replace("$", r"\$") for test in tests for line in test.captions()]
    if lines:
        below = "\n" * 2 * bool(ax.get_title("left"))
        ax.set_title("\n".join(lines) + below, loc="right", fontsize=9)


def plain(label: object) -> str:
    """Matplotlib would read text between dollar signs as a formula."""
    return short_label(label).replace("$", r"\$")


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

    def add(
        self, points: Floats, labels: Sequence[object], colour: str, *, arrows: bool = False
    ) -> None:
        self._items += [
            (x, y, plain(text), colour) for (x, y), text in zip(points, labels, strict=True)
        ]
        if arrows:
            self._arrows += list(points)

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
            x_scatter=x,
            y_scatter=y,
            x_lines=shafts[0],
            y_lines=shafts[1],
            textsize=LABEL_SIZE,
            textcolor=colours,
            linecolor="0.7",
            linewidth=0.5,
            margin=0.004,
            min_distance=0.008,
            draw_all=False,
            plot_kwargs={"scalex": False, "scaley": False},
        )
