"""The options that many functions share."""

from collections.abc import Callable
from functools import cache
from operator import index
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np

from . import _backend
from ._errors import OptionError

if TYPE_CHECKING:
    from . import _core

type Execution = _core.Execution

Correction = Literal["sqrt", "lingoes", "cailliez"]
Normalization = Literal["proportions", "log1p", "clr"]
type Progress = bool | Callable[[str, float], object] | None
Rule = Literal["variance", "kaiser", "jolliffe", "cattell", "broken-stick", "horn", "mle"]
Share = Literal["trace", "cailliez-pages", "positive", "absolute"]
Similarity = Literal["one-minus", "sqrt-one-minus", "kernel", "percent"]
Solver = Literal["auto", "dense", "krylov"]
Spectrum = Literal["auto", "top", "ends", "all"]

_SHARES = get_args(Share)
DEFAULT_TOL = 1e-8
DEFAULT_THRESHOLD = 0.8


def name_of(member: Any) -> Any:
    """A member of one of the core's enums, as Python's options spell it."""
    return _spelt(member.name, type(member))


def _spelt(name: str, enum: type) -> str | None:
    if enum is _backend.core.Metric:  # As SciPy and QIIME 2 have them.
        return name
    return None if name == "none" else name.replace("_", "-")


@cache
def _members(enum: Any) -> dict[str | None, Any]:
    return {_spelt(name, enum): member for name, member in enum.__members__.items()}


def _unknown(option: str, value: object, allowed: Any) -> Exception:
    kind = ValueError if isinstance(value, str) else TypeError
    return kind(f"{option} must be one of {', '.join(map(repr, allowed))}, got {value!r}")


def member[T](enum: type[T], option: str, value: Any) -> T:
    """The member of one of the core's enums that the value names."""
    members = _members(enum)  # type: ignore[arg-type]
    try:
        return members[value]  # type: ignore[no-any-return]
    except KeyError, TypeError:
        raise _unknown(option, value, members) from None


@cache
def facts_of(metric: str) -> _core.MetricFacts:
    return _backend.core.facts_of(member(_backend.core.Metric, "metric", metric))


def check_share(share: object, option: str = "proportion") -> None:
    check_choice(share, option, _SHARES)


def check_choice(value: object, option: str, allowed: tuple[str, ...]) -> None:
    if value is not None and value not in allowed:
        raise _unknown(option, value, allowed)


def optional_integer(value: Any, name: str) -> int | None:
    return None if value is None else integer(value, name)


def integer(value: Any, name: str) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, got {value!r}")
    if abs(value) >= 2**31:
        raise OptionError(f"is out of range: {value}", name)
    return index(value)


def seed_of(seed: Any) -> int:
    return index(seed) % 2**64


def real_number(value: Any, name: str) -> float:
    if not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, got {value!r}")
    return float(value)


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, got {value!r}")
    return bool(value)


def scaling(scale: Any, ddof: Any) -> tuple[bool, int]:
    if ddof not in (0, 1):
        raise ValueError(f"ddof must be 0 or 1, got {ddof!r}")
    return flag(scale, "scale"), int(ddof)


def solving(spectrum: str, solver: str, tol: float) -> tuple[_core.Spectrum, _core.Solver, float]:
    core = _backend.core
    methods = member(core.Spectrum, "spectrum", spectrum), member(core.Solver, "solver", solver)
    return *methods, real_number(tol, "tol")


def axis_rule(name: str, threshold: float) -> _core.AxisRule:
    core = _backend.core
    return core.AxisRule(member(core.Rule, "the rule", name), real_number(threshold, "threshold"))


def count_or_rule(n_components: Any) -> tuple[int | None, _core.AxisRule | None]:
    """Splits `n_components` into a count and a rule; at most one is set."""
    if isinstance(n_components, str):
        return None, axis_rule(n_components, DEFAULT_THRESHOLD)
    if hasattr(n_components, "__index__") or not hasattr(n_components, "__float__"):
        return optional_integer(n_components, "n_components"), None
    if not 0 < n_components < 1:
        problem = f"must be an integer, a share in (0, 1) or a rule, got {n_components}"
        raise OptionError(problem, "n_components")
    return None, axis_rule("variance", n_components)


@cache
def _quiet(n_threads: int | None) -> Execution:
    return _backend.core.Execution(n_threads, None)


def execution(n_threads: int | None = None, progress: Progress = None) -> Execution:
    threads = None if n_threads is None else integer(n_threads, "n_threads")
    if progress is None or progress is False:
        return _quiet(threads)
    if progress is True:
        from ._progress_bar import ProgressBar

        progress = ProgressBar()
    if not callable(progress):
        raise TypeError(f"progress must be True, None or a callable, got {progress!r}")
    return _backend.core.Execution(threads, progress)
