"""Tables as the sheets of an Excel workbook."""

import math
from collections.abc import Sequence
from typing import Any

from ..display import LabelledTable
from ..extras import needs_extra

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT, _LONGEST_NAME = 1_048_576, 16_384, 32_767, 31


def write_workbook(path: str, heading: Sequence[str], tables: Sequence[LabelledTable]) -> None:
    """The first sheet has the lines of `heading`, and a list of the others."""
    with needs_extra("cli"):
        from xlsxwriter import Workbook

    names = [(table.row_names(), table.column_names()) for table in tables]
    for table, (rows, columns) in zip(tables, names, strict=True):
        _check_limits(table, rows, columns)
    with Workbook(path, {"constant_memory": True, "use_zip64": True}) as book:
        styles = {
            "text": book.add_format({"num_format": "@"}),
            "header": book.add_format({"num_format": "@", "bold": True, "bottom": 1}),
            "line": book.add_format({"text_wrap": True, "valign": "top"}),
            "title": book.add_format({"bold": True, "font_size": 14, "text_wrap": True}),
            "share": book.add_format({"num_format": "0.00%"}),
        }
        _add_heading(book.add_worksheet("Summary"), heading, tables, styles)
        for table, (rows, columns) in zip(tables, names, strict=True):
            _add_table(book.add_worksheet(_sheet_name(table)), table, rows, columns, styles)


def _sheet_name(table: LabelledTable) -> str:
    name = table.name.replace("supplementary_", "suppl_").replace("_", " ").replace(".", " ")
    return name.capitalize()[:_LONGEST_NAME]


def _check_limits(table: LabelledTable, rows: list[str], columns: list[str]) -> None:
    if len(rows) >= _MOST_ROWS or len(columns) >= _MOST_COLUMNS:
        raise ValueError(
            f"the table {table.name!r} is {len(rows):,} × {len(columns):,}, and a sheet holds at "
            f"most {_MOST_ROWS - 1:,} × {_MOST_COLUMNS - 1:,}: write .csv"
        )
    if len(longest := max([*rows, *columns], key=len)) > _LONGEST_TEXT:
        raise ValueError(
            f"the label {longest[:20]!r}... has {len(longest):,} characters, and a cell holds at "
            f"most {_LONGEST_TEXT:,}: write .csv"
        )


def _add_heading(
    sheet: Any, heading: Sequence[str], tables: Sequence[LabelledTable], styles: dict[str, Any]
) -> None:
    sheet.set_column(0, 0, 110)
    for row, line in enumerate(heading):
        _put_text(sheet, row, 0, line[:_LONGEST_TEXT], styles["line" if row else "title"])
    _put_text(sheet, len(heading) + 1, 0, "Sheets", styles["header"])
    for row, table in enumerate(tables, len(heading) + 2):
        sheet.write_url(row, 0, f"internal:'{_sheet_name(table)}'!A1", string=table.title[:250])


def _add_table(
    sheet: Any, table: LabelledTable, rows: list[str], columns: list[str], styles: dict[str, Any]
) -> None:
    sheet.freeze_panes(1, 1)
    sheet.set_column(0, 0, min(max(map(len, [table.corner, *rows])) + 2, 50))
    sheet.set_column(1, len(columns), min(max(10, *map(len, columns)) + 2, 30))
    for place, name in enumerate([table.corner, *columns]):
        _put_text(sheet, 0, place, name, styles["header"])
    shares = set(table.shares)
    looks = [styles["share"] if j in shares else None for j in range(len(columns))]
    for row, (label, values) in enumerate(zip(rows, table.values, strict=True), 1):
        _put_text(sheet, row, 0, label, styles["text"])
        for place, (value, look) in enumerate(zip(values.tolist(), looks, strict=True), 1):
            if isinstance(value, str) or math.isinf(value):
                _put_text(sheet, row, place, str(value), styles["text"])
            elif value == value:
                sheet.write_number(row, place, value, look)


def _put_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith(
        "</r>"
    ):  # XlsxWriter would take it for its own XML.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)
