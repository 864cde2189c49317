"""Turns arguments into arrays that the core reads in place."""

import math
from typing import Any

import numpy as np

from .. import _backend

type Array = np.ndarray[Any, np.dtype[Any]]
type Floats = np.ndarray[Any, np.dtype[np.float64]]

_READ_IN_PLACE = frozenset("dfbhilqBHILQ?")
_FLOAT_TYPES = {np.dtype(np.float64), np.dtype(np.float32)}


def numeric_array(data: object, name: str) -> Array:
    """`data` itself, unless it is not an array or the core cannot read its type or strides."""
    if type(data) is np.ndarray:
        array = data
    elif hasattr(data, "_mask") and isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data):
        array = numeric_array(data.data, name)
        return np.where(data.mask, np.nan, array)
    else:
        array = np.asarray(data)
    dtype = array.dtype
    if dtype.char in _READ_IN_PLACE and array.ndim:
        is_evenly_spaced = array.flags.aligned or not any(s % dtype.itemsize for s in array.strides)
        if dtype.isnative and is_evenly_spaced:
            return array
        return _converted(array, dtype.newbyteorder("="), name)
    if dtype.kind in "fO" and array.ndim:
        try:
            return _converted(array, np.dtype("f" if dtype.char == "e" else "d"), name)
        except (TypeError, ValueError) as error:
            raise TypeError(f"{name} must hold real numbers: {error}") from None
    found = f"an array of {dtype}" if array.ndim else type(data).__name__
    raise TypeError(f"{name} must be an array of real numbers, got {found}")


def _converted(array: Array, dtype: np.dtype[Any], name: str) -> Array:
    remedy = f"store it as contiguous {dtype.name} in this machine's byte order"
    _backend.core.require_memory(array.size * dtype.itemsize, f"a copy of {name}", remedy)
    return array.astype(dtype)


def matrix(data: object, name: str) -> Array:
    array = numeric_array(data, name)
    if array.ndim != 2:
        raise ValueError(f"{name} must have 2 dimensions, got shape {array.shape}")
    return array


def new_array(shape: tuple[int, ...], dtype: Any, job: str, remedy: str) -> Array:
    """Uninitialised. The system would grant more than a container can hold, so the core judges."""
    _backend.core.require_memory(math.prod(shape) * np.dtype(dtype).itemsize, job, remedy)
    return np.empty(shape, dtype)


def vector(data: object, name: str, length: int) -> Floats:
    array = numeric_array(data, name)
    if array.shape != (length,):
        raise ValueError(f"{name} must have {length} entries, got shape {array.shape}")
    return np.require(array, np.float64, ["C", "A"])


def float_type(dtype: Any, out: Any = None) -> np.dtype[Any]:
    """That of `out` if it is given, else `dtype`: float64 or float32."""
    if out is not None and not isinstance(out, np.ndarray):
        raise TypeError(f"out must be an array, got {type(out).__name__}")
    chosen: np.dtype[Any] = np.dtype(dtype) if out is None else out.dtype
    if chosen not in _FLOAT_TYPES:
        raise ValueError(f"dtype must be float64 or float32, got {chosen}")
    return chosen


def check_out(out: Any, shape: tuple[int, ...], *, any_order: bool = False) -> None:
    """For an array that the core is to fill."""
    if not ((out.flags.forc if any_order else out.flags.c_contiguous) and out.flags.aligned):
        raise ValueError(f"out must be aligned and contiguous{'' if any_order else ' in C order'}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    if out.shape != shape:
        raise ValueError(f"out must have shape {shape}, got {out.shape}")
