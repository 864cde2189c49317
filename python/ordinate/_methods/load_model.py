"""Reads a model file."""

import os

from .._backend import core
from .._errors import FileError
from .._export.files import File
from .._results.pca_model import PCAModel
from .._results.pcoa_model import PCoAModel


def load_model(path: File) -> PCAModel | PCoAModel:
    """The model that `save_model` wrote, in Python or in C++. The file can run no code.

    Its `transform`, and a PCA's `inverse_transform`, give the same bits as the fit's. A file that
    is damaged, or of a later format, raises a ValueError.
    """
    try:
        saved = core.load_model(os.fspath(path))
    except UnicodeDecodeError:
        raise FileError("it is damaged: a label is not UTF-8", path=os.fspath(path)) from None
    try:
        return (PCAModel if saved["method"] == core.Method.pca else PCoAModel)._loaded(saved)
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
