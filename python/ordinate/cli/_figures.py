"""The figures that a command draws."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from .. import CanonicalResult, Ordination, PermutationTest, RegressionResult
from ..display import SHARES_LEFT_OUT
from ..io import replacing
from ._flags import as_flag
from ._options import Figures

PICTURES = (".png", ".pdf", ".svg", ".eps", ".jpg", ".jpeg", ".tif", ".tiff")
_ELLIPSES = {"spread": True, "mean": "mean", "none": False, None: None}


def figures_in(options: dict[str, Any]) -> dict[str, Path]:
    """By their kinds. That of --plot has no name."""
    return {name[5:]: options[name] for name in Figures._fields if options.get(name)}


def axes_in(options: dict[str, Any]) -> tuple[int, ...] | None:
    if (text := options.get("axes")) is None:
        return None
    numbers = [part.strip() for part in text.split(",")]
    if not all(number.isdecimal() and int(number) for number in numbers) or len(numbers) > 3:
        raise ValueError(f"--axes takes up to three numbers from 1, such as 1,3, got {text!r}")
    return tuple(map(int, numbers))


def palette_in(options: dict[str, Any]) -> Any:
    text = options["palette"]
    if text and "=" in text:
        return {name: colour for name, _, colour in (p.rpartition("=") for p in text.split(","))}
    return text.split(",") if text and ("," in text or "#" in text) else text


class Scene(NamedTuple):
    """A map, and all that the options put on it."""

    result: Ordination
    variables: Any
    tests: Sequence[PermutationTest]
    color: Any
    shape: Any
    positions: Any
    taxonomy: dict[str, str] | None
    distances: Callable[[], Any] | None

    def draw(self, options: dict[str, Any]) -> list[Callable[[], None]]:
        """Returns what saves each figure, so that none is saved unless all could be drawn."""
        if not (paths := figures_in(options)):
            return []
        import matplotlib

        matplotlib.use("agg")
        return [partial(_save, self._figure(kind, options), path) for kind, path in paths.items()]

    def _default_kind(self, options: dict[str, Any]) -> str:
        result = self.result
        if len(result.coordinates) == 0:
            return "circle"
        if (
            isinstance(result, RegressionResult | CanonicalResult)
            and result.coordinates.shape[1] < 2
        ):
            return "scree"
        has_arrows = self.variables is not None or result.arrow_sets()
        return "biplot" if has_arrows and options["arrows"] != 0 else "individuals"

    def _figure(self, kind: str, options: dict[str, Any]) -> Any:
        from .. import plot

        result, given = self.result, axes_in(options)
        plane, names = (given or (1, 2))[:2], options["names"]
        rows = {
            "color": self.color,
            "shape": self.shape,
            "palette": palette_in(options),
            "ellipses": _ELLIPSES[options["ellipses"]],
            "hulls": options["hulls"],
            "labels": names,
            "tests": self.tests,
        }
        arrows: dict[str, Any] = {} if options["arrows"] is None else {"arrows": options["arrows"]}
        arrows |= {
            "variables": self.variables,
            "taxonomy": self.taxonomy,
            "min_cos2": options["min_cos2"],
        }
        match kind or self._default_kind(options):
            case "biplot" | "circle" if self.variables is None and not result.arrow_sets():
                raise ValueError("distances have no variables to draw: name some with --variables")
            case "individuals":
                least = options["min_cos2"] * hasattr(result, "cos2")
                return plot.individuals(result, plane, min_cos2=least, **rows)
            case "biplot":
                return plot.biplot(result, plane, **rows, **arrows)
            case "circle":
                return plot.correlation_circle(result, plane, **arrows)
            case "scree":
                return plot.scree(result)
            case "contributions":
                return plot.contributions(result, given or (1,), taxonomy=self.taxonomy)  # type: ignore[arg-type]
            case "positions":
                return plot.at_positions(result, self.positions, plane[0], labels=names)
        if self.distances is None:
            raise ValueError("--plot-shepard is for pcoa, mds and dbrda")
        return plot.shepard(result, self.distances())


def _save(ax: Any, path: Path) -> None:
    from matplotlib import pyplot

    if ax.get_title("left"):
        note = SHARES_LEFT_OUT.worded(as_flag).replace(". ", ".\n")
        ax.set_title(note, loc="left", fontsize=8, color="0.4")
    with replacing(path) as draft:
        ax.figure.savefig(draft, format=path.suffix[1:].lower(), dpi=200)
    pyplot.close(ax.figure)
