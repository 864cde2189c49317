"""Reads a model file."""

import os

from .._backend import core
from .._errors import FileError
from .._export.files import File
from .._results.pca_model import PCAModel
from .._results.pcoa_model import PCoAModel
from .._results.regression_model import RegressionModel

_KINDS: dict[str, type[PCAModel | PCoAModel]] = {
    "pca": PCAModel,
    "pcoa": PCoAModel,
    "regression": RegressionModel,
}


def load_model(path: File) -> PCAModel | PCoAModel | RegressionModel:
    """Reads what `save_model` wrote, in Python or in C++. The file can run no code.

    Parameters
    ----------
    path
        A file that is damaged, or of a later format, raises a ValueError.

    Returns
    -------
    PCAModel, PCoAModel or RegressionModel
        Its `transform`, `inverse_transform` and `predict` give the same bits as the fit's.

    Examples
    --------
    >>> events = ordinate.read_table("examples/decathlon.csv").iloc[:, :10]
    >>> ordinate.pca(events, 2).save_model(folder / "pca.model")
    >>> ordinate.load_model(folder / "pca.model")
    <PCAModel: 10 variables on 2 axes>
    """
    try:
        saved = core.load_model(os.fspath(path))
    except UnicodeDecodeError:
        raise FileError("it is damaged: a label is not UTF-8", path=os.fspath(path)) from None
    try:
        return _KINDS[saved["method"].name]._loaded(saved)
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        # The core has checked all but the labels.
        raise FileError(f"its labels are damaged: {error}", path=os.fspath(path)) from None
