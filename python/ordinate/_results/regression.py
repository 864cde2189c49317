"""The result of a regression on a few axes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from .._backend import core
from .._input.arrays import Array, Floats
from .._input.labels import Labels
from .._options import Progress, Share, execution
from ..display import (
    PALETTE,
    ROWS_SHOWN,
    Arrows,
    Bars,
    LabelledTable,
    Note,
    Scree,
    Summary,
    count_axes,
    counted,
    label_text,
    short_label,
)
from .model import Placing
from .ordination import Ordination
from .points import ActiveVariables, Variables
from .regression_model import RegressionModel
from .supplementary import Axes
from .tabulated import Tabulated, add_table, table_of

METHODS = {
    "pls": ("PLS", "Partial least squares"),
    "pcr": ("PC", "Principal component regression"),
    "reduced_rank_regression": ("RRR", "Reduced-rank regression"),
}
_RESPONSES_SHOWN = 4


def response_names(labels: Labels | None, count: int) -> Labels:
    return labels or (["y"] if count == 1 else [f"y{j}" for j in range(count)])


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Tabulated):
    """The `Tabulated` errors of predicting each fold from the other rows, with 0 axes, 1 and so on.

    Attributes
    ----------
    rmse
        A column for each of y's, in its units.
    q2
        1 less the squared errors' share of the variance of y, as it was scaled.
    folds
        Each row's.

    Examples
    --------
    >>> x, y = [[0, 1], [1, 0], [2, 2], [3, 1], [4, 3], [5, 0]], [1, 3, 5, 7, 9, 11]
    >>> print(ordinate.pls(x, y, "cv").cross_validation.q2[2].round(9))
    1.0
    """

    _NAME = "cross_validation"

    rmse: Floats
    q2: Floats
    folds: Array
    _responses: Labels

    def _title(self) -> str:
        return f"Cross-validation in {len(np.unique(self.folds)):,} folds"

    def _table(self) -> tuple[str, Labels, dict[str, Array]]:
        names = [f"rmse of {label_text(name)}" for name in self._responses]
        errors = dict(zip(names, self.rmse.reshape(len(self.q2), -1).T, strict=True))
        return "axes", range(len(self.q2)), {"q2": self.q2} | errors


@dataclass(frozen=True, eq=False, repr=False)
class RegressionResult(Ordination, Placing):
    """The `Ordination` that predicts m columns of y from k axes of p columns of x.

    If y was a vector, what has an entry for each of its columns has one dimension less.

    Attributes
    ----------
    method, n_components, columns, y_columns
        The function that made it, k, and the labels of both tables' columns.
    coefficients, intercept
        y is `intercept + x @ coefficients`, in the units of both.
    mean, scale, y_mean, y_scale
        What each column was shifted and divided by.
    projection, eigenvalues, contributions
        `coordinates` are `(x - mean) / scale @ projection`. These are their variances, and each
        row's share of them.
    weights
        Unit vectors. For PLS they apply to what earlier axes left of x.
    loadings, y_loadings
        The coordinates times their transposes are the fits of both tables, as those were scaled.
    proportion_explained, y_proportion_explained
        Each axis's share of the variance of each table.
    r2
        The share of each column of y that all the axes explain.
    vip
        Each predictor's importance. Above 1 is more than the average.
    variables, y_variables
        The columns of both tables on the axes.
    cross_validation
        A `CrossValidation`, or None if the number of axes was given.

    Examples
    --------
    >>> x, y = [[0, 1], [1, 0], [2, 2], [3, 1], [4, 3], [5, 0]], [1, 3, 5, 7, 9, 11]
    >>> fit = ordinate.pls(x, y, 2)
    >>> round(float(fit.intercept), 9), round(float(fit.r2), 9)
    (1.0, 1.0)
    """

    _SIGNED = "coordinates", "weights", "projection", "loadings", "y_loadings"

    method: Literal["pls", "pcr", "reduced_rank_regression"]
    eigenvalues: Floats
    weights: Floats
    projection: Floats
    vip: Floats
    loadings: Floats
    mean: Floats
    scale: Floats
    proportion_explained: Floats
    y_loadings: Floats
    y_mean: Floats
    y_scale: Floats
    y_proportion_explained: Floats
    columns: Labels | None
    y_columns: Labels | None
    cross_validation: CrossValidation | None
    _r2: Floats
    _inertias: tuple[Floats, Floats]  # Of the columns of both tables.
    _y_is_vector: bool
    _is_scaled: bool

    @property
    def n_components(self) -> int:
        return len(self.eigenvalues)

    @property
    def coefficients(self) -> Floats:
        """p x m, in the units of both tables: y is `intercept + x @ coefficients`."""
        return self._model.coefficients

    @property
    def intercept(self) -> Floats:
        return self._model.intercept

    @property
    def r2(self) -> Floats:
        return self._model._as_given(self._r2)

    def predict(
        self, new: object, *, n_threads: int | None = None, progress: Progress = None
    ) -> Floats:
        """y, in its own units, for rows of x.

        Parameters
        ----------
        new, n_threads, progress
            As for `transform`.

        Returns
        -------
        numpy.ndarray
        """
        return self._model.predict(new, n_threads=n_threads, progress=progress)

    @cached_property
    def contributions(self) -> Floats:
        """Each row's share of each axis."""
        return core.contributions(self.coordinates, None, execution())

    @cached_property
    def variables(self) -> ActiveVariables:
        """The columns of x on the axes. Their contributions are the squared `weights`."""
        placed = self._model._core.variables(self.eigenvalues, self._inertias[0])
        placed |= {"contributions": self.weights**2, "_axis_names": self._axis_names}
        return ActiveVariables(self.columns, **placed)

    @cached_property
    def y_variables(self) -> Variables:
        """The columns of y on the axes."""
        placed = self._model._y._core.variables(self.eigenvalues, self._inertias[1])
        return Variables(self._responses, **placed, _axis_names=self._axis_names)

    def axis_titles(self, proportion: Share | None = None) -> list[str]:
        shares = zip(self.proportion_explained, self.y_proportion_explained, strict=True)
        return [
            f"{name} ({of_x:.1%} of x, {of_y:.1%} of y)"
            for name, (of_x, of_y) in zip(self._axis_names or (), shares, strict=True)
        ]

    def scree_bars(self, proportion: Share | None = None) -> Scree:
        numbers, of_y = np.arange(1, self.n_components + 1), self.y_proportion_explained
        bars = [
            Bars("of x", numbers, self.proportion_explained, "#B3B3B3"),
            Bars("of y", numbers, of_y, PALETTE[0]),
        ]
        curves = [Bars("R² so far", numbers, of_y.cumsum(), PALETTE[0])]
        if errors := self.cross_validation:
            tried = np.arange(1, len(errors.q2))
            curves.append(Bars("Q², cross-validated", tried, errors.q2[1:], PALETTE[1]))
        return Scree("Share of the variance", True, bars, curves)

    def notes(self, proportion: Share | None = None) -> list[Note]:
        text = f"R² = {self.y_proportion_explained.sum():.4f}"
        if not (errors := self.cross_validation):
            return [Note(text)]
        q2 = errors.q2[self.n_components]
        text += f", and Q² = {q2:.4f} in cross-validation, the best of up to "
        notes = [Note(text + count_axes(len(errors.q2) - 1))]
        return notes + [Note("It predicts no better than the mean of y.")] * bool(
            q2 <= errors.q2[0]
        )

    @property
    def _METHOD(self) -> tuple[str, str]:  # type: ignore[override]
        return METHODS[self.method]

    @property
    def _responses(self) -> Labels:
        return response_names(self.y_columns, len(self.y_mean))

    @cached_property
    def _model(self) -> RegressionModel:
        shared = "scale", "projection", "columns", "y_loadings", "y_mean", "y_scale", "y_columns"
        return RegressionModel(
            self.loadings,
            self.mean,
            self.eigenvalues,
            float(self._inertias[0].sum()),
            y_is_vector=self._y_is_vector,
            **{name: getattr(self, name) for name in shared},
        )

    def _axes(self) -> Axes:
        return Axes(self.coordinates, scale=self._is_scaled, ddof=1)

    def _variances(self, proportion: Share | None) -> tuple[Floats, Floats | None]:
        return self.eigenvalues, self.proportion_explained

    def _by_axis(self) -> dict[str, Labels | None]:
        tables: dict[str, Labels | None]
        tables = dict.fromkeys(("coordinates", "contributions"), self.labels)
        tables |= dict.fromkeys(("weights", "projection", "loadings"), self.columns)
        return tables | {"y_loadings": self._responses}

    def _tables(self, proportion: Share | None) -> Iterator[LabelledTable]:
        shares = {
            name: getattr(self, name) for name in ("proportion_explained", "y_proportion_explained")
        }
        columns = {"eigenvalue": self.eigenvalues} | shares
        yield table_of(
            "eigenvalues", "Shares of x and of y", "axis", self._names(), columns, shares
        )
        slopes = self._model._own_units["slopes"]
        yield LabelledTable("coefficients", "Coefficients", self.columns, self._responses, slopes)
        yield table_of("responses", "Fit and intercepts", "response", self._responses, self._fits())
        yield LabelledTable(
            "vip", "Importance in projection", self.columns, ["vip"], self.vip[:, None]
        )
        yield from self._axis_tables()
        yield from self.variables._axis_tables("variables", "Variables of x")
        yield from self.y_variables._axis_tables("y_variables", "Variables of y")
        if self.cross_validation:
            yield from self.cross_validation._tables()

    def _fits(self) -> dict[str, Floats]:
        fits = {"r2": self._r2}
        if errors := self.cross_validation:
            fits["rmse in cross-validation"] = np.atleast_1d(errors.rmse[self.n_components])
        return fits | {"intercept": self._model._own_units["intercept"]}

    def _own_arrows(self) -> list[Arrows]:
        """The two tables need not have the same units."""
        return [
            self.variables._arrows(in_units=False),
            self.y_variables._arrows("variable of y", in_units=False),
        ]

    def _subject(self) -> str:
        sizes = (
            f"{counted(len(self.y_mean), 'response')} from {counted(len(self.mean), 'predictor')}"
        )
        return f"{sizes} of {len(self.coordinates):,} rows"

    def _how_made(self) -> str:
        name = self._METHOD[1].lower().removesuffix(" regression")
        text = f"A {name} regression of {self._subject()}, on {count_axes(self.n_components)}"
        if errors := self.cross_validation:
            text += f" chosen by {errors._title().lower()}"
        return text + ", with standardised variables" * self._is_scaled + ","

    def _how_good(self, proportion: Share | None) -> str:
        text = f"It explains {self.y_proportion_explained.sum():.1%} of the variance of y"
        errors = self.cross_validation
        return f"{text} (Q² = {errors.q2[self.n_components]:.3f})." if errors else f"{text}."

    def _summary(self, proportion: Share | None = None) -> Summary:
        k = self.n_components
        summary = Summary(f"{self._METHOD[1]}: {self._subject()}, on {count_axes(k)}")
        x, y = self.proportion_explained, self.y_proportion_explained
        shares = np.column_stack([x, x.cumsum(), y, y.cumsum()])[:ROWS_SHOWN]
        rows = [[str(i + 1), *(f"{share:.2%}" for share in row)] for i, row in enumerate(shares)]
        summary.add_grid(["axis", "of x", "cumulative", "of y", "cumulative"], rows, k)
        summary.add_notes(self.notes())

        responses = list(map(label_text, self._responses))
        add_table(summary, "response", responses, self._fits(), ROWS_SHOWN)
        order = np.argsort(-self.vip, kind="stable")
        slopes = self._model._own_units["slopes"][order, :_RESPONSES_SHOWN].T
        titles = [f"slope of {short_label(name)}" for name in self._responses]
        columns = {"vip": self.vip[order]} | dict(zip(titles, slopes, strict=False))
        names = [label_text(self.columns[j] if self.columns else j) for j in order]
        add_table(summary, "predictor", names, columns, ROWS_SHOWN)
        return summary
