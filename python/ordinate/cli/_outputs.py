"""What a command writes, draws and prints."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .. import (
    CanonicalResult,
    ConstrainedResult,
    CovarianceResult,
    EnvfitResult,
    Ordination,
    PCAResult,
    PermutationTest,
    RegressionResult,
    Tabulated,
)
from ..display import SHARES_LEFT_OUT, Note
from ..io import TABLE_SUFFIXES, check_output, replacing
from ._flags import as_flag
from ._json import to_json

_PICTURES = (".png", ".pdf", ".svg", ".eps", ".jpg", ".jpeg", ".tif", ".tiff")
_WITH_ARROWS = PCAResult, ConstrainedResult, RegressionResult, CanonicalResult


class Outputs(NamedTuple):
    files: list[Path]
    suffixes: tuple[str, ...]
    plot: Path | None
    model: Path | None
    json: bool
    tables: list[Path]  # Further ones, which a command writes by itself.

    def check(self, inputs: list[Path | None]) -> None:
        """Before any work is done."""
        paths = [*dict.fromkeys(self.files), *filter(None, (self.plot, self.model)), *self.tables]
        for path, count in Counter(path.resolve() for path in paths).items():
            if count > 1:
                raise ValueError(f"two outputs would both be written to {path.name}")
        for path in self.tables:
            check_output(path, inputs, TABLE_SUFFIXES)
        for path in self.files:
            check_output(path, inputs, self.suffixes)
        if self.plot:
            check_output(self.plot, inputs, _PICTURES)
        if self.model:
            check_output(self.model, inputs, None)

    def save(self, result: Any, color: object, tests: Sequence[PermutationTest]) -> None:
        if self.plot:
            _draw(result, color, tests, self.plot)
        options = {"color": color, "tests": tests} if isinstance(result, Ordination) else {}
        for path in self.files:
            result.write(path, **options)
        if self.model:
            result.save_model(self.model)

    def show(
        self,
        result: Any,
        description: str,
        notes: list[Note],
        tests: Sequence[PermutationTest],
        tables: dict[str, Tabulated],
    ) -> None:
        """`result` may be just a title."""
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        lines = [note.worded(as_flag) for note in notes]
        if self.json:
            print(to_json(result, description, lines, tests, tables))
            return
        text = result if isinstance(result, str) else result.summary().text(as_flag)
        title, _, body = text.partition("\n")
        heading = "\n".join([title, f"Read {description}", *lines])
        others = (other.summary().text(as_flag) for other in (*tables.values(), *tests))
        parts = heading, body.strip("\n"), *others
        print("\n\n".join(filter(None, parts)))


def _draw(result: Ordination, color: object, tests: Sequence[PermutationTest], path: Path) -> None:
    from matplotlib.figure import Figure

    from .. import plot

    figure = Figure((7, 5.4), dpi=200, layout="constrained")
    options: dict[str, Any] = {"color": color, "tests": tests, "ax": figure.subplots()}
    fitted = next((test for test in tests if isinstance(test, EnvfitResult)), None)
    if isinstance(result, CovarianceResult):
        ax = plot.correlation_circle(result, ax=options["ax"])
    elif isinstance(result, RegressionResult | CanonicalResult) and result.coordinates.shape[1] < 2:
        ax = plot.scree(result, ax=options["ax"])
    elif fitted or isinstance(result, _WITH_ARROWS):
        ax = plot.biplot(result, variables=fitted, **options)
    else:
        ax = plot.individuals(result, **options)
    if ax.get_title("left"):
        note = SHARES_LEFT_OUT.worded(as_flag).replace(". ", ".\n")
        ax.set_title(note, loc="left", fontsize=8, color="0.4")
    with replacing(path) as draft:
        figure.savefig(draft, format=path.suffix[1:].lower())
