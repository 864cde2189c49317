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
    """The version, the instruction set in use, the default thread count, compiler and Eigen."""
    return cast(BuildInfo, core.build_info())
