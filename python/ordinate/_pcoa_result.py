"""The result of a principal coordinate analysis."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from . import _backend
from ._arrays import Floats, numeric_array
from ._eigen import SolverReport
from ._errors import CellError, not_computed
from ._labels import Labels
from ._options import Progress, execution
from ._summary import Summary

Correction: TypeAlias = Literal["sqrt", "lingoes", "cailliez"]
Similarity: TypeAlias = Literal["one-minus", "sqrt-one-minus", "kernel"]
Share: TypeAlias = Literal["trace", "cailliez-pages", "positive", "absolute"]


@dataclass(frozen=True, eq=False, repr=False)
class PCoAResult:
    """n objects on k axes. Every field describes the corrected matrix, and shares are fractions."""

    coordinates: Floats
    labels: Labels | None
    eigenvalues: Floats
    total_inertia: float
    proportion_explained: Floats
    cumulative_proportion: Floats
    squared_norms: Floats
    correction: Correction | None
    correction_constant: float
    similarity: Similarity | None
    solver: SolverReport
    _spectrum: "Floats | None"
    _min_eigenvalue: float | None
    _representativeness: "Floats | None"
    _proportion_positive: "Floats | None"
    _proportion_absolute: "Floats | None"
    _kernel_diagonal: Floats
    _largest_entry: float

    @property
    def spectrum(self) -> Floats:
        """All n eigenvalues, in descending signed order."""
        if self._spectrum is None:
            raise not_computed("spectrum", "all")
        return self._spectrum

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

    @cached_property
    def contributions(self) -> Floats:
        """Each object's share of each axis."""
        return _backend.core.contributions(self.coordinates, None)

    @cached_property
    def cos2(self) -> Floats:
        """Each axis's share of each object's squared distance to the centre."""
        return _backend.core.cos2(self.coordinates, self.squared_norms, self.eigenvalues)

    def transform(
        self, new: object, *, n_threads: int | None = None, progress: Progress = None
    ) -> Floats:
        """Places new objects, given a row of distances to the fitted objects for each.

        If the fit was of similarities, these are too. One row as a vector gives a vector.
        """
        try:
            return _backend.core.pcoa_transform(
                np.asfortranarray(self.coordinates),
                self.eigenvalues,
                self.squared_norms,
                self.correction,
                self.correction_constant,
                self.similarity,
                self._kernel_diagonal,
                self._largest_entry,
                numeric_array(new, "new"),
                execution(n_threads, progress),
            )
        except CellError as error:
            error.label(None, self.labels)
            raise

    def __repr__(self) -> str:
        shares = {"explained": self.proportion_explained, "cumulative": self.cumulative_proportion}
        notes = []
        if self.correction:
            constant = "" if self.correction == "sqrt" else f", c = {self.correction_constant:.6g}"
            notes.append(f"correction: {self.correction}{constant}")
        if self._min_eigenvalue:
            shares["representativeness"] = self.representativeness
            notes.append(f"most negative eigenvalue: {self._min_eigenvalue:.6g}")
        title = f"PCoA of {len(self.coordinates):,} objects"
        return Summary(title, self.eigenvalues, shares, notes).text()
