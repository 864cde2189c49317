"""The compiled core, which picks its own instruction set."""

from importlib import import_module
from typing import TYPE_CHECKING, TypedDict, cast

if TYPE_CHECKING:
    from . import _core as core
else:  # import-linter cannot see a compiled module, and would take it for the package.
    core = import_module("ordinate._core")

__all__ = ["BuildInfo", "build_info", "core"]


class BuildInfo(TypedDict):
    version: str
    isa: str
    default_threads: int
    compiler: str
    eigen: str


def build_info() -> BuildInfo:
    """Says how the compiled core was built, and how it will run.

    Returns
    -------
    dict
        `version`, `isa` (the instruction set in use), `default_threads`, `compiler` and `eigen`.

    Examples
    --------
    >>> ordinate.build_info()["version"] == ordinate.__version__
    True
    """
    return cast(BuildInfo, core.build_info())
