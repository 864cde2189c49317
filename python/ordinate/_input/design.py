"""What is known of the objects, and how they may be permuted."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from .._backend import core
from .._errors import CellError, InputError
from .._options import integer, seed_of
from .arrays import Array, matrix
from .convert import is_frame, is_series, local_table
from .formulas import terms_of
from .labels import Labels, checked_labels, chosen_positions, matching, warn_of_spellings
from .mixed_columns import holds_times
from .table import Part, Selection, Table


class Objects(NamedTuple):
    """Those that a design is matched to."""

    labels: Labels | None
    size: int
    label_column: str | None = None  # A frame that has this column is labelled by it.

    @staticmethod
    def of_table(table: Table, label_column: str | None) -> Objects:
        n = table.shape[0]
        labels = None if table.rows is None else checked_labels(table.rows, n, "rows")
        return Objects(labels, n, label_column)

    def rows_of(self, data: object, what: str) -> Part:
        table = local_table(data, vector_is_column=True)
        return Part(table, self.order_of(table, what))

    def order_of(self, table: Table, what: str) -> list[int] | None:
        if (column := self.label_column) is not None and column in (table.columns or ()):
            if self.labels is None:
                raise InputError(
                    f"the objects have no labels to match with the {what}'s {column!r}"
                )
            table.label_by(column)
        refuse_unused_labels(self.labels, table, what)
        rows = matching(self.labels, table.rows, f"index of the {what}")
        if rows is None and table.shape[0] != self.size:
            raise ValueError(f"the {what} must have {self.size} rows, got {table.shape[0]}")
        return rows

    def permutations(self, permutations: Any, strata: Any, seed: int) -> core.Permutations:
        is_count = np.ndim(permutations) == 0
        return core.Permutations(
            integer(permutations, "permutations") if is_count else 0,
            None if is_count else matrix(permutations, "permutations"),
            None if strata is None else Design.of_groups(self, strata, "strata").values[0],
            seed_of(seed),
        )


class Design(NamedTuple):
    """Predictors in the order of the objects, and the positions of those in each term."""

    names: list[str]
    values: list[Array]  # Quantities, or each object's place among the `groups`.
    groups: list[list[Any] | None]
    terms: list[list[int]]
    conditions: list[int]

    @staticmethod
    def of_groups(objects: Objects, data: object, what: str = "groups") -> Design:
        if isinstance(data, str):
            raise TypeError(f"{what} must have a value for each object, got the name {data!r}")
        table, rows, _ = objects.rows_of(data, what)
        if table.shape[1] != 1:
            raise ValueError(f"{what} must be one column, got {table.shape[1]}")
        groups, numbers = _groups(table, 0, rows)
        name = table.name(0)
        warn_of_spellings(groups, name or what)
        return Design(
            [name if name and isinstance(name, str) else what], [numbers], [groups], [[0]], []
        )

    @staticmethod
    def of_columns(part: Part) -> Design:
        """Each is a term."""
        table, design = part.table, Design([], [], [], [], [])
        for place, column in enumerate(table.all_or(part.columns)):
            if table.is_quantity(column) and not table.is_categorical(column):
                groups, values = None, np.array(table.dense(part.rows, [column])[:, 0], float)
            else:
                if not table.is_categorical(column):
                    holds_times(table, column)  # It refuses quantities with some stray text.
                groups, values = _groups(table, column, part.rows)
                warn_of_spellings(groups, table.name(column))
            design.names.append(_name(table, column))
            design.values.append(values)
            design.groups.append(groups)
            design.terms.append([place])
        return design

    @staticmethod
    def of(
        objects: Objects, data: Any, formula: str | None, condition: Any = None, strata: Any = None
    ) -> tuple[Design, Any]:
        """With the strata. A column that they name is a term only if the formula says so."""
        if is_series(data) or (not is_frame(data) and np.ndim(data) == 1):
            if formula is not None or condition is not None:
                raise InputError("a formula or a condition needs a frame, not one vector of groups")
            return Design.of_groups(objects, data), strata
        table, rows, _ = objects.rows_of(data, "design")
        count = table.shape[1]
        conditions = chosen_positions(condition, table.columns, count, "design's columns")
        aside = conditions.copy()
        if isinstance(strata, str):
            aside += chosen_positions(strata, table.columns, count, "design's columns")
            strata = strata_in(Part(table, rows), aside[-1])
        elif rows is not None and is_series(strata) and not hasattr(strata, "index"):
            raise InputError("these strata have no labels: give the name of the design's column")
        if formula is None:
            terms = [[j] for j in range(count) if j not in aside]
        else:
            terms = terms_of(formula, [_name(table, j) for j in range(count)], aside)
        terms = [term for term in terms if len(term) > 1 or term[0] not in conditions]
        used = list(dict.fromkeys([*conditions, *(j for term in terms for j in term)]))
        design = Design.of_columns(Part(table, rows, used))._replace(
            terms=[list(map(used.index, term)) for term in terms],
            conditions=list(range(len(conditions))),
        )
        return design, strata

    def predictors(self) -> list[core.Predictor]:
        return [
            core.Predictor(name, *((values, None) if groups is None else (None, values)))
            for name, values, groups in zip(self.names, self.values, self.groups, strict=True)
        ]

    def for_core(self) -> core.Design:
        return core.Design(self.predictors(), self.terms, self.conditions)

    def call[T](
        self,
        rows: Labels | None,
        columns: Labels | None,
        function: Callable[..., T],
        *arguments: Any,
    ) -> T:
        """As `naming_cells`, where the cell may be the design's."""
        try:
            return function(*arguments)
        except CellError as error:
            raise error.named(
                rows, self.names if error.kind == "mend_design" else columns
            ) from None

    def cell_name(self, term: int, member: int) -> Hashable:
        """The term's name, with the groups of an object that is in the cell if it has any."""
        name = ":".join(self.names[j] for j in self.terms[term])
        own = [
            groups[self.values[j][member]] for j in self.terms[term] if (groups := self.groups[j])
        ]
        return (name, own[0] if len(own) == 1 else ":".join(map(str, own))) if own else name


def shared_labels(labels: Any, data: object, other: object) -> tuple[Any, str | None]:
    """Those for the data, and the column that they name. That may be in either table, or both."""
    if not isinstance(labels, str):
        return labels, None
    in_data, in_other = (
        is_frame(table) and labels in getattr(table, "column_names", getattr(table, "columns", ()))
        for table in (data, other)
    )
    return None if in_other and not in_data else labels, labels


def refuse_unused_labels(labels: Labels | None, table: Table, what: str, remedy: str = "") -> None:
    """A frame with no index is taken by position, unless a column shows that to be wrong."""
    if not labels or table.rows is not None or table.columns is None:
        return
    for column in range(table.shape[1]) if isinstance(labels[0], str) else ():
        if table.is_quantity(column):
            continue
        texts = [cell for cell in table.cells(column) if isinstance(cell, str)]
        if set(texts) >= set(labels) and texts != list(labels):
            remedy = remedy or f"pass labels={table.name(column)!r}"
            raise InputError(f"the {what} has the objects in another order: {remedy}")


def strata_in(part: Part, column: int) -> Array:
    numbers = _groups(part.table, column, part.rows)[1]
    return np.where(numbers < 0, np.nan, numbers)


def _groups(table: Table, column: int, rows: Selection) -> tuple[list[Any], Array]:
    """Blank text is a gap, as it is in a file."""
    groups, numbers = table.groups(column, rows)
    kept = [j for j, name in enumerate(groups) if not isinstance(name, str) or name.strip()]
    places = np.full(len(groups) + 1, -1, np.intp)
    places[kept] = range(len(kept))
    return [groups[j] for j in kept], places[numbers]


def _name(table: Table, column: int) -> str:
    return f"x{column}" if table.columns is None else str(table.columns[column])
