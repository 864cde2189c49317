"""A replacement for scikit-learn's PCA."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from .. import PCAModel, RowSummary, pca, pca_model
from ._base import Floats, Ordination, without_advice
from ._conventions import ATTRIBUTES, attributes_of, options_for, type_of, variance_left
from ._gaussian import Gaussian


class PCA(Ordination):
    """A replacement for `sklearn.decomposition.PCA`, with its methods.

    Parameters
    ----------
    n_components, whiten
        As in scikit-learn. The first may also be a rule's name.
    svd_solver
        Every solver here is exact, so it only limits the number of components as it does there.
    copy, tol, iterated_power, n_oversamples, power_iteration_normalizer, random_state
        They change nothing.
    scale
        Whether to standardise the columns.
    keep_result
        Whether to keep ordinate's result, which holds the rows' coordinates.
    solver, n_threads
        As for `ordinate.pca`.

    Attributes
    ----------
    components_, explained_variance_, explained_variance_ratio_, singular_values_
        As in scikit-learn.
    mean_, n_components_, n_samples_, noise_variance_
        As in scikit-learn.
    scale_, result_
        With `scale` and `keep_result`.

    Examples
    --------
    >>> from ordinate.sklearn import PCA
    >>> PCA(1).fit([[0, 0], [3, 4], [6, 8]]).components_
    array([[0.6, 0.8]])
    """

    def __init__(
        self,
        n_components: Any = None,
        *,
        copy: bool = True,
        whiten: bool = False,
        svd_solver: str = "auto",
        tol: float = 0.0,
        iterated_power: int | str = "auto",
        n_oversamples: int = 10,
        power_iteration_normalizer: str = "auto",
        random_state: Any = None,
        scale: bool = False,
        solver: Any = "auto",
        keep_result: bool = False,
        n_threads: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.copy = copy
        self.whiten = whiten
        self.svd_solver = svd_solver
        self.tol = tol
        self.iterated_power = iterated_power
        self.n_oversamples = n_oversamples
        self.power_iteration_normalizer = power_iteration_normalizer
        self.random_state = random_state
        self.scale = scale
        self.solver = solver
        self.keep_result = keep_result
        self.n_threads = n_threads

    def fit(self, X: Any, y: object = None) -> PCA:
        self._fit(X)
        return self

    def fit_transform(self, X: Any, y: object = None) -> Floats:
        X = self._fit(X)
        if self.keep_result:  # A later step may work in place.
            return self._whitened(self.result_.coordinates[:, : self.n_components_].copy("K"))
        return self._whitened(self._scores(X, self.components_.dtype))

    @property
    def partial_fit(self) -> Callable[..., PCA]:
        """`partial_fit(X, y=None)` adds rows to those so far. The axes are those of one `fit` of
        them all, and are found when they are next used.

        It is not there after a `fit` that dropped some axes, which it would need.
        """
        known = self.__dict__
        is_fitted = "_summary" not in known and "components_" in known
        rows = known.get("n_samples_")
        if is_fitted and not (rows and len(self.components_) >= min(rows, len(self.mean_))):
            raise NotFittedError(
                "partial_fit cannot go on from a fit that dropped some axes: give the first rows "
                "to partial_fit too"
            )
        return self._partial_fit

    def transform(self, X: Any) -> Floats:
        self._check_fitted()
        X = self._checked(X, reset=False)
        return self._whitened(self._scores(X, np.promote_types(self.components_.dtype, type_of(X))))

    def inverse_transform(self, X: Any) -> Floats:
        self._check_fitted()
        X = np.asarray(X)
        dtype = np.promote_types(self.components_.dtype, type_of(X))
        if X.shape[-1:] != (len(self.components_),):
            raise ValueError(f"X must have {len(self.components_)} columns, got shape {X.shape}")
        if len(self.components_) == 0:
            return np.full((len(X), len(self.mean_)), self.mean_, dtype)
        scores = X * self._units() if self.whiten else X
        return self._model(dtype).inverse_transform(scores, n_threads=self.n_threads)

    def get_covariance(self) -> Floats:
        """That of probabilistic PCA (Tipping and Bishop 1999)."""
        return self._gaussian().covariance().astype(self.components_.dtype, copy=False)

    def get_precision(self) -> Floats:
        """The inverse of `get_covariance()`."""
        return self._gaussian().precision().astype(self.components_.dtype, copy=False)

    def score_samples(self, X: Any) -> Floats:
        """Each row's log-likelihood under probabilistic PCA: -inf if its covariance is singular."""
        gaussian, X = self._gaussian(), self._checked(X, reset=False)
        scores = self._scores(X, float)
        residuals = self._model(float).squared_residuals(X, n_threads=self.n_threads)
        dtype = np.promote_types(self.components_.dtype, type_of(X))
        return gaussian.log_density(scores, residuals).astype(dtype, copy=False)

    def score(self, X: Any, y: object = None) -> float:
        """The mean of `score_samples`."""
        return float(np.mean(self.score_samples(X), dtype=float))

    def _fit(self, X: Any) -> Any:
        """Returns the table as it was checked."""
        X = self._checked(X, reset=True, least_rows=2)
        shape = X.shape[:: -1 if hasattr(X, "matrix_data") else 1]
        options = options_for(self.__dict__, *shape) | {"dtype": type_of(X)}
        fit: Any = without_advice(pca if self.keep_result else pca_model, X, **options)
        for name in "_summary", "_pending", "result_":
            self.__dict__.pop(name, None)
        if self.keep_result:
            self.result_, self._columns = fit, fit.variables.labels
        else:
            self._columns = fit.columns
        self.n_samples_ = self.n_samples_seen_ = shape[0]
        left = variance_left(fit, 1e-3 if options["dtype"] == np.float32 else 1e-6)
        if left is None:
            left = fit.squared_residuals(X, n_threads=self.n_threads).sum() / (shape[0] - 1)
        self.__dict__.update(attributes_of(fit, self.__dict__, shape[0], left, options["dtype"]))
        return X

    def _partial_fit(self, X: Any, y: object = None) -> PCA:
        if self.keep_result:
            raise ValueError(
                "partial_fit keeps no rows, so it has no result: leave out keep_result"
            )
        known = self.__dict__
        summary = known.get("_summary")
        if summary is None and "components_" in known:
            summary = RowSummary.of_model(self._model(self.components_.dtype), self.n_samples_, 1)
            self._dtype = self.components_.dtype
        X = self._checked(X, reset=summary is None)
        dtype = type_of(X) if summary is None else np.promote_types(self._dtype, type_of(X))
        options_for(known, np.inf, self.n_features_in_)
        summary = summary or RowSummary()
        summary.add(X, n_threads=self.n_threads)
        for name in (*ATTRIBUTES, "result_"):
            known.pop(name, None)
        self._summary, self._dtype, self._columns = summary, dtype, summary.columns
        self._pending = self.get_params()
        self.n_samples_ = self.n_samples_seen_ = summary.shape[0]
        return self

    def __getattr__(self, name: str) -> Any:
        """Solves what `partial_fit` left."""
        known = self.__dict__
        if name in ATTRIBUTES and (parameters := known.get("_pending")):
            summary = self._summary
            try:
                options = options_for(parameters, *summary.shape)
                model = pca_model(summary, **options)
            except ValueError as error:
                raise NotFittedError(f"the rows so far do not suffice: {error}") from error
            if (left := variance_left(model, 1e-6)) is None:
                left = variance_left(pca_model(summary, spectrum="all", **options), 0)
            solved = attributes_of(model, parameters, self.n_samples_, left, self._dtype)
            known.update(solved | known)
            known.pop("_pending", None)
        return object.__getattribute__(self, name)

    def __copy__(self) -> PCA:
        new = object.__new__(type(self))
        new.__dict__.update(self.__dict__)
        if "_summary" in self.__dict__:  # partial_fit changes it in place.
            new._summary = deepcopy(self._summary)
        return new

    def __sklearn_is_fitted__(self) -> bool:
        return "components_" in self.__dict__ or "_pending" in self.__dict__

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "keep_result" not in state:  # It was always kept, and had what transform needs.
            state = state | {"keep_result": "result_" in state}
            if fit := state.get("result_"):
                state |= {"scale_": fit.scale, "_columns": fit.variables.labels}
        super().__setstate__(state)

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        _ = self.components_  # It solves what partial_fit left.

    def _model(self, dtype: Any) -> PCAModel:
        """Made anew each time, since the attributes may have been set or changed."""
        axes, known = self.components_, self.__dict__
        axes = axes if len(axes) else np.zeros((1, len(self.mean_)))
        variances = known.get("explained_variance_", ())
        return PCAModel(
            axes.T,
            self.mean_,
            variances if len(variances) == len(axes) else np.ones(len(axes)),
            np.nan,
            scale=known.get("scale_"),
            columns=known.get("_columns"),
            dtype=dtype,
        )

    def _scores(self, X: Any, dtype: Any) -> Floats:
        scores = without_advice(self._model(dtype).transform, X, n_threads=self.n_threads)
        return scores if len(self.components_) else scores[:, :0]

    def _units(self) -> Floats:
        variances: Floats = np.where(self.explained_variance_ > 0, self.explained_variance_, 1)
        return np.sqrt(variances)

    def _whitened(self, scores: Floats) -> Floats:
        if self.whiten:
            scores /= self._units()
        return scores

    def _gaussian(self) -> Gaussian:
        self._check_fitted()
        variances, noise = np.asarray(self.explained_variance_, float), float(self.noise_variance_)
        # With whitening, scikit-learn's model stretches each axis by its deviation.
        signal = np.maximum(variances - noise, 0) * (variances if self.whiten else 1)
        scale = self.__dict__.get("scale_")
        scale = np.ones(len(self.mean_)) if scale is None else np.asarray(scale, float)
        return Gaussian(np.asarray(self.components_, float), signal + noise, noise, scale)

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
