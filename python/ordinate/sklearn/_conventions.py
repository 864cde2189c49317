"""scikit-learn's parameters of PCA as ordinate's options, and ordinate's fit as its attributes."""

from numbers import Integral, Real
from typing import Any

import narwhals as nw
import numpy as np

from ._base import check_choice

ATTRIBUTES = (
    "components_",
    "explained_variance_",
    "explained_variance_ratio_",
    "mean_",
    "n_components_",
    "noise_variance_",
    "scale_",
    "singular_values_",
)
_SOLVERS = "auto", "full", "covariance_eigh", "arpack", "randomized"


def options_for(parameters: dict[str, Any], n: float, p: int) -> dict[str, Any]:
    """Those of `pca`, for the components that scikit-learn would give of n rows."""
    solver, asked = parameters["svd_solver"], parameters["n_components"]
    check_choice("svd_solver", solver, *_SOLVERS)
    if asked is None:
        asked = min(n, p) - 1 if solver == "arpack" else "all"
    elif isinstance(asked, Integral) and not isinstance(asked, bool):
        _check_count(int(asked), min(n, p), solver)
        # A centred table has no n-th axis, except as an empty one. No axes are cut from one.
        asked = "all" if asked == n else max(1, int(asked))
    elif isinstance(asked, Real) and 0 < float(asked) < 1:
        # The share must be passed, where for `pca` it is enough to come within 1e-9 of it.
        asked = min(float(asked) * (1 + 1.001e-9), 1 - 1e-15)
    elif asked == "mle" and n < p:
        raise ValueError("n_components='mle' is only supported if n_samples >= n_features")
    shared = {name: parameters[name] for name in ("scale", "solver", "n_threads")}
    return shared | {"n_components": asked, "ddof": 1}


def _check_count(count: int, most: float, solver: str) -> None:
    least = int(solver in ("arpack", "randomized"))
    is_within = least <= count <= most
    if not is_within or (solver == "arpack" and count == most):
        rule = "strictly less than" if is_within else f"between {least} and"
        bound = f"min(n_samples, n_features)={most}"
        raise ValueError(f"n_components={count} must be {rule} {bound} with svd_solver={solver!r}")


def attributes_of(
    fit: Any, parameters: dict[str, Any], n: int, left: Any, dtype: Any
) -> dict[str, Any]:
    """`left` is the variance beyond the fit's axes."""
    k = 0 if parameters["n_components"] == 0 else len(fit.eigenvalues)
    variances, left = fit.eigenvalues[:k], left if k else fit.total_inertia
    others = min(n, len(fit.mean)) - k
    arrays = {
        "components_": fit.loadings.T[:k],
        "explained_variance_": variances,
        "explained_variance_ratio_": variances / fit.total_inertia,
        "mean_": fit.mean,
        "singular_values_": np.sqrt(n - 1) * np.sqrt(variances),
    }
    return {name: np.array(values, dtype) for name, values in arrays.items()} | {
        "n_components_": k,
        "noise_variance_": np.dtype(dtype).type(left / others if others else 0),
        "scale_": np.array(fit.scale, dtype) if parameters["scale"] else None,
    }


def variance_left(fit: Any, least_share: float) -> float | None:
    """Beyond the axes. None if it is so small a share that subtracting has cost it its digits."""
    k = len(fit.eigenvalues)
    try:
        return float(fit.spectrum[k:].sum(dtype=float))
    except TypeError, ValueError:  # It was not computed.
        left = float(fit.total_inertia - fit.eigenvalues.sum(dtype=float))
    return 0.0 if k == len(fit.mean) else left if left > least_share * fit.total_inertia else None


def type_of(X: Any) -> Any:
    """float32 if that is the type of all its columns, else float64."""
    if hasattr(X, "dtype"):
        return np.dtype(np.float32 if X.dtype == np.float32 else float)
    is_frame = nw.dependencies.is_into_dataframe(X)
    types = set(nw.from_native(X).schema.dtypes()) if is_frame else None
    return np.dtype(np.float32 if types == {nw.Float32()} else float)
