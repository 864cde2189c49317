"""A spreadsheet as rows of cells."""

import warnings
from typing import Any

from .._errors import FileError, OrdinateWarning
from ._cells import Grid, Row
from ._names import chosen, quoted
from ._source import Source, decoding
from ._text import UNIT_SEPARATOR


def read_sheet(source: Source, wanted: str | int | None, said: list[str]) -> Grid:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with decoding("a spreadsheet", source.most_bytes):
        book = CalamineWorkbook.from_filelike(source.file)
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if wanted is not None:
            names = [book.sheet_names[chosen([wanted], book.sheet_names, "sheet")[0]]]
        sheets = [
            s for n in names if (s := book.get_sheet_by_name(n, load_merged_cells=True)).start
        ]
        if not sheets:
            raise FileError("it is empty")
        sheet = max(sheets, key=lambda s: s.height * s.width)
        cells: list[list[Any]] = sheet.to_python(preserve_errors=True)
    if len(sheets) > 1:
        problem = f"of {len(sheets)} sheets, the largest was read: {sheet.name!r}"
        warnings.warn(OrdinateWarning(problem, "sheet"), stacklevel=5)
    said.append(f"sheet {quoted([sheet.name])}")
    top, left = sheet.start or (0, 0)
    for (i, j), (last_i, last_j) in sheet.merged_cell_ranges or ():
        merged = cells[i - top : last_i - top + 1] if i >= top and j >= left else []
        # A cell that is alone in its row is a title.
        if merged and merged[0].count("") < sheet.width - 1:
            for row in merged:
                for at in range(j - left, min(last_j - left + 1, sheet.width)):
                    row[at] = merged[0][j - left]
    # One stray cell may be a million empty rows away.
    filled = (
        (number, row) for number, row in enumerate(cells, top + 1) if row.count("") < len(row)
    )
    rows = (Row.of_cells(number, list(map(_as_typed, row))) for number, row in filled)
    return Grid((row for row in rows if row.text), "\t")


def _as_typed(cell: object) -> str:
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return str(getattr(cell, "value", cell)).replace(UNIT_SEPARATOR, " ")  # An error has a value.
