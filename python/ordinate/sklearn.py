"""PCA, PCoA and MDS as scikit-learn estimators. Each keeps ordinate's result as `result_`."""

from numbers import Integral
from typing import Any, TypeAlias

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from . import DistanceArray, mds, pca, pcoa
from .extras import needs_extra

with needs_extra("sklearn"):
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.validation import check_is_fitted, validate_data

__all__ = ["MDS", "PCA", "PCoA"]

Floats: TypeAlias = NDArray[np.float64]


class _Ordination(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    _format = 1  # Of its pickle. One of format 1 was fitted to an array of a frame's values.

    def fit(self, X: Any, y: object = None) -> Any:
        self._fit(X)
        return self

    def fit_transform(self, X: Any, y: object = None) -> Floats:
        return self._fit(X)

    def _fit(self, X: Any) -> Floats:
        raise NotImplementedError

    def _checked(self, X: Any, *, reset: bool) -> Any:
        is_plain = type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind == "f" and len(X) > 0
        is_unnamed = not reset and not hasattr(self, "feature_names_in_")
        if is_plain and is_unnamed and X.shape[1] == self.n_features_in_:
            return X  # Validation would take many times as long as placing a row.
        if reset:
            self._format = 2
        if getattr(getattr(X, "schema", None), "pandas_metadata", None):
            X = X.to_pandas()  # Else pyarrow's copy of the index would count as a feature.
        metric = getattr(self, "metric", None)
        may_be_typed = not is_plain and self._format > 1 and metric != "precomputed"
        if may_be_typed and self._needs_column_types(X, reset):
            validate_data(self, X, reset=reset, skip_check_array=True)
            if not hasattr(X, "set_axis"):
                return X
            # Without the labels that scikit-learn ignores, and which may be repeated.
            names = getattr(self, "feature_names_in_", range(X.shape[1]))
            return X.reset_index(drop=True).set_axis(names, axis=1)
        # The core checks the values in its own first pass, and scikit-learn's would be a second.
        is_biom, takes_text = hasattr(X, "matrix_data"), metric == "gower"
        values = validate_data(
            self,
            X.matrix_data.T
            if is_biom
            else np.array(X, object)
            if takes_text and type(X) is list
            else X,
            reset=reset,
            accept_sparse=("csr", "csc") if self.__sklearn_tags__().input_tags.sparse else False,
            dtype=None if takes_text else "numeric",
            ensure_all_finite=False,
            ensure_min_samples=1 + reset,
        )
        # scikit-learn does not check the labels of these, so ordinate must see them.
        return X if is_biom or isinstance(X, DistanceArray) else values

    def _needs_column_types(self, X: Any, reset: bool) -> bool:
        """scikit-learn would make one array of a frame's columns, and numbers of categories."""
        is_pandas = nw.dependencies.is_pandas_dataframe(X)
        is_named = reset or hasattr(self, "feature_names_in_")
        if not (is_pandas or (is_named and nw.dependencies.is_into_dataframe(X))):
            return False
        types = {
            str(t).lower()
            for t in set(X.dtypes if is_pandas else nw.from_native(X).schema.dtypes())
        }
        return not (types <= {"float64", "int64", "int32"} or types == {"float32"})

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class PCA(_Ordination):
    """A replacement for `sklearn.decomposition.PCA`: centred, unscaled, and dividing by n - 1.

    `n_components` may also be a rule's name, and `scale=True` standardises the columns.
    """

    def __init__(
        self,
        n_components: Any = None,
        *,
        whiten: bool = False,
        scale: bool = False,
        solver: Any = "auto",
        n_threads: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.whiten = whiten
        self.scale = scale
        self.solver = solver
        self.n_threads = n_threads

    def _fit(self, X: Any) -> Floats:
        X = self._checked(X, reset=True)
        n, p = X.shape[:: -1 if hasattr(X, "matrix_data") else 1]
        asked = self.n_components
        # scikit-learn allows an n-th axis, and returns the empty ones too by default.
        every = asked is None or (isinstance(asked, Integral) and asked == n <= p)
        fit = self.result_ = pca(
            X,
            "all" if every else asked,
            scale=self.scale,
            ddof=1,
            solver=self.solver,
            n_threads=self.n_threads,
        )
        k = self.n_components_ = self._n_features_out = len(fit.eigenvalues)
        self.n_samples_ = n
        self.mean_ = fit.mean
        self.components_ = fit.loadings.T
        self.explained_variance_ = fit.eigenvalues
        self.explained_variance_ratio_ = fit.proportion_explained
        self.singular_values_ = np.sqrt((n - 1) * self.explained_variance_)
        left = max(0.0, fit.total_inertia - fit.eigenvalues.sum())
        self.noise_variance_ = left / (min(n, p) - k) if k < min(n, p) else 0.0
        return self._output(fit.coordinates)

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self._output(
            self.result_.transform(self._checked(X, reset=False), n_threads=self.n_threads)
        )

    def inverse_transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        coordinates = np.asarray(X) * self._units() if self.whiten else np.asarray(X)
        return self.result_.inverse_transform(coordinates[..., : len(self.result_.eigenvalues)])

    def _padded(self, values: Floats) -> Floats:
        """The `result_` of a pickle of format 1 lacks the axes with no variance."""
        missing = self.n_components_ - values.shape[-1]
        return np.pad(values, [(0, 0)] * (values.ndim - 1) + [(0, missing)]) if missing else values

    def _units(self) -> Floats:
        return np.sqrt(np.where(self.explained_variance_ > 0, self.explained_variance_, 1))

    def _output(self, coordinates: Floats) -> Floats:
        padded = self._padded(coordinates)
        return padded / self._units() if self.whiten else padded


class _OfDistances(_Ordination):
    metric: str

    def _metric(self) -> Any:
        return None if self.metric == "precomputed" else self.metric

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.metric == "precomputed"
        tags.input_tags.sparse = self.metric != "precomputed"
        return tags


class PCoA(_OfDistances):
    """Principal coordinate analysis of a table, or with `metric="precomputed"` of distances."""

    def __init__(
        self,
        n_components: Any = 2,
        *,
        metric: str = "euclidean",
        correction: Any = None,
        similarity: Any = None,
        solver: Any = "auto",
        n_threads: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.metric = metric
        self.correction = correction
        self.similarity = similarity
        self.solver = solver
        self.n_threads = n_threads

    def _fit(self, X: Any) -> Floats:
        options = self.get_params() | {"metric": self._metric()}
        fit = self.result_ = pcoa(self._checked(X, reset=True), **options)
        self.embedding_ = fit.coordinates
        self.eigenvalues_ = fit.eigenvalues
        self.explained_variance_ratio_ = fit.proportion_explained
        self.n_components_ = self._n_features_out = len(fit.eigenvalues)
        # A later step may work in place, and transform needs them.
        return fit.coordinates.copy("K")

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.result_.transform(self._checked(X, reset=False), n_threads=self.n_threads)


class MDS(_OfDistances):
    """Metric or ordinal MDS. Like scikit-learn's, it cannot place new rows."""

    def __init__(
        self,
        n_components: int = 2,
        *,
        kind: Any = "metric",
        metric: str = "euclidean",
        n_starts: int = 1,
        max_iter: int = 1000,
        random_state: Any = 0,
        n_threads: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.kind = kind
        self.metric = metric
        self.n_starts = n_starts
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_threads = n_threads

    def _fit(self, X: Any) -> Floats:
        options = self.get_params() | {"metric": self._metric()}
        state = options.pop("random_state")
        seed = state if isinstance(state, Integral) else check_random_state(state).randint(2**31)
        fit = self.result_ = mds(self._checked(X, reset=True), seed=int(seed), **options)
        self.embedding_ = fit.coordinates
        self.stress_ = fit.stress
        self.n_iter_ = max(1, fit.n_iter)
        self._n_features_out = self.n_components
        return fit.coordinates
