"""Lets pickles of format 1 load. They name their classes by the private modules of that time."""

import sys
from types import ModuleType
from typing import Any

_MODULES = "eigen features mds pca_result pcoa_result points projection rules dask.features"


def column_names(labels: Any) -> Any:
    """A pyarrow table's columns were kept in place of their names, and matched by position."""
    return None if labels and type(labels[0]).__name__ == "ChunkedArray" else labels


class Features:
    """It was a named tuple, and is now stored as a dictionary."""

    def __new__(cls, *values: Any) -> Any:
        names = "metric", "numbers", "shape", "rows", "columns", "codes", "label_column"
        fields = dict(zip(names, values, strict=True))
        fields["columns"] = column_names(fields["columns"])
        if isinstance(fields["numbers"], tuple):
            from scipy.sparse import csc_array, csr_array

            *arrays, _, _, is_csr = fields["numbers"]
            fields["numbers"] = (csr_array if is_csr else csc_array)(tuple(arrays), fields["shape"])
        return {"features": fields}


class Projection:
    def __new__(cls, heading: dict[str, Any], loadings: Any, mean: Any) -> Any:
        return heading | {"loadings": loadings, "mean": mean}


def register(public: dict[str, Any]) -> None:
    """Gives each of the old modules the public classes and these."""
    classes = public | {"Features": Features, "DaskFeatures": Features, "Projection": Projection}
    for old in _MODULES.split():
        module = sys.modules[f"ordinate._{old}"] = ModuleType(f"ordinate._{old}")
        vars(module).update(classes)
