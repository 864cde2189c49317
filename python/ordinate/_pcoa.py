"""Principal coordinate analysis."""

import warnings
from collections.abc import Hashable, Iterable

from . import _backend
from ._arrays import is_dask
from ._distances import Distances, as_distances, as_features
from ._eigen import SolverReport
from ._errors import NegativeEigenvalueWarning, naming_cells, warn_of_empty_axes
from ._features import Metric
from ._files import source_of
from ._options import (
    DEFAULT_TOL,
    Progress,
    Rule,
    Share,
    Solver,
    Spectrum,
    checked_share,
    count_or_rule,
    execution,
    real_number,
)
from ._pcoa_result import Correction, PCoAResult, Placement, Similarity
from ._projection import Projection


def pcoa(
    data: object,
    n_components: int | float | Rule | None = None,
    *,
    correction: Correction | None = None,
    similarity: Similarity | None = None,
    metric: Metric | None = None,
    labels: Iterable[Hashable] | None = None,
    proportion: Share | None = None,
    spectrum: Spectrum = "auto",
    solver: Solver = "auto",
    tol: float = DEFAULT_TOL,
    n_threads: int | None = None,
    progress: Progress = None,
) -> PCoAResult:
    """Principal coordinate analysis (classical scaling) of a distance matrix.

    Parameters
    ----------
    data
        Square, or condensed as SciPy's `pdist` returns it. It is not copied or changed. A data
        frame or scikit-bio's `DistanceMatrix` brings its labels. A memory map or a Dask array
        may be larger than memory.
    n_components
        The number of axes. None gives every axis with a positive eigenvalue. A share between
        0 and 1, or a rule's name, picks the number as `choose_components` does.
    correction
        For negative eigenvalues: "sqrt" uses sqrt(d), "lingoes" sqrt(d**2 + 2c), "cailliez" d + c.
    similarity
        If `data` holds similarities, the distance to use: "one-minus", "sqrt-one-minus", or
        "kernel" for sqrt(s_ii + s_jj - 2 s_ij).
    metric
        If `data` is a table of observations, how to measure the distances between its rows. See
        `pairwise_distances`.
    labels
        One for each object, or the name of the frame's column that holds them.
    proportion
        The share that summaries, plots and files show, as `PCoAResult.proportion` names them. By
        default it is "positive" if the whole spectrum is known, and else "trace".
    spectrum
        Which other eigenvalues to find: none ("top"), the smallest ("ends") or "all". "auto" is
        "all" without an integer `n_components` or for up to 500 objects, else "top".
    solver
        "dense" or "krylov". It changes the cost, never the answer.
    tol
        Each axis's residual, relative to its own eigenvalue.
    n_threads
        By default OMP_NUM_THREADS, else the processors that the process may use.
    progress
        True draws a bar. A callable gets the stage and the fraction of it that is done.
    """
    count, rule = count_or_rule(n_components)
    checked_share(proportion)
    running = execution(n_threads, progress)
    if not (metric in ("euclidean", "hellinger") or correction in ("lingoes", "cailliez")):
        spectrum = _spectrum_for(proportion, spectrum)
    solving = spectrum, solver, real_number(tol, "tol"), running
    features = None if metric is None else as_features(data, metric, similarity, labels)
    placement: Placement | None = None
    if features and features.is_linear() and correction is None:
        names = features.checked_rows()
        linear = _backend.core.linear_pcoa
        found, loadings, mean = naming_cells(
            names, features.columns, linear, features.in_place(), metric, count, rule, *solving
        )
        placement = Projection(features.without_rows(), loadings, mean)
    else:
        options = count, rule, correction, similarity, *solving
        if features and not is_dask(data):  # Dask measures nothing until the core asks.
            _backend.core.pcoa(features.shape[0], *options)
        distances = Distances.between(features, running) if features else as_distances(data, labels)
        names = distances.labels
        found = distances.apply(_backend.core.pcoa, *options)
        placement = features.kept() if features else None
    fields, report, real_axes, spoiled = found
    result = PCoAResult(
        labels=names,
        metric=metric,
        _placement=placement,
        _proportion=proportion,
        solver=SolverReport(*report),
        _source=source_of(data),
        correction=correction,
        similarity=similarity,
        **fields,
    )
    warn_of_empty_axes(real_axes, len(result.eigenvalues))
    if spoiled:
        warnings.warn(
            "a negative eigenvalue is at least as large as the second axis's, so the first plane "
            'distorts these distances; consider correction="lingoes" or "cailliez"',
            NegativeEigenvalueWarning,
            stacklevel=2,
        )
    return result


def _spectrum_for(proportion: Share | None, spectrum: Spectrum) -> Spectrum:
    """One that gives this share of distances that may not be Euclidean."""
    if proportion in (None, "trace") or spectrum == "all":
        return spectrum
    needed: Spectrum = "ends" if proportion == "cailliez-pages" else "all"
    if spectrum in ("top", "ends") and spectrum != needed:
        raise ValueError(f'proportion="{proportion}" needs spectrum="{needed}", not "{spectrum}"')
    return needed if spectrum == "auto" else spectrum
