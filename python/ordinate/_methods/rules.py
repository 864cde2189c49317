"""How many axes to keep."""

from dataclasses import dataclass
from operator import index

from .._input.arrays import Floats
from .._options import (
    DEFAULT_THRESHOLD,
    Progress,
    Rule,
    axis_rule,
    execution,
    real_number,
    seed_of,
)
from .._results.eigen_ordination import EigenOrdination
from .._results.pca import PCAResult
from .._results.rules import RuleComparison
from .._stored import Stored


@dataclass(frozen=True, eq=False)
class ParallelAnalysis(Stored):
    """What each eigenvalue had to reach, and how many leading ones did."""

    thresholds: Floats
    n_components: int


def _with_eigenvalues(result: EigenOrdination) -> EigenOrdination:
    if not isinstance(result, EigenOrdination):
        raise TypeError(f"result must come from pca or pcoa, got {type(result).__name__}")
    return result


def compare_rules(
    result: EigenOrdination,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    n_threads: int | None = None,
    progress: Progress = None,
) -> RuleComparison:
    """What `choose_components` gives for each rule that applies, side by side.

    Horn's is left out beyond 500 eigenvalues.
    """
    threshold, running = real_number(threshold, "threshold"), execution(n_threads, progress)
    return _with_eigenvalues(result)._rules(threshold, running)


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
    "jolliffe", "cattell", "broken-stick", and for a PCA "horn" and Minka's "mle".
    """
    chosen = axis_rule(rule, threshold)
    return (
        _with_eigenvalues(result)._scree().choose_components(chosen, execution(n_threads, progress))
    )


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
    fields = pca_result._scree().parallel_analysis(
        n_simulations=index(n_simulations),
        quantile=None if quantile is None else real_number(quantile, "quantile"),
        seed=seed_of(seed),
        execution=execution(n_threads, progress),
    )
    return ParallelAnalysis(**fields)
