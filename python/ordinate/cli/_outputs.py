"""What a command writes and prints."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .. import Ordination, PermutationTest, Tabulated
from ..display import Note
from ..io import TABLE_SUFFIXES, check_output, write_delimited
from ._figures import PICTURES, Scene, axes_in, figures_in, palette_in
from ._flags import as_flag
from ._json import to_json
from ._preface import preface_for


class Outputs:
    def __init__(self, options: dict[str, Any], suffixes: tuple[str, ...]) -> None:
        self._options, self._suffixes = options, suffixes
        self.files: list[Path] = options["output"] or []
        self._delimited = [path for path in self.files if path.suffix.lower() in TABLE_SUFFIXES]
        self._names = [name for given in options.get("table") or () for name in given.split(",")]

    def has(self, suffix: str) -> bool:
        return any(path.suffix.lower() == suffix for path in self.files)

    def check(self, inputs: list[Path | None]) -> None:
        """Before any work is done."""
        options, names = self._options, self._names
        kinds: list[tuple[Path, Any]] = [(path, self._suffixes) for path in self.files]
        kinds += [(path, PICTURES) for path in figures_in(options).values()]
        kinds += [(path, None) for path in [options.get("save_model")] if path]
        for path, count in Counter(path.resolve() for path, _ in kinds).items():
            if count > 1:
                raise ValueError(f"two outputs would both be written to {path.name}")
        for path, suffixes in kinds:
            check_output(path, inputs, suffixes)
        if names and len(names) != (len(self._delimited) or 1):
            counts = f"{len(names)} for {len(self._delimited)}"
            raise ValueError(f"--table takes one name for each .tsv or .csv of -o, got {counts}")
        if names and not self._delimited and options["json"]:
            raise ValueError("--table and --json would both be printed: write the table with -o")
        if bool(options.get("positions")) != bool(options.get("plot_positions")):
            raise ValueError("--positions and --plot-positions go together")
        axes_in(options)

    def save_map(
        self, scene: Scene, contents: dict[str, Any], lines: list[str], metadata: Any
    ) -> None:
        """Nothing is written until the figures are drawn and the tables are found."""
        options, result = self._options, scene.result
        savers, names = scene.draw(options), dict(zip(self._delimited, self._names, strict=False))
        for name in names.values():
            result.table(name, **contents)
        look = {"color": scene.color, "shape": scene.shape, "palette": palette_in(options)}
        look |= {"metadata": metadata, "axes": axes_in(options) or (1, 2), "notes": lines}
        look |= {"taxonomy": scene.taxonomy, "preface": preface_for(options)}
        # A workbook is the one that may be refused.
        for path in sorted(self.files, key=lambda path: path.suffix.lower() != ".xlsx"):
            result.write(path, table=names.get(path), **contents, **look)
        for save in savers:
            save()
        if options.get("save_model"):
            result.save_model(options["save_model"])  # type: ignore[attr-defined]

    def show(
        self,
        result: Any,
        description: str,
        notes: list[Note],
        tests: Sequence[PermutationTest] = (),
        further: dict[str, Tabulated] | None = None,
        contents: dict[str, Any] | None = None,
    ) -> None:
        """`result` may be just a title. `further` has tables by their names in the JSON.

        `contents` has the arguments of a map's `tables`.
        """
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        lines, further = [note.worded(as_flag) for note in notes], further or {}
        contents = contents or {}
        shows_table = self._names and not self._delimited
        if shows_table and self._names == ["list"]:
            tables = result.tables(**contents)
            width = max(map(len, tables))
            print("\n".join(f"{name:{width}}  {own.title}" for name, own in tables.items()))
        elif shows_table:
            write_delimited(sys.stdout, result.table(self._names[0], **contents), "\t", "\n")
        elif self._options.get("json"):
            content: dict[str, Any] = {
                "read": description,
                "notes": tuple(lines),
                "tests": tuple(tests),
            } | further
            if isinstance(result, Ordination):
                content["methods"] = result.methods_text(preface=preface_for(self._options))
                content["tables"] = result.tables(**contents)
            print(to_json(result, content))
        else:
            text = result if isinstance(result, str) else result.summary().text(as_flag)
            title, _, body = text.partition("\n")
            heading = "\n".join([title, f"Read {description}", *lines])
            texts = (other.summary().text(as_flag) for other in (*further.values(), *tests))
            print("\n\n".join(filter(None, (heading, body.strip("\n"), *texts))))
