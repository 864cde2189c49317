"""How many axes to keep."""

from dataclasses import dataclass
from operator import index

from . import _backend
from ._arrays import Floats
from ._options import DEFAULT_THRESHOLD, Progress, Rule, execution, real_number
from ._ordination import EigenOrdination
from ._pca_result import PCAResult


@dataclass(frozen=True, eq=False)
class ParallelAnalysis:
    """What each eigenvalue had to reach, and how many leading ones did."""

    thresholds: Floats
    n_components: int


def choose_components(
    result: EigenOrdination,
    rule: Rule,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    n_threads: int | None = None,
    progress: Progress = None,
) -> int:
    """The number of axes that a rule keeps, which may be 0. The result needs its whole spectrum.

    The rules are "variance" (the fewest axes that reach `threshold` of the total), "kaiser",
    "jolliffe", "cattell", "broken-stick", and for a PCA "horn".
    """
    if not isinstance(result, EigenOrdination):
        raise TypeError(f"result must come from pca or pcoa, got {type(result).__name__}")
    chosen = rule, real_number(threshold, "threshold")
    return _backend.core.choose_components(result._scree(), chosen, execution(n_threads, progress))


def parallel_analysis(
    pca_result: PCAResult,
    *,
    n_simulations: int = 100,
    quantile: float | None = None,
    seed: int = 0,
    n_threads: int | None = None,
    progress: Progress = None,
) -> ParallelAnalysis:
    """Horn's test: compares each eigenvalue with those of random normal tables of the same size.

    The thresholds are the means of the simulated eigenvalues, or this `quantile` of them.
    """
    if not isinstance(pca_result, PCAResult):
        raise TypeError(f"pca_result must come from pca, got {type(pca_result).__name__}")
    thresholds, kept = _backend.core.parallel_analysis(
        pca_result._scree(),
        index(n_simulations),
        None if quantile is None else real_number(quantile, "quantile"),
        index(seed) % 2**64,
        execution(n_threads, progress),
    )
    return ParallelAnalysis(thresholds, kept)
