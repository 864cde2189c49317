"""Turns columns of any type into the numbers that Gower's distance takes."""

import re
from collections.abc import Hashable
from datetime import UTC, date, datetime, time, timedelta
from itertools import compress
from typing import Any, Literal

import numpy as np

from .arrays import Array
from .labels import near_match
from .table import Numbers, Table, reads_as_number

# For each column of categories, the number that stands for each.
type Codes = dict[int, dict[Hashable, int]]
# For each column that is made a quantity, the ranks of its categories, or that it holds times.
type Scales = dict[int, dict[Hashable, int] | Literal["time"]]

_TRUTH: dict[Hashable, int] = {False: 0, True: 1}
_EPOCH = datetime(1970, 1, 1)


def classify(table: Table) -> tuple[Codes, Scales]:
    """The columns that are not plain numbers. Codes are filled in by `as_numbers`."""
    codes: Codes = {}
    scales: Scales = {}

    def note(column: int) -> None:
        if table.is_boolean(column):
            codes[column] = _TRUTH.copy()
        elif (levels := table.levels(column)) is not None:
            scales[column] = {level: rank for rank, level in enumerate(levels)}
        elif table.is_categorical(column):
            codes[column] = {}
        elif holds_times(table, column):
            scales[column] = "time"
        else:
            codes[column] = {}

    table.for_columns(note, (j for j in range(table.shape[1]) if not table.is_quantity(j)))
    return codes, scales


def as_numbers(
    table: Table, order: list[int] | None, codes: Codes, scales: Scales | None
) -> Numbers:
    """The columns in this order. New categories are added to `codes`."""
    if not codes and not scales:
        return table.numbers(None, order)
    scales = scales or {}
    places = {source: at for at, source in enumerate(table.all_or(order))}
    # These are read together, which is far faster in a wide table.
    plain = [
        source
        for source, at in places.items()
        if (codes[at] == _TRUTH and table.is_boolean(source) if at in codes else at not in scales)
    ]
    if len(plain) == len(places):
        return table.numbers(None, order)
    values = np.empty((table.shape[0], len(places)), order="F")
    if plain:
        values[:, [places.pop(source) for source in plain]] = table.dense(None, plain)

    def convert(source: int) -> None:
        at = places[source]
        values[:, at] = _converted(table, source, codes.get(at), scales.get(at))

    table.for_columns(convert, places)
    return values


def _converted(table: Table, column: int, codes: Any, scale: Any) -> Array:
    names, groups = table.groups(column)
    if scale == "time":
        numbers, kind = list(map(_microseconds, names)), "all dates or durations"
    elif scale is not None:
        numbers, kind = list(map(scale.get, names)), "all of the fit's ordered categories"
    else:
        # 1 and "1" would be taken for two categories.
        spellings = {str(name) for name in codes}
        numbers = [
            None
            if name not in codes and str(name) in spellings
            else codes.setdefault(name, len(codes))
            for name in names
        ]
        kind = "of the type that the fit had"
    if None in numbers:
        stray = numbers.index(None)
        hint = "" if scale == "time" else near_match([names[stray]], list(scale or codes))
        raise table.cell_error(int(np.argmax(groups == stray)), column, kind, "", hint)
    of_groups: Array = np.array([*numbers, np.nan])
    return of_groups[groups]


def holds_times(table: Table, column: int) -> bool:
    """Else it holds categories. A column of quantities with some stray text is an error."""
    names, groups = table.groups(column)
    if any(isinstance(name, bool | np.bool_) for name in names):
        return False
    is_time = np.array([_microseconds(name) is not None for name in names], bool)
    if is_time.all():
        return True
    is_number = np.array(list(map(reads_as_number, names)), bool)
    types = table.types()
    # Digits that were typed as text are codes, unless the table could hold nothing but text.
    if all(isinstance(name, str) and name.isdigit() for name in names) and (
        types is None or types[column].kind == "O"
    ):
        return False
    # Codes may be numbers, but two with decimals are measurements.
    decimals = sum(
        bool(re.search(r"[.,]\d*[1-9]", str(name))) for name in compress(names, is_number)
    )
    for kind, is_right in ("all dates or durations", is_time), ("numeric", is_number):
        if 2 * is_right.sum() >= len(names) or (is_right is is_number and decimals > 1):
            is_stray = is_right if is_right.all() else ~is_right
            row = int(np.argmax(np.append(is_stray, False)[groups]))
            raise table.cell_error(row, column, kind, "categorical")
    return False


def _microseconds(cell: Any) -> float | None:
    """Of a duration, or since 1970 or midnight. None if the cell is no time."""
    if isinstance(cell, str):
        try:
            is_iso = re.match(r"\d{4}-\d\d-\d\d", cell)
            cell = datetime.fromisoformat(cell) if is_iso else None
        except ValueError:
            return None
    cell = getattr(cell, "start_time", cell)  # A period of pandas.
    if isinstance(cell, np.datetime64):
        cell = cell - np.datetime64(_EPOCH, "s")
    if isinstance(cell, np.timedelta64):
        return float(cell / np.timedelta64(1, "us"))
    if isinstance(cell, time):
        cell = datetime.combine(_EPOCH, cell)
    if isinstance(cell, datetime):
        cell = cell - _EPOCH.replace(tzinfo=cell.tzinfo and UTC)
    elif isinstance(cell, date):
        cell = cell - _EPOCH.date()
    return cell / timedelta(microseconds=1) if isinstance(cell, timedelta) else None
