"""One run of a command: its fit, and its messages."""

import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from typer import Exit

from .. import ConvergenceError, EmptyAxesWarning, FileError, OrdinateWarning, Ordination
from ._flags import worded
from ._input import Input
from ._outputs import Outputs

_DEFAULT_AXES = 10
_EXPECTED = ValueError, TypeError, OSError, MemoryError, ConvergenceError


def _say(kind: str, message: object) -> None:
    print(f"ordinate: {kind}: {worded(message)}", file=sys.stderr)


def _n_components(k: str) -> int | float | str:
    """A count, a share or a rule's name."""
    if re.fullmatch(r"-?\d+", k):
        return int(k)
    return float(k) if re.fullmatch(r"\d*\.\d+", k) else k


class Job(NamedTuple):
    input: Input
    outputs: Outputs
    threads: int | None

    @staticmethod
    def of(options: dict[str, Any]) -> "Job":
        """From the command's parameters, by name."""
        outputs = Outputs(options["output"] or [], options["plot"], options["json"])
        return Job(Input(dict(options)), outputs, options["threads"])

    @contextmanager
    def running(self) -> Iterator[Input]:
        """Turns bad input into a message and exit status 2."""
        warnings.showwarning = lambda message, *_, **__: _say("warning", message)
        try:
            self.outputs.check(self.input.files)
            yield self.input
        except BrokenPipeError:
            raise
        except _EXPECTED as error:
            names_file = isinstance(error, OSError) and error.filename
            _say("error", f"{error.filename}: {error.strerror}" if names_file else error)  # type: ignore[union-attr]
            raise Exit(2) from None

    def finish(
        self,
        method: Callable[..., Ordination],
        data: Any,
        k: str | None,
        most: int,
        options: dict[str, Any],
    ) -> None:
        """Fits, with at most `most` axes if `k` is not given, and delivers the result."""

        def fit(axes: object) -> Ordination:
            return method(
                data, axes, n_threads=self.threads, progress=sys.stderr.isatty(), **options
            )

        try:
            result = self._on_real_axes(fit, most) if k is None else fit(_n_components(k))
        except _EXPECTED as error:
            line = self.input.lines.get(getattr(error, "row", None))
            name = "standard input" if str(self.input.file) == "-" else str(self.input.file)
            raise FileError(worded(error), line, name) from None
        self.outputs.deliver(result, self.input.color, self.input.description)

    def _on_real_axes(self, fit: Callable[[int], Ordination], most: int) -> Ordination:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", EmptyAxesWarning)
            result = fit(max(1, min(_DEFAULT_AXES, most)))
            real = int(np.count_nonzero(result.coordinates.any(axis=0)))
            real = max(real, 2 if self.outputs.plot else 1)
            if real >= result.coordinates.shape[1]:
                return result
            warnings.simplefilter("ignore", OrdinateWarning)
            return fit(real)
