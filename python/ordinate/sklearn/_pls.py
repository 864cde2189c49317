"""A replacement for scikit-learn's PLSRegression."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted

from .. import PCAModel, pls
from ._base import Floats, Ordination, without_advice


class PLSRegression(RegressorMixin, MultiOutputMixin, Ordination):  # type: ignore[misc]
    """A replacement for `sklearn.cross_decomposition.PLSRegression`, with its methods.

    Parameters
    ----------
    n_components, scale
        As in scikit-learn. The first may also be "cv".
    max_iter, tol, copy
        They change nothing: it gives what scikit-learn converges to, and leaves its input alone.
    n_threads
        As for `ordinate.pls`.

    Attributes
    ----------
    coef_, intercept_, x_weights_, x_loadings_, x_scores_, x_rotations_
        As in scikit-learn, and so are those of y.

    Examples
    --------
    >>> from ordinate.sklearn import PLSRegression
    >>> x, y = [[0, 1], [1, 0], [2, 2], [3, 1], [4, 3], [5, 0]], [1, 3, 5, 7, 9, 11]
    >>> PLSRegression(2).fit(x, y).predict([[10, 0]]).round(9)
    array([21.])
    """

    def __init__(
        self,
        n_components: Any = 2,
        *,
        scale: bool = True,
        max_iter: int = 500,
        tol: float = 1e-6,
        copy: bool = True,
        n_threads: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.scale = scale
        self.max_iter = max_iter
        self.tol = tol
        self.copy = copy
        self.n_threads = n_threads

    def fit(self, X: Any, y: Any) -> PLSRegression:
        if y is None:
            raise ValueError("PLSRegression requires y to be passed, but the target y is None")
        X, y = self._checked(X, reset=True, least_rows=2), _targets(y)
        check_consistent_length(X, y)
        asked, is_vector = self.n_components, y.ndim == 1
        # A centred table has no n-th axis, except as an empty one.
        count = asked - 1 if isinstance(asked, Integral) and asked == len(y) else asked
        fit = without_advice(pls, X, y, count, scale=self.scale, n_threads=self.n_threads)
        empty = (0, 0), (0, int(count != asked))

        def on_axes(values: Floats) -> Floats:
            return np.pad(values, empty) if count != asked else values

        self._columns, self._predict_1d = fit.columns, is_vector
        self._x_mean, self._x_std, self._y_std = fit.mean, fit.scale, fit.y_scale
        self._y_mean = self.intercept_ = fit.y_mean
        self.coef_ = fit.coefficients.reshape(len(fit.mean), -1).T
        self.x_scores_, self.x_weights_ = on_axes(fit.coordinates), on_axes(fit.weights)
        self.x_loadings_, self.x_rotations_ = on_axes(fit.loadings), on_axes(fit.projection)
        self.y_loadings_ = self.y_weights_ = along = on_axes(fit.y_loadings)
        overlaps = along.T @ along
        self.y_rotations_ = along @ np.linalg.pinv(overlaps, len(overlaps) * 2**-52, hermitian=True)
        # Each is of what the earlier axes left of y.
        sizes = np.where(overlaps.diagonal() > 0, overlaps.diagonal(), 1)
        self.y_scores_ = self._y_model(along / sizes).transform(y.reshape(len(y), -1))
        self.y_scores_ -= self.x_scores_ @ (np.triu(overlaps, 1) / sizes)
        self.n_iter_ = [1] * len(sizes)
        return self

    def predict(self, X: Any, copy: bool = True) -> Floats:
        check_is_fitted(self)
        predicted = self._times(self._checked(X, reset=False), self.coef_.T, None) + self.intercept_
        return np.asarray(predicted.ravel() if self._predict_1d else predicted)

    def transform(self, X: Any, y: Any = None, copy: bool = True) -> Any:
        """The scores of X, or with `y` those of both."""
        check_is_fitted(self)
        scores = self._times(self._checked(X, reset=False), self.x_rotations_, self._x_std)
        if y is None:
            return scores
        y = _targets(y)
        return scores, self._y_model(self.y_rotations_).transform(y.reshape(len(y), -1))

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        return self.fit(X, y).transform(X, y)

    def inverse_transform(self, X: Any, y: Any = None) -> Any:
        check_is_fitted(self)
        rows = _model(self.x_loadings_, self._x_mean, self._x_std).inverse_transform(check_array(X))
        if y is None:
            return rows
        return rows, self._y_model(self.y_loadings_).inverse_transform(check_array(y))

    def _times(self, X: Any, axes: Floats, scale: Floats | None) -> Floats:
        model = _model(axes, self._x_mean, scale, self._columns)
        return without_advice(model.transform, X, n_threads=self.n_threads)

    def _y_model(self, axes: Floats) -> PCAModel:
        return _model(axes, self._y_mean, self._y_std)

    @property
    def _n_features_out(self) -> int:
        return int(self.x_rotations_.shape[1])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True
        tags.target_tags.required = False
        return tags


def _targets(y: Any) -> Any:
    return check_array(y, input_name="y", dtype=float, ensure_2d=False)


def _model(axes: Any, mean: Any, scale: Any, columns: Any = None) -> PCAModel:
    return PCAModel(axes, mean, np.ones(axes.shape[1]), np.nan, scale=scale, columns=columns)
