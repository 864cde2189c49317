"""The result of a principal coordinate analysis."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import _backend
from .._arguments import features_from
from .._errors import computed, naming_cells
from .._input.array_tables import SparseTable
from .._input.arrays import Array, Floats
from .._input.features import Features
from .._input.table import Table
from .._metric import Metric
from .._options import Correction, Execution, Share, Similarity, check_share, facts_of, member
from ..display import SHARES_LEFT_OUT, Note, Shares, Summary
from .eigen_ordination import EigenOrdination

if TYPE_CHECKING:
    from .._core import PcoaModel, Scree


class Placement(NamedTuple):
    """What a PCoA of a table keeps for new rows: the table, or its heading and a projection."""

    features: Features
    loadings: Any = None
    mean: Any = None

    def project(self, table: Table, running: Execution) -> Floats:
        core, new = _backend.core, self.features.beside(table)[1]
        loadings, mean = self.loadings, self.mean
        # Features that the fit never saw count in a row's total, but lie off all its axes.
        if unseen := new.shape[1] - len(mean):
            loadings, mean = np.pad(loadings, ((0, unseen), (0, 0))), np.pad(mean, (0, unseen))
        model = member(core.Metric, "metric", new.metric), np.asfortranarray(loadings), mean
        return naming_cells(
            new.rows, new.columns, core.linear_transform, new.numbers, *model, running
        )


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
        return computed(self._min_eigenvalue, "min_eigenvalue", "lowest_eigenvalue")

    @property
    def representativeness(self) -> Floats:
        """The share of Cailliez and Pages (1976), which allows for negative eigenvalues."""
        return computed(self._representativeness, "representativeness", "lowest_eigenvalue")

    def proportion(self, of: Share = "trace") -> Floats:
        """Each eigenvalue over the trace, the positive eigenvalues or all their magnitudes."""
        check_share(str(of), "of")
        if of == "trace":
            return self.proportion_explained
        if of == "cailliez-pages":
            return self.representativeness
        shares = self._proportion_positive if of == "positive" else self._proportion_absolute
        return computed(shares, f'proportion("{of}")', "all_eigenvalues")

    def shares(self, proportion: Share | None = None) -> Shares | None:
        check_share(proportion)
        if self._min_eigenvalue == 0 or (self.metric and facts_of(self.metric).is_linear):
            return Shares(self.proportion_explained)
        asked = proportion or self._proportion
        of = asked or ("trace" if self._spectrum is None else "positive")
        if not asked and of == "trace" and self.cumulative_proportion[-1] > 1 + 1e-6:
            return None
        return Shares(self.proportion(of), of)

    def notes(self, proportion: Share | None = None) -> list[Note]:
        notes = []
        if self.correction:
            constant = "" if self.correction == "sqrt" else f", c = {self.correction_constant:.6g}"
            notes.append(Note(f"correction: {self.correction}{constant}"))
        if not (shares := self.shares(proportion)):
            notes.append(SHARES_LEFT_OUT)
        elif shares.of:
            notes.append(Note(f"Shares are of {shares.total}."))
        size = -(self._min_eigenvalue or 0) / self.eigenvalues[0]
        if size >= 1e-4:
            lowest = f"Not Euclidean: negative eigenvalues reach {100 * size:.3g}% of the first"
            notes.append(Note(lowest, "correction"))
        elif size:
            notes.append(
                Note(
                    "The negative eigenvalues are under 0.01% of the first, and need no correction."
                )
            )
        return notes

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        if kept := self._placement:
            state["_placement"] = kept._asdict() | {"features": kept.features._asdict()}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if kept := state.get("_placement"):
            state["_placement"] = Placement(**kept | {"features": features_from(kept["features"])})
        super().__setstate__(state)

    @cached_property
    def _model(self) -> "PcoaModel":
        core = _backend.core
        return core.PcoaModel(
            coordinates=np.asfortranarray(self.coordinates),
            eigenvalues=self.eigenvalues,
            squared_norms=self.squared_norms,
            correction=member(core.Correction, "correction", self.correction),
            correction_constant=self.correction_constant,
            similarity=member(core.Similarity, "similarity", self.similarity),
            kernel_diagonal=self._kernel_diagonal,
            largest_entry=self._largest_entry,
        )

    @cached_property
    def _place_one(self) -> Any:
        return (lambda row: None) if self._placement else self._model.transform_one

    def _place(self, table: Table, out: Array, running: Execution) -> None:
        placed = self._placed(table, running)
        if out.itemsize == 4 and np.abs(placed).max(initial=0) > np.finfo(out.dtype).max:
            raise ValueError("the coordinates are too large for float32: use float64")
        out[...] = placed

    def _placed(self, table: Table, running: Execution) -> Floats:
        if self._placement is None:
            if isinstance(table, SparseTable):
                raise TypeError("new objects need all their distances, not a sparse matrix")
            rows = table.dense(None, table.columns_like(self.labels, "columns of the new rows"))
        elif self._placement.loadings is None:
            rows = self._placement.features.distances_to(table, running).T
        else:
            return self._placement.project(table, running)
        return naming_cells(table.rows, self.labels, self._model.transform, rows, running)

    def _for_workers(self) -> "PCoAResult | None":
        # New rows go to each block of a fitted table that lies on the workers.
        return None if self._placement and self._placement.features.is_remote else self

    def _scree(self) -> "Scree":
        return _backend.core.Scree(self.spectrum, None, len(self.coordinates), self._added_inertia)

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

    def _summary(self, proportion: Share | None = None) -> Summary:
        summary = self._summary_of(f"PCoA of {len(self.coordinates):,} objects", proportion)
        if self.labels:
            summary.add_axes("coordinates", self.labels, self.coordinates)
        return summary
