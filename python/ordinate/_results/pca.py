"""The result of a principal component analysis."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from .. import _backend
from .._errors import InputError, computed
from .._input.arrays import Array, Floats
from .._input.labels import Labels
from .._input.table import Numbers
from .._migration import column_names
from .._options import Progress, Share, check_choice, execution
from ..display import (
    Arrows,
    Colouring,
    LabelledTable,
    Marks,
    Note,
    Summary,
    count_axes,
    counted,
    listed,
)
from .displayed import with_signs
from .eigen_ordination import EigenOrdination
from .model import Placing
from .pca_model import Missing, PCAModel
from .points import ActiveVariables, Categories, Rows, Variables, with_type
from .rotation import check_columns_kept, shared_out, with_varimax
from .supplementary import Axes, Cos2, Factor, Quantities
from .tabulated import table_of

if TYPE_CHECKING:
    from .._core import Scree

_SUPPLEMENTARY = "rows", "variables", "categories"


@dataclass(frozen=True, eq=False, repr=False)
class PCAResult(EigenOrdination, Placing):
    """The `EigenOrdination` of n active rows and p active variables on k axes.

    Attributes
    ----------
    loadings
        p x k unit vectors, whose largest entry is positive.
    mean, scale
        What each column was shifted and divided by.
    variables
        The `ActiveVariables` on the axes.
    supplementary_rows, supplementary_variables, supplementary_categories
        `Rows`, `Variables` and `Categories`, or None.
    imputed
        The active table, with the gaps that `missing="iterative"` filled in.
    rotation
        After `rotated`, what takes the variables' coordinates to their new ones.

    Examples
    --------
    >>> table = ordinate.read_table("examples/decathlon.csv")
    >>> fit = ordinate.pca(table, 3, supplementary=["Rank", "Points", "Competition"])
    >>> fit.loadings.shape, fit.supplementary_variables.labels
    ((10, 3), ('Rank', 'Points'))
    """

    _METHOD = "PCA", "Principal Component Analysis"
    _SIGNED = "coordinates", "loadings", "rotation", "_projection"

    loadings: Floats
    mean: Floats
    scale: Floats
    _variable_labels: Labels | None
    _column_inertias: Floats
    _column_weights: Floats
    _weights: Floats | None
    _is_scaled: bool
    _ddof: int
    _missing: Missing
    supplementary_variables: Variables | None = None
    supplementary_categories: Categories | None = None
    supplementary_rows: Rows | None = None
    # With float32, the small arrays as they were, so that nothing is worked out from rounded ones.
    _unrounded: dict[str, Floats] | None = None
    _is_centred: bool = True
    rotation: Floats | None = None
    _projection: Floats | None = None
    _imputed: Floats | None = None
    _imputation: Floats | None = None
    # The supplementary columns, to test them and to place them on rotated axes.
    _quantities: Quantities | None = None
    _factors: Sequence[Factor] = ()

    @property
    def imputed(self) -> Floats:
        """The active table, with the gaps that `missing="iterative"` filled in."""
        return self._like_coordinates(computed(self._imputed, "imputed", "imputed"))

    @cached_property
    def variables(self) -> ActiveVariables:
        """The active variables on the axes."""
        placed = self._axes_model._core.variables(self._exact("eigenvalues"), self._column_inertias)
        real = self._exact("loadings") * (self.eigenvalues > 0)
        contributions = _backend.core.contributions(real, None, execution())
        found = ActiveVariables(self._variable_labels, contributions=contributions, **placed)
        return with_type(found, self.coordinates.dtype)

    def rotated(
        self, method: Literal["varimax"] = "varimax", *, n_threads: int | None = None
    ) -> Self:
        """On axes that each go with fewer variables, as R's `varimax` of `variables.coordinates`.

        Parameters
        ----------
        method
            Only "varimax".
        n_threads
            As for `pcoa`.

        Returns
        -------
        PCAResult
            Its axes together show what these do. They are still uncorrelated, and sorted by
            variance.

        Examples
        --------
        >>> table = ordinate.read_table("examples/decathlon.csv")
        >>> fit = ordinate.pca(table, 3, supplementary=["Rank", "Points", "Competition"])
        >>> print(fit.rotated().cumulative_proportion[-1].round(2))
        0.64
        """
        check_choice(str(method), "method", ("varimax",))
        turned: Self = with_varimax(self, execution(n_threads))
        return turned._rounded() if self._unrounded else turned

    def axis_titles(self, proportion: Share | None = None) -> list[str]:
        mark = "" if self.rotation is None else "Rotated "
        return [mark + title for title in super().axis_titles(proportion)]

    def notes(self, proportion: Share | None = None) -> list[Note]:
        texts = ["The axes are rotated by varimax."] * (self.rotation is not None)
        if self._imputed is not None:
            texts.append(f"Missing values are predicted from {count_axes(len(self.eigenvalues))}.")
        return [Note(text) for text in texts]

    def inverse_transform(
        self, coordinates: object, *, n_threads: int | None = None, progress: Progress = None
    ) -> Floats:
        """The rows, in the table's units, that have these coordinates and 0 on all later axes.

        Parameters
        ----------
        coordinates
            A row for each, on the first axes. A vector gives a vector.
        n_threads, progress
            As for `pcoa`.

        Returns
        -------
        numpy.ndarray

        Examples
        --------
        >>> ordinate.pca([[0, 0], [2, 4], [4, 8]]).inverse_transform([0])
        array([2., 4.])
        """
        return self._model.inverse_transform(coordinates, n_threads=n_threads, progress=progress)

    def squared_residuals(
        self, new: object, *, n_threads: int | None = None, progress: Progress = None
    ) -> Floats:
        """Each row's squared distance from the span of the axes, in the scaled variables.

        Parameters
        ----------
        new, n_threads, progress
            As for `transform`.

        Returns
        -------
        numpy.ndarray

        Examples
        --------
        >>> ordinate.pca([[0, 0], [2, 0], [4, 0]], scale=False).squared_residuals([[9, 3]])
        array([9.])
        """
        return self._model.squared_residuals(new, n_threads=n_threads, progress=progress)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state | {"_variable_labels": column_names(state["_variable_labels"])})

    def _rounded(self) -> Self:
        names = "eigenvalues", "loadings", "mean", "scale", "cumulative_proportion"
        rounded = with_type(self, np.dtype(np.float32))
        return replace(rounded, _unrounded={name: getattr(self, name) for name in names})

    def _flipped(self, signs: Floats) -> Self:
        flipped, exact = super()._flipped(signs), self._unrounded
        exact = exact and exact | {"loadings": with_signs(exact["loadings"], signs)}
        return replace(flipped, _unrounded=exact)

    def _exact(self, name: str) -> Floats:
        if name == "spectrum" and self.rotation is not None:
            raise InputError("rotated axes have no spectrum: use the result that was rotated")
        return (
            self._unrounded[name]
            if self._unrounded and name in self._unrounded
            else super()._exact(name)
        )

    @cached_property
    def _model(self) -> PCAModel:
        return self._axes_model

    @cached_property
    def _axes_model(self) -> PCAModel:
        return PCAModel(
            self._exact("loadings"),
            self._exact("mean"),
            self._exact("eigenvalues"),
            self.total_inertia,
            scale=self._exact("scale"),
            column_weights=self._column_weights,
            missing=self._missing,
            columns=self._variable_labels,
            dtype=self.coordinates.dtype,
            projection=self._projection,
            imputation=self._imputation,
        )

    @property
    def _angles(self) -> str:
        return "correlations" if self._is_centred else "cosines"

    def _axes(self) -> Axes:
        return Axes(self.coordinates, self._weights, self._is_scaled, self._ddof, self._is_centred)

    def _own_columns(self) -> tuple[list[Variables], list[Factor]]:
        if not self._is_centred:
            raise TypeError(
                "a PCA with center=False has no correlations: pass a table to describe_axes"
            )
        check_columns_kept(self)
        extra = self.supplementary_variables
        return [self.variables, *([extra] if extra else [])], list(self._factors)

    def _category_cos2(self) -> Cos2:
        if self._exact("cumulative_proportion")[-1] < 1 - 1e-12:
            return "it needs all the variables: pass the column to pca as supplementary="
        if self.rotation is not None:
            return lambda centroids, groups: shared_out(1, centroids)
        # The axes hold all the variance, so the table can be had back from them.
        return partial(self._cos2_of_groups, self.inverse_transform(self.coordinates))

    def _cos2_of_groups(self, table: Numbers, centroids: Floats, groups: Array) -> Floats:
        norms = self._model._core.squared_norms(table, groups, self._weights, execution())
        return _backend.core.cos2(centroids, norms, self._exact("eigenvalues"), execution())

    def _scree(self) -> Scree:
        rows = len(self.coordinates) + (not self._is_centred)
        return _backend.core.Scree(self._exact("spectrum"), self._column_inertias, rows, 0)

    def _further_tables(self) -> Iterator[LabelledTable]:
        for field in "variables", *(f"supplementary_{kind}" for kind in _SUPPLEMENTARY):
            if points := getattr(self, field):
                yield from points._axis_tables(field, field.replace("_", " ").capitalize())
        spreads = {"mean": self.mean, "scale": self.scale}
        yield table_of("scaling", "Centres and scales", "variable", self._variable_labels, spreads)
        if self.rotation is not None:
            before = [f"{name} before" for name in self._names()]
            yield LabelledTable("rotation", "Rotation", before, self._names(), self.rotation)
        if self._imputed is not None:
            columns = self._variable_labels or range(len(self.mean))
            yield LabelledTable("imputed", "Completed table", self.labels, columns, self.imputed)

    def _map(self) -> LabelledTable:
        own, rows = self._own_map(), self.supplementary_rows
        if not rows:
            return own
        labels = [*(own.labels or ()), *(rows.labels or ())]
        return own._replace(labels=labels, values=np.vstack([own.values, rows.coordinates]))

    def _own_arrows(self) -> list[Arrows]:
        extra = self.supplementary_variables
        return [
            self.variables._arrows(),
            *([extra._arrows("supplementary variable")] if extra else []),
        ]

    def _own_marks(self) -> list[Marks]:
        groups, rows = self.supplementary_categories, self.supplementary_rows
        marks = [Marks("category", groups.labels, groups.coordinates)] if groups else []
        return marks + ([Marks("supplementary row", rows.labels, rows.coordinates)] if rows else [])

    def _own_colourings(self) -> list[Colouring]:
        found = [
            Colouring(str(name), places, list(map(str, groups)))
            for name, groups, places in self._factors
        ]
        if self._quantities and isinstance(numbers := self._quantities[1], np.ndarray):
            names = map(str, self._quantities[0] or ())
            found += [Colouring(*pair, None) for pair in zip(names, numbers.T * 1.0, strict=True)]
        return found

    def _how_made(self) -> str:
        kind = "weighted " * (self._weights is not None)
        text = f"A {kind}principal component analysis (PCA) of {self._subject()}"
        steps = {
            "missing values replaced by their column's mean": self._missing == "mean",
            "missing values imputed by regularised iterative PCA": self._missing == "iterative",
            f"a varimax rotation of {count_axes(len(self.eigenvalues))}": self.rotation is not None,
        }
        taken = [step for step, is_taken in steps.items() if is_taken]
        return f"{text}, with {listed(taken)}," if taken else text

    def _by_axis(self) -> dict[str, Labels | None]:
        return super()._by_axis() | {"loadings": self._variable_labels}

    def _origin(self) -> str:
        return f"{len(self.coordinates):,} rows and"

    def _subject(self) -> str:
        kind = "standardised" if self._is_scaled else "centred"
        if not self._is_centred:
            kind = "scaled, uncentred" if self._is_scaled else "uncentred"
        return f"{self._origin()} {counted(len(self.loadings), f'{kind} variable')}"

    def _summary(self, proportion: Share | None = None) -> Summary:
        summary = self._summary_of(f"PCA of {self._subject()}", proportion)
        summary.add_axes(self._angles, self._variable_labels, self.variables.correlations)
        if extra := self.supplementary_variables:
            summary.add_axes(f"supplementary {self._angles}", extra.labels, extra.correlations)
        if categories := self.supplementary_categories:
            summary.add_axes("v-tests of categories", categories.labels, categories.v_test)
        if rows := self.supplementary_rows:
            summary.add_axes("supplementary rows", rows.labels, rows.coordinates)
        return summary
