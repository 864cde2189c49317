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
    """What `parallel_analysis` returns.

    Attributes
    ----------
    thresholds
        What each eigenvalue had to reach.
    n_components
        How many of the leading ones did.

    Examples
    --------
    >>> events = ordinate.read_table("examples/decathlon.csv").iloc[:, :10]
    >>> len(ordinate.parallel_analysis(ordinate.pca(events)).thresholds)
    10
    """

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

    Parameters
    ----------
    result, threshold, n_threads, progress
        As for `choose_components`.

    Returns
    -------
    RuleComparison
        Horn's rule is left out beyond 500 eigenvalues.

    Examples
    --------
    >>> events = ordinate.read_table("examples/decathlon.csv").iloc[:, :10]
    >>> rules = ordinate.compare_rules(ordinate.pca(events)).to_pandas()
    >>> print(rules.loc["kaiser", "n_components"])
    4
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
    """The number of axes that a rule keeps.

    Parameters
    ----------
    result
        A PCA or PCoA with its whole spectrum.
    rule
        "variance", "kaiser", "jolliffe", "cattell", "broken-stick", and for a PCA "horn" and
        Minka's "mle".
    threshold
        "variance" keeps the fewest axes that reach this share of the total.
    n_threads, progress
        As for `pcoa`.

    Returns
    -------
    int
        It may be 0.

    Examples
    --------
    >>> events = ordinate.read_table("examples/decathlon.csv").iloc[:, :10]
    >>> ordinate.choose_components(ordinate.pca(events), "variance", threshold=0.5)
    2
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

    Parameters
    ----------
    pca_result
        With its whole spectrum.
    n_simulations, seed
        How many tables to draw. A seed gives the same ones on every platform.
    quantile
        The thresholds are this quantile of the simulated eigenvalues, and by default their means.
    n_threads, progress
        As for `pcoa`.

    Returns
    -------
    ParallelAnalysis

    Examples
    --------
    >>> trend = np.arange(50)[:, None] + np.random.default_rng(0).normal(size=(50, 6))
    >>> ordinate.parallel_analysis(ordinate.pca(trend), quantile=0.95).n_components
    1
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
