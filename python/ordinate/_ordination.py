"""What the results of the methods have in common."""

import os
import warnings
from abc import abstractmethod
from collections.abc import Hashable, Iterable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from . import _backend
from ._arrays import Floats
from ._eigen import SolverReport
from ._errors import OrdinateWarning, not_computed
from ._labels import Labels, matching, positions
from ._options import Progress, Share, checked_share, execution
from ._points import Categories, Variables
from ._shares import LEFT_OUT, Shares
from ._summary import ROWS_SHOWN, Displayed, Summary, axis_names, label_text, number_text
from ._supplementary import Axes, Cos2, place_categories, place_variables
from ._tables import Part, labelled_table

if TYPE_CHECKING:
    import pandas as pd

    from ._core import Scree


@dataclass(frozen=True, eq=False, repr=False)
class Ordination(Displayed):
    """A map of n objects on k axes."""

    _METHOD: ClassVar[tuple[str, str]]  # Its short and long name.

    coordinates: Floats
    labels: Labels | None
    _: KW_ONLY
    _source: str | None = None

    def project_variables(
        self,
        table: object,
        *,
        labels: Iterable[Hashable] | None = None,
        n_threads: int | None = None,
        progress: Progress = None,
    ) -> Variables:
        """Correlates each column of a table with the axes, as for the arrows of a biplot.

        Rows are matched by label if both sides have them. `labels` gives the table's, or names the
        column that holds them. A missing value leaves its row out for that column alone.
        """
        return place_variables(
            self._axes(), self._own_rows(table, labels), execution(n_threads, progress)
        )

    def project_categories(
        self, table: object, *, labels: Iterable[Hashable] | None = None
    ) -> Categories:
        """Places the categories of each column of a table at their centroids.

        Rows are matched, and missing values left out, as in `project_variables`.
        """
        return place_categories(self._axes(), self._own_rows(table, labels), self._category_cos2())

    def aligned_to(self, reference: "Ordination", *, n_threads: int | None = None) -> Floats:
        """The coordinates, turned or reflected and shifted to fit another result's.

        The fit is by least squares on the objects that both have. Distances do not change.
        """
        if not isinstance(reference, Ordination):
            raise TypeError(f"reference must be a result, got {type(reference).__name__}")
        source, target = self.coordinates, reference.coordinates
        if self.labels is not None and reference.labels is not None:
            known = set(reference.labels)
            shared = [label for label in self.labels if label in known]
            if len(shared) < 2:
                raise ValueError(f"the results must share at least 2 labels, not {len(shared)}")
            source = source[positions(shared, self.labels, "result")]
            target = target[positions(shared, reference.labels, "reference")]
        elif len(source) != len(target):
            raise ValueError(f"to align {len(source)} objects to {len(target)}, both need labels")
        return _backend.core.procrustes(
            self.coordinates, source, target, execution(n_threads, None)
        )

    def summary(self, proportion: Share | None = None) -> Summary:
        """What the result prints as, with the share that `proportion` names, as in `pcoa`."""
        return self._summary(checked_share(proportion))

    def write(
        self, path: str | os.PathLike[str], *, proportion: Share | None = None, color: object = None
    ) -> None:
        """Writes the coordinates as .tsv or .csv, a report as .html, or .txt for scikit-bio.

        `proportion` names the share that the last two carry, as in `pcoa`, and `color` is as for
        `plot.individuals`. The file appears whole or not at all, and never replaces the input.
        """
        from .io._writers import write

        write(self, path, checked_share(proportion), color)

    def to_skbio(self, proportion: Share | None = None) -> Any:
        """As scikit-bio's `OrdinationResults`, with the share that `proportion` names."""
        import pandas as pd
        from skbio import OrdinationResults

        names = axis_names(self.coordinates.shape[1])
        eigenvalues, shares = self._variances(checked_share(proportion))
        has_features = "loadings" in self._tables()
        return OrdinationResults(
            *self._METHOD,
            pd.Series(eigenvalues, names, copy=True),
            samples=self.to_pandas().set_axis(self._names()),
            features=self.to_pandas("loadings").rename(index=str) if has_features else None,
            proportion_explained=None if shares is None else pd.Series(shares, names, copy=True),
        )

    @abstractmethod
    def _summary(self, proportion: Share | None = None) -> Summary: ...

    def _names(self) -> list[str]:
        return [label_text(label) for label in self.labels or range(len(self.coordinates))]

    def _axis_titles(self, proportion: Share | None) -> list[str]:
        return [f"MDS{k + 1}" for k in range(self.coordinates.shape[1])]

    def _notes(self, proportion: Share | None) -> list[str]:
        """What a reader of the map needs to be told."""
        return []

    def _variances(self, proportion: Share | None) -> tuple[Floats, "Floats | None"]:
        """Each axis's eigenvalue and share. Without eigenvalues, its sum of squares stands in."""
        squares = (self.coordinates**2).sum(axis=0)
        return squares, squares / squares.sum()

    def _own_rows(self, data: object, labels: Iterable[Hashable] | None) -> Part:
        table = labelled_table(data, labels, vector_is_column=True)
        rows = matching(self.labels, table.rows, "table's index")
        if rows is None and table.shape[0] != len(self.coordinates):
            raise ValueError(
                f"the table must have the fit's {len(self.coordinates)} rows, got {table.shape[0]}"
            )
        return Part(table, rows)

    def _axes(self) -> Axes:
        return Axes(self.coordinates)

    def _category_cos2(self) -> Cos2:
        return "categories have one only in a PCA"

    def _tables(self) -> dict[str, Labels | None]:
        return {"coordinates": self.labels}


@dataclass(frozen=True, eq=False, repr=False)
class EigenOrdination(Ordination):
    """A map whose axes are eigenvectors."""

    eigenvalues: Floats
    total_inertia: float
    proportion_explained: Floats
    cumulative_proportion: Floats
    squared_norms: Floats
    solver: SolverReport
    _spectrum: "Floats | None"

    @property
    def spectrum(self) -> Floats:
        """Every eigenvalue, in descending signed order."""
        if self._spectrum is None:
            raise not_computed("spectrum", "all")
        return self._spectrum

    @cached_property
    def contributions(self) -> Floats:
        """Each row's share of each axis."""
        return _backend.core.contributions(self.coordinates, self._axes().weights)

    @cached_property
    def cos2(self) -> Floats:
        """Each axis's share of each row's squared distance to the centre."""
        return _backend.core.cos2(self.coordinates, self.squared_norms, self.eigenvalues)

    def to_pandas(self, field: str = "coordinates") -> "pd.DataFrame":
        """A field as a labelled frame. "eigenvalues" has a row for each axis, with its shares."""
        if field != "eigenvalues":
            return super().to_pandas(field)
        import pandas as pd

        columns = {"eigenvalue": self.eigenvalues} | self._share_fields()
        return pd.DataFrame(columns, index=axis_names(len(self.eigenvalues)))

    def _tables(self) -> dict[str, Labels | None]:
        by_row = dict.fromkeys(("contributions", "cos2"), self.labels)
        return super()._tables() | by_row | {"eigenvalues": None}

    def _shares(self, proportion: Share | None) -> Shares | None:
        """None if they are left out."""
        checked_share(proportion)
        return Shares(self.proportion_explained)

    def _share_columns(self, proportion: Share | None) -> list[tuple[str, Floats]]:
        shares = self._shares(proportion)
        return shares.columns() if shares else []

    def _axis_titles(self, proportion: Share | None) -> list[str]:
        names = axis_names(len(self.eigenvalues))
        if not (shares := self._shares(proportion)):
            return names
        return [f"{name} ({shares.values[k]:.1%}{shares.mark()})" for k, name in enumerate(names)]

    def _variances(self, proportion: Share | None) -> tuple[Floats, "Floats | None"]:
        if shares := self._shares(proportion):
            return self.eigenvalues, shares.values
        warnings.warn(LEFT_OUT, OrdinateWarning, stacklevel=3)
        return self.eigenvalues, None

    @abstractmethod
    def _scree(self) -> "Scree": ...

    def _share_fields(self) -> dict[str, Floats]:
        return {
            "proportion_explained": self.proportion_explained,
            "cumulative_proportion": self.cumulative_proportion,
        }

    def _summary_of(self, subject: str, proportion: Share | None) -> Summary:
        count = len(self.eigenvalues)
        summary = Summary(f"{subject} on {count:,} {'axis' if count == 1 else 'axes'}")
        columns = self._share_columns(proportion)
        rows = [
            [str(k + 1), number_text(value, 6), *(f"{shares[k]:.2%}" for _, shares in columns)]
            for k, value in enumerate(self.eigenvalues[:ROWS_SHOWN])
        ]
        summary.add_grid(["axis", "eigenvalue", *(name for name, _ in columns)], rows, count)
        for note in self._notes(proportion):
            summary.add_note(note)
        return summary
