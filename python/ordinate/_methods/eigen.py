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
    """What `symmetric_eigen` returns.

    Attributes
    ----------
    eigenvalues
        Signed, in descending order. None is rounded to 0.
    eigenvectors
        A unit column for each, whose largest entry is positive.
    spectrum, min_eigenvalue
        All n eigenvalues, and the smallest whatever its sign, if the call's `spectrum` asked for
        them.
    solver
        A `SolverReport`.

    Examples
    --------
    >>> ordinate.symmetric_eigen([[0, 1], [1, 0]], 1).spectrum
    array([ 1., -1.])
    """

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
    """The largest eigenvalues of a real symmetric matrix, with their vectors.

    Parameters
    ----------
    a
        The matrix. It is not copied or changed.
    n_components
        How many, by default all. With 0 and `spectrum="all"`, it finds eigenvalues only.
    spectrum, solver, tol, n_threads, progress
        As for `pcoa`.

    Returns
    -------
    EigenResult

    Examples
    --------
    >>> ordinate.symmetric_eigen([[2, 1], [1, 2]]).eigenvalues
    array([3., 1.])
    """
    fields = _backend.core.symmetric_eigen(
        as_matrix(a, "a", whole_for="symmetric_eigen"),
        optional_integer(n_components, "n_components"),
        *solving(spectrum, solver, tol),
        execution(n_threads, progress),
    )
    fields["solver"] = SolverReport._of(fields["solver"])
    return EigenResult._of(fields)
