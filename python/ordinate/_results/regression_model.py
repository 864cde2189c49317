"""What a regression needs to predict."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from .._backend import core
from .._input.arrays import Floats
from .._input.labels import Labels
from .._options import Progress, execution
from .pca_model import PCAModel, as_doubles
from .saved_labels import from_saved, to_saved


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RegressionModel(PCAModel):
    """The `PCAModel` of x from `load_model`, and how y is rebuilt from its axes.

    Attributes
    ----------
    coefficients, intercept, y_loadings, y_mean, y_scale, y_columns
        As in `RegressionResult`.
    y_is_vector
        Whether a prediction is one number, and not a row of one.

    Examples
    --------
    >>> x, y = [[0, 1], [1, 0], [2, 2], [3, 1], [4, 3], [5, 0]], [1, 3, 5, 7, 9, 11]
    >>> ordinate.pls(x, y, 2).save_model(folder / "pls.model")
    >>> ordinate.load_model(folder / "pls.model").predict([[10, 0]]).round(9)
    array([21.])
    """

    y_loadings: Floats
    y_mean: Floats
    y_scale: Floats
    y_columns: Labels | None = None
    y_is_vector: bool = False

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
        scores = self.transform(new, n_threads=n_threads, progress=progress)
        return self._as_given(self._y.inverse_transform(scores, n_threads=n_threads))

    @property
    def coefficients(self) -> Floats:
        """In the units of both tables: y is `intercept + x @ coefficients`."""
        return self._as_given(self._own_units["slopes"])

    @property
    def intercept(self) -> Floats:
        return self._as_given(self._own_units["intercept"])

    @cached_property
    def _own_units(self) -> dict[str, Floats]:
        return self._core.coefficients(self._y._core, execution())

    @cached_property
    def _y(self) -> PCAModel:
        return PCAModel(self.y_loadings, self.y_mean, self.eigenvalues, 1, scale=self.y_scale)

    def _as_given(self, values: Floats) -> Floats:
        return values.T[0] if self.y_is_vector else values

    def _saved(self) -> tuple[dict[str, Any], None]:
        fields = {
            name: as_doubles(getattr(self, name)) for name in ("y_loadings", "y_mean", "y_scale")
        }
        fields |= {"method": core.Method.regression, "y_is_vector": self.y_is_vector}
        return super()._saved()[0] | fields | to_saved("y_columns", self.y_columns), None

    @classmethod
    def _loaded(cls, saved: dict[str, Any], **more: Any) -> Self:
        return super()._loaded(
            saved,
            y_loadings=saved["y_loadings"].reshape(len(saved["y_mean"]), -1, order="F"),
            y_columns=from_saved("y_columns", saved),
            **{name: saved[name] for name in ("y_mean", "y_scale", "y_is_vector")},
        )
