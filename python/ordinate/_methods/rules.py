"""How many axes to keep."""

from dataclasses import dataclass
from operator import index
from typing import TYPE_CHECKING

import numpy as np

from .._input.arrays import Array, Floats
from .._input.labels import Labels
from .._options import (
    DEFAULT_THRESHOLD,
    Progress,
    Rule,
    axis_rule,
    execution,
    name_of,
    real_number,
    seed_of,
)
from .._results.eigen_ordination import EigenOrdination
from .._results.pca import PCAResult
from .._results.tabulated import Tabulated
from .._stored import Stored
from ..display import Summary

if TYPE_CHECKING:
    from .._core import Scree


@dataclass(frozen=True, eq=False)
class ParallelAnalysis(Stored):
    """What each eigenvalue had to reach, and how many leading ones did."""

    thresholds: Floats
    n_components: int


@dataclass(frozen=True, eq=False, repr=False)
class RuleComparison(Tabulated):
    """How many axes each of `rules` keeps, and their share of the positive eigenvalues."""

    rules: tuple[Rule, ...]
    n_components: Array
    proportion: Floats
    threshold: float

    def names(self) -> list[str]:
        """The rules, in words."""
        spelt = {"variance": f"{100 * self.threshold:g}% of variance", "mle": "Minka"}
        return [spelt.get(rule) or rule.replace("-", " ").capitalize() for rule in self.rules]

    def summary(self) -> Summary:
        summary = Summary(self._title())
        rows = zip(self.names(), self.n_components, self.proportion, strict=True)
        cells = [[name, str(count), f"{share:.1%}"] for name, count, share in rows]
        summary.add_grid(["rule", "axes", "explained"], cells, len(cells))
        return summary

    def _title(self) -> str:
        return "How many axes each rule keeps"

    def _table(self) -> tuple[str, Labels, dict[str, Array]]:
        return (
            "rule",
            self.rules,
            {"n_components": self.n_components, "proportion": self.proportion},
        )


def _scree_of(result: EigenOrdination) -> Scree:
    if not isinstance(result, EigenOrdination):
        raise TypeError(f"result must come from pca or pcoa, got {type(result).__name__}")
    return result._scree()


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
    rules, counts = zip(*_scree_of(result).compare_rules(threshold, running), strict=True)
    sums = np.cumulative_sum(result._exact("spectrum").clip(0), include_initial=True)
    kept = np.array(counts)
    return RuleComparison(tuple(map(name_of, rules)), kept, sums[kept] / sums[-1], threshold)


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
    return _scree_of(result).choose_components(chosen, execution(n_threads, progress))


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
