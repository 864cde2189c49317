"""The commands that relate two tables, and the one that uses a model."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from typer import Argument, Option

import ordinate

from .. import RegressionModel, RegressionResult
from ..display import axis_names
from ..io import RESULT_SUFFIXES, TABLE_SUFFIXES, chosen, write_table
from . import _options as shared
from ._app import command
from ._input import Input, number_or_name
from ._job import Job
from ._options import MAP, TABLE, About, Running, Saving, files

_PURPOSE = "Two tables, and prediction"


class TwoTables(NamedTuple):
    """Analysis"""

    file: Annotated[Path, Argument(metavar="FILE", help="The table x, with a row for each sample.")]
    other: Annotated[
        Path | None, Argument(metavar="[OTHER]", help="The table y. Reading options are for FILE.")
    ] = None
    y: Annotated[
        shared.Many,
        Option(
            "-y", metavar="COLUMNS", help="Those of y: in OTHER, or else in FILE or the metadata."
        ),
    ] = None


class Choosing(NamedTuple):
    """Analysis"""

    k: Annotated[
        str, Option("-k", metavar="N|cv", help="A number of axes, or the best in cross-validation.")
    ] = "cv"
    folds: Annotated[int, Option(metavar="N", help="How many random folds that takes.")] = 10
    fold_by: Annotated[
        str | None, Option(metavar="COLUMN", help="Make a fold of each of these groups instead.")
    ] = None


_REGRESSION = TwoTables, Choosing, *TABLE, *MAP, Saving


@command(_PURPOSE, *_REGRESSION, suffixes=RESULT_SUFFIXES)
def pls(job: Job, no_scale: shared.NoScale = False) -> None:
    """Partial least squares: predict y from the axes of x that vary most with it."""
    _regress(job, ordinate.pls, not no_scale)


@command(_PURPOSE, *_REGRESSION, suffixes=RESULT_SUFFIXES)
def pcr(job: Job, no_scale: shared.NoScale = False) -> None:
    """Predict y from the principal components of x."""
    _regress(job, ordinate.pcr, not no_scale)


@command(_PURPOSE, *_REGRESSION, suffixes=RESULT_SUFFIXES)
def reduced_rank_regression(
    job: Job, scale: Annotated[bool, Option("--scale", help="Standardise y.")] = False
) -> None:
    """Predict y from the leading axes of its least-squares fit."""
    _regress(job, ordinate.reduced_rank_regression, scale)


@command(_PURPOSE, TwoTables, *TABLE, *MAP, suffixes=RESULT_SUFFIXES)
def canonical_correlation(
    job: Job,
    k: Annotated[
        int | None, Option("-k", metavar="N", help="Pairs of axes. [default: all]")
    ] = None,
    ridge: Annotated[
        float, Option(metavar="X", help="Add this to the diagonal of both correlation matrices.")
    ] = 0,
) -> None:
    """The pairs of axes, one of x and one of y, that are most correlated."""
    result = job.call(ordinate.canonical_correlation, *_two_tables(job), k, ridge=ridge)
    job.deliver(job.flipped(result))


@command(_PURPOSE, *TABLE, About, Running, suffixes=TABLE_SUFFIXES)
def predict(
    job: Job,
    model: Annotated[Path, Argument(metavar="MODEL", help="A file from --save-model.")],
    file: shared.TableFile,
    output: Annotated[list[Path], files("Write them as .tsv or .csv.")],
) -> None:
    """Predict y for new rows, or with the model of a PCA or PCoA place them on its axes."""
    import pandas as pd

    fit, table = ordinate.load_model(model), job.input.table()
    names: Any = axis_names(len(fit.eigenvalues))
    if isinstance(fit, RegressionModel):
        values, what = job.call(fit.predict, table), "predictions"
        names = fit.y_columns and list(fit.y_columns)
    else:
        values, what = job.call(fit.transform, table), "coordinates"
    for path in output:
        write_table(pd.DataFrame(values, table.index, names), path)
    job.report(f"Wrote {what} for {len(table):,} sample{'s' * (len(table) != 1)}")


def _regress(job: Job, method: Callable[..., RegressionResult], scale: bool) -> None:
    given, tables = job.options, _two_tables(job)
    folds = job.input.about.column(given["fold_by"]) if given["fold_by"] else given["folds"]
    options = {"scale": scale, "folds": folds, "seed": given["seed"]}
    job.deliver(job.flipped(job.call(method, *tables, number_or_name(given["k"]), **options)))


def _two_tables(job: Job) -> tuple[Any, Any]:
    other, specs = job.options["other"], job.options["y"]
    if not other and not specs:
        raise ValueError("name the columns of y with -y, or give a second file")
    x, about = job.input.table(), job.input.about
    if not other:
        return x, about.frame(about.names(specs))
    second = Input({"file": other})
    y = second.table()
    job.input.description += f"\nRead {second.description}"
    job.input.lines.clear()  # A label's line could be in either file.
    return x, y.iloc[:, chosen(specs, list(y))] if specs else y
