"""The commands and their options."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import ordinate

from .. import Correction, Metric, Share, Similarity, Spectrum
from ._input import Input
from ._job import Job
from ._outputs import Outputs

_MOST_FOR_WHOLE_SPECTRUM = 5000

app = Typer(
    help="Maps from distance matrices and tables. Formats are told from the files' content.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

MatrixFile = Annotated[Path, Argument(metavar="FILE", help="Distances, or with --metric a table.")]
Axes = Annotated[
    str | None,
    Option(
        "-k",
        metavar="N|RULE",
        help="A number of axes, a share like 0.8 or a rule like kaiser. [default: up to 10]",
    ),
]
SimilarityOption = Annotated[
    Similarity | None, Option(help="FILE holds similarities: convert them so.")
]
MetricOption = Annotated[Metric | None, Option(help="FILE is a table: measure its rows so.")]
Categorical = Annotated[
    list[str] | None,
    Option(metavar="COLUMN", help="For gower: this column holds categories. May be repeated."),
]
Transpose = Annotated[bool, Option("--transpose", help="The table has a column for each sample.")]
Metadata = Annotated[
    Path | None, Option(metavar="FILE", help="A table about the samples, matched by label.")
]
Color = Annotated[
    str | None,
    Option(
        metavar="COLUMN", help="Colour the map by this column of the metadata or table, or by cos2."
    ),
]
Threads = Annotated[int | None, Option(metavar="N", help="[default: all that are available]")]
Output = Annotated[
    list[Path] | None,
    Option(
        "-o",
        "--output",
        metavar="FILE",
        help="Write coordinates (.tsv, .csv), a report (.html), or the format of scikit-bio "
        "and QIIME 2 (.txt). May be repeated.",
    ),
]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Draw the map, as .png, .pdf or .svg.")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON, not a summary.")]
Proportion = Annotated[
    Share | None,
    Option(help="The share that is shown and written. [default: positive, with every eigenvalue]"),
]


@app.command()
def pcoa(
    file: MatrixFile,
    k: Axes = None,
    correction: Annotated[Correction | None, Option(help="For negative eigenvalues.")] = None,
    similarity: SimilarityOption = None,
    metric: MetricOption = None,
    categorical: Categorical = None,
    spectrum: Annotated[
        Spectrum, Option(help="The eigenvalues to find. auto is all up to 5,000 objects, else top.")
    ] = "auto",
    transpose: Transpose = False,
    metadata: Metadata = None,
    color: Color = None,
    threads: Threads = None,
    output: Output = None,
    plot: Plot = None,
    proportion: Proportion = None,
    json: Json = False,
) -> None:
    """Principal coordinate analysis of a distance matrix."""
    job = Job(
        Input(file, metadata, color, categorical or []), Outputs(output or [], plot, json), threads
    )
    with job.running() as given:
        data = given.distances_or_table(metric, similarity, transpose)
        is_cheap = spectrum == "auto" and given.size <= _MOST_FOR_WHOLE_SPECTRUM
        options = {
            "correction": correction,
            "similarity": similarity,
            "metric": metric,
            "proportion": proportion,
            "spectrum": "all" if is_cheap else spectrum,
        }
        job.finish(ordinate.pcoa, data, k, given.size - 1, options)


@app.command()
def pca(
    file: Annotated[Path, Argument(metavar="FILE", help="A table with a row for each sample.")],
    k: Axes = None,
    no_scale: Annotated[
        bool, Option("--no-scale", help="Centre the columns, but do not standardise.")
    ] = False,
    supplementary: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN",
            help="Show this column of the table or metadata, but keep it out of the axes. "
            "May be repeated.",
        ),
    ] = None,
    fill_missing: Annotated[
        bool, Option("--fill-missing", help="Replace a missing value by its column's mean.")
    ] = False,
    transpose: Transpose = False,
    metadata: Metadata = None,
    color: Color = None,
    threads: Threads = None,
    output: Output = None,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Principal component analysis of a table."""
    job = Job(Input(file, metadata, color, []), Outputs(output or [], plot, json), threads)
    with job.running() as given:
        table, extra = given.with_columns(given.table(transpose), supplementary or [])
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
    file: MatrixFile,
    k: Annotated[int, Option("-k", metavar="N", help="The number of axes.")] = 2,
    ordinal: Annotated[
        bool, Option("--ordinal", help="Keep only the order of the distances.")
    ] = False,
    starts: Annotated[int, Option(metavar="N", help="How many starts to try.")] = 1,
    max_iter: Annotated[int, Option(metavar="N", help="The most iterations for a start.")] = 1000,
    similarity: SimilarityOption = None,
    metric: MetricOption = None,
    categorical: Categorical = None,
    transpose: Transpose = False,
    metadata: Metadata = None,
    color: Color = None,
    threads: Threads = None,
    output: Output = None,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Iterative scaling, for distances that are missing or only ordered."""
    job = Job(
        Input(file, metadata, color, categorical or []), Outputs(output or [], plot, json), threads
    )
    with job.running() as given:
        data = given.distances_or_table(metric, similarity, transpose)
        options = {
            "kind": "ordinal" if ordinal else "metric",
            "similarity": similarity,
            "metric": metric,
            "n_starts": starts,
            "max_iter": max_iter,
        }
        job.finish(ordinate.mds, data, str(k), k, options)
