"""Figures that help to judge a map."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .. import EigenOrdination, Ordination, PCAResult, RegressionResult, Share, pairwise_distances
from ..display import MOST_BARS, PALETTE, Bars, taxon_names
from ._arrows import Taxonomy, taxa_in
from ._canvas import columns, dots, frame, note_missing_shares, plain

_OBJECTS_IN_SHEPARD = 500


def _percent(share: float, _: object) -> str:
    return f"{100 * share:.3g}%"


def scree(result: Ordination, *, proportion: Share | None = None, ax: Axes | None = None) -> Axes:
    """Draws the shares of the first 20 axes, and of the 10 most negative eigenvalues.

    With the whole spectrum, it marks where each rule cuts. A regression has its shares of both
    tables, and any curve of cross-validation. Canonical correlations are drawn as they are.

    Parameters
    ----------
    result, proportion, ax
        As for `individuals`, but not an MDS.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> table = ordinate.read_table("examples/decathlon.csv").iloc[:, :10]
    >>> len(ordinate.plot.scree(ordinate.pca(table)).patches)
    10
    """
    if (shown := result.scree_bars(proportion)) is None:
        raise TypeError("a scree plot needs eigenvalues, which an MDS lacks: see its stress")
    note_missing_shares(result, proportion, ax := frame(ax, (6.4, 4.2)))
    is_paired = bool(shown.curves)
    for side, (name, numbers, heights, colour) in enumerate(shown.bars):
        width, shift = (0.4, 0.4 * side - 0.2) if is_paired else (0.8, 0)
        ax.bar(numbers + shift, heights, width, color=colour, label=name)
    for name, numbers, heights, colour in shown.curves:
        ax.plot(numbers, heights, ".-", color=colour, label=name)
    count = max(own.axes.max(initial=0) for own in (*shown.bars, *shown.curves))
    ax.set(xlabel="Axis", ylabel=shown.title, xlim=(0.4, count + 0.6))
    ax.xaxis.set_major_locator(MaxNLocator(MOST_BARS + 1, integer=True, min_n_ticks=1))
    if shown.is_share:
        ax.yaxis.set_major_formatter(_percent)
    if shown.negative:
        _draw_negative(ax, shown.negative, count)
    for (kept, rules, colour), style in zip(shown.cuts, ["--", ":", "-."] * 3, strict=False):
        place = kept + 0.5 if kept <= count else np.nan  # Beyond the bars.
        ax.axvline(place, color=colour, ls=style, label=f"{kept}: {rules}")
    if shown.cuts:
        ax.legend(title="Axes kept", loc="upper right", fontsize=9, alignment="left", framealpha=1)
    elif is_paired:
        ax.set_ylim(max(-0.5, min(0, ax.get_ylim()[0])), 1.02)
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4, fontsize=9, frameon=False)
    return ax


def _draw_negative(ax: Axes, bars: Bars, count: int) -> None:
    """They are the last of the axes, and stand after a gap."""
    numbers, places = np.arange(1, count + 1), count + 2 + np.arange(len(bars.axes))
    clear = max(bar.get_height() for bar in ax.containers[-1][-6:] or ax.containers[0][-1:]) * (
        len(places) < 6
    )
    ax.bar(places, bars.heights, color=bars.colour)
    ax.axhline(0, color="0.3", linewidth=0.8)
    look: dict[str, Any] = {"ha": "right", "color": "0.4", "fontsize": 9}
    ax.annotate(bars.name, (places[-1] + 0.4, clear), (0, 4), textcoords="offset points", **look)
    step = 1 if count + len(places) <= MOST_BARS + 1 else 2
    back = -max(step, step * len(str(bars.axes[-1])) // 2 + (bars.axes[-1] > 99))
    ax.set_xticks([*numbers[::step], *places[::back]], [*numbers[::step], *bars.axes[::back]])
    ax.set_xlim(0.4, places[-1] + 0.6)


def contributions(
    result: EigenOrdination | RegressionResult,
    axes: Sequence[int] = (1,),
    *,
    of: Literal["variables", "rows"] | None = None,
    taxonomy: Taxonomy = None,
    ax: Axes | None = None,
) -> Axes:
    """Draws the 20 largest contributions to some axes.

    Parameters
    ----------
    result, taxonomy, ax
        As for `biplot`.
    axes
        Counted from 1. Several are weighted by their eigenvalues.
    of
        By default "variables" for a PCA or a regression, and else "rows".

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> table = ordinate.read_table("examples/decathlon.csv").iloc[:, :10]
    >>> ax = ordinate.plot.contributions(ordinate.pca(table), (1,))
    >>> ax.get_yticklabels()[0].get_text()
    '100m'
    """
    if not isinstance(result, EigenOrdination | RegressionResult):
        raise TypeError(f"a {type(result).__name__} has no contributions")
    chosen = columns(result, axes, None)
    variables = result.variables if isinstance(result, PCAResult | RegressionResult) else None
    if of not in (None, "rows", "variables") or (of == "variables" and variables is None):
        raise ValueError(f'of must be "rows", or "variables" for a PCA or a regression, got {of!r}')
    source: Any = result if of == "rows" or variables is None else variables
    shares = np.average(source.contributions[:, chosen], 1, result.eigenvalues[chosen])
    top = np.argsort(-shares, kind="stable")[:MOST_BARS]
    ax = frame(ax, (5.6, 1.4 + 0.22 * len(top)))
    ax.barh(range(len(top)), shares[top], color=PALETTE[0])
    names = [source.labels[i] if source.labels else i for i in top.tolist()]
    ax.set_yticks(range(len(top)), plain(taxon_names(names, taxa_in(taxonomy))))
    ax.set_ylim(len(top) - 0.4, -0.6)
    ax.axvline(1 / len(shares), color=PALETTE[1], linestyle="--", label="if all were equal")
    ax.xaxis.set_major_formatter(_percent)
    ax.set_xlabel(
        f"Contribution to {'axis' if len(axes) == 1 else 'axes'} {', '.join(map(str, axes))}"
    )
    ax.legend(loc="lower right", fontsize=9, frameon=False)
    return ax


def shepard(result: Ordination, distances: object, *, ax: Axes | None = None) -> Axes:
    """Draws the distances in the map against the input's, among at most 500 objects.

    Parameters
    ----------
    result, ax
        As for `individuals`.
    distances
        Those of all its objects, matched by label.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> roads = ordinate.read_distances("examples/eurodist.csv")
    >>> ordinate.plot.shepard(ordinate.mds(roads), roads).get_xlabel()
    'Input distance'
    """
    objects = np.sort(
        np.random.default_rng(0).permutation(len(result.coordinates))[:_OBJECTS_IN_SHEPARD]
    )
    inputs = result.input_distances(distances, objects.tolist())
    seen = ~np.isnan(inputs)
    inputs, lengths = (
        inputs[seen],
        pairwise_distances(result.coordinates[objects], "euclidean")[seen],
    )

    ax = frame(ax, (5.4, 5))
    ax.scatter(inputs, lengths, color=PALETTE[0], **dots(len(inputs)))
    if getattr(result, "kind", None) == "ordinal":
        from scipy.optimize import isotonic_regression

        rising = np.lexsort((lengths, inputs))
        fit = isotonic_regression(lengths[rising]).x
        ax.step(inputs[rising], fit, where="post", color=PALETTE[1], label="monotone fit")
    else:
        ax.axline((0, 0), slope=1, color=PALETTE[1], linewidth=1, label="equal distances")
        ax.set_aspect("equal", adjustable="datalim")
    stress = f" (stress {result.stress:.3g})" if hasattr(result, "stress") else ""
    ax.set(xlabel="Input distance", ylabel=f"Distance in the map{stress}")
    ax.legend(loc="upper left", fontsize=9, frameon=False)
    return ax
