"""The commands that make a map."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

import ordinate

from .. import ConstrainedResult, Correction, FileError, Ordination, PermutationTest, Spectrum
from ..display import Note
from ..io import RESULT_SUFFIXES, write_table
from . import _options as shared
from ._app import command
from ._job import Job
from ._options import DISTANCES, MAP, TABLE, MapTests, Permuting, Saving

_MOST_FOR_EVERY_AXIS = 5000

Count = Annotated[
    int | None, Option("-k", metavar="N", help="The number of axes. [default: the model's]")
]
Species = Annotated[
    Path | None,
    Option(metavar="FILE", help="With --metric: write each column's weighted average of the map."),
]
Condition = Annotated[shared.Many, Option(metavar="COLUMNS", help="Partial these out first.")]


@command(*DISTANCES, MapTests, Permuting, *MAP, Saving, suffixes=RESULT_SUFFIXES)
def pcoa(
    job: Job,
    file: shared.MatrixFile,
    k: shared.Axes = None,
    correction: Annotated[Correction | None, Option(help="For negative eigenvalues.")] = None,
    spectrum: Annotated[
        Spectrum, Option(help="The eigenvalues to find. auto is all up to 5,000 objects, else top.")
    ] = "auto",
    proportion: shared.Proportion = None,
    scale: Annotated[
        bool, Option("--scale", help="With --metric euclidean: standardise the columns.")
    ] = False,
    weights: Annotated[
        str | None, Option(metavar="COLUMN", help="Of the table or metadata: each sample's weight.")
    ] = None,
    species: Species = None,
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
        "weights": job.input.about.weights(weights) if weights else None,
    }
    result = job.flipped(job.fit(ordinate.pcoa, data, k, job.input.size - 1, options | measure))
    job.add_rules(result)
    _deliver_map(job, result, data, measure)


@command(*TABLE, *MAP, Saving, suffixes=RESULT_SUFFIXES)
def pca(
    job: Job,
    file: shared.TableFile,
    k: shared.Axes = None,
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
    missing: Annotated[
        Literal["error", "iterative", "mean"],
        Option(help="iterative predicts a missing value from -k axes, by default 2."),
    ] = "error",
    fill_missing: Annotated[bool, Option("--fill-missing", help="--missing mean.")] = False,
    imputed: Annotated[
        Path | None, Option(metavar="FILE", help="Write the table that iterative completed.")
    ] = None,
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
    if imputed and missing != "iterative":
        raise ValueError("--imputed needs --missing iterative")
    options: dict[str, Any] = {"scale": not no_scale}
    result: ordinate.PCAResult
    if covariance:
        if supplementary or categorical or fill_missing or missing != "error":
            raise ValueError("--covariance takes no supplementary columns and no missing values")
        if job.options["save_model"]:
            raise ValueError("--save-model needs the table, since --covariance lacks its means")
        matrix, options["n_rows"] = job.input.covariances(), n_rows
        result = job.fit(ordinate.pca_from_covariance, matrix, k, matrix.size, options)
    else:
        specs = [*(supplementary or ()), *(categorical or ())]
        table, extra = job.input.with_columns(job.input.table(), specs)
        options |= {"supplementary": extra, "missing": "mean" if fill_missing else missing}
        most = min(job.input.size - 1, table.shape[1] - len(extra))
        if options["missing"] == "iterative":
            most = min(2, most - 1)
        result = job.fit(ordinate.pca, table, k, most, options)
    job.add_rules(result)
    if imputed:
        write_table(result.to_pandas("imputed"), imputed)
    job.deliver(job.flipped(result.rotated(rotate) if rotate else result))


@command(*DISTANCES, MapTests, Permuting, *MAP, suffixes=RESULT_SUFFIXES)
def mds(
    job: Job,
    file: shared.MatrixFile,
    k: Annotated[int, Option("-k", metavar="N", help="The number of axes.")] = 2,
    ordinal: Annotated[
        bool, Option("--ordinal", help="Keep only the order of the distances.")
    ] = False,
    starts: Annotated[int, Option(metavar="N", help="How many starts to try.")] = 1,
    max_iter: Annotated[int, Option(metavar="N", help="The most iterations for a start.")] = 1000,
    species: Species = None,
) -> None:
    """Iterative scaling, for distances that are missing or only ordered."""
    data, measure = job.input.distances_or_table()
    options = {
        "kind": "ordinal" if ordinal else "metric",
        "n_starts": starts,
        "max_iter": max_iter,
        "seed": job.options["seed"],
    }
    result = job.flipped(job.call(ordinate.mds, data, k, **options, **measure))
    _deliver_map(job, result, data, measure)


@command(*DISTANCES, Permuting, *MAP, suffixes=RESULT_SUFFIXES)
def dbrda(
    job: Job,
    file: shared.MatrixFile,
    formula: shared.Formula,
    condition: Condition = None,
    by: shared.By = "terms",
    k: Count = None,
) -> None:
    """Distance-based redundancy analysis: a map of what a model explains, and its test."""
    data, measure = job.input.distances_or_table()
    _constrain(job, ordinate.dbrda, data, measure)


@command(*TABLE, Permuting, *MAP, suffixes=RESULT_SUFFIXES)
def rda(
    job: Job,
    file: shared.TableFile,
    formula: shared.Formula,
    condition: Condition = None,
    by: shared.By = "terms",
    k: Count = None,
    scale: Annotated[bool, Option("--scale", help="Standardise the columns.")] = False,
    categorical: shared.Categorical = None,
) -> None:
    """Redundancy analysis of a table: a map of what a model explains, and its test."""
    _constrain(job, ordinate.rda, job.input.table(), {"scale": scale})


def _constrain(job: Job, method: Any, data: Any, options: dict[str, Any]) -> None:
    given, about = job.options, job.input.about
    options |= {"condition": about.names(given["condition"]), "n_components": given["k"]}
    result: ConstrainedResult = job.call(method, data, about.design(), given["formula"], **options)
    job.deliver(job.flipped(result), [job.test(result.anova, job.by)])


def _deliver_map(job: Job, result: Ordination, data: Any, measure: Any) -> None:
    tests = _tests_of(job, result, data, measure)
    if path := job.options["species"]:
        write_table(result.species_scores(data, n_threads=job.options["threads"]).to_pandas(), path)
    job.deliver(result, tests)


def _tests_of(job: Job, result: Ordination, data: Any, measure: Any) -> list[PermutationTest]:
    about = job.input.about
    tests: list[PermutationTest] = []
    if name := job.options["test"]:
        if measure["metric"]:
            data = job.call(ordinate.pairwise_distances, data, **measure)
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
        axes = (1, 2)[: result.coordinates.shape[1]]
        tests.append(job.test(ordinate.envfit, result, about.frame(names), axes=axes))
    return tests
