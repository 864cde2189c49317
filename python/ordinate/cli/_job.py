"""One run of a command: its calls, and its messages."""

import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any

import numpy as np
from typer import Exit

from .. import (
    CellError,
    ConvergenceError,
    EigenOrdination,
    EmptyAxesWarning,
    EnvfitResult,
    FileError,
    InputError,
    OrdinateWarning,
    Ordination,
    PCAResult,
    PermutationTest,
    Tabulated,
    compare_rules,
    read_taxonomy,
)
from ..display import MOST_GROUPS, Note
from ._depths import axes_that_follow, depth_note
from ._figures import Scene, axes_in, figures_in
from ._flags import worded
from ._input import Input, number_or_name
from ._outputs import Outputs

_DEFAULT_AXES = 10
_EXPECTED = ValueError, TypeError, OSError, MemoryError, ConvergenceError


def _say(kind: str, message: object) -> None:
    print(f"ordinate: {kind}: {worded(message)}", file=sys.stderr)


class Job:
    def __init__(self, options: dict[str, Any], suffixes: tuple[str, ...]) -> None:
        """From the command's parameters by name, and the kinds of file that it writes."""
        self.options = options
        self.input = Input(options)
        self.notes: list[Note] = []
        self._tables: dict[str, Tabulated] = {}  # By their names in the JSON.
        self._outputs = Outputs(options, suffixes)

    @property
    def by(self) -> Any:
        return None if self.options["by"] == "model" else self.options["by"]

    @contextmanager
    def running(self) -> Iterator[None]:
        """Turns bad input into a message and exit status 2."""
        say_once = cache(partial(_say, "warning"))
        warnings.showwarning = lambda message, *_, **__: say_once(worded(message))
        try:
            self._outputs.check(self.input.files)
            self.input.check_options()
            yield
        except BrokenPipeError:
            raise
        except _EXPECTED as error:
            if isinstance(error, OSError) and error.filename:
                _say("error", f"{error.filename}: {error.strerror}")
            else:
                _say("error", self._located(error) if hasattr(error, "rows") else error)
            raise Exit(2) from None

    def _located(self, error: Exception) -> FileError:
        if isinstance(error, CellError) and error.kind == "mend_design":
            is_apart = error.column not in self.input.about.aside
            error.kind = "drop_gaps"
            if is_apart:
                return FileError(worded(error), None, str(self.options["metadata"]))
        line = self.input.lines.get(getattr(error, "row", None))
        name = "standard input" if str(self.input.file) == "-" else str(self.input.file)
        return FileError(worded(error), line, name)

    def call[T](self, method: Callable[..., T], /, *arguments: Any, **options: Any) -> T:
        running = {"n_threads": self.options["threads"], "progress": sys.stderr.isatty()}
        try:
            return method(*arguments, **options, **running)
        except _EXPECTED as error:
            raise self._located(error) from None

    def test[T](self, method: Callable[..., T], /, *arguments: Any, **options: Any) -> T:
        strata = self.options["strata"] and self.input.about.column(self.options["strata"])
        shuffling = {name: self.options[name] for name in ("permutations", "seed")}
        return self.call(method, *arguments, strata=strata, **shuffling, **options)

    def fit[T: EigenOrdination](
        self,
        method: Callable[..., T],
        data: Any,
        k: str | None,
        most: int,
        options: dict[str, Any],
    ) -> T:
        """Unless `k` is given, on the axes that have any variance, and at most `most`."""
        if k is not None:
            return self.call(method, data, number_or_name(k), **options)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", EmptyAxesWarning)
            needed = max(axes_in(self.options) or [2 if figures_in(self.options) else 1])
            count = max(1, min(max(_DEFAULT_AXES, needed), most))
            result = self.call(method, data, count, **options)
            real = int(np.count_nonzero(result.eigenvalues > 0))
            real = max(real, needed)
            if real >= result.coordinates.shape[1]:
                return result
            warnings.simplefilter("ignore", OrdinateWarning)
            return self.call(method, data, real, **options)

    def flipped[T: Ordination](self, result: T) -> T:
        numbers = [part for given in self.options["flip"] or () for part in given.split(",")]
        k = result.coordinates.shape[1]
        if not all(number.isdecimal() and 1 <= int(number) <= k for number in numbers):
            raise ValueError(f"--flip takes axes from 1 to {k}, got {','.join(numbers)}")
        return result.flipped(set(map(int, numbers))) if numbers else result

    def add_rules(self, result: EigenOrdination) -> None:
        """If it has its whole spectrum."""
        with suppress(InputError):
            self._tables["rules"] = compare_rules(result, n_threads=self.options["threads"])

    def _describe(self, result: Ordination) -> None:
        if isinstance(result, PCAResult):
            table = None
        elif self.options["metadata"]:
            table = self.input.about.design()
        else:
            raise ValueError("--describe needs --metadata, whose columns it tests")
        self._tables["description"] = result.describe_axes(table, n_threads=self.options["threads"])

    def _variables(self, result: Ordination, tests: Sequence[PermutationTest], table: Any) -> Any:
        """What the options add to the map. `table` is the one whose distances it shows."""
        options, about = self.options, self.input.about
        fitted = next((test for test in tests if isinstance(test, EnvfitResult)), None)
        if sum(bool(options.get(name)) for name in ("variables", "envfit", "species")) > 1:
            raise ValueError("a map takes only one of --variables, --envfit and --species")
        if options.get("species"):
            return result.species_scores(table, n_threads=options["threads"])
        if names := about.names(options["variables"]):
            return self.call(result.project_variables, self.input.columns(names))
        draws_arrows = {"biplot", "circle"} & set(figures_in(options))
        if (
            fitted
            or table is None
            or not (draws_arrows or options["arrows"] or options["taxonomy"])
        ):
            return fitted
        return self.call(result.project_variables, table.select_dtypes("number"))

    def deliver(
        self,
        result: Ordination,
        tests: Sequence[PermutationTest] = (),
        table: Any = None,
        distances: Callable[[], Any] | None = None,
    ) -> None:
        given, options = self.input, self.options
        if given.depths is not None and not options["rarefy"]:
            rows = list(result.labels or given.depths.index)
            self.notes += axes_that_follow(given.depths.loc[rows], result)
        if options["describe"]:
            self._describe(result)
        color = given.column(options["color"] or options.get("test"))
        if color is not None and not options["color"] and color.dtype.kind not in "fiu":
            color = color if color.nunique() <= MOST_GROUPS else None
        places = given.about.names(options["positions"])
        shown = color, given.column(options["shape"]), given.columns(places) if places else None
        taxa = read_taxonomy(options["taxonomy"]) if options["taxonomy"] else None
        scene = Scene(result, self._variables(result, tests, table), tests, *shown, taxa, distances)
        notes = self._all_notes()
        lines = [*f"Read {given.description}".splitlines(), *(note.text for note in notes)]
        further = [own for name, own in self._tables.items() if name != "rules"]
        contents = {"variables": scene.variables, "tests": [*tests, *further]}
        metadata = given.about.every_column() if self._outputs.has(".html") else None
        self._outputs.save_map(scene, contents, lines, metadata)
        self._outputs.show(result, given.description, notes, tests, self._tables, contents)

    def report(self, result: PermutationTest | str) -> None:
        """For a command that has no map to show."""
        for path in self._outputs.files if isinstance(result, PermutationTest) else ():
            result.write(path)  # type: ignore[union-attr]
        self._outputs.show(result, self.input.description, self._all_notes())

    def _all_notes(self) -> list[Note]:
        depths = self.input.depths
        return self.notes if depths is None else [depth_note(depths), *self.notes]
