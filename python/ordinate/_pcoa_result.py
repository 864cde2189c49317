"""The result of a principal coordinate analysis."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, cast

import numpy as np

from . import _backend
from ._arrays import Floats, is_dask
from ._errors import naming_cells, not_computed
from ._features import Features, Metric
from ._new_rows import NewRows, as_rows, new_rows, placed_by_blocks
from ._options import Execution, Progress, execution
from ._ordination import EigenOrdination
from ._projection import Projection
from ._summary import Summary

if TYPE_CHECKING:
    from ._core import PcoaModel

Correction: TypeAlias = Literal["sqrt", "lingoes", "cailliez"]
Similarity: TypeAlias = Literal["one-minus", "sqrt-one-minus", "kernel"]
Placement: TypeAlias = Features | Projection
Share: TypeAlias = Literal["trace", "cailliez-pages", "positive", "absolute"]


@dataclass(frozen=True, eq=False, repr=False)
class PCoAResult(EigenOrdination):
    """n objects on k axes. Every field describes the corrected matrix, and shares are fractions."""

    correction: Correction | None
    correction_constant: float
    similarity: Similarity | None
    metric: Metric | None
    _placement: Placement | None
    _min_eigenvalue: float | None
    _representativeness: "Floats | None"
    _proportion_positive: "Floats | None"
    _proportion_absolute: "Floats | None"
    _kernel_diagonal: Floats
    _largest_entry: float

    @property
    def min_eigenvalue(self) -> float:
        """The most negative eigenvalue, or 0 if there is none."""
        if self._min_eigenvalue is None:
            raise not_computed("min_eigenvalue", "ends")
        return self._min_eigenvalue

    @property
    def representativeness(self) -> Floats:
        """The share of Cailliez and Pages (1976), which allows for negative eigenvalues."""
        if self._representativeness is None:
            raise not_computed("representativeness", "ends")
        return self._representativeness

    def proportion(self, of: Share = "trace") -> Floats:
        """Each eigenvalue over the trace, the positive eigenvalues or all their magnitudes."""
        if of == "trace":
            return self.proportion_explained
        if of == "cailliez-pages":
            return self.representativeness
        if of not in ("positive", "absolute"):
            raise ValueError(
                f"of must be one of 'trace', 'cailliez-pages', 'positive', 'absolute', got {of!r}"
            )
        shares = self._proportion_positive if of == "positive" else self._proportion_absolute
        if shares is None:
            raise not_computed(f'proportion("{of}")', "all")
        return shares

    def transform(
        self, new: object, *, n_threads: int | None = None, progress: Progress = None
    ) -> Floats:
        """Places new objects, given a row of distances to the fitted objects for each.

        If the fit was of similarities, these are too; if it was of a table, these are more rows of
        it. A frame's columns are matched by label. One row as a vector gives a vector.
        """
        if self._placement is None and progress is None:
            one = _backend.core.pcoa_transform_one(new, self._model)
            if one is not None:
                return one
        running = execution(n_threads, progress)
        if is_dask(new):
            if not is_dask(getattr(self._placement, "numbers", None)):
                return placed_by_blocks(self, new)
            new = cast(Any, new).compute()  # It goes to each block of the fitted table.
        if self._placement is None:
            return self._place(new_rows(new, self.labels), running)
        table, is_vector = as_rows(new)
        if isinstance(self._placement, Projection):
            placed = self._placement.place(table, running)
            return placed[0] if is_vector else placed
        distances, labels = self._placement.distances_to(table, running)
        return self._place(NewRows(distances.T, labels, is_vector), running)

    @cached_property
    def _model(self) -> "PcoaModel":
        return (
            np.asfortranarray(self.coordinates),
            self.eigenvalues,
            self.squared_norms,
            self.correction,
            self.correction_constant,
            self.similarity,
            self._kernel_diagonal,
            self._largest_entry,
        )

    def _place(self, rows: NewRows, running: Execution) -> Floats:
        if isinstance(rows.numbers, tuple):
            raise TypeError("new objects need all their distances, not a sparse matrix")
        transform = _backend.core.pcoa_transform
        placed = naming_cells(
            rows.labels, self.labels, transform, rows.numbers, self._model, running
        )
        return placed[0] if rows.is_vector else placed

    def _variances(self, proportion: str) -> tuple[Floats, Floats]:
        return self.eigenvalues, self.proportion(cast(Share, proportion))

    def _shares(self) -> dict[str, Floats]:
        shares = super()._shares()
        if self._min_eigenvalue:
            shares["representativeness"] = self.representativeness
        return shares

    def _summary(self) -> Summary:
        summary = self._summary_of(f"PCoA of {len(self.coordinates):,} objects")
        if self.correction:
            constant = "" if self.correction == "sqrt" else f", c = {self.correction_constant:.6g}"
            summary.add_note(f"correction: {self.correction}{constant}")
        if self._min_eigenvalue:
            summary.add_note(f"most negative eigenvalue: {self._min_eigenvalue:.6g}")
        if self.labels:
            summary.add_axes("coordinates", self.labels, self.coordinates)
        return summary
