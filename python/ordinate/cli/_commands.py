"""The commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import ordinate

from .. import Correction, Spectrum
from . import _options as shared
from ._job import Job

_MOST_FOR_WHOLE_SPECTRUM = 5000

app = Typer(
    help="Maps from distance matrices and tables. Formats are told from the files' content.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.command()
def pcoa(
    file: shared.MatrixFile,
    k: shared.Axes = None,
    correction: Annotated[Correction | None, Option(help="For negative eigenvalues.")] = None,
    similarity: shared.SimilarityOption = None,
    symmetrize: shared.Symmetrize = False,
    clip_negative: shared.ClipNegative = False,
    metric: shared.MetricOption = None,
    categorical: shared.Categorical = None,
    spectrum: Annotated[
        Spectrum, Option(help="The eigenvalues to find. auto is all up to 5,000 objects, else top.")
    ] = "auto",
    header: shared.Header = None,
    labels: shared.LabelsOption = None,
    drop: shared.Drop = None,
    sheet: shared.Sheet = None,
    transpose: shared.Transpose = None,
    blank_is_zero: shared.BlankIsZero = False,
    drop_empty: shared.DropEmpty = False,
    metadata: shared.Metadata = None,
    color: shared.Color = None,
    threads: shared.Threads = None,
    output: shared.Output = None,
    plot: shared.Plot = None,
    proportion: shared.Proportion = None,
    json: shared.Json = False,
) -> None:
    """Principal coordinate analysis of a distance matrix."""
    job = Job.of(locals())
    with job.running() as given:
        data = given.distances_or_table()
        is_cheap = spectrum == "auto" and given.size <= _MOST_FOR_WHOLE_SPECTRUM
        options = {
            "correction": correction,
            "metric": metric,
            "proportion": proportion,
            "spectrum": "all" if is_cheap else spectrum,
        }
        job.finish(ordinate.pcoa, data, k, given.size - 1, options)


@app.command()
def pca(
    file: Annotated[Path, Argument(metavar="FILE", help="A table with a row for each sample.")],
    k: shared.Axes = None,
    no_scale: Annotated[
        bool, Option("--no-scale", help="Centre the columns, but do not standardise.")
    ] = False,
    supplementary: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMNS",
            help="Show these columns of the table or metadata, but keep them out of the axes.",
        ),
    ] = None,
    fill_missing: Annotated[
        bool, Option("--fill-missing", help="Replace a missing value by its column's mean.")
    ] = False,
    header: shared.Header = None,
    labels: shared.LabelsOption = None,
    drop: shared.Drop = None,
    sheet: shared.Sheet = None,
    transpose: shared.Transpose = None,
    blank_is_zero: shared.BlankIsZero = False,
    drop_empty: shared.DropEmpty = False,
    metadata: shared.Metadata = None,
    color: shared.Color = None,
    threads: shared.Threads = None,
    output: shared.Output = None,
    plot: shared.Plot = None,
    json: shared.Json = False,
) -> None:
    """Principal component analysis of a table."""
    job = Job.of(locals())
    with job.running() as given:
        table, extra = given.with_columns(given.table(), supplementary or [])
        options = {
            "scale": not no_scale,
            "supplementary": extra,
            "missing": "mean" if fill_missing else "error",
        }
        job.finish(
            ordinate.pca, table, k, min(given.size - 1, table.shape[1] - len(extra)), options
        )


@app.command()
def mds(
    file: shared.MatrixFile,
    k: Annotated[int, Option("-k", metavar="N", help="The number of axes.")] = 2,
    ordinal: Annotated[
        bool, Option("--ordinal", help="Keep only the order of the distances.")
    ] = False,
    starts: Annotated[int, Option(metavar="N", help="How many starts to try.")] = 1,
    max_iter: Annotated[int, Option(metavar="N", help="The most iterations for a start.")] = 1000,
    similarity: shared.SimilarityOption = None,
    symmetrize: shared.Symmetrize = False,
    clip_negative: shared.ClipNegative = False,
    metric: shared.MetricOption = None,
    categorical: shared.Categorical = None,
    header: shared.Header = None,
    labels: shared.LabelsOption = None,
    drop: shared.Drop = None,
    sheet: shared.Sheet = None,
    transpose: shared.Transpose = None,
    blank_is_zero: shared.BlankIsZero = False,
    drop_empty: shared.DropEmpty = False,
    metadata: shared.Metadata = None,
    color: shared.Color = None,
    threads: shared.Threads = None,
    output: shared.Output = None,
    plot: shared.Plot = None,
    json: shared.Json = False,
) -> None:
    """Iterative scaling, for distances that are missing or only ordered."""
    job = Job.of(locals())
    with job.running() as given:
        data = given.distances_or_table()
        options = {
            "kind": "ordinal" if ordinal else "metric",
            "metric": metric,
            "n_starts": starts,
            "max_iter": max_iter,
        }
        job.finish(ordinate.mds, data, str(k), k, options)
