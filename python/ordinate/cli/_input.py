"""A command's data, read and prepared, with what is known about its samples."""

import re
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from .. import InputError, prepare
from ..io import depths_of, read_distances, read_table_file, read_tree, takes_counts
from ._about import About, as_categories
from ._flags import as_flag
from ._options import Matrices, Reading, Tables

_STEPS = "min_total", "min_prevalence", "rarefy", "normalize"


def number_or_name(text: str) -> int | float | str:
    """A count, a share, or else the text."""
    if re.fullmatch(r"-?\d+", text):
        return int(text)
    return float(text) if re.fullmatch(r"\d*\.\d+", text) else text


class Input:
    def __init__(self, options: dict[str, Any]) -> None:
        """From the command's parameters, by name."""
        self.file: Path = options["file"]
        self.files = [
            options.get(name)
            for name in (
                "file",
                "other",
                "metadata",
                "labels",
                "tree",
                "features",
                "model",
                "taxonomy",
                "pair_weights",
            )
        ]
        self.size = 0
        self.description = ""
        self.lines: dict[object, int] = {}  # Of each row, by its label.
        self._frame: Any = {}  # The table as it is analysed.
        self.depths: Any = None  # If it is a table of counts, those of its rows as they were read.
        self._options = options

    @cached_property
    def about(self) -> About:
        return About(self._options)

    def _given(self, *names: str) -> dict[str, Any]:
        """`header` and `transpose` have three states, and the other flags two."""
        values = {name: self._options.get(name) for name in names}
        return {
            name: value
            for name, value in values.items()
            if value is not None and (value is not False or name in ("header", "transpose"))
        }

    def check_options(self) -> None:
        """Those that conflict, whatever the file holds."""
        options = self._options
        lost = [name for name in self._given(*_STEPS) if name != "min_total"]
        if options.get("save_model") and lost:
            raise ValueError(
                f"a model does not hold {as_flag(lost[0])}: run `ordinate prepare` first, on the "
                "table to fit and on each one to predict"
            )
        metric, has_species = options.get("metric"), options.get("species")
        if options.get("normalize") == "clr" and (has_species or takes_counts(metric)):
            needing = "--species" if has_species else f"--metric {metric}"
            raise ValueError(f"{needing} needs counts, and --normalize clr makes log ratios")

    def distances_or_table(self) -> tuple[Any, dict[str, Any]]:
        """With the options that measure it."""
        options = self._options
        measure = {"metric": options["metric"], "tree": options.get("tree")}
        if options.get("normalize") != "clr":
            measure["pseudocount"] = options.get("pseudocount", 1)
        if options["metric"]:
            for name in self._given(*Matrices._fields):
                raise ValueError(
                    f"{as_flag(name)} is for a square matrix, and --metric for a table"
                )
            if measure["tree"]:
                measure["tree"] = read_tree(measure["tree"], features=options["features"])
            return self.table(), measure
        for name in self._given(*Tables._fields, *_STEPS, "tree", "features", "species"):
            raise ValueError(f"{as_flag(name)} is for a table, which needs --metric")
        data = read_distances(self.file, **self._given(*Reading._fields, *Matrices._fields))
        self.size, self.description = data.size, data.description
        self.lines = dict(zip(data.labels or range(self.size), data.lines, strict=False))
        self.about.labels = data.labels
        if options.get("categorical") and not (self._given("color", "shape") or self.about.roles()):
            raise ValueError("--categorical is for a table, which needs --metric")
        return data, measure

    def covariances(self) -> Any:
        for name in self._given(
            *Tables._fields, *_STEPS, "color", "shape", "variables", "positions"
        ):
            raise ValueError(f"{as_flag(name)} is for a table, and --covariance for a matrix")
        try:
            data = read_distances(self.file, similarity="kernel", **self._given(*Reading._fields))
        except InputError as error:
            if error.kind in ("needs_metric", "label_column"):
                error.kind = "no_covariance"
            raise
        self.size, self.description = data.size, f"a matrix of {data.size:,} variables"
        self.lines = dict(zip(data.labels or range(self.size), data.lines, strict=False))
        return data

    def table(self) -> Any:
        found = read_table_file(self.file, **self._given(*Reading._fields, *Tables._fields))
        about, self.description = self.about, found.frame.attrs["description"]
        frame = about.metadata.labelled(found.frame)
        if frame is not found.frame:
            self.description += f'; labels from "{frame.index.name}", as in the metadata'
        self.lines = dict(zip(frame.index, found.lines, strict=False))
        about.in_table, about.aside = found.names, dict(found.left_out)
        has_labels = not hasattr(frame.index, "step")

        options, tested = self._options, about.roles()
        for name, role in tested.items():
            frame = self._set_aside(frame, [name], role)
        declared = about.names(options.get("categorical"))
        # A PCA shows these beside its axes, so they need not leave.
        beside = about.names(options.get("supplementary")) + declared * ("supplementary" in options)
        color = options.get("color")
        is_numeric = color in frame and frame[color].dtype.kind in "fiu" and color not in declared
        only_drawn = {
            "only colours the map": [] if is_numeric else [color],
            "only shapes the points": [options.get("shape")],
            "only places the samples": about.names(options.get("positions")),
        }
        drawn = [name for names in only_drawn.values() for name in names]
        frame = self._set_aside(frame, [name for name in drawn if name in beside], "")
        for remark, names in only_drawn.items():
            frame = self._set_aside(frame, names, remark)
        if color in frame and color not in beside:
            self.description += f'; "{color}" colours the map, and stays among the variables'
        frame = self._prepared(frame)
        self.size, about.labels = len(frame), frame.index.tolist() if has_labels else None
        if categorical := [name for name in declared if name not in (*tested, *drawn)]:
            frame = self._with(frame, categorical).copy(deep=False)
            for name in categorical:
                frame[name] = as_categories(frame[name])
        self._frame = frame
        return frame

    def column(self, name: str | None) -> Any:
        """Of the table as it is analysed, or else about its samples. "cos2" stands for itself."""
        if name in self._frame:
            return self._frame[name]
        return name if name in (None, "cos2") else self.about.column(str(name))

    def columns(self, names: list[Any]) -> Any:
        import pandas as pd

        return pd.concat(map(self.column, names), axis=1, join="inner")

    def with_columns(self, frame: Any, specs: list[str]) -> tuple[Any, list[Any]]:
        """The table with those of the columns that it lacks, and their labels in it."""
        names = self.about.names(specs)
        return self._with(frame, names), names

    def _with(self, frame: Any, names: list[Any]) -> Any:
        lacking = {name: self.about.column(name) for name in names if name not in frame}
        return frame.assign(**lacking) if lacking else frame

    def _set_aside(self, frame: Any, names: list[Any], remark: str) -> Any:
        names = [name for name in names if name in frame]
        for name in names:
            is_number = frame[name].dtype.kind in "fiu"
            if (
                is_number
                and self._options.get("save_model")
                and takes_counts(self._options.get("metric"))
            ):
                raise ValueError(
                    f"a model would take {name!r} for counts in new tables: move it to --metadata"
                )
            self.about.used.append(name)
            self.about.aside[name] = partial(frame.__getitem__, name)
            self.description += f'; "{name}" {remark}' * bool(remark)
        return frame.drop(columns=names) if names else frame

    def _prepared(self, frame: Any) -> Any:
        options, steps = self._options, self._given(*_STEPS)
        if not steps:
            self.depths = depths_of(frame, options.get("metric"))
            return frame
        frame = self._set_aside(frame, self.about.names(options.get("supplementary")), "")
        self.depths = depths_of(frame, "braycurtis")
        if "min_prevalence" in steps:
            steps["min_prevalence"] = number_or_name(steps["min_prevalence"])
        seeded = self._given("pseudocount", "seed")
        frame = prepare(frame, **steps, **seeded, n_threads=options["threads"])
        done = ", ".join(
            as_flag(f"{name}={value}").removesuffix(".0") for name, value in steps.items()
        )
        self.description += "\nPrepared {:,} samples × {:,} columns: ".format(*frame.shape) + done
        return frame
