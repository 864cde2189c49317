"""The symmetric eigensolver."""

from dataclasses import dataclass, field
from typing import Literal

from . import _backend
from ._arrays import Floats, matrix, refuse_dask
from ._errors import not_computed
from ._options import (
    DEFAULT_TOL,
    Progress,
    Solver,
    Spectrum,
    execution,
    optional_integer,
    real_number,
)


@dataclass(frozen=True)
class SolverReport:
    """How the eigenproblem was solved.

    `passes` counts the Krylov solver's products with the matrix, and `residual` is the largest
    relative residual at which it stopped. The dense solver is direct, and reports 0.
    """

    method: Literal["dense", "krylov"]
    passes: int
    residual: float


@dataclass(frozen=True, eq=False)
class EigenResult:
    """Signed eigenvalues in descending order, with a column of `eigenvectors` for each."""

    eigenvalues: Floats
    eigenvectors: Floats = field(repr=False)
    solver: SolverReport
    _spectrum: "Floats | None" = field(repr=False)
    _min_eigenvalue: float | None = field(repr=False)

    @property
    def spectrum(self) -> Floats:
        """All n eigenvalues."""
        if self._spectrum is None:
            raise not_computed("spectrum", "all")
        return self._spectrum

    @property
    def min_eigenvalue(self) -> float:
        """The smallest eigenvalue, whatever its sign."""
        if self._min_eigenvalue is None:
            raise not_computed("min_eigenvalue", "ends")
        return self._min_eigenvalue


def symmetric_eigen(
    a: object,
    n_components: int | None = None,
    *,
    spectrum: Spectrum = "auto",
    solver: Solver = "auto",
    tol: float = DEFAULT_TOL,
    n_threads: int | None = None,
    progress: Progress = None,
) -> EigenResult:
    """The `n_components` largest eigenvalues of a real symmetric matrix, with their vectors.

    The default is all of them. `symmetric_eigen(a, 0, spectrum="all")` finds eigenvalues only.
    The other options are as for `pcoa`.
    """
    refuse_dask(a, "symmetric_eigen")
    values, vectors, report, all_values, smallest = _backend.core.symmetric_eigen(
        matrix(a, "a"),
        optional_integer(n_components, "n_components"),
        spectrum,
        solver,
        real_number(tol, "tol"),
        execution(n_threads, progress),
    )
    return EigenResult(values, vectors, SolverReport(*report), all_values, smallest)
