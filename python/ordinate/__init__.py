"""Exact, fast principal coordinate and principal component analysis."""

from importlib import import_module

from ._backend import build_info
from ._blocks import cailliez_constant, contributions, double_center, lingoes_constant
from ._distance_array import DistanceArray
from ._eigen import EigenResult, SolverReport, symmetric_eigen
from ._errors import (
    ConvergenceError,
    ConvergenceWarning,
    EmptyAxesWarning,
    NegativeEigenvalueWarning,
    OrdinateWarning,
    SeparateGroupsWarning,
)
from ._files import read_distances, read_table
from ._mds import MDSResult, mds
from ._pairwise import pairwise_distances
from ._pca import pca
from ._pca_result import PCAResult
from ._pcoa import pcoa
from ._pcoa_result import PCoAResult
from ._points import ActiveVariables, Categories, Rows, Variables
from ._rules import ParallelAnalysis, choose_components, parallel_analysis

__version__ = build_info()["version"]

__all__ = [
    "ActiveVariables",
    "Categories",
    "ConvergenceError",
    "ConvergenceWarning",
    "DistanceArray",
    "EigenResult",
    "EmptyAxesWarning",
    "MDSResult",
    "NegativeEigenvalueWarning",
    "OrdinateWarning",
    "PCAResult",
    "PCoAResult",
    "ParallelAnalysis",
    "Rows",
    "SeparateGroupsWarning",
    "SolverReport",
    "Variables",
    "build_info",
    "cailliez_constant",
    "choose_components",
    "contributions",
    "double_center",
    "lingoes_constant",
    "mds",
    "pairwise_distances",
    "parallel_analysis",
    "pca",
    "pcoa",
    "read_distances",
    "read_table",
    "symmetric_eigen",
]


def __getattr__(name: str) -> object:
    """Loads an optional module when it is first named."""
    if name in ("plot", "sklearn"):
        return import_module(f"ordinate.{name}")
    raise AttributeError(f"module 'ordinate' has no attribute {name!r}")
