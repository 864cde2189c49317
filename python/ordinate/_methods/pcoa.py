"""Principal coordinate analysis."""

import warnings
from collections.abc import Hashable, Iterable

import numpy as np

from .. import _backend
from .._arguments import as_weights
from .._errors import (
    InputError,
    NegativeEigenvalueWarning,
    OptionError,
    naming_cells,
    warn_of_empty_axes,
)
from .._input.convert import source_of
from .._input.features import Features
from .._metric import Metric
from .._options import (
    DEFAULT_TOL,
    Correction,
    Progress,
    Rule,
    Share,
    Similarity,
    Solver,
    Spectrum,
    check_share,
    count_or_rule,
    execution,
    facts_of,
    flag,
    member,
    solving,
)
from .._results.eigen_ordination import SolverReport
from .._results.pcoa import PCoAResult
from .._results.placement import Placement
from .measuring import Measuring


def pcoa(
    data: object,
    n_components: int | float | Rule | None = None,
    *,
    correction: Correction | None = None,
    similarity: Similarity | None = None,
    metric: Metric | None = None,
    tree: object = None,
    pseudocount: float = 1,
    scale: bool = False,
    weights: object = None,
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
        If `data` holds similarities, the distance to use: "one-minus", "sqrt-one-minus",
        "percent" for 1 - s / 100, or "kernel" for sqrt(s_ii + s_jj - 2 s_ij).
    metric, tree, pseudocount
        If `data` is a table of observations, how to measure the distances between its rows. See
        `pairwise_distances`.
    scale
        With `metric="euclidean"`, whether to standardise the columns. The coordinates are then
        those of `pca`.
    weights
        One for each object, as in vegan's `wcmdscale`. One of 2 counts as two such objects, and
        an object with 0 is placed on the axes without shaping them.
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
        None or -1: threadpoolctl's limit, OMP_NUM_THREADS, or the processors that may be used.
    progress
        True draws a bar. A callable gets the stage and the fraction of it that is done.

    Returns
    -------
    PCoAResult

    Examples
    --------
    >>> fit = ordinate.pcoa([1, 3, 2], labels=["a", "b", "c"])  # Points on a line, at 0, 1 and 3.
    >>> (3 * fit.coordinates[:, 0]).round(9)
    array([-4., -1.,  5.])
    """
    core, running = _backend.core, execution(n_threads, progress)
    check_share(proportion)
    measuring = Measuring(data, metric, tree, pseudocount, similarity, labels)
    if not (correction in ("lingoes", "cailliez") or (metric and facts_of(metric).is_euclidean)):
        spectrum = _spectrum_for(proportion, spectrum)
    if scale and (metric != "euclidean" or correction):
        raise OptionError("is for the Euclidean distances of a table, with no correction", "scale")
    names, masses = measuring.names(), None
    if weights is not None:
        masses = np.array(as_weights(weights, "weights", names, measuring.objects().size))
    count, rule = count_or_rule(n_components)
    options = core.PcoaOptions(
        count,
        rule,
        member(core.Correction, "correction", correction),
        measuring.conversion,
        *solving(spectrum, solver, tol),
        running,
        masses,
        flag(scale, "scale"),
    )
    features = found if isinstance(found := measuring.read(), Features) else None
    placement: Placement | None
    if features and (scale or (features.is_linear() and correction is None)):
        arguments = features.in_place(), member(core.Metric, "metric", metric), options
        fields = naming_cells(names, features.columns, core.linear_pcoa, *arguments)
        placement = Placement(features.without_rows(), fields.pop("loadings"), fields.pop("mean"))
    else:
        fields = naming_cells(names, names, core.pcoa, measuring.values(running, options), options)
        placement = Placement(features.kept()) if features else None
    warn_of_empty_axes(fields.pop("real_axes"), len(fields["eigenvalues"]))
    if fields.pop("first_plane_spoiled"):
        problem = (
            "a negative eigenvalue is at least as large as the second axis's, so the first plane "
            "distorts these distances"
        )
        warnings.warn(NegativeEigenvalueWarning(problem, "correction"), stacklevel=2)
    return PCoAResult(
        labels=names,
        metric=metric,
        correction=correction,
        similarity=measuring.similarity,
        solver=SolverReport._of(fields.pop("solver")),
        _placement=placement,
        _proportion=proportion,
        _weights=masses,
        _is_scaled=bool(scale),
        _source=source_of(data),
        **fields,
    )


def _spectrum_for(proportion: Share | None, spectrum: Spectrum) -> Spectrum:
    """One that gives this share of distances that may not be Euclidean."""
    if proportion in (None, "trace") or spectrum == "all":
        return spectrum
    needed: Spectrum = "ends" if proportion == "cailliez-pages" else "all"
    if spectrum in ("top", "ends") and spectrum != needed:
        kind = "all_eigenvalues" if needed == "all" else "lowest_eigenvalue"
        raise InputError(f"the {proportion} share needs more eigenvalues", kind)
    return needed if spectrum == "auto" else spectrum
