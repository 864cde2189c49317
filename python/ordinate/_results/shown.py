"""What a map gives to its figures and files."""

import os
from abc import abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from .._arguments import as_table
from .._backend import build_info
from .._errors import InputError, OptionError, some_of
from .._export.files import TABLE_SUFFIXES, File, check_output, replacing, write_delimited_file
from .._input.arrays import Floats
from .._input.design import refuse_unused_labels
from .._input.labels import Labels, matching, near_match, positions_or_gaps
from .._input.table import Part
from .._options import Share, check_share
from ..display import Arrows, Colouring, LabelledTable, Marks, Note, Palette, Scree, Summary
from .displayed import Displayed, frame_of
from .permutation_tests import EnvfitResult, PermutationTest
from .points import Species, Variables
from .tabulated import Tabulated

if TYPE_CHECKING:
    import pandas as pd

# What can be placed on a map after it is made.
type Added = Variables | EnvfitResult | Species | None


@dataclass(frozen=True, eq=False, repr=False)
class Shown(Displayed):
    _METHOD: ClassVar[tuple[str, str]]  # Its short and long name.

    coordinates: Floats
    labels: Labels | None
    _: KW_ONLY
    _source: str | None = None

    def summary(self, proportion: Share | None = None) -> Summary:
        """What the result prints as.

        Parameters
        ----------
        proportion
            The share that it shows, as in `pcoa`.

        Returns
        -------
        ordinate.display.Summary

        Examples
        --------
        >>> ordinate.pcoa([3, 4, 5]).summary().title
        'PCoA of 3 objects on 2 axes'
        """
        check_share(proportion)
        return self._summary(proportion)

    def tables(
        self,
        *,
        proportion: Share | None = None,
        variables: Added = None,
        tests: Iterable[Tabulated] = (),
    ) -> dict[str, LabelledTable]:
        """Every table of the result: those of the workbook, the report and the command's JSON.

        Parameters
        ----------
        proportion, variables, tests
            As for `write`.

        Returns
        -------
        dict
            From names, such as "variables.cos2", to `ordinate.display.LabelledTable`.

        Examples
        --------
        >>> list(ordinate.pcoa([3, 4, 5]).tables())
        ['eigenvalues', 'coordinates', 'contributions', 'cos2', 'spectrum', 'rules']
        """
        return {table.name: table for table in self._with_added(proportion, variables, tests)}

    def table(
        self,
        name: str = "coordinates",
        *,
        proportion: Share | None = None,
        variables: Added = None,
        tests: Iterable[Tabulated] = (),
    ) -> LabelledTable:
        """One table, as a .csv has it: the coordinates end with those of any supplementary rows.

        Parameters
        ----------
        name
            One of the names of `tables()`.
        proportion, variables, tests
            As for `write`.

        Returns
        -------
        ordinate.display.LabelledTable

        Examples
        --------
        >>> ordinate.pcoa([3, 4, 5]).table("cos2").columns
        ['PC1', 'PC2']
        """
        if name == "coordinates":
            return self._map()
        return _named(self._with_added(proportion, variables, tests), name)

    def to_pandas(self, field: str = "coordinates") -> "pd.DataFrame":
        """A table as a labelled frame.

        Parameters
        ----------
        field
            One of the names of `tables()`.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> table = ordinate.read_table("examples/decathlon.csv")
        >>> fit = ordinate.pca(table, 3, supplementary=["Rank", "Points", "Competition"])
        >>> print(fit.to_pandas("variables.correlations").loc["Shot.put", "PC2"].round(2))
        0.6
        """
        if field in self._by_axis():
            return super().to_pandas(field)
        return frame_of(_named(self._tables(None), field, "field"))

    def write(
        self,
        path: File,
        *,
        table: str | None = None,
        proportion: Share | None = None,
        variables: Added = None,
        tests: Iterable[Tabulated] = (),
        preface: str = "",
        notes: Iterable[str] = (),
        metadata: object = None,
        color: object = None,
        shape: object = None,
        palette: Palette = None,
        axes: Sequence[int] = (1, 2),
        taxonomy: Mapping[Any, Any] | None = None,
    ) -> None:
        """Writes a file, which appears whole or not at all, and never replaces the input.

        Parameters
        ----------
        path
            .xlsx is a workbook of every table, and .html a report that works offline. .tsv and .csv
            hold one table. .txt is the format of scikit-bio, and .qza that of QIIME 2.
        table
            For .tsv and .csv, one of the names of `tables()`. By default the coordinates, with
            those of any supplementary rows at the end.
        proportion
            The share that is shown, as in `pcoa`.
        variables
            From `project_variables`, `envfit` or `species_scores`.
        tests
            Their tables are added. So is that of `describe_axes`.
        preface, notes
            For the first sheet, or the top of the report: the preface of `methods_text`, and lines
            that follow that text.
        metadata
            A table about the rows, matched by its index. The report holds all its columns, and its
            reader can colour and shape the map by any of them.
        color, shape, palette, axes
            What the report shows at first, as in `plot.individuals`. The first two may also name a
            supplementary column, or one of `metadata`. There may be three axes.
        taxonomy
            Names for the variables in the workbook and the report, as `read_taxonomy` gives them.

        Examples
        --------
        >>> table = ordinate.read_table("examples/decathlon.csv")
        >>> fit = ordinate.pca(table, 3, supplementary=["Rank", "Points", "Competition"])
        >>> fit.write(folder / "pca.xlsx")
        >>> fit.write(folder / "pca.html", color="Competition")
        >>> fit.write(folder / "cos2.csv", table="variables.cos2")
        >>> pd.read_csv(folder / "cos2.csv", index_col=0).shape
        (10, 3)
        """
        check_share(proportion)
        suffix, tests = check_output(path, [self._source]), list(tests)
        contents: dict[str, Any] = {
            "proportion": proportion,
            "variables": variables,
            "tests": tests,
        }
        if suffix in TABLE_SUFFIXES:
            return write_delimited_file(path, self.table(table or "coordinates", **contents))
        if table is not None:
            raise OptionError("is for a .csv or .tsv file", "table")
        with replacing(path) as draft:
            if suffix in (".txt", ".qza"):
                from .._export.qiime import write_ordination

                return write_ordination(
                    draft, suffix, self._own_map(), *self._variances(proportion)
                )
            heading, shown = self._heading(proportion, tests, preface, notes), self
            if suffix == ".html" and variables is None:
                with suppress(InputError):  # There is no further axis.
                    shown = self.with_axes(max(axes))
            tables = [own.with_taxa(taxonomy) for own in shown.tables(**contents).values()]
            if suffix == ".xlsx":
                from .._export.workbook import write_workbook

                return write_workbook(draft, heading, tables)
            from .report import choices_of, report_of

            choices = choices_of(shown, metadata, color, shape)
            report = report_of(shown, heading, tables, proportion, variables, choices, taxonomy)
            return report.write(draft, axes, palette)

    def methods_text(self, proportion: Share | None = None, *, preface: str = "") -> str:
        """How the map was made and how much it shows, for the methods section of a paper.

        Parameters
        ----------
        proportion
            The share that it gives, as in `pcoa`.
        preface
            How the data were prepared, which comes first.

        Returns
        -------
        str

        Examples
        --------
        >>> table = ordinate.read_table("examples/decathlon.csv")
        >>> fit = ordinate.pca(table, 3, supplementary=["Rank", "Points", "Competition"])
        >>> fit.methods_text().split(". ")[1]
        'The first two axes account for 32.7% and 17.4% of the total inertia.'
        """
        check_share(proportion)
        made = f"{self._how_made()} was computed with ordinate {build_info()['version']}."
        return f"{preface} {made} {self._how_good(proportion)}".strip()

    def with_axes(self, count: int) -> Self:
        """The result with more axes, if it can find them, as a constrained one can. Plots call it.

        Parameters
        ----------
        count
            The least that are wanted.

        Returns
        -------
        Ordination
        """
        return self

    def axis_titles(self, proportion: Share | None = None) -> list[str]:
        """The titles that a plot gives the axes.

        Parameters
        ----------
        proportion
            The share that they show, as in `pcoa`.

        Returns
        -------
        list of str
        """
        return self._names()

    def notes(self, proportion: Share | None = None) -> list[Note]:
        """What a reader of the map needs to be told.

        Parameters
        ----------
        proportion
            The share that is shown, as in `pcoa`.

        Returns
        -------
        list of ordinate.display.Note
        """
        return []

    def scree_bars(self, proportion: Share | None = None) -> Scree | None:
        """What a scree plot shows.

        Parameters
        ----------
        proportion
            The share that it shows, as in `pcoa`.

        Returns
        -------
        ordinate.display.Scree or None
            None for a map that has no eigenvalues.
        """
        return None

    def arrow_sets(self, variables: Added = None) -> list[Arrows]:
        """What a biplot or a correlation circle draws as arrows.

        Parameters
        ----------
        variables
            As for `write`. They follow the result's own.

        Returns
        -------
        list of ordinate.display.Arrows
        """
        sets = self._own_arrows()
        kind = "supplementary variable" if sets else ""
        if isinstance(variables, EnvfitResult):
            tips = np.full((len(variables.r2), self.coordinates.shape[1]), np.nan)
            tips[:, np.subtract(variables.axes, 1)] = (
                variables.arrows * variables.r2[:, None] ** 0.5
            )
            return [*sets, Arrows(kind, variables.variables, tips, tips)]
        if isinstance(variables, Variables):
            # A column in large units would dwarf the others.
            return [*sets, variables._arrows(kind, in_units=False)]
        if variables is not None and not isinstance(variables, Species):
            raise TypeError(
                "variables must come from project_variables, envfit or species_scores, got "
                + type(variables).__name__
            )
        return sets

    def marks(self, variables: Added = None) -> list[Marks]:
        """The categories, supplementary rows and species that a map draws.

        Parameters
        ----------
        variables
            As for `write`. Of species, the most abundant come first.

        Returns
        -------
        list of ordinate.display.Marks
        """
        found = self._own_marks()
        if isinstance(variables, EnvfitResult) and (groups := variables.centroids):
            found.append(Marks("category", groups.labels, groups.coordinates))
        if isinstance(variables, Species):
            order = np.argsort(-variables.totals, kind="stable")[: (variables.totals > 0).sum()]
            names = [variables.labels[j] if variables.labels else j for j in order.tolist()]
            found.append(Marks("species", names, variables.coordinates[order]))
        return [marks for marks in found if len(marks.coordinates)]

    def colouring(self, color: Any, axes: Sequence[int] = (1, 2)) -> Colouring | None:
        """One column, in the order of the map's rows.

        Parameters
        ----------
        color
            As for `plot.individuals`.
        axes
            Those whose cos² are added up, if `color` is "cos2".

        Returns
        -------
        ordinate.display.Colouring or None
            None if `color` is.
        """
        if color is None:
            return None
        if isinstance(color, str):
            if own := next((own for own in self._own_colourings() if own.title == color), None):
                return own
            if color != "cos2" or not hasattr(self, "cos2"):
                raise ValueError(
                    "color must be a column of values, the name of a supplementary one, or "
                    f'"cos2" of a PCA or PCoA, got {color!r}'
                )
            return Colouring("cos²", self.cos2[:, np.subtract(axes, 1)].sum(axis=1), None)
        columns = self.colourings(color)
        if len(columns) != 1:
            raise ValueError(f"a colour or a shape must be one column, got {len(columns)}")
        return columns[0]._replace(title=str(getattr(color, "name", None) or ""))

    def colourings(self, columns: object) -> list[Colouring]:
        """Each column of a table, in the order of the map's rows.

        Parameters
        ----------
        columns
            Matched by label. Rows that it lacks have no value, and are named in a warning.

        Returns
        -------
        list of ordinate.display.Colouring
        """
        table = as_table(columns, vector_is_column=True)
        # A default index is no choice of labels, so one that lacks rows is just too short.
        if self.labels and table.rows and not isinstance(table.rows, range):
            rows: Any = positions_or_gaps(self.labels, table.rows, "table's index")
        else:
            refuse_unused_labels(self.labels, table, "table", "put it in the order of the map")
            rows = self._own_rows(columns, None).rows
        is_absent = np.less(rows or 0, 0)
        present = rows and np.where(is_absent, max(rows), rows).tolist()
        found = []
        for j in range(table.shape[1]):
            if table.is_quantity(j) and not table.is_categorical(j):
                values = np.where(is_absent, np.nan, table.dense(present, [j])[:, 0])
                found.append(Colouring(str(table.name(j)), values, None))
            else:
                names, places = table.groups(j, present)
                places = np.where(is_absent, -1, places)
                found.append(Colouring(str(table.name(j)), places, list(map(str, names))))
        return found

    @abstractmethod
    def _summary(self, proportion: Share | None = None) -> Summary: ...

    @abstractmethod
    def _how_made(self) -> str:
        """The subject of a sentence."""

    @abstractmethod
    def _how_good(self, proportion: Share | None) -> str: ...

    def _by_axis(self) -> dict[str, Labels | None]:
        return {"coordinates": self.labels}

    def _tables(self, proportion: Share | None) -> Iterator[LabelledTable]:
        """Each is worked out when it is reached."""
        return self._axis_tables()

    def _with_added(
        self, proportion: Share | None, variables: Added, tests: Iterable[Tabulated]
    ) -> Iterator[LabelledTable]:
        check_share(proportion)
        yield from (table for table in self._tables(proportion) if table.values.size)
        tests = list(tests)
        if isinstance(variables, Species):
            yield from variables._axis_tables("species", "Species")
        elif isinstance(variables, Variables):
            yield from variables._axis_tables("projected", "Projected variables")
        elif variables is not None and variables not in tests:
            tests.append(variables)
        names: list[str] = []
        for table in (table for test in tests for table in test._tables()):
            names.append(table.name)
            count = names.count(table.name)
            yield table if count == 1 else table._replace(name=f"{table.name}_{count}")

    def _own_arrows(self) -> list[Arrows]:
        return []

    def _own_marks(self) -> list[Marks]:
        return []

    def _own_colourings(self) -> list[Colouring]:
        return []

    def _own_map(self) -> LabelledTable:
        return LabelledTable("coordinates", "", self.labels, self._names(), self.coordinates)

    def _map(self) -> LabelledTable:
        """With any supplementary rows at its end."""
        return self._own_map()

    def _heading(
        self,
        proportion: Share | None,
        tests: Sequence[Tabulated],
        preface: str,
        notes: Iterable[str],
    ) -> list[str]:
        """The title, the methods, and then any notes."""
        lines = [notes] if isinstance(notes, str) else list(notes)
        if self._source and not lines:
            lines = [f"Read from {os.path.basename(self._source)}"]
        lines += [note.text for note in self.notes(proportion)]
        lines += [line for t in tests if isinstance(t, PermutationTest) for line in t.captions()]
        methods = self.methods_text(proportion, preface=preface)
        return [self._summary(proportion).title, methods, *lines]

    def _variances(self, proportion: Share | None) -> tuple[Floats, Floats | None]:
        """Each axis's eigenvalue and share. Without eigenvalues, its sum of squares stands in."""
        squares = (self.coordinates**2).sum(axis=0)
        return squares, squares / squares.sum()

    def _own_rows(self, data: object, labels: Iterable[Hashable] | None) -> Part:
        table = as_table(data, labels, vector_is_column=True)
        rows = matching(self.labels, table.rows, "table's index")
        if rows is None and table.shape[0] != len(self.coordinates):
            raise ValueError(
                f"the table must have the fit's {len(self.coordinates)} rows, got {table.shape[0]}"
            )
        return Part(table, rows)


def _named(tables: Iterable[LabelledTable], name: Any, option: str = "table") -> LabelledTable:
    names = []
    for table in tables:
        if table.name == name:
            return table
        names.append(table.name)
    known = some_of(list(map(repr, names)), 40) + near_match([name], names)
    raise OptionError(f"cannot be {name!r}: it must be one of {known}", option)
