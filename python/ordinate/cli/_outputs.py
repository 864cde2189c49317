"""What a command writes, draws and prints."""

import sys
from pathlib import Path
from typing import NamedTuple

from .. import Ordination
from ..display import SHARES_LEFT_OUT
from ..io import check_output, replacing
from ._flags import as_flag
from ._json import to_json

_PICTURES = (".png", ".pdf", ".svg", ".eps", ".jpg", ".jpeg", ".tif", ".tiff")


class Outputs(NamedTuple):
    files: list[Path]
    plot: Path | None
    json: bool

    def check(self, inputs: list[Path | None]) -> None:
        """Before any work is done."""
        for path in self.files:
            check_output(path, inputs)
        if self.plot:
            check_output(self.plot, inputs, _PICTURES)

    def deliver(self, result: Ordination, color: object, description: str) -> None:
        if self.plot:
            _draw(result, color, self.plot)
        for path in self.files:
            result.write(path, color=color)
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        if self.json:
            print(to_json(result, description))
        else:
            print(
                result.summary()
                .text(as_flag)
                .replace("\n", f"\nRead {description}\n\n", 1)
                .replace("\n\n\n", "\n\n")
            )


def _draw(result: Ordination, color: object, path: Path) -> None:
    from matplotlib.figure import Figure

    from .. import plot

    figure = Figure((7, 5.4), dpi=200, layout="constrained")
    draw = plot.biplot if hasattr(result, "variables") else plot.individuals
    ax = draw(result, color=color, ax=figure.subplots())
    if ax.get_title("left"):
        ax.set_title(
            SHARES_LEFT_OUT.worded(as_flag).replace(". ", ".\n"),
            loc="left",
            fontsize=8,
            color="0.4",
        )
    with replacing(path) as draft:
        figure.savefig(draft, format=path.suffix[1:].lower())
