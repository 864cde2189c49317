"""Places a table's columns on the axes of a fit."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from .. import _backend
from .._errors import naming_cells
from .._input.arrays import Array, Floats
from .._input.labels import Labels
from .._input.table import Numbers, Part
from .._options import Execution
from .points import Categories, Variables

# Plain tuples, since a PCA's pickle holds them.
type Quantities = tuple[Labels | None, Numbers, Floats | None]  # With their epsilons.
type Factor = tuple[Hashable, list[Any], Array]  # Its name, its categories, and each row's.
# Takes one variable's centroids and group numbers, or says why there is no cos2.
type Cos2 = Callable[[Floats, Array], Floats] | str


class Axes(NamedTuple):
    """The rows of a fit, with the options that say how to weigh and scale what is placed."""

    coordinates: Floats
    weights: Floats | None = None
    scale: bool = True
    ddof: int = 0
    center: bool = True


def quantities_of(part: Part) -> Quantities:
    return part.column_labels(), part.numbers(), part.table.epsilons(part.columns)


def factors_of(part: Part) -> list[Factor]:
    table = part.table
    return [(table.name(j), *table.groups(j, part.rows)) for j in table.all_or(part.columns)]


def by_kind(part: Part, categorical: list[int]) -> tuple[Quantities | None, list[Factor]]:
    """Numeric columns are quantities, unless they are among these."""
    columns = part.table.all_or(part.columns)
    numeric = [j for j in columns if j not in categorical and part.table.is_quantity(j)]
    others = sorted(set(columns) - set(numeric), key=columns.index)
    quantities = quantities_of(part._replace(columns=numeric)) if numeric else None
    return quantities, factors_of(part._replace(columns=others))


def place_variables(
    axes: Axes, rows: Labels | None, quantities: Quantities, running: Execution
) -> Variables:
    labels, numbers, epsilons = quantities
    arguments = _backend.core.project_variables, numbers, *axes, epsilons, running
    return Variables(labels, **naming_cells(rows, labels, *arguments))


def place_categories(axes: Axes, factors: list[Factor], cos2_of: Cos2) -> Categories:
    if not factors:
        raise ValueError("the table has no columns")
    labels: list[tuple[Hashable, Hashable]] = []
    coordinates, v_tests, eta2, cos2 = [], [], [], []
    for variable, names, groups in factors:
        found = _backend.core.project_categories(axes.coordinates, groups, axes.weights)
        centroids, kept = found["coordinates"], np.flatnonzero(found["weights"])
        labels += [(variable, names[i]) for i in kept]
        coordinates.append(centroids[kept])
        v_tests.append(found["v_test"][kept])
        eta2.append(found["eta2"])
        if callable(cos2_of):
            cos2.append(cos2_of(centroids, groups)[kept])
    return Categories(
        tuple(labels),
        tuple(variable for variable, _, _ in factors),
        np.vstack(coordinates),
        np.vstack(v_tests),
        np.vstack(eta2),
        np.vstack(cos2) if callable(cos2_of) else cos2_of,
    )
