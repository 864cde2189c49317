# The compiled module, which is installed once for each instruction set as `_<isa>._core`.

from typing import Any, Literal, TypeAlias

from ._arrays import Array, Floats
from ._backend import BuildInfo
from ._dask.remote import Remote
from ._options import Execution
from ._tables import Numbers

_Report: TypeAlias = tuple[Literal["dense", "krylov"], int, float]
_Rule: TypeAlias = tuple[str, float]
_Variables: TypeAlias = tuple[Floats, Floats, Floats]
PcaModel: TypeAlias = tuple[Floats, Floats, Floats, Floats, str]
PcoaModel: TypeAlias = tuple[Floats, Floats, Floats, str | None, float, str | None, Floats, float]
Scree: TypeAlias = tuple[Floats, Floats | None, int, float]

def column_extremes(table: Numbers, /) -> Floats: ...
def build_info() -> BuildInfo: ...
def processor_supports(isa: str, /) -> bool: ...
def require_memory(bytes: float, job: str, remedy: str, /) -> None: ...
def answer(request: Floats, pieces: list[Any], execution: Execution, /) -> Floats: ...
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
def lingoes_constant(distances: Array | Remote, execution: Execution, /) -> float: ...
def cailliez_constant(distances: Array | Remote, execution: Execution, /) -> float: ...
def pcoa(
    distances: Array | Remote | int,
    n_components: int | None,
    rule: _Rule | None,
    correction: str | None,
    similarity: str | None,
    spectrum: str,
    solver: str,
    tol: float,
    execution: Execution,
    /,
) -> tuple[dict[str, Any], _Report, int, bool]: ...
def pcoa_transform(rows: Array, model: PcoaModel, execution: Execution, /) -> Floats: ...
def pcoa_transform_one(row: object, model: PcoaModel, /) -> Floats | None: ...
def pca(
    table: Numbers | Remote,
    n_components: int | None,
    rule: _Rule | None,
    keep_empty_axes: bool,
    scale: bool,
    ddof: int,
    weights: Floats | None,
    column_weights: Floats | None,
    epsilons: Floats | None,
    missing: str,
    spectrum: str,
    solver: str,
    tol: float,
    execution: Execution,
    /,
) -> tuple[dict[str, Any], _Report, int]: ...
def pca_transform(rows: Numbers, model: PcaModel, execution: Execution, /) -> Floats: ...
def pca_transform_one(row: object, model: PcaModel, /) -> Floats | None: ...
def pca_inverse_transform(
    coordinates: Array, model: PcaModel, execution: Execution, /
) -> Floats: ...
def pca_squared_norms(
    rows: Numbers,
    model: PcaModel,
    groups: Array | None,
    weights: Floats | None,
    execution: Execution,
    /,
) -> Floats: ...
def pca_variables(
    model: PcaModel, eigenvalues: Floats, column_inertias: Floats, /
) -> _Variables: ...
def project_variables(
    table: Numbers,
    coordinates: Array,
    weights: Floats | None,
    scale: bool,
    ddof: int,
    epsilons: Floats | None,
    execution: Execution,
    /,
) -> _Variables: ...
def project_categories(
    coordinates: Array, groups: Array, weights: Floats | None, /
) -> tuple[Floats, Floats, Floats, Floats]: ...
def procrustes(
    coordinates: Array, source: Array, target: Array, execution: Execution, /
) -> Floats: ...
def choose_components(scree: Scree, rule: _Rule, execution: Execution, /) -> int: ...
def parallel_analysis(
    scree: Scree, n_simulations: int, quantile: float | None, seed: int, execution: Execution, /
) -> tuple[Floats, int]: ...
def pairwise_distances(
    table: Numbers,
    other: Numbers | None,
    metric: str,
    categorical: Array,
    ranges_of: Array | None,
    epsilons: Floats | None,
    out: Array,
    execution: Execution,
    /,
) -> None: ...
def linear_pcoa(
    table: Numbers | Remote,
    metric: str,
    n_components: int | None,
    rule: _Rule | None,
    spectrum: str,
    solver: str,
    tol: float,
    execution: Execution,
    /,
) -> tuple[tuple[dict[str, Any], _Report, int, bool], Floats, Floats]: ...
def linear_transform(
    rows: Numbers, metric: str, loadings: Floats, mean: Floats, execution: Execution, /
) -> Floats: ...
def mds(
    distances: Array | int,
    n_components: int,
    kind: str,
    similarity: str | None,
    weights: Array | None,
    init: Array | None,
    n_starts: int,
    seed: int,
    max_iter: int,
    tol: float,
    execution: Execution,
    /,
) -> tuple[Floats, float, int, bool, list[int]]: ...
def without_quotes(text: str, delimiter: str, /) -> str | None: ...
def cells_at(text: str, separator: str, positions: Array, /) -> list[str]: ...
def first_cells(text: str, delimiter: str, width: int, /) -> list[str] | None: ...
def parse_numbers(text: str, separator: str, /) -> tuple[Floats, list[int]]: ...
