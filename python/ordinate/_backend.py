"""Loads the build of the core that suits this processor."""

import os
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING, TypedDict, cast

_INSTRUCTION_SETS = ("baseline", "avx2", "avx512")


class BuildInfo(TypedDict):
    version: str
    isa: str
    default_threads: int
    compiler: str
    eigen: str


def load(isa: str) -> ModuleType:
    return import_module(f"ordinate._{isa}._core")


def usable_instruction_sets() -> list[str]:
    """The builds that are installed and that this processor can run, slowest first."""
    built = [isa for isa in _INSTRUCTION_SETS if find_spec(f"ordinate._{isa}")]
    if not built:
        raise ImportError("ordinate's compiled core is missing: install it with `pip install .`")
    probe = load(built[0])
    return [isa for isa in built if probe.processor_supports(isa)]


def _choose() -> str:
    usable = usable_instruction_sets()
    if not usable:
        raise ImportError("this build of ordinate needs a newer processor: install it again here")
    isa = os.environ.get("ORDINATE_ISA") or usable[-1]
    if isa not in usable:
        raise ImportError(
            f"ORDINATE_ISA={isa} is refused: this processor and installation offer "
            + ", ".join(usable)
        )
    return isa


if TYPE_CHECKING:
    from . import _core as core
else:
    core = load(_choose())

__all__ = ["BuildInfo", "build_info", "core"]


def build_info() -> BuildInfo:
    """The version, the instruction set in use, the default thread count, compiler and Eigen."""
    return cast(BuildInfo, core.build_info())
