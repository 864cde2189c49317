"""Figures that help to judge a map."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .._arrays import refuse_dask
from .._colouring import PALETTE
from .._distances import as_distances
from .._labels import matching
from .._options import Rule
from .._ordination import EigenOrdination, Ordination
from .._pairwise import pairwise_distances
from .._pca_result import PCAResult
from .._rules import choose_components
from ._canvas import columns, dots, frame, plain

_MOST_BARS = 20
_OBJECTS_IN_SHEPARD = 500
_LARGEST_FOR_HORN = 500


def _percent(share: float, _: object) -> str:
    return f"{100 * share:.3g}%"


def scree(result: EigenOrdination, *, ax: Axes | None = None) -> Axes:
    """The shares of the first 20 axes. With the whole spectrum, it marks where each rule cuts."""
    if not isinstance(result, EigenOrdination):
        raise TypeError("a scree plot needs the eigenvalues of a PCA or PCoA")
    values = result.eigenvalues if result._spectrum is None else result.spectrum
    shares = values[values > 0][:_MOST_BARS] / result.total_inertia
    ax = frame(ax, (6.4, 4.2))
    numbers = np.arange(1, len(shares) + 1)
    kept = numbers <= len(result.eigenvalues)
    ax.bar(numbers, shares, color=np.where(kept, PALETTE[0], "#A9C7DA").tolist())
    ax.set(xlabel="Axis", ylabel="Share of the total inertia")
    ax.xaxis.set_major_locator(MaxNLocator(_MOST_BARS + 1, integer=True))
    ax.yaxis.set_major_formatter(_percent)
    ax.set_xlim(0.4, len(shares) + 0.6)
    if result._spectrum is None:
        return ax
    cuts: dict[int, list[str]] = {}
    for rule in get_args(Rule):
        if rule != "horn" or (isinstance(result, PCAResult) and len(values) <= _LARGEST_FOR_HORN):
            name = "80% of variance" if rule == "variance" else rule.replace("-", " ").capitalize()
            cuts.setdefault(choose_components(result, rule), []).append(name)
    styles = zip(sorted(cuts), PALETTE[1:], ["--", ":", "-."] * 2, strict=False)
    for count, colour, style in styles:
        ax.axvline(count + 0.5, color=colour, ls=style, label=f"{count}: {', '.join(cuts[count])}")
    ax.legend(title="Axes kept", loc="upper right", fontsize=9, alignment="left", framealpha=1)
    return ax


def contributions(
    result: EigenOrdination,
    axes: Sequence[int] = (1,),
    *,
    of: Literal["variables", "rows"] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The 20 largest contributions to some axes: of the variables in a PCA, else of the rows."""
    chosen = columns(result, axes, None)
    if of not in (None, "rows", "variables") or (
        of == "variables" and not isinstance(result, PCAResult)
    ):
        raise ValueError(f'of must be "rows", or "variables" for a PCA, got {of!r}')
    source: Any = result.variables if isinstance(result, PCAResult) and of != "rows" else result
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
    refuse_dask(distances, "shepard")
    given = as_distances(distances)
    n = len(result.coordinates)
    if given.values.shape not in ((n, n), (n * (n - 1) // 2,)):
        raise ValueError(
            f"the distances must be those of the {n} objects, got {given.values.shape}"
        )
    objects = np.sort(np.random.default_rng(0).permutation(n)[:_OBJECTS_IN_SHEPARD])
    order = matching(result.labels, given.labels, "distances")
    inputs = given.between_objects(objects if order is None else np.array(order)[objects])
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
