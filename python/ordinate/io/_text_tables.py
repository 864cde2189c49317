"""A table in text or a spreadsheet, as a frame."""

from collections.abc import Sequence
from functools import cache
from itertools import batched
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .._errors import FileError
from .._export.tables import unguarded
from ._cells import Grid
from ._columns import columns_of
from ._matrix import unique
from ._names import chosen, is_identifier
from ._numbers import NotANumberError, NumberReader
from ._roles import labels_file
from ._source import Options
from ._table_layout import layout_of

_INSDC_TERMS = "not applicable", "missing", "not collected", "not provided", "restricted access"
_CELLS_AT_ONCE = 4096  # Fewer take less time than the calls to Arrow do.


class TextTable:
    """Its columns get their types only when it is known which of them are data."""

    def __init__(self, grid: Grid, options: Options, said: list[str]) -> None:
        self._header, names, grid, is_data, directives = layout_of(grid, options.header, said)
        if not self._header:
            said.append("no header")
        self.names: list[Any] = [
            (unguarded(name) or (j and f"column {j + 1}") or "") if self._header else j
            for j, name in enumerate(names)
        ]
        self._is_qiime = directives is not None
        self._types, self._gaps = (
            dict(enumerate(map(str.lower, (directives or {}).get(key, ()))))
            for key in ("#q2:types", "#q2:missing")
        )
        self._numbers = NumberReader(grid.delimiter, options.blank_is_zero)
        as_text = {0, *(j for j, name in enumerate(names) if is_identifier(name))}
        if options.labels not in (None, 0, "0") and not labels_file(options.labels, self.names):
            as_text.update(chosen([options.labels], self.names))
        is_plain = not (directives or options.blank_is_zero or options.drop)
        plain = [j for j in range(len(names)) if j not in as_text and is_plain]
        self._columns, self.lines = columns_of(
            grid, len(names), self._numbers, plain, is_data, self._is_qiime
        )
        self.cells = cache(self._cells)

    def _cells(self, column: int, most: int | None = None) -> list[str]:
        cells = self._columns[column][:most]
        if cells.type == pa.float64():
            return ["" if value is None else str(value) for value in cells.to_pylist()]
        return pc.utf8_trim_whitespace(cells).to_numpy(zero_copy_only=False).tolist()  # type: ignore[no-any-return]

    def labels(self, column: int) -> Sequence[str]:
        """Without the apostrophe that guards one from being run as a formula."""
        cells = self.cells(column)
        if pc.any(pc.starts_with(self._columns[column], "'")).as_py():
            cells = list(map(unguarded, cells))
        return unique(cells, self.lines, "labels")

    def frame(self, kept: list[int], codes: Sequence[int] = (), all_numbers: bool = False) -> Any:
        if self._header:
            unique([self.names[j] or " " for j in kept], [self._header.number] * len(kept))
        typed = {j: self._columns[j] for j in kept}
        texts = [j for j in kept if typed[j].type != pa.float64()]
        for batch in batched(texts, 1 + _CELLS_AT_ONCE // len(self.lines), strict=False):
            columns = {j: self._without_insdc_terms(j) for j in batch}
            numbers = self._as_numbers(columns, codes, all_numbers)
            typed |= numbers | self._as_text({j: columns[j] for j in batch if j not in numbers})
        self._numbers.check()
        frame = pa.table(list(typed.values()), list(map(str, kept))).to_pandas()
        frame.columns = pd.Index(
            [self.names[j] for j in kept] if self._header else range(len(kept))
        )
        if declared := [self.names[j] for j in kept if self._types.get(j) == "categorical"]:
            frame.attrs["categorical"] = declared
        return frame

    def _without_insdc_terms(self, column: int) -> Any:
        cells = self._columns[column]
        cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
        if self._gaps.get(column) != "insdc:missing":
            return cells
        terms = pc.is_in(pc.utf8_trim_whitespace(cells), pa.array(_INSDC_TERMS, cells.type))
        return pc.if_else(terms, "", cells)

    def _as_numbers(
        self, columns: dict[int, Any], codes: Sequence[int], all_numbers: bool
    ) -> dict[int, Any]:
        """Those that are."""
        types = {j: self._types.get(j) for j in columns}
        tried = [
            j
            for j, declared in types.items()
            if declared == "numeric" or not (j in codes or declared == "categorical")
        ]
        found = self._numbers.read_columns([columns[j] for j in tried], self.lines.__getitem__)
        numbers = {}
        for j, values in zip(tried, found, strict=True):
            if not isinstance(values, FileError):
                numbers[j] = values
            elif not isinstance(values, NotANumberError) or all_numbers or types[j] == "numeric":
                values.problem += f", in column {self.names[j]!r}"
                raise values
        return numbers

    def _as_text(self, columns: dict[int, Any]) -> dict[int, Any]:
        if not columns:
            return {}
        cells = pc.utf8_trim_whitespace(pa.concat_arrays(list(columns.values())))
        gaps = pa.array([""] if self._is_qiime else ["", "NA"], cells.type)
        cells, height = pc.if_else(pc.is_in(cells, gaps), None, cells), len(self.lines)
        return {j: cells.slice(at * height, height) for at, j in enumerate(columns)}
