"""The estimators that map distances."""

from numbers import Integral
from typing import Any, get_args

import numpy as np
from scipy.spatial.distance import squareform
from sklearn import metrics
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from .. import Metric, mds, pairwise_distances, pcoa
from ._base import Floats, Ordination, check_choice, without_advice


class _OfDistances(Ordination):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self._takes_distances()
        tags.input_tags.sparse = not self._takes_distances()
        return tags


class PCoA(_OfDistances):
    """Principal coordinate analysis, as a scikit-learn transformer.

    Parameters
    ----------
    n_components, tree, pseudocount, correction, similarity, solver, n_threads
        As for `ordinate.pcoa`.
    metric
        How to measure the rows of a table, or "precomputed" for distances. That works in
        cross-validation too.

    Attributes
    ----------
    embedding_, eigenvalues_, explained_variance_ratio_, n_components_
        Of the fitted objects.
    result_
        The `PCoAResult`.

    Examples
    --------
    >>> from ordinate.sklearn import PCoA
    >>> PCoA(1, metric="cityblock").fit([[0, 0], [1, 1]]).eigenvalues_
    array([2.])
    """

    def __init__(
        self,
        n_components: Any = 2,
        *,
        metric: str = "euclidean",
        tree: Any = None,
        pseudocount: float = 1,
        correction: Any = None,
        similarity: Any = None,
        solver: Any = "auto",
        n_threads: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.metric = metric
        self.tree = tree
        self.pseudocount = pseudocount
        self.correction = correction
        self.similarity = similarity
        self.solver = solver
        self.n_threads = n_threads

    def fit(self, X: Any, y: object = None) -> PCoA:
        options = self.get_params() | {"metric": None if self._takes_distances() else self.metric}
        fit = self.result_ = pcoa(self._checked(X, reset=True, least_rows=2), **options)
        self.embedding_ = fit.coordinates
        self.eigenvalues_ = fit.eigenvalues
        self.explained_variance_ratio_ = fit.proportion_explained
        self.n_components_ = self._n_features_out = len(fit.eigenvalues)
        return self

    def fit_transform(self, X: Any, y: object = None) -> Floats:
        # A later step may work in place, and transform needs them.
        return self.fit(X).embedding_.copy("K")

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.result_.transform(self._checked(X, reset=False), n_threads=self.n_threads)


class MDS(_OfDistances):
    """A replacement for `sklearn.manifold.MDS`. It minimises by L-BFGS.

    Parameters
    ----------
    n_components, metric_mds, n_init, verbose, n_jobs, dissimilarity, metric, metric_params
        As in scikit-learn, which also measures any metric that ordinate lacks.
    init, random_state
        It starts from the PCoA, unless `init="random"`.
    max_iter, eps
        The `max_iter` and `tol` of `ordinate.mds`.
    normalized_stress
        If it is given, `stress_` is scikit-learn's.
    kind, n_starts, n_threads
        ordinate's names for `metric_mds`, `n_init` and `n_jobs`.

    Attributes
    ----------
    embedding_, n_iter_, dissimilarity_matrix_
        As in scikit-learn.
    stress_
        By default, Kruskal's stress-1.
    result_
        The `MDSResult`.

    Examples
    --------
    >>> from ordinate.sklearn import MDS
    >>> MDS().fit([[0, 0], [3, 0], [0, 4]]).stress_ < 1e-9
    True
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        metric_mds: bool = True,
        n_init: int = 1,
        init: str = "classical_mds",
        max_iter: int = 1000,
        verbose: int = 0,
        eps: float = 1e-7,
        n_jobs: int | None = None,
        random_state: Any = 0,
        dissimilarity: str = "deprecated",
        metric: Any = "euclidean",
        metric_params: dict[str, Any] | None = None,
        normalized_stress: bool | str | None = None,
        kind: Any = "metric",
        n_starts: int = 1,
        n_threads: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.metric_mds = metric_mds
        self.n_init = n_init
        self.init = init
        self.max_iter = max_iter
        self.verbose = verbose
        self.eps = eps
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.dissimilarity = dissimilarity
        self.metric = metric
        self.metric_params = metric_params
        self.normalized_stress = normalized_stress
        self.kind = kind
        self.n_starts = n_starts
        self.n_threads = n_threads

    def fit(self, X: Any, y: object = None, init: Any = None) -> MDS:
        from joblib import effective_n_jobs

        check_choice("init", self.init, "classical_mds", "random", "warn")
        check_choice("normalized_stress", self.normalized_stress, None, "auto", True, False)
        check_choice("dissimilarity", self.dissimilarity, "deprecated", "euclidean", "precomputed")
        if not 0 <= self.eps < 1:
            raise ValueError(f"eps must be at least 0 and below 1, got {self.eps}")
        n_threads = self.n_threads
        if n_threads is None and self.n_jobs is not None:
            n_threads = effective_n_jobs(self.n_jobs)
        distances = self._distances(self._checked(X, reset=True, least_rows=2), n_threads)
        state = self.random_state
        seed = int(
            state if isinstance(state, Integral) else check_random_state(state).randint(2**31)
        )
        if init is None and self.init == "random":
            n = len(distances) if distances.ndim == 2 else int(np.sqrt(2 * len(distances))) + 1
            init = check_random_state(seed).uniform(size=(n, self.n_components))
        # Before version 1.8, `metric` said whether the scaling was metric.
        is_metric = self.metric if isinstance(self.metric, bool) else self.metric_mds
        fit = self.result_ = without_advice(
            mds,
            distances,
            self.n_components if init is None else np.shape(init)[-1],
            kind=self.kind if is_metric else "ordinal",
            init=init,
            n_starts=self.n_starts if self.n_init in (1, "auto", "warn") else self.n_init,
            seed=seed,
            max_iter=self.max_iter,
            tol=self.eps or float(np.finfo(float).tiny),
            n_threads=n_threads,
            progress=bool(self.verbose),
        )
        self._dissimilarities = distances
        self.embedding_ = fit.coordinates
        self.stress_ = self._stress(np.asarray(distances))
        self.n_iter_ = max(1, fit.n_iter)
        self._n_features_out = fit.coordinates.shape[1]
        return self

    def fit_transform(self, X: Any, y: object = None, init: Any = None) -> Floats:
        return self.fit(X, init=init).embedding_

    @property
    def dissimilarity_matrix_(self) -> Any:
        values = self._dissimilarities
        return squareform(values, checks=False) if values.ndim == 1 else values

    def _distances(self, X: Any, n_threads: int | None) -> Any:
        metric: Any = "euclidean" if isinstance(self.metric, bool) else self.metric
        if self.dissimilarity != "deprecated" and metric not in ("euclidean", self.dissimilarity):
            raise ValueError("dissimilarity and metric disagree: give metric alone")
        if self._takes_distances():
            return X
        if metric in get_args(Metric) and not self.metric_params:
            return without_advice(pairwise_distances, X, metric, n_threads=n_threads)
        return metrics.pairwise_distances(X, metric=metric, **self.metric_params or {})

    def _stress(self, distances: Floats) -> float:
        """scikit-learn's, from stress-1: the sine of the angle between the map's distances and the
        input's, which have the same sum of squares. Its ordinal ones have a mean square of 1."""
        sine, n = self.result_.stress, len(self.embedding_)
        if self.normalized_stress is None:
            return sine
        is_ordinal = self.result_.kind == "ordinal"
        share = sine**2 * (1 if is_ordinal else 2 / (1 + np.sqrt(1 - sine**2)))
        if is_ordinal if self.normalized_stress == "auto" else self.normalized_stress:
            return float(np.sqrt(share))
        if is_ordinal:
            return share * n * (n - 1) / 2
        return float(share * np.nansum(np.square(distances, dtype=float)) / distances.ndim)
