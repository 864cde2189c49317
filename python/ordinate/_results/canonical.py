"""The result of a canonical correlation analysis."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._errors import InputError
from .._input.arrays import Array, Floats
from .._input.labels import Labels
from .._options import Progress, Share
from ..display import (
    MOST_BARS,
    PALETTE,
    ROWS_SHOWN,
    Arrows,
    Bars,
    LabelledTable,
    Note,
    Scree,
    Summary,
    count_axes,
    listed,
)
from .ordination import Ordination
from .pca_model import PCAModel
from .points import Variables
from .tabulated import Tabulated, add_table, table_of

_VARIABLES = {
    "variables": "Correlations of x with its axes",
    "y_variables": "Correlations of y with its axes",
    "cross_variables": "Correlations of x with the axes of y",
    "y_cross_variables": "Correlations of y with the axes of x",
}


@dataclass(frozen=True, eq=False, repr=False)
class WilksTest(Tabulated):
    """`Tabulated` tests, each that its pair of axes and all later ones are uncorrelated.

    Attributes
    ----------
    statistic
        Wilks's lambda.
    f, df, residual_df, p_value
        Rao's approximation, which supposes normal errors.

    Examples
    --------
    >>> table = ordinate.read_table("examples/decathlon.csv")
    >>> runs, throws = table[["100m", "400m"]], table[["Shot.put", "Discus"]]
    >>> ordinate.canonical_correlation(runs, throws).wilks.df
    array([4, 1])
    """

    _NAME = "wilks"

    statistic: Floats
    f: Floats
    df: Array
    residual_df: Floats
    p_value: Floats

    def _title(self) -> str:
        return "Wilks's test that a pair of axes and all later ones are uncorrelated"

    def _table(self) -> tuple[str, Labels, dict[str, Array]]:
        names = "statistic", "f", "df", "residual_df", "p_value"
        return "pair", range(1, len(self.f) + 1), {name: getattr(self, name) for name in names}


@dataclass(frozen=True, eq=False, repr=False)
class CanonicalResult(Ordination):
    """The `Ordination` of k pairs of axes. The fields of y start with `y_`.

    Attributes
    ----------
    correlations
        Of each pair, descending.
    coordinates, y_coordinates
        The rows on each table's axes, with a variance of 1.
    mean, y_mean, coefficients, y_coefficients
        `coordinates` are `(x - mean) @ coefficients`.
    variables, y_variables
        Each table's correlations with its own axes.
    cross_variables, y_cross_variables
        And with the other's.
    rank, y_rank, ridge
        Of each table, and what was added to the diagonal of its correlations.
    wilks
        A `WilksTest`. It does not hold with a ridge.

    Examples
    --------
    >>> table = ordinate.read_table("examples/decathlon.csv")
    >>> fit = ordinate.canonical_correlation(table.iloc[:, :3], table[["Points"]])
    >>> (fit.correlations**2).round(4)  # With one y, it is the R² of least squares.
    array([0.8054])
    """

    _METHOD = "CCorA", "Canonical Correlation Analysis"
    _SIGNED = "coordinates", "coefficients", "y_coordinates", "y_coefficients"

    correlations: Floats
    coefficients: Floats
    mean: Floats
    variables: Variables
    cross_variables: Variables
    rank: int
    y_coordinates: Floats
    y_coefficients: Floats
    y_mean: Floats
    y_variables: Variables
    y_cross_variables: Variables
    y_rank: int
    ridge: tuple[float, float]
    _y_columns: Labels | None
    _wilks: WilksTest | None

    @property
    def wilks(self) -> WilksTest:
        """The test of each pair. It does not hold with a ridge."""
        if self._wilks is None:
            raise InputError("Wilks's test does not hold with a ridge")
        return self._wilks

    def transform(
        self, new: object, *, n_threads: int | None = None, progress: Progress = None
    ) -> Floats:
        """The coordinates of rows of x.

        Parameters
        ----------
        new, n_threads, progress
            As for `PCAResult.transform`.

        Returns
        -------
        numpy.ndarray
        """
        return self._models[0].transform(new, n_threads=n_threads, progress=progress)

    def transform_y(
        self, new: object, *, n_threads: int | None = None, progress: Progress = None
    ) -> Floats:
        """The coordinates of rows of y.

        Parameters
        ----------
        new, n_threads, progress
            As for `PCAResult.transform`.

        Returns
        -------
        numpy.ndarray
        """
        return self._models[1].transform(new, n_threads=n_threads, progress=progress)

    def axis_titles(self, proportion: Share | None = None) -> list[str]:
        pairs = zip(self._axis_names or (), self.correlations, strict=True)
        return [f"{name} (r = {r:.3f})" for name, r in pairs]

    def notes(self, proportion: Share | None = None) -> list[Note]:
        sizes = " and ".join(f"{ridge:g}" for ridge in dict.fromkeys(self.ridge))
        return [Note(f"The correlations are shrunk by a ridge of {sizes}.")] * any(self.ridge)

    @cached_property
    def _models(self) -> tuple[PCAModel, PCAModel]:
        ones = np.ones_like(self.correlations)
        return (
            PCAModel(self.coefficients, self.mean, ones, 1, columns=self.variables.labels),
            PCAModel(self.y_coefficients, self.y_mean, ones, 1, columns=self._y_columns),
        )

    def _variances(self, proportion: Share | None) -> tuple[Floats, Floats | None]:
        return self.correlations**2, None

    def _by_axis(self) -> dict[str, Labels | None]:
        by_column = {
            "coefficients": self.variables.labels,
            "y_coefficients": self.y_variables.labels,
        }
        return dict.fromkeys(("coordinates", "y_coordinates"), self.labels) | by_column

    def _by_pair(self) -> dict[str, Array]:
        """The test has no entry for a pair beyond the ranks."""
        tests = self._wilks._table()[2] if self._wilks else {}
        count = len(tests.get("f", self.correlations))
        tests = {name.replace("statistic", "wilks"): values for name, values in tests.items()}
        return {"correlation": self.correlations[:count]} | tests

    def scree_bars(self, proportion: Share | None = None) -> Scree:
        shown = self.correlations[:MOST_BARS]
        bars = Bars("", np.arange(1, len(shown) + 1), shown, PALETTE[0])
        return Scree("Canonical correlation", False, [bars])

    def _tables(self, proportion: Share | None) -> Iterator[LabelledTable]:
        pairs = self._by_pair()
        names = self._names()[: len(pairs["correlation"])]
        yield table_of("correlations", "Canonical correlations", "pair", names, pairs)
        yield from self._axis_tables()
        for field, title in _VARIABLES.items():
            own = getattr(self, field)
            yield LabelledTable(
                f"{field}.correlations", title, own.labels, self._names(), own.correlations
            )

    def _own_arrows(self) -> list[Arrows]:
        return [
            self.variables._arrows(in_units=False),
            self.y_cross_variables._arrows("variable of y", in_units=False),
        ]

    def _subject(self) -> str:
        sizes = f"{len(self.mean):,} and {len(self.y_mean):,} variables"
        return f"{sizes} of {len(self.coordinates):,} rows"

    def _how_made(self) -> str:
        ridge = listed([f"{ridge:g}" for ridge in dict.fromkeys(self.ridge)])
        text = f"A canonical correlation analysis of {self._subject()}"
        return f"{text}, with a ridge of {ridge}," if any(self.ridge) else text

    def _how_good(self, proportion: Share | None) -> str:
        return f"The first pair of axes has a correlation of {self.correlations[0]:.3f}."

    def _summary(self, proportion: Share | None = None) -> Summary:
        title = (
            f"Canonical correlation of {self._subject()}, on {count_axes(len(self.correlations))}"
        )
        summary = Summary(title, self._axis_names)
        pairs = self._by_pair()
        add_table(summary, "pair", range(1, len(pairs["correlation"]) + 1), pairs, ROWS_SHOWN)
        summary.add_notes(self.notes())
        for side, own in ("x", self.variables), ("y", self.y_variables):
            summary.add_axes(f"correlations in {side}", own.labels, own.correlations)
        return summary
