"""The axes of a PCA, without its rows."""

from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from .._backend import core
from .._errors import naming_cells
from .._input.arrays import Array, Floats, new_array
from .._input.convert import local_rows
from .._input.labels import Labels
from .._input.table import Numbers, Table
from .._options import Execution, Progress, execution, member
from ..display import axis_names, count_axes
from .model import Model
from .saved_labels import from_saved, to_saved

Missing = Literal["error", "mean", "iterative"]


def as_doubles(values: Any) -> Any:
    return values if values is None else np.asfortranarray(values, np.float64)


@dataclass(frozen=True, eq=False, repr=False)
class PCAModel(Model):
    """k axes of p variables, from `pca_model` or `load_model`, or made from arrays.

    Attributes
    ----------
    loadings, mean, eigenvalues, total_inertia
        As in `PCAResult`.
    scale, column_weights, missing
        As the options of `pca` set them. The first two may be None.
    columns
        The variables' labels.
    dtype
        The type that `transform` gives.
    spectrum
        Every eigenvalue. Only `pca_model` can give it.
    projection
        What rows are multiplied by, if the loadings are not orthogonal.
    imputation
        What fills their gaps, with `missing="iterative"`.

    Examples
    --------
    >>> model = ordinate.PCAModel(np.array([[0.6], [0.8]]), np.zeros(2), np.ones(1), 1)
    >>> model.transform([3, 4])
    array([5.])
    """

    loadings: Floats
    mean: Floats
    eigenvalues: Floats
    total_inertia: float
    _: KW_ONLY
    scale: Floats | None = None
    column_weights: Floats | None = None
    missing: Missing = "error"
    columns: Labels | None = None
    dtype: Any = np.float64
    spectrum: Floats | None = None
    projection: Floats | None = None
    imputation: Floats | None = None
    _source: str | None = None

    def inverse_transform(
        self, coordinates: object, *, n_threads: int | None = None, progress: Progress = None
    ) -> Floats:
        """The rows, in the table's units, that have these coordinates and 0 on all later axes.

        Parameters
        ----------
        coordinates, n_threads, progress
            As for `PCAResult.inverse_transform`.

        Returns
        -------
        numpy.ndarray
        """
        if hasattr(coordinates, "tocsr"):
            raise TypeError("the coordinates must be dense")
        table, is_vector = local_rows(coordinates)
        names, given = axis_names(len(self.eigenvalues)), table.columns or ()
        is_named = len(given) > 0 and set(given) <= set(names)
        order = table.columns_like(names[: len(given)] if is_named else None, "coordinates")
        shape = table.shape[0], len(self.mean)
        rows = new_array(shape, self.dtype, "the table", "pass fewer rows at a time")
        self._core.inverse_transform(table.dense(None, order), rows, execution(n_threads, progress))
        return rows[0] if is_vector else rows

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
        """
        table, _ = local_rows(new)
        arguments = self._numbers(table), execution(n_threads, progress)
        return naming_cells(table.rows, self.columns, self._core.squared_residuals, *arguments)

    def __repr__(self) -> str:
        k = len(self.eigenvalues)
        return f"<{type(self).__name__}: {len(self.mean):,} variables on {count_axes(k)}>"

    @cached_property
    def _arrays(self) -> dict[str, Any]:
        if np.shape(self.loadings) != (len(self.mean), len(self.eigenvalues)):
            raise ValueError(
                f"the loadings must have a row for each of the {len(self.mean)} means and a column "
                f"for each of the {len(self.eigenvalues)} axes, got shape {np.shape(self.loadings)}"
            )
        return {
            "loadings": as_doubles(self.loadings),
            "mean": as_doubles(self.mean),
            "scale": as_doubles(self.scale),
            "column_weights": as_doubles(self.column_weights),
            "missing": member(core.Missing, "missing", self.missing),
            "projection": as_doubles(self.projection),
            "imputation": as_doubles(self.imputation),
        }

    @cached_property
    def _core(self) -> core.PcaModel:
        return core.PcaModel(*self._arrays.values())

    @cached_property
    def _place_one(self) -> Any:
        return (
            self._core.transform_one_to_floats
            if self.dtype == np.float32
            else self._core.transform_one
        )

    def _numbers(self, table: Table) -> Numbers:
        return table.numbers(None, table.columns_like(self.columns, "columns of the new rows"))

    def _place(self, table: Table, out: Array, running: Execution) -> None:
        numbers = self._numbers(table)
        if np.may_share_memory(out, numbers if isinstance(numbers, np.ndarray) else numbers.data):
            raise ValueError("out overlaps the new rows")
        naming_cells(table.rows, self.columns, self._core.transform_into, numbers, out, running)

    def _saved(self) -> tuple[dict[str, Any], None]:
        fields = {
            "dtype": member(core.ElementType, "dtype", np.dtype(self.dtype).name),
            "eigenvalues": np.ascontiguousarray(self.eigenvalues, np.float64),
            "total_inertia": self.total_inertia,
        }
        return self._arrays | fields | to_saved("columns", self.columns), None

    @classmethod
    def _loaded(cls, saved: dict[str, Any], **more: Any) -> Self:
        p = len(saved["mean"])
        optional = {name: saved[name] for name in ("scale", "column_weights")}
        optional |= {n: saved[n].reshape(p, -1, order="F") for n in ("projection", "imputation")}
        return cls(
            saved["loadings"].reshape(p, -1, order="F"),
            saved["mean"],
            saved["eigenvalues"],
            saved["total_inertia"],
            missing=saved["missing"].name,
            columns=from_saved("columns", saved),
            dtype=np.dtype(saved["dtype"].name).type,
            **{name: values for name, values in optional.items() if values.size},
            **more,
        )
