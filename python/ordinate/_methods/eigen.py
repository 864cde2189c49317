"""The symmetric eigensolver."""

from dataclasses import dataclass, field

from .. import _backend
from .._arguments import as_matrix
from .._errors import computed
from .._input.arrays import Floats
from .._options import (
    DEFAULT_TOL,
    Progress,
    Solver,
    Spectrum,
    execution,
    optional_integer,
    solving,
)
from .._results.eigen_ordination import SolverReport
from .._stored import Stored


@dataclass(frozen=True, eq=False)
class EigenResult(Stored):
    """Signed eigenvalues in descending order, with a column of `eigenvectors` for each."""

    eigenvalues: Floats
    eigenvectors: Floats = field(repr=False)
    solver: SolverReport
    _spectrum: Floats | None = field(repr=False)
    _min_eigenvalue: float | None = field(repr=False)

    @property
    def spectrum(self) -> Floats:
        """All n eigenvalues."""
        return computed(self._spectrum, "spectrum", "all_eigenvalues")

    @property
    def min_eigenvalue(self) -> float:
        """The smallest eigenvalue, whatever its sign."""
        return computed(self._min_eigenvalue, "min_eigenvalue", "lowest_eigenvalue")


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
    fields = _backend.core.symmetric_eigen(
        as_matrix(a, "a", whole_for="symmetric_eigen"),
        optional_integer(n_components, "n_components"),
        *solving(spectrum, solver, tol),
        execution(n_threads, progress),
    )
    fields["solver"] = SolverReport._of(fields["solver"])
    return EigenResult._of(fields)
