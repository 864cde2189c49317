"""A result as one JSON object, with its own field names."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from .. import PCoAResult

# Public fields that are worked out on first use, and may not have been computed at all.
_PROPERTIES = (
    "spectrum",
    "min_eigenvalue",
    "representativeness",
    "contributions",
    "cos2",
    "variables",
    "loadings",
    "object_stress",
    "imputed",
    "coefficients",
    "intercept",
    "r2",
    "y_variables",
    "wilks",
)


def to_json(
    result: object,
    description: str,
    notes: list[str],
    tests: Sequence[object],
    tables: Mapping[str, object],
) -> str:
    content = _plain(result) | {"read": description, "notes": notes, "tests": _plain(tuple(tests))}
    content |= {name: _plain(table) for name, table in tables.items()}
    if isinstance(result, PCoAResult):
        shares = result.shares()
        content["proportion"] = shares and {
            "of": shares.of or "trace",
            "values": _plain(shares.values),
        }
    return json.dumps(content, allow_nan=False)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | float):
        return np.where(~np.isfinite(value), None, value).tolist()  # type: ignore[call-overload]
    if isinstance(value, tuple | range):
        return [_plain(item) for item in value]
    if not is_dataclass(value):
        return value if value is None or isinstance(value, str | int | float) else str(value)
    content = {}
    for name in [*(field.name for field in fields(value) if field.name[0] != "_"), *_PROPERTIES]:
        try:
            content[name] = _plain(getattr(value, name))
        except AttributeError, ValueError:
            continue
    return content
