"""The constants that remove negative eigenvalues."""

from .. import _backend
from .._arguments import as_distances
from .._options import Progress, execution


def lingoes_constant(
    distances: object, *, n_threads: int | None = None, progress: Progress = None
) -> float:
    """The smallest c >= 0 for which sqrt(d**2 + 2c) is Euclidean.

    Parameters
    ----------
    distances, n_threads, progress
        As for `pcoa`.

    Returns
    -------
    float

    Examples
    --------
    >>> roads = ordinate.read_distances("examples/eurodist.csv")
    >>> round(ordinate.lingoes_constant(roads))
    2251844
    """
    running = execution(n_threads, progress)
    return as_distances(distances).apply(_backend.core.lingoes_constant, running)


def cailliez_constant(
    distances: object, *, n_threads: int | None = None, progress: Progress = None
) -> float:
    """The smallest c >= 0 for which d + c is Euclidean.

    Parameters
    ----------
    distances, n_threads, progress
        As for `pcoa`.

    Returns
    -------
    float

    Examples
    --------
    >>> round(ordinate.cailliez_constant([1, 3, 1]), 9)  # Then 2 + 2 = 4: the points are on a line.
    1.0
    """
    running = execution(n_threads, progress)
    return as_distances(distances).apply(_backend.core.cailliez_constant, running)
