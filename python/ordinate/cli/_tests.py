"""The commands that only test."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import ordinate

from .. import Metric
from ..io import TEST_SUFFIXES
from . import _options as shared
from ._app import command
from ._input import Input
from ._job import Job
from ._options import DISTANCES, TEST

_PURPOSE = "Tests"


@command(_PURPOSE, *DISTANCES, *TEST, suffixes=TEST_SUFFIXES)
def permanova(
    job: Job, file: shared.MatrixFile, formula: shared.Formula, by: shared.By = "terms"
) -> None:
    """Test how much of the distances each term of a model explains."""
    data, measure = job.input.distances_or_table()
    design = job.input.about.design()
    job.report(job.test(ordinate.permanova, data, design, formula, by=job.by, **measure))


@command(_PURPOSE, *DISTANCES, *TEST, suffixes=TEST_SUFFIXES)
def pairwise_permanova(job: Job, file: shared.MatrixFile, groups: shared.Groups) -> None:
    """Test each pair of groups, with Holm's adjustment."""
    data, measure = job.input.distances_or_table()
    column = job.input.about.column(groups)
    job.report(job.test(ordinate.pairwise_permanova, data, column, **measure))


@command(_PURPOSE, *DISTANCES, *TEST, suffixes=TEST_SUFFIXES)
def permdisp(
    job: Job,
    file: shared.MatrixFile,
    groups: shared.Groups,
    center: Annotated[
        Literal["median", "centroid"], Option(help="What the spread is measured from.")
    ] = "median",
) -> None:
    """Test whether groups differ in their spread."""
    data, measure = job.input.distances_or_table()
    column = job.input.about.column(groups)
    job.report(job.test(ordinate.permdisp, data, column, center=center, **measure))


@command(_PURPOSE, *DISTANCES, *TEST, suffixes=TEST_SUFFIXES)
def mantel(
    job: Job,
    file: shared.MatrixFile,
    other: Annotated[
        Path, Argument(metavar="OTHER", help="Distances, or with --other-metric a table.")
    ],
    method: Annotated[Literal["pearson", "spearman"], Option(help="The correlation.")] = "pearson",
    other_metric: Annotated[
        Metric | None, Option(metavar="NAME", help="OTHER is a table: measure its rows so.")
    ] = None,
) -> None:
    """Test whether two sets of distances are correlated. Other options are for FILE."""
    data, measure = job.input.distances_or_table()
    second = Input({"file": other, "metric": other_metric})
    other_data = second.distances_or_table()[0]
    job.input.description += f"\nRead {second.description}"
    job.input.lines.clear()  # A label's line could be in either file.
    measure["metric"] = measure["metric"], other_metric
    job.report(job.test(ordinate.mantel, data, other_data, method=method, **measure))
