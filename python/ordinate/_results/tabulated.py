"""A result that is one table."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from .._export.files import TEST_SUFFIXES, File, check_output, replacing, write_delimited_file
from .._input.arrays import Array
from .._input.labels import Labels
from .._stored import Stored
from ..display import LabelledTable, Summary, number_text, p_text, short_label
from .displayed import pandas_index

if TYPE_CHECKING:
    import pandas as pd

MOST_ROWS = 200


class Tabulated(Stored, ABC):
    """A result that is one table, and prints as it.

    Examples
    --------
    >>> events = ordinate.read_table("examples/decathlon.csv").iloc[:, :10]
    >>> ordinate.compare_rules(ordinate.pca(events)).write(folder / "rules.csv")
    """

    _NAME: ClassVar[str]  # Among the tables of a map.

    def summary(self) -> Summary:
        """What it prints as.

        Returns
        -------
        ordinate.display.Summary
        """
        summary = Summary(self._title())
        add_table(summary, *self._table())
        return summary

    def to_pandas(self) -> "pd.DataFrame":
        """The table that it prints.

        Returns
        -------
        pandas.DataFrame
        """
        import pandas as pd

        _, labels, columns = self._table()
        return pd.DataFrame(columns, index=pandas_index(labels))

    def write(self, path: File) -> None:
        """Writes that table.

        Parameters
        ----------
        path
            A .tsv, .csv or .xlsx.
        """
        if check_output(path, (), TEST_SUFFIXES) != ".xlsx":
            return write_delimited_file(path, next(self._tables())._replace(corner="id"))
        from .._export.workbook import write_workbook

        with replacing(path) as draft:
            return write_workbook(draft, [self._title()], list(self._tables()))

    def __repr__(self) -> str:
        return self.summary().text()

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def _tables(self) -> Iterator[LabelledTable]:
        yield table_of(self._NAME, self._title(), *self._table())

    @abstractmethod
    def _title(self) -> str: ...

    @abstractmethod
    def _table(self) -> tuple[str, Labels, dict[str, Array]]:
        """What its rows are, their labels, and its columns."""


def table_of(
    name: str,
    title: str,
    corner: str,
    labels: Labels | None,
    columns: dict[str, Any],
    shares: Any = (),
) -> LabelledTable:
    """Its whole numbers stay whole."""
    values = np.array([np.asarray(column).tolist() for column in columns.values()], object).T
    places = [j for j, own in enumerate(columns) if own in shares]
    return LabelledTable(name, title, labels, list(columns), values, places, corner)


def add_table(
    summary: Summary, title: str, labels: Labels, columns: dict[str, Array], most: int = MOST_ROWS
) -> None:
    rows = [
        [row_text(label), *(_cell_text(name, values[i]) for name, values in columns.items())]
        for i, label in enumerate(labels[:most])
    ]
    summary.add_grid([title, *map(short_label, columns)], rows, len(labels))


def row_text(label: Hashable) -> str:
    if isinstance(label, tuple):
        return " vs ".join(map(short_label, label))
    return ":".join(map(short_label, str(label).split(":", 3)))


def _cell_text(column: str, value: Any) -> str:
    if isinstance(value, np.integer | str):
        return str(value)
    if np.isnan(value):
        return ""
    return p_text(value) if column.startswith("p_") else number_text(value, 5)
