"""Places a table's columns on the axes of a fit."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np

from .. import _backend
from .._errors import naming_cells
from .._input.arrays import Array, Floats
from .._input.table import Part
from .._options import Execution
from .points import Categories, Variables

# Takes one variable's centroids and group numbers, or says why there is no cos2.
type Cos2 = Callable[[Floats, Array], Floats] | str


class Axes(NamedTuple):
    """The rows of a fit, with the options that say how to weigh and scale what is placed."""

    coordinates: Floats
    weights: Floats | None = None
    scale: bool = True
    ddof: int = 0
    center: bool = True


def place_variables(axes: Axes, part: Part, running: Execution) -> Variables:
    labels = part.column_labels()
    project = _backend.core.project_variables
    arguments = part.numbers(), *axes, part.table.epsilons(part.columns), running
    return Variables(labels, **naming_cells(part.row_labels(), labels, project, *arguments))


def place_categories(axes: Axes, part: Part, cos2_of: Cos2) -> Categories:
    table = part.table
    columns = table.all_or(part.columns)
    if not columns:
        raise ValueError("the table has no columns")
    labels: list[tuple[Hashable, Hashable]] = []
    coordinates, v_tests, eta2, cos2 = [], [], [], []
    for column in columns:
        names, groups = table.groups(column, part.rows)
        found = _backend.core.project_categories(axes.coordinates, groups, axes.weights)
        centroids, kept = found["coordinates"], np.flatnonzero(found["weights"])
        labels += [(table.name(column), names[i]) for i in kept]
        coordinates.append(centroids[kept])
        v_tests.append(found["v_test"][kept])
        eta2.append(found["eta2"])
        if callable(cos2_of):
            cos2.append(cos2_of(centroids, groups)[kept])
    return Categories(
        tuple(labels),
        tuple(map(table.name, columns)),
        np.vstack(coordinates),
        np.vstack(v_tests),
        np.vstack(eta2),
        np.vstack(cos2) if callable(cos2_of) else cos2_of,
    )
