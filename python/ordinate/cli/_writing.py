"""The commands that write a step of an analysis."""

from pathlib import Path
from typing import Annotated

import ordinate

from ..io import DISTANCE_SUFFIXES, TABLE_SUFFIXES, write_table
from . import _options as shared
from ._app import command
from ._job import Job
from ._options import DISTANCES, TABLE, About, Running, files

_PURPOSE = "Steps of an analysis"


@command(_PURPOSE, *TABLE, Running, suffixes=TABLE_SUFFIXES)
def prepare(
    job: Job,
    file: shared.TableFile,
    output: Annotated[list[Path], files("Write the table, as .tsv or .csv.")],
) -> None:
    """Filter, rarefy and normalise counts, in that order."""
    table = job.input.table()
    for path in output:
        write_table(table, path)
    job.report("Wrote {:,} samples × {:,} columns".format(*table.shape))


@command(_PURPOSE, *DISTANCES, About, Running, suffixes=DISTANCE_SUFFIXES)
def distances(
    job: Job,
    file: shared.MatrixFile,
    output: Annotated[list[Path], files("Write them as .tsv, .csv, .npy or .qza.")],
) -> None:
    """Measure the distances between a table's rows, or convert a file of them."""
    data, measure = job.input.distances_or_table()
    if measure["metric"]:
        data = job.call(ordinate.pairwise_distances, data, **measure)
    for path in output:
        ordinate.write_distances(data, path, n_threads=job.options["threads"])
    job.report(f"Wrote the distances of {job.input.size:,} samples")
