"""Figures that help to judge a map."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .. import (
    CanonicalResult,
    EigenOrdination,
    InputError,
    Ordination,
    PCAResult,
    RegressionResult,
    Share,
    compare_rules,
    pairwise_distances,
)
from ..display import PALETTE
from ._canvas import columns, dots, frame, note_missing_shares, plain

_MOST_BARS = 20
_MOST_NEGATIVE_BARS = 10
_OBJECTS_IN_SHEPARD = 500


def _percent(share: float, _: object) -> str:
    return f"{100 * share:.3g}%"


def _if_known(result: EigenOrdination, field: str) -> Any:
    try:
        return getattr(result, field, None)
    except InputError:
        return None


def scree(result: Ordination, *, proportion: Share | None = None, ax: Axes | None = None) -> Axes:
    """The shares of the first 20 axes, and of the 10 most negative eigenvalues that are known.

    With the whole spectrum, it marks where each rule cuts. A regression has its shares of both
    tables, and any curve of cross-validation. Canonical correlations are drawn as they are.
    """
    if isinstance(result, RegressionResult | CanonicalResult):
        return _scree_of_two_tables(result, frame(ax, (6.4, 4.2)))
    if not isinstance(result, EigenOrdination):
        raise TypeError("a scree plot needs the eigenvalues of a PCA or PCoA")
    shares = result.shares(proportion)
    spectrum, lowest = _if_known(result, "spectrum"), _if_known(result, "min_eigenvalue") or 0.0
    values = np.append(result.eigenvalues, lowest) if spectrum is None else spectrum
    positive, negative = values[values > 0][:_MOST_BARS], values[values < 0][-_MOST_NEGATIVE_BARS:]
    shift = -lowest if shares and shares.of == "cailliez-pages" else 0.0
    unit = shares.values[0] / (values[0] + shift) if shares else 1.0

    ax = frame(ax, (6.4, 4.2))
    note_missing_shares(result, proportion, ax)
    numbers = np.arange(1, len(positive) + 1)
    colours = np.where(numbers <= len(result.eigenvalues), PALETTE[0], "#A9C7DA").tolist()
    ax.bar(numbers, unit * (positive + shift), color=colours)
    # The negative ones are the last of the n, and stand after a gap.
    places = len(positive) + 2 + np.arange(len(negative))
    if len(negative):
        ax.bar(places, unit * negative, color="0.6")
        ax.axhline(0, color="0.3", linewidth=0.8)
        ax.annotate(
            "negative eigenvalues",
            (places[-1] + 0.4, 0),
            (0, 4),
            textcoords="offset points",
            ha="right",
            color="0.4",
            fontsize=9,
        )
    last = len(result.coordinates) - np.arange(len(negative))[::-1]
    step = 1 if len(positive) + len(negative) <= _MOST_BARS + 1 else 2
    spacing = (
        step * len(str(len(result.coordinates))) // 2 if len(result.coordinates) > 99 else step
    )
    ax.set_xticks([*numbers[::step], *places[::-spacing]], [*numbers[::step], *last[::-spacing]])
    ax.set(xlabel="Axis", xlim=(0.4, max([len(positive), *places]) + 0.6))
    ax.set_ylabel(f"Share of {shares.total}" if shares else "Eigenvalue")
    if shares:
        ax.yaxis.set_major_formatter(_percent)
    if spectrum is None:
        return ax
    cuts: dict[int, list[str]] = {}
    rules = compare_rules(result)
    for name, count in zip(rules.names(), rules.n_components.tolist(), strict=True):
        cuts.setdefault(count, []).append(name)
    styles = zip(sorted(cuts), [*PALETTE[1:], "0.5"], ["--", ":", "-."] * 3, strict=False)
    for count, colour, style in styles:
        place = count + 0.5 if count <= len(positive) else np.nan  # Beyond the bars.
        ax.axvline(place, color=colour, ls=style, label=f"{count}: {', '.join(cuts[count])}")
    ax.legend(title="Axes kept", loc="upper right", fontsize=9, alignment="left", framealpha=1)
    return ax


def _scree_of_two_tables(result: RegressionResult | CanonicalResult, ax: Axes) -> Axes:
    ax.set_xlabel("Axis")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if isinstance(result, CanonicalResult):
        shown = result.correlations[:_MOST_BARS]
        ax.bar(np.arange(1, len(shown) + 1), shown, color=PALETTE[0])
        ax.set(ylabel="Canonical correlation", ylim=(0, 1))
        return ax
    numbers = np.arange(1, result.n_components + 1)
    ax.bar(numbers - 0.2, result.proportion_explained, 0.4, color="0.7", label="of x")
    ax.bar(numbers + 0.2, result.y_proportion_explained, 0.4, color=PALETTE[0], label="of y")
    ax.plot(numbers, result.y_proportion_explained.cumsum(), ".-", c=PALETTE[0], label="R² so far")
    if errors := result.cross_validation:
        q2 = errors.q2[1:]
        ax.plot(np.arange(1, len(q2) + 1), q2, ".-", c=PALETTE[1], label="Q², cross-validated")
        ax.set_ylim(max(-0.5, min(0, q2.min() - 0.02)), 1.02)
    ax.set_ylabel("Share of the variance")
    ax.yaxis.set_major_formatter(_percent)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4, fontsize=9, frameon=False)
    return ax


def contributions(
    result: EigenOrdination | RegressionResult,
    axes: Sequence[int] = (1,),
    *,
    of: Literal["variables", "rows"] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The 20 largest contributions to some axes: of the variables of a PCA or a regression, else
    of the rows."""
    if not isinstance(result, EigenOrdination | RegressionResult):
        raise TypeError(f"a {type(result).__name__} has no contributions")
    chosen = columns(result, axes, None)
    variables = result.variables if isinstance(result, PCAResult | RegressionResult) else None
    if of not in (None, "rows", "variables") or (of == "variables" and variables is None):
        raise ValueError(f'of must be "rows", or "variables" for a PCA or a regression, got {of!r}')
    source: Any = result if of == "rows" or variables is None else variables
    shares = np.average(source.contributions[:, chosen], 1, result.eigenvalues[chosen])
    top = np.argsort(-shares, kind="stable")[:_MOST_BARS]
    ax = frame(ax, (5.6, 1.4 + 0.22 * len(top)))
    ax.barh(range(len(top)), shares[top], color=PALETTE[0])
    ax.set_yticks(range(len(top)), [plain(source.labels[i] if source.labels else i) for i in top])
    ax.set_ylim(len(top) - 0.4, -0.6)
    ax.axvline(1 / len(shares), color=PALETTE[1], linestyle="--", label="if all were equal")
    ax.xaxis.set_major_formatter(_percent)
    ax.set_xlabel(
        f"Contribution to {'axis' if len(axes) == 1 else 'axes'} {', '.join(map(str, axes))}"
    )
    ax.legend(loc="lower right", fontsize=9, frameon=False)
    return ax


def shepard(result: Ordination, distances: object, *, ax: Axes | None = None) -> Axes:
    """Distances in the map against the input's, among at most 500 objects spread over the rows."""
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
