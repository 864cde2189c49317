"""The options that many functions share."""

from collections.abc import Callable
from operator import index
from typing import Any, Literal, TypeAlias, cast, get_args

Spectrum: TypeAlias = Literal["auto", "top", "ends", "all"]
Solver: TypeAlias = Literal["auto", "dense", "krylov"]
ProgressCallback: TypeAlias = Callable[[str, float], object]
Progress: TypeAlias = bool | ProgressCallback | None
Execution: TypeAlias = tuple[int | None, ProgressCallback | None]

Rule: TypeAlias = Literal["variance", "kaiser", "jolliffe", "cattell", "broken-stick", "horn"]
Share: TypeAlias = Literal["trace", "cailliez-pages", "positive", "absolute"]

DEFAULT_TOL = 1e-8
DEFAULT_THRESHOLD = 0.8


def optional_integer(value: Any, name: str) -> int | None:
    return None if value is None else integer(value, name)


def integer(value: Any, name: str) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, got {value!r}")
    if abs(value) >= 2**31:
        raise ValueError(f"{name} is out of range: {value}")
    return index(value)


def count_or_rule(n_components: Any) -> tuple[int | None, tuple[str, float] | None]:
    """Splits `n_components` into a count and a rule with its threshold; at most one is set."""
    if isinstance(n_components, str):
        return None, (n_components, DEFAULT_THRESHOLD)
    if hasattr(n_components, "__index__") or not hasattr(n_components, "__float__"):
        return optional_integer(n_components, "n_components"), None
    if not 0 < n_components < 1:
        raise ValueError(
            f"n_components must be an integer, a share in (0, 1) or a rule, got {n_components}"
        )
    return None, ("variance", float(n_components))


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


def is_plain_call(n_threads: int | None, progress: Progress) -> bool:
    """Whether a single row may be placed without reading these."""
    return progress is None and (n_threads is None or (type(n_threads) is int and n_threads > 0))


def checked_share(share: Any, name: str = "proportion") -> Share | None:
    if share is not None and share not in get_args(Share):
        names = ", ".join(map(repr, get_args(Share)))
        raise ValueError(f"{name} must be one of {names}, got {share!r}")
    return cast("Share | None", share)
