"""The results of permutation tests. With no permutations, a p-value is NaN."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .._export.files import File, write_delimited_file
from .._export.tables import LabelledTable
from .._input.arrays import Array, Floats
from .._input.labels import Labels
from .._stored import Stored
from ..display import Note, Summary, number_text, p_text, short_label
from .displayed import pandas_index
from .points import Categories

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS = 200


@dataclass(frozen=True, eq=False, repr=False)
class PermutationTest(Stored, ABC):
    """A test, which prints as a table."""

    name: str
    n_permutations: int

    def summary(self) -> Summary:
        """What it prints as."""
        count = self.n_permutations
        summary = Summary(f"{self.name}, {count:,} permutation{'s' * (count != 1)}")
        title, labels, columns = self._table()
        rows = [
            [_row_text(label), *(_cell_text(name, values[i]) for name, values in columns.items())]
            for i, label in enumerate(labels[:_MOST_ROWS])
        ]
        summary.add_grid([title, *columns], rows, len(labels))
        return summary

    def to_pandas(self) -> "pd.DataFrame":
        """The table that it prints."""
        import pandas as pd

        _, labels, columns = self._table()
        return pd.DataFrame(columns, index=pandas_index(labels))

    def write(self, path: File) -> None:
        """That table, as .tsv or .csv."""
        title, labels, columns = self._table()
        values = np.array([column.tolist() for column in columns.values()], object).T
        table = LabelledTable(title, labels, np.where(values == values, values, ""), list(columns))
        write_delimited_file(path, table)

    def captions(self) -> list[str]:
        """The lines that a map shows."""
        return []

    def __repr__(self) -> str:
        return self.summary().text()

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    @abstractmethod
    def _table(self) -> tuple[str, Labels, dict[str, Array]]:
        """What its rows are, their labels, and its columns."""


def _row_text(label: Hashable) -> str:
    if isinstance(label, tuple):
        return " vs ".join(map(short_label, label))
    return ":".join(map(short_label, str(label).split(":", 3)))


def _cell_text(column: str, value: Any) -> str:
    if isinstance(value, np.integer):
        return str(value)
    if np.isnan(value):
        return ""
    return p_text(value) if column.startswith("p_") else number_text(value, 5)


def _caption(name: str, statistic: str, p_value: float) -> str:
    return f"{name}: {statistic}" + ("" if np.isnan(p_value) else f", p = {p_text(p_value)}")


@dataclass(frozen=True, eq=False, repr=False)
class AnovaResult(PermutationTest):
    """The arrays have an entry for each of `terms`. `r2` is a share of the total sum of squares."""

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
            _caption(f"{method}, {_row_text(term)}", f"R² = {r2:.3g}", p_value)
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
    """The arrays have an entry for each of `pairs`. `p_adjusted` is by Holm's method."""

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
    """`distances` go from the objects, which have `labels`, to the centres of their groups.

    `group_distances` are their means in each of `groups`, and `anova` is the whole table.
    """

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
        shown = zip(self.groups[:_MOST_ROWS], self.group_distances, strict=False)
        rows = [[short_label(group), number_text(mean, 4)] for group, mean in shown]
        summary.add_grid(["group", "mean distance"], rows, len(self.groups))
        if count := self._negative_squares:
            text = (
                f"Not Euclidean: {count:,} of the squared distances are negative, and count as 0."
            )
            summary.add_notes([Note(text)])
        return summary

    def captions(self) -> list[str]:
        name = f"Dispersion, {_row_text(self.anova.terms[0])}"
        return [_caption(name, f"F = {number_text(self.f, 3)}", self.p_value)]

    def _table(self) -> tuple[str, Labels, dict[str, Array]]:
        return self.anova._table()


@dataclass(frozen=True, eq=False, repr=False)
class MantelResult(PermutationTest):
    """`p_value` is the chance of a correlation as high as `statistic`: the test is one-sided."""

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
    """The arrays have a row for each of `variables`, and a column for each of `axes`.

    `arrows` are the unit vectors along which the quantities rise fastest, and NaN for a variable
    of categories. Those have `centroids`, on all the axes of the map.
    """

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
