"""A result as one JSON object, with its own field names."""

import json
from dataclasses import fields, is_dataclass
from functools import cached_property
from inspect import getmembers
from typing import Any

import numpy as np

from .. import PCoAResult
from ..display import LabelledTable


def to_json(result: object, more: dict[str, Any]) -> str:
    content = _plain(result) | _plain(more)
    if isinstance(result, PCoAResult):
        shares = result.shares()
        content["proportion"] = shares and {
            "of": shares.of or "trace",
            "values": _plain(shares.values),
        }
    return json.dumps(content, allow_nan=False)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, LabelledTable):
        heads = {"title": value.title, "rows": value.row_names(), "columns": value.column_names()}
        return heads | {"values": _plain(value.values)}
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
