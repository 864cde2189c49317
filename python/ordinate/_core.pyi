# The compiled module, which is installed once for each instruction set as `_<isa>._core`.

from typing import Any, Literal, TypeAlias

from ._arrays import Array, Floats
from ._backend import BuildInfo
from ._options import Execution

_Report: TypeAlias = tuple[Literal["dense", "krylov"], int, float]

def build_info() -> BuildInfo: ...
def processor_supports(isa: str, /) -> bool: ...
def symmetric_eigen(
    matrix: Array,
    n_components: int | None,
    spectrum: str,
    solver: str,
    tol: float,
    execution: Execution,
    /,
) -> tuple[Floats, Floats, _Report, Floats | None, float | None]: ...
def contributions(coordinates: Array, weights: Floats | None, /) -> Floats: ...
def cos2(coordinates: Array, squared_norms: Floats, eigenvalues: Floats, /) -> Floats: ...
def count_objects(distances: Array, /) -> int: ...
def double_center(distances: Array, out: Floats, execution: Execution, /) -> None: ...
def lingoes_constant(distances: Array, execution: Execution, /) -> float: ...
def cailliez_constant(distances: Array, execution: Execution, /) -> float: ...
def pcoa(
    distances: Array,
    n_components: int | None,
    correction: str | None,
    similarity: str | None,
    spectrum: str,
    solver: str,
    tol: float,
    execution: Execution,
    /,
) -> tuple[dict[str, Any], _Report, int, bool]: ...
def pcoa_transform(
    coordinates: Floats,
    eigenvalues: Floats,
    squared_norms: Floats,
    correction: str | None,
    correction_constant: float,
    similarity: str | None,
    kernel_diagonal: Floats,
    largest_entry: float,
    rows: Array,
    execution: Execution,
    /,
) -> Floats: ...
