"""The compiled core, which picks its own instruction set."""

from typing import TypedDict, cast

from . import _core as core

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
