"""Exact, fast principal coordinate analysis."""

from ._backend import build_info
from ._blocks import cailliez_constant, contributions, double_center, lingoes_constant
from ._eigen import EigenResult, SolverReport, symmetric_eigen
from ._errors import ConvergenceError, NegativeEigenvalueWarning, OrdinateWarning
from ._pcoa import pcoa
from ._pcoa_result import PCoAResult

__version__ = build_info()["version"]

__all__ = [
    "ConvergenceError",
    "EigenResult",
    "NegativeEigenvalueWarning",
    "OrdinateWarning",
    "PCoAResult",
    "SolverReport",
    "build_info",
    "cailliez_constant",
    "contributions",
    "double_center",
    "lingoes_constant",
    "pcoa",
    "symmetric_eigen",
]
