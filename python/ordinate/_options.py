"""The options that many functions share."""

from collections.abc import Callable
from operator import index
from typing import Any, Literal, TypeAlias

Spectrum: TypeAlias = Literal["auto", "top", "ends", "all"]
Solver: TypeAlias = Literal["auto", "dense", "krylov"]
ProgressCallback: TypeAlias = Callable[[str, float], object]
Progress: TypeAlias = bool | ProgressCallback | None
Execution: TypeAlias = tuple[int | None, ProgressCallback | None]

DEFAULT_TOL = 1e-8


def optional_integer(value: Any, name: str) -> int | None:
    if value is None:
        return None
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer or None, got {value!r}")
    if abs(value) >= 2**31:
        raise ValueError(f"{name} is out of range: {value}")
    return index(value)


def real_number(value: Any, name: str) -> float:
    if not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, got {value!r}")
    return float(value)


def execution(n_threads: int | None, progress: Progress) -> Execution:
    threads = optional_integer(n_threads, "n_threads")
    if progress is None or progress is False:
        return threads, None
    if progress is True:
        from ._progress_bar import ProgressBar

        return threads, ProgressBar()
    if not callable(progress):
        raise TypeError(f"progress must be True, None or a callable, got {progress!r}")
    return threads, progress
