"""A result as one JSON object, with its own field names."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import cached_property
from inspect import getmembers
from typing import Any

import numpy as np

from .. import Ordination, PCoAResult
from ..display import LabelledTable


def to_json(
    result: object,
    description: str,
    notes: list[str],
    tests: Sequence[object],
    further: Mapping[str, object],
    tables: Mapping[str, LabelledTable],
) -> str:
    content = _plain(result) | {"read": description, "notes": notes, "tests": _plain(tuple(tests))}
    content |= {name: _plain(table) for name, table in further.items()}
    if isinstance(result, Ordination):
        content["methods"] = result.methods_text()
        content["tables"] = {
            name: {
                "title": table.title,
                "rows": table.row_names(),
                "columns": table.column_names(),
                "values": _plain(table.values),
            }
            for name, table in tables.items()
        }
    if isinstance(result, PCoAResult):
        shares = result.shares()
        content["proportion"] = shares and {
            "of": shares.of or "trace",
            "values": _plain(shares.values),
        }
    return json.dumps(content, allow_nan=False)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.dtype == object:
        return [_plain(item) for item in value]
    if isinstance(value, np.ndarray | float):
        return np.where(~np.isfinite(value), None, value).tolist()  # type: ignore[call-overload]
    if isinstance(value, tuple | range):
        return [_plain(item) for item in value]
    if not is_dataclass(value):
        return value if value is None or isinstance(value, str | int | float) else str(value)
    content = {}
    later = getmembers(type(value), lambda member: isinstance(member, property | cached_property))
    names = [*(field.name for field in fields(value)), *(name for name, _ in later)]
    for name in (name for name in names if name[0] != "_"):
        try:
            content[name] = _plain(getattr(value, name))
        except AttributeError, ValueError:  # It was not computed.
            continue
    return content
