"""What the estimators share: scikit-learn's validation, without its passes over the data."""

from collections.abc import Callable
from typing import Any

import narwhals as nw
import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import validate_data

from .. import CellError, DistanceArray

type Floats = NDArray[np.floating[Any]]


def check_choice(name: str, value: object, *allowed: object) -> None:
    if value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}, got {value!r}")


def without_advice[T](function: Callable[..., T], *arguments: Any, **options: Any) -> T:
    """The options that a bad cell's error names are not an estimator's."""
    try:
        return function(*arguments, **options)
    except CellError as error:
        error.kind = ""
        raise


class Ordination(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    _format = 1  # Of its pickle. One of format 1 was fitted to an array of a frame's values.

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A parameter that is newer than the pickle has its default.
        ours = next(kind for kind in type(self).__mro__ if kind.__module__ == __package__)
        super().__setstate__(ours().get_params() | state)

    def _checked(self, X: Any, *, reset: bool, least_rows: int = 1) -> Any:
        known = self.__dict__
        is_plain = type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind == "f"
        if reset:
            self._format = 2
        # Validation would take many times as long as placing a row, and half of a small fit.
        if is_plain and len(X) >= least_rows and X.size and "feature_names_in_" not in known:
            if reset:
                self.n_features_in_ = X.shape[1]
            if X.shape[1] == known.get("n_features_in_", X.shape[1]):
                return X
        if getattr(getattr(X, "schema", None), "pandas_metadata", None):
            X = X.to_pandas()  # Else pyarrow's copy of the index would count as a feature.
        may_be_typed = not is_plain and self._format > 1 and not self._takes_distances()
        if may_be_typed and self._needs_column_types(X, reset):
            validate_data(self, X, reset=reset, skip_check_array=True)
            if not hasattr(X, "set_axis"):
                return X
            # Without the labels that scikit-learn ignores, and which may be repeated.
            names = getattr(self, "feature_names_in_", range(X.shape[1]))
            return X.reset_index(drop=True).set_axis(names, axis=1)
        # The core checks the values in its own first pass, and scikit-learn's would be a second.
        is_biom, takes_text = hasattr(X, "matrix_data"), getattr(self, "metric", None) == "gower"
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
            ensure_min_samples=least_rows,
        )
        # scikit-learn does not check the labels of these, so ordinate must see them.
        return X if is_biom or isinstance(X, DistanceArray) else values

    def _takes_distances(self) -> bool:
        return "precomputed" in (self.__dict__.get("metric"), self.__dict__.get("dissimilarity"))

    def _needs_column_types(self, X: Any, reset: bool) -> bool:
        """scikit-learn would make one array of a frame's columns, and numbers of categories."""
        is_pandas = nw.dependencies.is_pandas_dataframe(X)
        is_named = reset or hasattr(self, "feature_names_in_")
        if not (is_pandas or (is_named and nw.dependencies.is_into_dataframe(X))):
            return False
        if getattr(self, "tree", None) is not None:  # Its tips are matched to the names.
            return True
        types = {
            str(t).lower()
            for t in set(X.dtypes if is_pandas else nw.from_native(X).schema.dtypes())
        }
        return not (types <= {"float64", "int64", "int32"} or types == {"float32"})

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
