"""The result of a principal coordinate analysis."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

from .. import _backend
from .._errors import computed
from .._input.arrays import Floats
from .._metric import Metric
from .._options import Correction, Share, Similarity, check_share, facts_of
from ..display import SHARES_LEFT_OUT, Note, Shares, Summary
from .displayed import with_signs
from .eigen_ordination import EigenOrdination
from .model import Placing
from .pcoa_model import PCoAModel
from .placement import Placement, StoredWithPlacement
from .supplementary import Axes
from .wording import distances_text

if TYPE_CHECKING:
    from .._core import Scree


@dataclass(frozen=True, eq=False, repr=False)
class PCoAResult(StoredWithPlacement, EigenOrdination, Placing):
    """The `EigenOrdination` of n objects on k axes. Every field describes the corrected matrix.

    Attributes
    ----------
    metric, similarity, correction
        As they were given.
    correction_constant
        Lingoes's or Cailliez's, or 0.
    min_eigenvalue
        The most negative eigenvalue, or 0 if there is none. It needs `spectrum="ends"` or "all".
    representativeness
        The share of Cailliez and Pages (1976), which allows for negative eigenvalues. It needs the
        same.

    Examples
    --------
    >>> roads = ordinate.read_distances("examples/eurodist.csv")
    >>> round(ordinate.pcoa(roads, 2, correction="cailliez").correction_constant, 1)
    2132.7
    """

    _METHOD = "PCoA", "Principal Coordinate Analysis"

    correction: Correction | None
    correction_constant: float
    similarity: Similarity | None
    metric: Metric | None
    _placement: Placement | None
    _min_eigenvalue: float | None
    _representativeness: Floats | None
    _proportion_positive: Floats | None
    _proportion_absolute: Floats | None
    _kernel_diagonal: Floats
    _largest_entry: float
    _added_inertia: float = 0.0
    _proportion: Share | None = None
    _weights: Floats | None = None
    _is_scaled: bool = False

    @property
    def min_eigenvalue(self) -> float:
        """The most negative eigenvalue, or 0 if there is none."""
        return computed(self._min_eigenvalue, "min_eigenvalue", "lowest_eigenvalue")

    @property
    def representativeness(self) -> Floats:
        """The share of Cailliez and Pages (1976), which allows for negative eigenvalues."""
        return computed(self._representativeness, "representativeness", "lowest_eigenvalue")

    def proportion(self, of: Share = "trace") -> Floats:
        """Each axis's share, by one of four definitions.

        Parameters
        ----------
        of
            "trace", "positive" (the sum of the positive eigenvalues), "absolute" (of all their
            magnitudes) or "cailliez-pages".

        Returns
        -------
        numpy.ndarray

        Examples
        --------
        >>> roads = ordinate.read_distances("examples/eurodist.csv")
        >>> print(ordinate.pcoa(roads, 2).proportion("positive").sum().round(3))
        0.868
        """
        check_share(str(of), "of")
        if of == "trace":
            return self.proportion_explained
        if of == "cailliez-pages":
            return self.representativeness
        shares = self._proportion_positive if of == "positive" else self._proportion_absolute
        return computed(shares, f'proportion("{of}")', "all_eigenvalues")

    def shares(self, proportion: Share | None = None) -> Shares | None:
        check_share(proportion)
        if self._min_eigenvalue == 0 or (self.metric and facts_of(self.metric).is_euclidean):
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

    @cached_property
    def _model(self) -> PCoAModel:
        is_projection = self._placement is not None and self._placement.loadings is not None
        rows = slice(0 if is_projection else None)
        return PCoAModel(
            self.eigenvalues,
            self.total_inertia,
            None if is_projection else self.labels,
            self.coordinates[rows],
            self.correction,
            self.correction_constant,
            self.similarity,
            self.squared_norms[rows],
            self._kernel_diagonal,
            self._largest_entry,
            self._placement,
            None if is_projection else self._weights,
        )

    def _flipped(self, signs: Floats) -> Self:
        flipped, kept = super()._flipped(signs), self._placement
        if kept is None or kept.loadings is None:
            return flipped
        return replace(flipped, _placement=kept._replace(loadings=with_signs(kept.loadings, signs)))

    def _axes(self) -> Axes:
        return Axes(self.coordinates, self._weights)

    def _scree(self) -> Scree:
        return _backend.core.Scree(self.spectrum, None, len(self.coordinates), self._added_inertia)

    def _lowest(self) -> float:
        return self._min_eigenvalue or 0

    def _how_made(self) -> str:
        text = "A weighted" if self._weights is not None else "A"
        text += " principal coordinate analysis (PCoA) of "
        text += distances_text(self.metric, self.similarity, len(self.coordinates))
        text += ", on standardised variables" * self._is_scaled
        if self.correction == "sqrt":
            return f"{text}, corrected for negative eigenvalues by taking their square roots,"
        if self.correction:
            name, constant = self.correction.title(), self.correction_constant
            return (
                f"{text}, with {name}'s correction for negative eigenvalues (c = {constant:.4g}),"
            )
        return f"{text}, with no correction for negative eigenvalues,"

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
