"""What the maps of eigenvectors have in common."""

import warnings
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from .. import _backend
from .._errors import OrdinateWarning, computed
from .._input.arrays import Floats
from .._input.labels import Labels
from .._options import DEFAULT_THRESHOLD, Execution, Share, check_share, execution, name_of
from .._stored import Stored
from ..display import (
    MOST_BARS,
    PALETTE,
    ROWS_SHOWN,
    SHARES_LEFT_OUT,
    Bars,
    LabelledTable,
    Scree,
    Shares,
    Summary,
    count_axes,
    listed,
    number_text,
)
from .ordination import Ordination
from .rules import RuleComparison
from .tabulated import table_of

if TYPE_CHECKING:
    import pandas as pd

    from .. import _core

_MOST_NEGATIVE_BARS = 10


@dataclass(frozen=True)
class SolverReport(Stored):
    """How the eigenproblem was solved.

    Attributes
    ----------
    method
        "dense" or "krylov".
    passes
        The Krylov solver's products with the matrix.
    residual
        The largest relative residual at which it stopped. The dense solver is direct, and reports
        0.

    Examples
    --------
    >>> ordinate.pcoa([3, 4, 5], solver="dense").solver.residual
    0.0
    """

    method: Literal["dense", "krylov"]
    passes: int
    residual: float


@dataclass(frozen=True, eq=False, repr=False)
class EigenOrdination(Ordination):
    """An `Ordination` whose axes are eigenvectors. Shares are fractions.

    Attributes
    ----------
    eigenvalues
        One for each axis. Where more axes were asked for than are real, the others are 0.
    spectrum
        Every eigenvalue, in descending signed order, if the call's `spectrum` asked for them.
    total_inertia
        The sum of all of them.
    proportion_explained, cumulative_proportion
        Each axis's share of that, and their running sum.
    contributions
        Each row's share of each axis.
    squared_norms, cos2
        Each row's squared distance to the centre, and each axis's share of it.
    solver
        A `SolverReport`.

    Examples
    --------
    >>> table = ordinate.read_table("examples/decathlon.csv")
    >>> fit = ordinate.pca(table, 3, supplementary=["Rank", "Points", "Competition"])
    >>> fit.cumulative_proportion.round(2)
    array([0.33, 0.5 , 0.64])
    """

    eigenvalues: Floats
    total_inertia: float
    proportion_explained: Floats
    cumulative_proportion: Floats
    squared_norms: Floats
    solver: SolverReport
    _spectrum: Floats | None

    @property
    def spectrum(self) -> Floats:
        """Every eigenvalue, in descending signed order."""
        return self._like_coordinates(self._exact("spectrum"))

    @cached_property
    def contributions(self) -> Floats:
        """Each row's share of each axis."""
        shares = _backend.core.contributions(self.coordinates, self._axes().weights, execution())
        return self._like_coordinates(shares)

    @cached_property
    def cos2(self) -> Floats:
        """Each axis's share of each row's squared distance to the centre."""
        totals = self._exact("squared_norms"), self._exact("eigenvalues")
        return self._like_coordinates(_backend.core.cos2(self.coordinates, *totals, execution()))

    def _exact(self, name: str) -> Floats:
        """A field in float64."""
        if name == "spectrum":
            return computed(self._spectrum, "spectrum", "all_eigenvalues")
        return np.asarray(getattr(self, name), np.float64)

    def to_pandas(self, field: str = "coordinates") -> "pd.DataFrame":
        """A table as a labelled frame.

        Parameters
        ----------
        field
            One of the names of `tables()`. "eigenvalues" has the fields that hold their shares.

        Returns
        -------
        pandas.DataFrame
        """
        if field != "eigenvalues":
            return super().to_pandas(field)
        import pandas as pd

        columns = {"eigenvalue": self.eigenvalues} | self._share_fields()
        return pd.DataFrame(columns, index=self._names())

    def _by_axis(self) -> dict[str, Labels | None]:
        by_row = dict.fromkeys(("contributions", "cos2"), self.labels)
        return super()._by_axis() | by_row

    def shares(self, proportion: Share | None = None) -> Shares | None:
        """The shares that summaries, plots and files show.

        Parameters
        ----------
        proportion
            As in `pcoa`.

        Returns
        -------
        ordinate.display.Shares or None
            None if they are left out, since they would add up to more than the whole.
        """
        check_share(proportion)
        return Shares(self.proportion_explained)

    def _share_columns(self, proportion: Share | None) -> list[tuple[str, Floats]]:
        shares = self.shares(proportion)
        return shares.columns() if shares else []

    def axis_titles(self, proportion: Share | None = None) -> list[str]:
        names = self._names()
        if not (shares := self.shares(proportion)):
            return names
        mark = " of trace" if shares.of == "trace" else ""
        return [f"{name} ({shares.values[k]:.1%}{mark})" for k, name in enumerate(names)]

    def scree_bars(self, proportion: Share | None = None) -> Scree:
        shares, kept, rules = self.shares(proportion), len(self.eigenvalues), self._default_rules
        values = np.append(self.eigenvalues, self._lowest()) if rules is None else self.spectrum
        heights = self._as_shares(values, shares)
        positive = heights[values > 0][:MOST_BARS]
        negative = values[values < 0][-_MOST_NEGATIVE_BARS:] * (heights[0] / self._top(shares))
        numbers, n = np.arange(1, len(positive) + 1), len(self.coordinates)
        last = np.arange(n - len(negative), n) + 1
        return Scree(
            f"Share of {shares.total}" if shares else "Eigenvalue",
            shares is not None,
            [
                Bars("", numbers[:kept], positive[:kept], PALETTE[0]),
                Bars("", numbers[kept:], positive[kept:], "#A9C7DA"),
            ],
            negative=Bars("negative eigenvalues", last, negative, "#999999") if len(last) else None,
            cuts=rules._cuts() if rules else (),
        )

    def _as_shares(self, values: Floats, shares: Shares | None) -> Floats:
        """Any eigenvalues, in the way of those of the axes."""
        if shares is None:
            return values
        shift = self._top(shares) - self.eigenvalues[0]
        return np.asarray((values + shift) * (shares.values[0] / self._top(shares)))

    def _top(self, shares: Shares | None) -> float:
        """What the first share is in proportion to."""
        is_shifted = shares is not None and shares.of == "cailliez-pages"
        return float(self.eigenvalues[0] - is_shifted * self._lowest())

    def _tables(self, proportion: Share | None) -> Iterator[LabelledTable]:
        columns: dict[str, Floats] = {}
        for name, values in self._share_columns(proportion):
            columns[f"{name} {list(columns)[-1]}" if name in columns else name] = values
        own = {"eigenvalue": self.eigenvalues} | columns
        yield table_of("eigenvalues", "Eigenvalues", "axis", self._names(), own, columns)
        yield from self._axis_tables()
        yield from self._further_tables()
        if rules := self._default_rules:
            shares = self.shares(proportion)
            every = self._as_shares(self.spectrum, shares)
            columns = dict(shares._replace(values=every).columns() if shares else ())
            own, numbers = {"eigenvalue": self.spectrum} | columns, range(1, len(every) + 1)
            yield table_of("spectrum", "Every eigenvalue", "axis", numbers, own, columns)
            yield from rules._tables()

    def _further_tables(self) -> Iterator[LabelledTable]:
        yield from ()

    def _how_good(self, proportion: Share | None) -> str:
        if not (shares := self.shares(proportion)):
            return ""
        first = [f"{share:.1%}" for share in shares.values[:2]]
        axes = "two axes account" if len(first) == 2 else "axis accounts"
        total = "the sum of " * (shares.of in ("positive", "absolute")) + shares.total
        return f"The first {axes} for {listed(first)} of {total}."

    def _variances(self, proportion: Share | None) -> tuple[Floats, Floats | None]:
        if shares := self.shares(proportion):
            return self.eigenvalues, shares.values
        warnings.warn(OrdinateWarning(*SHARES_LEFT_OUT), stacklevel=3)
        return self.eigenvalues, None

    @abstractmethod
    def _scree(self) -> _core.Scree: ...

    def _rules(self, threshold: float, running: Execution) -> RuleComparison:
        rules, counts = zip(*self._scree().compare_rules(threshold, running), strict=True)
        sums = np.cumulative_sum(self._exact("spectrum").clip(0), include_initial=True)
        kept = np.array(counts)
        return RuleComparison(tuple(map(name_of, rules)), kept, sums[kept] / sums[-1], threshold)

    @cached_property
    def _default_rules(self) -> RuleComparison | None:
        return None if self._spectrum is None else self._rules(DEFAULT_THRESHOLD, execution())

    def _lowest(self) -> float:
        """The most negative eigenvalue, if one is known."""
        return 0

    def _share_fields(self) -> dict[str, Floats]:
        return {
            "proportion_explained": self.proportion_explained,
            "cumulative_proportion": self.cumulative_proportion,
        }

    def _summary_of(self, subject: str, proportion: Share | None) -> Summary:
        count = len(self.eigenvalues)
        summary = Summary(f"{subject} on {count_axes(count)}", self._axis_names)
        columns = self._share_columns(proportion)
        rows = [
            [
                self._axis_names[k] if self._axis_names else str(k + 1),
                number_text(value, 6),
                *(f"{shares[k]:.2%}" for _, shares in columns),
            ]
            for k, value in enumerate(self.eigenvalues[:ROWS_SHOWN])
        ]
        summary.add_grid(["axis", "eigenvalue", *(name for name, _ in columns)], rows, count)
        summary.add_notes(self.notes(proportion))
        return summary
