"""What a command writes, draws and prints."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from .._ordination import Ordination
from ..io._writers import check_suffix, check_target, replacing
from ._json import to_json

_PICTURES = (".png", ".pdf", ".svg", ".eps", ".jpg", ".jpeg", ".tif", ".tiff")


class Outputs(NamedTuple):
    files: list[Path]
    plot: Path | None
    json: bool

    def check(self, inputs: list[Path | None]) -> None:
        """Before any work is done."""
        for path in filter(None, [*self.files, self.plot]):
            check_target(path, inputs)
        for path in self.files:
            check_suffix(path)
        if self.plot:
            check_suffix(self.plot, _PICTURES)

    def deliver(self, result: Ordination, color: object, reword: Callable[[str], str]) -> None:
        if self.plot:
            _draw(result, color, self.plot, reword)
        for path in self.files:
            result.write(path, color=color)
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        print(to_json(result) if self.json else result.summary().text(reword))


def _draw(result: Ordination, color: object, path: Path, reword: Callable[[str], str]) -> None:
    from matplotlib.figure import Figure

    from .. import plot

    figure = Figure((7, 5.4), dpi=200, layout="constrained")
    draw = plot.biplot if hasattr(result, "variables") else plot.individuals
    ax = draw(result, color=color, ax=figure.subplots())
    ax.set_title(reword(ax.get_title("left")), loc="left", fontsize=8, color="0.4")
    with replacing(path) as draft:
        figure.savefig(draft, format=path.suffix[1:].lower())
