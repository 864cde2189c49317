"""Exact, fast principal coordinate and principal component analysis."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import _migration, _threadpoolctl
from . import display as display
from ._backend import build_info
from ._errors import (
    CellError,
    ConvergenceError,
    ConvergenceWarning,
    DroppedRowsWarning,
    EmptyAxesWarning,
    FileError,
    InputError,
    NegativeEigenvalueWarning,
    OrdinateWarning,
    SeparateGroupsWarning,
)
from ._input.distance_array import DistanceArray
from ._input.distances import LabelledDistances
from ._input.tree import Tree
from ._methods.canonical import canonical_correlation
from ._methods.centring import double_center
from ._methods.constrained import dbrda, rda
from ._methods.contributions import contributions
from ._methods.corrections import cailliez_constant, lingoes_constant
from ._methods.covariance import CovarianceResult, pca_from_covariance
from ._methods.distances import pairwise_distances, subset_distances, write_distances
from ._methods.eigen import EigenResult, symmetric_eigen
from ._methods.load_model import load_model
from ._methods.mds import MDSResult, mds
from ._methods.pca import pca, pca_model
from ._methods.pcoa import pcoa
from ._methods.permutation_tests import envfit, mantel, pairwise_permanova, permanova, permdisp
from ._methods.prepare import prepare
from ._methods.regression import pcr, pls, reduced_rank_regression
from ._methods.row_summary import RowSummary
from ._methods.rules import (
    ParallelAnalysis,
    choose_components,
    compare_rules,
    parallel_analysis,
)
from ._metric import Metric
from ._options import Correction, Normalization, Rule, Share, Similarity, Solver, Spectrum
from ._results.canonical import CanonicalResult, WilksTest
from ._results.constrained import ConstrainedResult
from ._results.description import AxisDescription
from ._results.eigen_ordination import EigenOrdination, SolverReport
from ._results.ordination import Ordination
from ._results.pca import PCAResult
from ._results.pca_model import PCAModel
from ._results.pcoa import PCoAResult
from ._results.pcoa_model import PCoAModel
from ._results.permutation_tests import (
    AnovaResult,
    EnvfitResult,
    MantelResult,
    PairwiseResult,
    PermdispResult,
    PermutationTest,
)
from ._results.points import ActiveVariables, Categories, Points, Rows, Species, Variables
from ._results.regression import CrossValidation, RegressionResult
from ._results.regression_model import RegressionModel
from ._results.rules import RuleComparison
from ._results.tabulated import Tabulated
from .io import read_distances, read_table, read_taxonomy, read_tree

__version__ = build_info()["version"]

__all__ = [
    "ActiveVariables",
    "AnovaResult",
    "AxisDescription",
    "CanonicalResult",
    "Categories",
    "CellError",
    "ConstrainedResult",
    "ConvergenceError",
    "ConvergenceWarning",
    "Correction",
    "CovarianceResult",
    "CrossValidation",
    "DistanceArray",
    "DroppedRowsWarning",
    "EigenOrdination",
    "EigenResult",
    "EmptyAxesWarning",
    "EnvfitResult",
    "FileError",
    "InputError",
    "LabelledDistances",
    "MDSResult",
    "MantelResult",
    "Metric",
    "NegativeEigenvalueWarning",
    "Normalization",
    "OrdinateWarning",
    "Ordination",
    "PCAModel",
    "PCAResult",
    "PCoAModel",
    "PCoAResult",
    "PairwiseResult",
    "ParallelAnalysis",
    "PermdispResult",
    "PermutationTest",
    "Points",
    "RegressionModel",
    "RegressionResult",
    "RowSummary",
    "Rows",
    "Rule",
    "RuleComparison",
    "SeparateGroupsWarning",
    "Share",
    "Similarity",
    "Solver",
    "SolverReport",
    "Species",
    "Spectrum",
    "Tabulated",
    "Tree",
    "Variables",
    "WilksTest",
    "build_info",
    "cailliez_constant",
    "canonical_correlation",
    "choose_components",
    "compare_rules",
    "contributions",
    "dbrda",
    "double_center",
    "envfit",
    "lingoes_constant",
    "load_model",
    "mantel",
    "mds",
    "pairwise_distances",
    "pairwise_permanova",
    "parallel_analysis",
    "pca",
    "pca_from_covariance",
    "pca_model",
    "pcoa",
    "pcr",
    "permanova",
    "permdisp",
    "pls",
    "prepare",
    "rda",
    "read_distances",
    "read_table",
    "read_taxonomy",
    "read_tree",
    "reduced_rank_regression",
    "subset_distances",
    "symmetric_eigen",
    "write_distances",
]

# Pickles and tracebacks name a class by its public place, so that its file is free to move.
_classes = {name: kind for name in __all__ if isinstance(kind := globals()[name], type)}
for _class in _classes.values():
    _class.__module__ = __name__
_migration.register(_classes)
_threadpoolctl.register()

if TYPE_CHECKING:
    from . import batch as batch
    from . import plot as plot
    from . import skbio as skbio
    from . import sklearn as sklearn
else:

    def __getattr__(name: str) -> object:
        """Loads an optional module when it is first named."""
        if name in ("batch", "plot", "skbio", "sklearn"):
            return import_module(f"ordinate.{name}")
        raise AttributeError(f"module 'ordinate' has no attribute {name!r}")
