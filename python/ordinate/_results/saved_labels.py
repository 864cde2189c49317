"""Labels as a model file holds them: text, and the name of the type that it spells."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from numbers import Integral
from typing import Any

import numpy as np

from .._input.labels import Labels


def to_saved(field: str, labels: Labels | None) -> dict[str, Any]:
    names: Any
    is_text = not labels or set(map(type, labels)) == {str}
    types, names = ((), labels or ()) if is_text else zip(*map(_checked, labels or ()), strict=True)
    return {f"{field}.names": list(map(str.encode, names)), f"{field}.types": types}


def from_saved(field: str, saved: dict[str, Any]) -> Labels | None:
    names, types = saved[f"{field}.names"], saved[f"{field}.types"]
    if not types:
        return tuple(names) or None
    labels = tuple(map(_read, types, names, strict=True))
    count = range(len(labels))
    return count if set(types) == {"int"} and labels == tuple(count) else labels


def _checked(label: Any) -> tuple[str, str]:
    """It must come back as a label that matches, unless it is NaN, which matches nothing."""
    written = _written(label)
    with suppress(ArithmeticError, ValueError):
        if label != label or _read(*written) in {label}:
            return written
    raise _refusal(label)


def _refusal(label: Any) -> TypeError:
    kind = type(label).__name__
    return TypeError(f"a model file cannot hold the label {label!r}, a {kind}: make it text")


def _written(label: Any) -> tuple[str, str]:
    if isinstance(label, str):
        return "", str.__str__(label)
    if isinstance(label, bool | np.bool_):
        return "bool", str(int(label))
    if isinstance(label, np.datetime64 | np.timedelta64):
        return label.dtype.name, str(label.astype(np.int64))
    if isinstance(label, Integral):
        return "int", str(int(label))
    if isinstance(label, float | np.floating):
        return "float", repr(float(label))
    if isinstance(label, bytes):
        return "bytes", label.hex()
    if isinstance(label, tuple):
        return "tuple", _joined(label)
    kind = type(label).__name__
    if kind in ("Timestamp", "Timedelta", "datetime", "date", "time"):
        # In the hour that summer time repeats, only a time of the same zone matches.
        zone = getattr(getattr(label, "tzinfo", None), "key", None)
        return kind, label.isoformat() + (f"[{zone}]" if zone else "")
    if kind in _PARTS:
        return kind, _joined([getattr(label, part) for part in _PARTS[kind]])
    if kind in ("NoneType", "Decimal", "UUID"):
        return kind, str(label)
    raise _refusal(label)


_PARTS = {
    "timedelta": ("days", "seconds", "microseconds"),
    "Interval": ("left", "right", "closed"),
    "Period": ("ordinal", "freqstr"),
}


def _joined(parts: Any) -> str:
    import json

    return json.dumps(list(map(_written, parts)), ensure_ascii=False)


def _parts(text: str) -> tuple[Any, ...]:
    import json

    return tuple(_read(*part) for part in json.loads(text))


_READERS: dict[str, Callable[[str], Hashable]] = {
    "": str,
    "bool": lambda text: bool(int(text)),
    "int": int,
    "float": float,
    "bytes": bytes.fromhex,
    "tuple": _parts,
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "timedelta": lambda text: timedelta(*_parts(text)),
    "NoneType": lambda text: None,
}


def _read(kind: str, text: str) -> Any:
    if kind in ("datetime", "Timestamp") and text.endswith("]"):
        from zoneinfo import ZoneInfo

        moment, _, zone = text[:-1].partition("[")
        return _read(kind, moment).astimezone(ZoneInfo(zone))
    if kind in _READERS:
        return _READERS[kind](text)
    if kind.startswith(("datetime64[", "timedelta64[")):
        return np.int64(text).view(kind)
    if kind == "Decimal":
        from decimal import Decimal

        return Decimal(text)
    if kind == "UUID":
        from uuid import UUID

        return UUID(text)
    if kind not in ("Timestamp", "Timedelta", "Interval", "Period"):
        raise ValueError(f"a label has the unknown type {kind!r}")
    import pandas as pd

    if kind == "Period":
        ordinal, frequency = _parts(text)
        return pd.Period(ordinal=ordinal, freq=frequency)
    return pd.Interval(*_parts(text)) if kind == "Interval" else getattr(pd, kind)(text)
