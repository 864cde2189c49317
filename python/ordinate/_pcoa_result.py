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
from ._options import Execution, Progress, Share, checked_share, execution, is_plain_call
from ._ordination import EigenOrdination
from ._projection import Projection
from ._shares import LEFT_OUT, Shares
from ._summary import Summary

if TYPE_CHECKING:
    from ._core import PcoaModel, Scree

Correction: TypeAlias = Literal["sqrt", "lingoes", "cailliez"]
Similarity: TypeAlias = Literal["one-minus", "sqrt-one-minus", "kernel"]
Placement: TypeAlias = Features | Projection


@dataclass(frozen=True, eq=False, repr=False)
class PCoAResult(EigenOrdination):
    """n objects on k axes. Every field describes the corrected matrix, and shares are fractions."""

    _METHOD = "PCoA", "Principal Coordinate Analysis"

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
    _added_inertia: float = 0.0
    _proportion: Share | None = None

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
        checked_share(str(of), "of")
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
        if self._placement is None and is_plain_call(n_threads, progress):
            one = _backend.core.pcoa_transform_one(new, self._model)
            if one is not None:
                return one
        running = execution(n_threads, progress)
        if is_dask(new):
            if not is_dask(getattr(self._placement, "numbers", None)):
                return placed_by_blocks(self, new)
            new = cast(Any, new).compute()  # It goes to each block of the fitted table.
        if self._placement is None:
            return self._place(new_rows(new, self.labels, dense=True), running)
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

    def _scree(self) -> "Scree":
        return self.spectrum, None, len(self.coordinates), self._added_inertia

    def _shares(self, proportion: Share | None) -> Shares | None:
        asked = checked_share(proportion) or self._proportion
        if self._min_eigenvalue == 0 or self.metric in ("euclidean", "hellinger"):
            return Shares(self.proportion_explained)
        of = asked or ("trace" if self._spectrum is None else "positive")
        if not asked and of == "trace" and self.cumulative_proportion[-1] > 1 + 1e-6:
            return None
        return Shares(self.proportion(of), of)

    def _share_columns(self, proportion: Share | None) -> list[tuple[str, Floats]]:
        columns = super()._share_columns(proportion)
        if self._min_eigenvalue and (proportion or self._proportion) != "cailliez-pages":
            columns += Shares(self.representativeness, "cailliez-pages").columns()
        return columns

    def _share_fields(self) -> dict[str, Floats]:
        shares = super()._share_fields()
        if self._min_eigenvalue:
            shares["representativeness"] = self.representativeness
        return shares

    def _notes(self, proportion: Share | None) -> list[str]:
        notes = []
        if self.correction:
            constant = "" if self.correction == "sqrt" else f", c = {self.correction_constant:.6g}"
            notes.append(f"correction: {self.correction}{constant}")
        if not (shares := self._shares(proportion)):
            notes.append(LEFT_OUT)
        elif shares.of:
            notes.append(f"Shares are of {shares.meaning()}.")
        if self._min_eigenvalue:
            size = -self._min_eigenvalue / self.eigenvalues[0]
            relative = f"{size:.1%}" if size >= 1e-3 else "under 0.1%"
            notes.append(
                f"Not Euclidean: negative eigenvalues reach {relative} of "
                'the first; correction="lingoes" or "cailliez" removes them.'
            )
        return notes

    def _summary(self, proportion: Share | None = None) -> Summary:
        summary = self._summary_of(f"PCoA of {len(self.coordinates):,} objects", proportion)
        if self.labels:
            summary.add_axes("coordinates", self.labels, self.coordinates)
        return summary
