"""The commands that make a map."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

import ordinate

from .. import ConstrainedResult, Correction, FileError, Ordination, PermutationTest, Spectrum
from ..display import Note
from ..io import RESULT_SUFFIXES, chosen
from . import _options as shared
from ._app import command
from ._figures import axes_in
from ._flags import as_flag
from ._job import Job
from ._options import DISTANCES, MAP, TABLE, MapTests, Permuting, Saving

_PURPOSE = "Maps"
_MOST_FOR_EVERY_AXIS = 5000
_OF_A_TABLE = (
    "supplementary",
    "supplementary_rows",
    "categorical",
    "weights",
    "column_weights",
    "no_center",
    "ddof",
    "fill_missing",
    "save_model",
)

ModelAxes = Annotated[
    int | None, Option("-k", metavar="N", help="The number of axes. [default: the model's]")
]
Species = Annotated[
    bool,
    Option(
        "--species", help="With --metric: place each column at its weighted average of the map."
    ),
]
Condition = Annotated[shared.Many, Option(metavar="COLUMNS", help="Partial these out first.")]


@command(_PURPOSE, *DISTANCES, MapTests, Permuting, *MAP, Saving, suffixes=RESULT_SUFFIXES)
def pcoa(
    job: Job,
    file: shared.MatrixFile,
    k: shared.Count = None,
    correction: Annotated[Correction | None, Option(help="For negative eigenvalues.")] = None,
    spectrum: Annotated[
        Spectrum, Option(help="The eigenvalues to find. auto is all up to 5,000 objects, else top.")
    ] = "auto",
    proportion: shared.Proportion = None,
    scale: Annotated[
        bool, Option("--scale", help="With --metric euclidean: standardise the columns.")
    ] = False,
    weights: shared.Weights = None,
    species: Species = False,
) -> None:
    """Principal coordinate analysis of a distance matrix."""
    if job.options["test"] and (scale or weights):
        raise ValueError("--test takes the distances as they are, without --scale or --weights")
    data, measure = job.input.distances_or_table()
    is_cheap = spectrum == "auto" and job.input.size <= _MOST_FOR_EVERY_AXIS
    options = {
        "correction": correction,
        "proportion": proportion,
        "spectrum": "all" if is_cheap else spectrum,
        "scale": scale,
        "weights": job.input.about.weights(weights),
    }
    result = job.flipped(job.fit(ordinate.pcoa, data, k, job.input.size - 1, options | measure))
    job.add_rules(result)
    _deliver_map(job, result, data, measure)


@command(_PURPOSE, *TABLE, *MAP, Saving, suffixes=RESULT_SUFFIXES)
def pca(
    job: Job,
    file: shared.TableFile,
    k: shared.Count = None,
    no_scale: shared.NoScale = False,
    supplementary: Annotated[
        shared.Many,
        Option(
            metavar="COLUMNS",
            help="Show these columns of the table or metadata, but keep them out of the axes.",
        ),
    ] = None,
    categorical: Annotated[
        shared.Many, Option(metavar="COLUMNS", help="The same for numbers that are categories.")
    ] = None,
    supplementary_rows: Annotated[
        shared.Many,
        Option(metavar="LABELS", help="The same for these samples: a,b, or 20:25 from 1."),
    ] = None,
    weights: shared.Weights = None,
    column_weights: Annotated[
        str | None, Option(metavar="X,Y,...", help="A weight for each active column, in order.")
    ] = None,
    no_center: Annotated[
        bool, Option("--no-center", help="Make the axes pass through the origin.")
    ] = False,
    ddof: Annotated[
        int, Option(metavar="0|1", help="Variances divide by n less this: 1 as in prcomp.")
    ] = 0,
    missing: Annotated[
        Literal["error", "iterative", "mean"],
        Option(
            help="iterative predicts a missing value from -k axes, by default 2. `--table imputed` "
            "has the completed table."
        ),
    ] = "error",
    fill_missing: Annotated[bool, Option("--fill-missing", help="--missing mean.")] = False,
    rotate: Annotated[Literal["varimax"] | None, Option(help="Rotate the -k axes.")] = None,
    covariance: Annotated[
        bool, Option("--covariance", help="FILE is a covariance or correlation matrix.")
    ] = False,
    n_rows: Annotated[
        int | None, Option(metavar="N", help="With --covariance: those of its table.")
    ] = None,
) -> None:
    """Principal component analysis of a table."""
    if rotate and k is None:
        raise ValueError("--rotate needs -k, since the rotated axes depend on their number")
    options: dict[str, Any] = {"scale": not no_scale}
    result: ordinate.PCAResult
    if covariance:
        for name in (*_OF_A_TABLE, "missing" * (missing != "error")):
            if job.options.get(name):
                raise ValueError(f"{as_flag(name)} needs the table, and not its --covariance")
        matrix, options["n_rows"] = job.input.covariances(), n_rows
        result = job.fit(ordinate.pca_from_covariance, matrix, k, matrix.size, options)
    else:
        specs = [*(supplementary or ()), *(categorical or ())]
        table, extra = job.input.with_columns(job.input.table(), specs)
        names = job.input.about.labels or range(1, len(table) + 1)
        rows = table.index[chosen(supplementary_rows or (), names, "sample")].tolist()
        options |= {
            "supplementary": extra,
            "supplementary_rows": rows,
            "weights": job.input.about.weights(weights, rows),
            "column_weights": column_weights and _numbers(column_weights),
            "center": not no_center,
            "ddof": ddof,
            "missing": "mean" if fill_missing else missing,
        }
        most = min(job.input.size - len(rows) - 1, table.shape[1] - len(extra))
        if options["missing"] == "iterative":
            most = min(2, most - 1)
        result = job.fit(ordinate.pca, table, k, most, options)
    job.add_rules(result)
    job.deliver(job.flipped(result.rotated(rotate) if rotate else result))


@command(_PURPOSE, *DISTANCES, MapTests, Permuting, *MAP, suffixes=RESULT_SUFFIXES)
def mds(
    job: Job,
    file: shared.MatrixFile,
    k: Annotated[int, Option("-k", metavar="N", help="The number of axes.")] = 2,
    ordinal: Annotated[
        bool, Option("--ordinal", help="Keep only the order of the distances.")
    ] = False,
    starts: Annotated[int, Option(metavar="N", help="How many starts to try.")] = 1,
    max_iter: Annotated[int, Option(metavar="N", help="The most iterations for a start.")] = 1000,
    pair_weights: Annotated[
        Path | None, Option(metavar="FILE", help="A matrix of weights. 0 leaves a pair out.")
    ] = None,
    species: Species = False,
) -> None:
    """Iterative scaling, for distances that are missing or only ordered."""
    data, measure = job.input.distances_or_table()
    options = {
        "kind": "ordinal" if ordinal else "metric",
        "n_starts": starts,
        "max_iter": max_iter,
        "seed": job.options["seed"],
        "weights": pair_weights and ordinate.read_distances(pair_weights, similarity="none"),
    }
    result = job.flipped(job.call(ordinate.mds, data, k, **options, **measure))
    _deliver_map(job, result, data, measure)


@command(_PURPOSE, *DISTANCES, Permuting, *MAP, suffixes=RESULT_SUFFIXES)
def dbrda(
    job: Job,
    file: shared.MatrixFile,
    formula: shared.Formula,
    condition: Condition = None,
    by: shared.By = "terms",
    k: ModelAxes = None,
) -> None:
    """Distance-based redundancy analysis: a map of what a model explains, and its test."""
    data, measure = job.input.distances_or_table()
    _constrain(job, ordinate.dbrda, data, measure, _distances_of(job, data, measure))


@command(_PURPOSE, *TABLE, Permuting, *MAP, suffixes=RESULT_SUFFIXES)
def rda(
    job: Job,
    file: shared.TableFile,
    formula: shared.Formula,
    condition: Condition = None,
    by: shared.By = "terms",
    k: ModelAxes = None,
    scale: Annotated[bool, Option("--scale", help="Standardise the columns.")] = False,
    categorical: shared.Categorical = None,
) -> None:
    """Redundancy analysis of a table: a map of what a model explains, and its test."""
    _constrain(job, ordinate.rda, job.input.table(), {"scale": scale})


def _constrain(
    job: Job, method: Any, data: Any, options: dict[str, Any], distances: Any = None
) -> None:
    given, about = job.options, job.input.about
    options = options | {"condition": about.names(given["condition"]), "n_components": given["k"]}
    result: ConstrainedResult = job.call(method, data, about.design(), given["formula"], **options)
    result = job.flipped(result.with_axes(max(axes_in(given) or [0])))
    job.deliver(result, [job.test(result.anova, job.by)], distances=distances)


def _numbers(text: str) -> list[float]:
    try:
        return list(map(float, text.split(",")))
    except ValueError:
        raise ValueError(f"--column-weights takes numbers, such as 1,2,0.5, got {text!r}") from None


def _distances_of(job: Job, data: Any, measure: Any) -> Callable[[], Any]:
    """Measures them at most once."""
    if job.options["plot_shepard"] and (
        job.options["similarity"] not in (None, "none") or job.options.get("scale")
    ):
        raise ValueError(
            "--plot-shepard takes the distances as they are, without --similarity or --scale"
        )
    return cache(
        lambda: (
            job.call(ordinate.pairwise_distances, data, **measure) if measure["metric"] else data
        )
    )


def _deliver_map(job: Job, result: Ordination, data: Any, measure: Any) -> None:
    distances = _distances_of(job, data, measure)
    table = data if measure["metric"] else None
    job.deliver(result, _tests_of(job, result, distances), table, distances)


def _tests_of(job: Job, result: Ordination, distances: Callable[[], Any]) -> list[PermutationTest]:
    about = job.input.about
    tests: list[PermutationTest] = []
    if name := job.options["test"]:
        data = distances()
        column = about.column(name)
        tests.append(job.test(ordinate.permanova, data, column.to_frame()))
        if column.dtype.kind in "fiu":
            job.notes.append(
                Note(f"{name!r} holds numbers, and was tested as a quantity", "groups")
            )
        else:
            center = "median" if job.input.size <= _MOST_FOR_EVERY_AXIS else "centroid"
            try:
                tests.append(job.test(ordinate.permdisp, data, column, center=center))
            except FileError as error:  # Groups of two have a PERMANOVA, and no spread.
                job.notes.append(Note(f"No test of dispersion: {error.problem}"))
    if names := about.names(job.options["envfit"]):
        axes = (axes_in(job.options) or (1, 2))[: min(2, result.coordinates.shape[1])]
        tests.append(job.test(ordinate.envfit, result, about.frame(names), axes=axes))
    return tests
