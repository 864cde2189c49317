"""One run of a command: its input, its messages and its outputs."""

import re
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from typer import Exit

from .._errors import CellError, ConvergenceError, EmptyAxesWarning, OrdinateWarning
from .._files import read_distances, read_table
from .._labels import Labels, positions
from .._ordination import Ordination
from ..io._numbers import is_gap, to_number
from ..io._source import FileError
from ..io._writers import check_suffix, check_target, replacing
from ._json import to_json

_DEFAULT_AXES = 10
_PICTURES = (".png", ".pdf", ".svg", ".eps", ".jpg", ".jpeg", ".tif", ".tiff")
# The library's messages name its arguments; here they name options.
_OPTION_NAMES = [
    (r'missing="mean"', "--fill-missing"),
    (r"\b(correction|metric|spectrum)=\"(\w+)\"", r"--\1 \2"),
    (r"\b(similarity|supplementary|metric)=", r"--\1"),
    (r"\bn_components\b", "-k"),
    (r"\bn_(threads|starts)\b", r"--\1"),
    (r"\bmax_iter\b", "--max-iter"),
    (r"needs a metric", "needs --metric"),
]


class Outputs(NamedTuple):
    files: list[Path]
    plot: Path | None
    json: bool
    proportion: str = "trace"


def _say(kind: str, text: object) -> None:
    message = str(text)
    for pattern, option in _OPTION_NAMES:
        message = re.sub(pattern, option, message)
    print(f"ordinate: {kind}: {message}", file=sys.stderr)


def _n_components(k: str) -> int | float | str:
    """A count, a share or a rule's name."""
    if re.fullmatch(r"-?\d+", k):
        return int(k)
    return float(k) if re.fullmatch(r"\d*\.\d+", k) else k


def _labelled(frame: Any, name: str | None) -> Any:
    """With its first column as labels, if it has none and that column has this name, or any."""
    if not hasattr(frame.index, "step") or name not in (None, frame.columns[0]):
        return frame
    first = frame.iloc[:, 0].astype(str).str.removesuffix(".0")
    return frame.iloc[:, 1:].set_index(first)


def _transposed(frame: Any) -> Any:
    """A row of text had made every column text, so the new columns are typed afresh."""
    turned = frame.T
    for name in turned.select_dtypes(exclude="number"):
        with suppress(ValueError):
            turned[name] = [np.nan if is_gap(str(c)) else to_number(str(c)) for c in turned[name]]
    return turned


class Job:
    """As a context, it turns bad input into a message and exit status 2."""

    def __init__(
        self,
        file: Path,
        metadata: Path | None,
        color: str | None,
        threads: int | None,
        outputs: Outputs,
    ) -> None:
        self._file = file
        self._metadata_file = metadata
        self._color_name = color
        self._threads = threads
        self._outputs = outputs
        self._metadata: Any = None
        self._color: Any = None
        self._lines: dict[object, int] = {}
        self._labels: Labels | None = None
        self._is_fitting = False
        self.size = 0

    def __enter__(self) -> "Job":
        warnings.showwarning = lambda message, *_, **__: _say("warning", message)
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if not isinstance(error, ValueError | TypeError | OSError | MemoryError | ConvergenceError):
            return
        if isinstance(error, BrokenPipeError):
            return
        if self._is_fitting:
            row = error.args[0] if isinstance(error, CellError) else getattr(error, "row", None)
            error = FileError(str(error), self._lines.get(row), str(self._file))
        elif isinstance(error, OSError) and error.filename:
            error = FileError(error.strerror or "", None, error.filename)
        _say("error", error)
        raise Exit(2)

    def distances_or_table(
        self, metric: str | None, similarity: str | None, transpose: bool
    ) -> Any:
        return self.table(transpose) if metric else self._distances(similarity, transpose)

    def _distances(self, similarity: str | None, transpose: bool) -> Any:
        if transpose:
            raise ValueError("--transpose is for a table, which needs a metric")
        self._check_outputs()
        data = read_distances(self._file)
        values = data.values
        self.size = len(values) if values.ndim == 2 else int(np.sqrt(2 * values.size)) + 1
        self._lines = dict(zip(data.labels or range(self.size), data.lines, strict=False))
        if similarity and not data.has_diagonal:
            data = replace(data, values=values[np.triu_indices(self.size, 1)])
        self._labels = data.labels
        self._read_metadata(None)
        self._find_color(None)
        return data

    def table(self, transpose: bool) -> Any:
        from ..io._table_files import read_table_file

        self._check_outputs()
        frame, lines = read_table_file(self._file)
        frame = self._read_metadata(_transposed(frame) if transpose else frame)
        if not transpose:
            self._lines = dict(zip(frame.index, lines, strict=False))
        self._labels = None if hasattr(frame.index, "step") else frame.index.tolist()
        self.size = len(frame)
        return self._find_color(frame)

    def with_supplementary(self, frame: Any, names: list[str]) -> tuple[Any, list[Any]]:
        """The table with those of the columns that it lacks, and their labels in it."""
        own = {str(column): column for column in frame.columns}
        for name in [name for name in names if name not in own]:
            column = self._color if name == self._color_name else self._metadata_column(name)
            frame = frame.assign(**{name: column})
        return frame, [own.get(name, name) for name in names]

    def fit(
        self,
        method: Callable[..., Ordination],
        data: Any,
        k: str | None,
        most: int,
        options: dict[str, Any],
    ) -> Ordination:
        def run(axes: object) -> Ordination:
            return method(
                data, axes, n_threads=self._threads, progress=sys.stderr.isatty(), **options
            )

        self._is_fitting = True
        if k is not None:
            result = run(_n_components(k))
        else:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", EmptyAxesWarning)
                result = run(max(1, min(_DEFAULT_AXES, most)))
                real = int(np.count_nonzero(result.coordinates.any(axis=0)))
                real = max(real, 2 if self._outputs.plot else 1)
                if real < result.coordinates.shape[1]:
                    warnings.simplefilter("ignore", OrdinateWarning)
                    result = run(real)
        self._is_fitting = False
        return result

    def finish(self, result: Ordination) -> None:
        outputs = self._outputs
        if outputs.plot:
            self._draw(result, outputs.plot)
        for path in outputs.files:
            result.write(path, proportion=outputs.proportion, color=self._color)
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        print(to_json(result) if outputs.json else repr(result))

    def _check_outputs(self) -> None:
        inputs = [self._file, self._metadata_file]
        for path in filter(None, [*self._outputs.files, self._outputs.plot]):
            check_target(path, inputs)
        for path in self._outputs.files:
            check_suffix(path)
        if self._outputs.plot:
            check_suffix(self._outputs.plot, _PICTURES)

    def _read_metadata(self, frame: Any) -> Any:
        """Its first column holds the labels, whatever they look like.

        Returns the table, labelled by its own column of that name if it had no labels.
        """
        if self._metadata_file is None:
            return frame
        metadata = self._metadata = _labelled(read_table(self._metadata_file), None)
        return frame if frame is None else _labelled(frame, metadata.index.name or "")

    def _metadata_column(self, name: str) -> Any:
        if self._metadata is None:
            raise ValueError(f"there is no column {name!r}: is it in a file for --metadata?")
        if name not in self._metadata:
            names = ", ".join(map(str, self._metadata.columns[:30]))
            raise ValueError(f"{self._metadata_file} has no column {name!r}, but: {names}")
        if self._labels is None:
            raise ValueError(f"{self._file} has no labels to match with {self._metadata_file}")
        rows = positions(self._labels, self._metadata.index.tolist(), f"file {self._metadata_file}")
        return self._metadata[name].iloc[rows]

    def _find_color(self, frame: Any) -> Any:
        """Returns the table, without a column of text that is there only to colour the map."""
        name = self._color_name
        if frame is not None and name in frame:
            self._color = frame[name]
            return frame if self._color.dtype.kind in "fiu" else frame.drop(columns=name)
        if name is not None:
            self._color = name if name == "cos2" else self._metadata_column(name)
        return frame

    def _draw(self, result: Ordination, path: Path) -> None:
        from matplotlib.figure import Figure

        from .. import plot

        figure = Figure((7, 5.4), dpi=200, layout="constrained")
        draw = plot.biplot if hasattr(result, "variables") else plot.individuals
        draw(result, color=self._color, ax=figure.subplots())
        with replacing(path) as draft:
            figure.savefig(draft, format=path.suffix[1:].lower())
