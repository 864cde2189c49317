"""The results of permutation tests. With no permutations, a p-value is NaN."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._input.arrays import Array, Floats
from .._input.labels import Labels
from ..display import LabelledTable, Note, Summary, counted, number_text, p_text, short_label
from .points import Categories
from .tabulated import MOST_ROWS, Tabulated, row_text, table_of


@dataclass(frozen=True, eq=False, repr=False)
class PermutationTest(Tabulated):
    """A test, which is `Tabulated`. With no permutations, its p-values are NaN.

    Attributes
    ----------
    name, n_permutations
        As its title gives them.

    Examples
    --------
    >>> ordinate.mantel([1, 2, 3], [2, 4, 7], permutations=5).n_permutations
    5
    """

    name: str
    n_permutations: int

    def captions(self) -> list[str]:
        """The lines that a map shows of it.

        Returns
        -------
        list of str
        """
        return []

    def _title(self) -> str:
        return f"{self.name}, {counted(self.n_permutations, 'permutation')}"


def _caption(name: str, statistic: str, p_value: float) -> str:
    return f"{name}: {statistic}" + ("" if np.isnan(p_value) else f", p = {p_text(p_value)}")


@dataclass(frozen=True, eq=False, repr=False)
class AnovaResult(PermutationTest):
    """The `PermutationTest` of a model.

    Attributes
    ----------
    terms, df, sum_of_squares, f, p_value
        An entry for each term.
    r2
        Each one's share of the total sum of squares.
    residual_df, residual_sum_of_squares, total_df, total_sum_of_squares
        The last two rows of its table.

    Examples
    --------
    >>> counts = ordinate.read_table("examples/mites.csv")
    >>> cores = ordinate.read_table("examples/mite_cores.csv")
    >>> test = ordinate.permanova(counts, cores["Topo"], metric="braycurtis")
    >>> test.f.round(2), test.residual_df
    (array([12.71]), 68)
    """

    _NAME = "permanova"

    terms: tuple[str, ...]
    df: Array
    sum_of_squares: Floats
    r2: Floats
    f: Floats
    p_value: Floats
    residual_df: int
    residual_sum_of_squares: float
    total_df: int
    total_sum_of_squares: float

    @staticmethod
    def _by(method: str, by: str | None, fields: dict[str, Any]) -> AnovaResult:
        order = " of each term after all the others" if by == "margin" else " of each term in turn"
        is_plain = len(fields["terms"]) == 1 and by != "margin"
        return AnovaResult._of(fields | {"name": method + order * (not is_plain)})

    def captions(self) -> list[str]:
        method = self.name.split()[0]
        return [
            _caption(f"{method}, {row_text(term)}", f"R² = {r2:.3g}", p_value)
            for term, r2, p_value in zip(self.terms, self.r2, self.p_value, strict=True)
        ]

    def _table(self) -> tuple[str, Labels, dict[str, Array]]:
        sums = np.array([self.residual_sum_of_squares, self.total_sum_of_squares])
        columns = {
            "df": np.append(self.df, [self.residual_df, self.total_df]),
            "sum_of_squares": np.append(self.sum_of_squares, sums),
            "r2": np.append(self.r2, sums / sums[1]),
            "f": np.append(self.f, [np.nan] * 2),
            "p_value": np.append(self.p_value, [np.nan] * 2),
        }
        return "term", (*self.terms, "Residual", "Total"), columns


@dataclass(frozen=True, eq=False, repr=False)
class PairwiseResult(PermutationTest):
    """The `PermutationTest` of each pair of groups.

    Attributes
    ----------
    pairs, n_objects, sum_of_squares, r2, f, p_value
        An entry for each pair.
    p_adjusted
        By Holm's method.

    Examples
    --------
    >>> counts = ordinate.read_table("examples/mites.csv")
    >>> cores = ordinate.read_table("examples/mite_cores.csv")
    >>> ordinate.pairwise_permanova(counts, cores["Shrub"], metric="braycurtis").n_objects
    array([51, 45, 44])
    """

    _NAME = "pairwise_permanova"

    pairs: tuple[tuple[Hashable, Hashable], ...]
    n_objects: Array
    sum_of_squares: Floats
    r2: Floats
    f: Floats
    p_value: Floats
    p_adjusted: Floats

    def _table(self) -> tuple[str, Labels, dict[str, Array]]:
        names = "n_objects", "sum_of_squares", "r2", "f", "p_value", "p_adjusted"
        return "groups", self.pairs, {name: getattr(self, name) for name in names}


@dataclass(frozen=True, eq=False, repr=False)
class PermdispResult(PermutationTest):
    """The `PermutationTest` of the groups' spreads.

    Attributes
    ----------
    f, p_value, anova
        The test, and its whole table.
    labels, distances
        From each object to the centre of its group.
    groups, group_distances
        Their means in each group.

    Examples
    --------
    >>> test = ordinate.permdisp([[0], [2], [1], [5], [9], [7]], list("aaabbb"), metric="euclidean")
    >>> test.distances
    array([1., 1., 0., 2., 2., 0.])
    """

    _NAME = "permdisp"

    f: float
    p_value: float
    distances: Floats
    labels: Labels | None
    groups: tuple[Hashable, ...]
    group_distances: Floats
    anova: AnovaResult
    _negative_squares: int

    def summary(self) -> Summary:
        summary = super().summary()
        shown = zip(self.groups[:MOST_ROWS], self.group_distances, strict=False)
        rows = [[short_label(group), number_text(mean, 4)] for group, mean in shown]
        summary.add_grid(["group", "mean distance"], rows, len(self.groups))
        if count := self._negative_squares:
            text = (
                f"Not Euclidean: {count:,} of the squared distances are negative, and count as 0."
            )
            summary.add_notes([Note(text)])
        return summary

    def captions(self) -> list[str]:
        name = f"Dispersion, {row_text(self.anova.terms[0])}"
        return [_caption(name, f"F = {number_text(self.f, 3)}", self.p_value)]

    def _table(self) -> tuple[str, Labels, dict[str, Array]]:
        return self.anova._table()

    def _tables(self) -> Iterator[LabelledTable]:
        yield from super()._tables()
        means = {"mean distance": self.group_distances}
        yield table_of("permdisp.groups", "Dispersion of each group", "group", self.groups, means)


@dataclass(frozen=True, eq=False, repr=False)
class MantelResult(PermutationTest):
    """The `PermutationTest` of two sets of distances.

    Attributes
    ----------
    method, statistic
        Their correlation.
    p_value
        The chance of one as high: the test is one-sided.

    Examples
    --------
    >>> round(ordinate.mantel([1, 2, 3], [2, 4, 7], method="spearman").statistic, 9)
    1.0
    """

    _NAME = "mantel"

    method: str
    statistic: float
    p_value: float

    def captions(self) -> list[str]:
        return [_caption("Mantel", f"r = {self.statistic:.3g}", self.p_value)]

    def _table(self) -> tuple[str, Labels, dict[str, Array]]:
        columns = {"statistic": np.array([self.statistic]), "p_value": np.array([self.p_value])}
        return "method", (self.method,), columns


@dataclass(frozen=True, eq=False, repr=False)
class EnvfitResult(PermutationTest):
    """The `PermutationTest` of variables against a map.

    Attributes
    ----------
    variables, axes
        The arrays have a row for each variable, and a column for each axis.
    r2, p_value
        For a quantity, the share of it that the axes explain. For categories, the share of the axes
        that they explain.
    arrows
        The unit vectors along which the quantities rise fastest, and NaN for categories.
    centroids
        `Categories`, on all the axes of the map, or None.

    Examples
    --------
    >>> counts = ordinate.read_table("examples/mites.csv")
    >>> cores = ordinate.read_table("examples/mite_cores.csv")
    >>> fit = ordinate.pcoa(counts, 2, metric="braycurtis")
    >>> abs(ordinate.envfit(fit, cores[["WatrCont"]]).arrows).round(2)
    array([[1.  , 0.02]])
    """

    _NAME = "envfit"

    variables: Labels
    axes: tuple[int, ...]
    r2: Floats
    p_value: Floats
    arrows: Floats
    centroids: Categories | None
    _axis_names: Sequence[str]

    def _table(self) -> tuple[str, Labels, dict[str, Array]]:
        arrows = dict(zip(self._axis_names, self.arrows.T, strict=True))
        return "variable", self.variables, arrows | {"r2": self.r2, "p_value": self.p_value}

    def _tables(self) -> Iterator[LabelledTable]:
        yield from super()._tables()
        if self.centroids:
            yield next(self.centroids._axis_tables("envfit", "Fitted categories"))
