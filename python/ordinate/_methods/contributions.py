"""The contributions of rows to any axes."""

from .. import _backend
from .._arguments import as_table, as_weights
from .._input.arrays import Floats
from .._options import execution


def contributions(coordinates: object, *, weights: object = None) -> Floats:
    """Each row's share of each axis: its weighted square, over the sum of those.

    Parameters
    ----------
    coordinates
        A table with a column for each axis.
    weights
        One for each row. By default they are equal.

    Returns
    -------
    numpy.ndarray
        A column sums to 1, or to 0 if its coordinates are all 0.

    Examples
    --------
    >>> ordinate.contributions([[-1], [-1], [2]]).ravel() * 6
    array([1., 1., 4.])
    """
    table = as_table(coordinates)
    row_weights = as_weights(weights, "weights", table.rows, table.shape[0])
    return _backend.core.contributions(table.dense(), row_weights, execution())
