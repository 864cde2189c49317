"""What a PCoA needs to place new objects."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .._backend import core
from .._errors import naming_cells
from .._input.array_tables import SparseTable
from .._input.arrays import Array, Floats
from .._input.labels import Labels
from .._input.table import Numbers, Table
from .._metric import Metric
from .._options import Correction, Execution, Similarity, member, name_of
from ..display import count_axes
from .model import Model
from .placement import Placement, StoredWithPlacement
from .saved_labels import from_saved, to_saved


@dataclass(frozen=True, eq=False, repr=False)
class PCoAModel(StoredWithPlacement, Model):
    """What a PCoA needs to place new objects, from `load_model`.

    Attributes
    ----------
    eigenvalues, total_inertia, metric, similarity, correction, correction_constant
        As in `PCoAResult`.
    labels, coordinates
        Of the fitted objects. A model that projects rows, as a Euclidean one does, has none.
    columns
        The labels of the columns that `transform` takes.

    Examples
    --------
    >>> ordinate.pcoa([3, 4, 5], labels=["a", "b", "c"]).save_model(folder / "map.model")
    >>> ordinate.load_model(folder / "map.model").columns
    ('a', 'b', 'c')
    """

    eigenvalues: Floats
    total_inertia: float
    labels: Labels | None
    coordinates: Floats
    correction: Correction | None
    correction_constant: float
    similarity: Similarity | None
    _squared_norms: Floats
    _kernel_diagonal: Floats
    _largest_entry: float
    _placement: Placement | None
    _weights: Floats | None = None

    dtype = np.float64

    @property
    def metric(self) -> Metric | None:
        return self._placement.features.metric if self._placement else None

    @property
    def columns(self) -> Labels | None:
        """The labels of the columns that `transform` takes."""
        return self._placement.features.columns if self._placement else self.labels

    def __repr__(self) -> str:
        k = len(self.eigenvalues)
        new = (
            f"{self.metric} distances of {self._placement.features.shape[1]:,} columns"
            if self._placement
            else f"{len(self.coordinates):,} objects"
        )
        return f"<PCoAModel: {new} on {count_axes(k)}>"

    @cached_property
    def _arrays(self) -> dict[str, Any]:
        return {
            "coordinates": np.asfortranarray(self.coordinates),
            "eigenvalues": self.eigenvalues,
            "squared_norms": self._squared_norms,
            "correction": member(core.Correction, "correction", self.correction),
            "correction_constant": self.correction_constant,
            "similarity": member(core.Similarity, "similarity", self.similarity),
            "kernel_diagonal": self._kernel_diagonal,
            "largest_entry": self._largest_entry,
            "weights": self._weights,
        }

    @cached_property
    def _core(self) -> core.PcoaModel:
        return core.PcoaModel(**self._arrays)

    @cached_property
    def _place_one(self) -> Any:
        return (lambda row: None) if self._placement else self._core.transform_one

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
        return naming_cells(table.rows, self.labels, self._core.transform, rows, running)

    @property
    def _is_remote(self) -> bool:
        return bool(self._placement and self._placement.features.is_remote)

    def _saved(self) -> tuple[dict[str, Any], Numbers | None]:
        fields, table = self._placement.saved() if self._placement else ({}, None)
        fields |= {"method": core.Method.pcoa, "total_inertia": self.total_inertia}
        return fields | self._arrays | to_saved("objects", self.labels), table

    @staticmethod
    def _loaded(saved: dict[str, Any]) -> PCoAModel:
        return PCoAModel(
            saved["eigenvalues"],
            saved["total_inertia"],
            from_saved("objects", saved),
            saved["coordinates"].reshape(-1, len(saved["eigenvalues"]), order="F"),
            name_of(saved["correction"]),
            saved["correction_constant"],
            name_of(saved["similarity"]),
            saved["squared_norms"],
            saved["kernel_diagonal"],
            saved["largest_entry"],
            None if saved["metric"] is None else Placement.loaded(saved),
            saved["weights"] if len(saved["weights"]) else None,
        )
