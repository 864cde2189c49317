"""Exceptions and warnings. Each has a kind, whose advice an interface words in its own way."""

import warnings
from collections.abc import Callable, Hashable, Sequence
from typing import Any

# Gets "name", "name=" for any value of the option, or "name=value".
type Spelling = Callable[[str], str]

_OR_DROP = ". When a file is read, {drop=} leaves a column out, and {labels=} takes it for labels"
_ADVICE = {
    "": "",
    "all_eigenvalues": ": pass {spectrum=all}",
    "categorical": "; mend the cell, or declare the column {categorical}",
    "clip_negative": "; when a file is read, {clip_negative=True} sets those to 0",
    "condition": ": dbrda and rda take {condition=}, and permanova tests each term after those "
    "before it",
    "convert_input": "; if these are similarities, pass {similarity=}, and if this is a table of "
    "observations, {metric=}",
    "correction": "; {correction=lingoes} or {correction=cailliez} mends that",
    "drop": "; {drop=} leaves it out",
    "drop_empty": ", as {drop_empty=True} does when a file is read",
    "drop_gaps": ": mend it, or leave out the sample with {drop=}",
    "feature_names": ": name the columns, or give their names with the tree, as {features=}",
    "fewer_axes": ": ask for a few axes with {n_components}, and not for the whole spectrum",
    "fill_missing": ": a PCA fitted with {missing=iterative} predicts it from the rest of its row, "
    "and with {missing=mean} fills in its column's mean; when a file is read, {blank_is_zero=True} "
    "takes an empty cell for 0",
    "fill_blanks": ': only the "gower" and "nan_euclidean" metrics accept that'
    "; when a file is read, {blank_is_zero=True} takes an empty cell for 0",
    "gower": "; only {metric=gower} accepts text" + _OR_DROP,
    "groups": "; {categorical=} makes them groups",
    "header": ": pass {header=True} or {header=False}",
    "labels": "; {labels=} picks another column for the labels, or with 0 none",
    "imputed": ": pass {missing=iterative}",
    "label_column": "; if it holds the labels, pass its name as {labels=}, and if this is a table "
    "of observations, pass {metric=}",
    "lowest_eigenvalue": ": pass {spectrum=ends}",
    "max_iter": ": raise {max_iter}",
    "mend_design": ": mend it, or leave out the object",
    "more_axes": ": raise {n_components}",
    "needs_mean": ": pass the covariances, and the columns' means as {mean=}",
    "needs_metric": "; a table of observations needs {metric=}",
    "needs_tree": ": pass {tree=}",
    "no_covariance": "; a table of observations needs no {covariance}",
    "no_metric": ": give it to pcoa or mds as it is, without {metric=}",
    "one_conversion": ": give either {metric=}, for a table, or {similarity=}, for a square matrix",
    "other_shares": ". {spectrum=all} gives shares of the positive eigenvalues, and "
    "{proportion=trace} these.",
    "percent": ": pass {similarity=percent} for identities, or {similarity=none} for distances",
    "percentages": '; if these are percentages, divide by 100 or use "percent"',
    "rarefy": "; {rarefy=} evens out the depths",
    "second_header": "; {header=True} takes it for data",
    "sheet": "; {sheet=} picks another",
    "supplementary": "; to use it as categories, name it in {supplementary=}" + _OR_DROP,
    "symmetrize": "; when a file is read, {symmetrize=True} takes the mean of both directions",
    "transpose": "; pass {transpose=True} to confirm that, or {transpose=False} to keep its rows",
    "value_column": ": leave out the other columns with {drop=}",
}


def as_keyword(option: str) -> str:
    name, _, value = option.partition("=")
    return f'{name}="{value}"' if value not in ("", "True", "False") else option


def advice(kind: str, spell: Spelling = as_keyword) -> str:
    text, *fields = _ADVICE[kind].replace("}", "{").split("{")
    return text + "".join(spell(a) + b for a, b in zip(fields[::2], fields[1::2], strict=True))


class Advised(Exception):
    """An error or warning whose `kind` may name the options that mend it."""

    row: Hashable = None  # The label of the row at fault, if there is one.

    def __init__(self, problem: str = "", kind: str = "", *details: Any) -> None:
        super().__init__(problem, kind, *details)
        self.problem, self.kind = problem, kind

    def worded(self, spell: Spelling) -> str:
        """The message, with each option as an interface writes it.

        Parameters
        ----------
        spell
            Gets "name", "name=" for any value of the option, or "name=value".

        Returns
        -------
        str
        """
        return self.problem + advice(self.kind, spell)

    def __str__(self) -> str:
        return self.worded(as_keyword)


class InputError(Advised, ValueError):
    """A ValueError for input that cannot be analysed as it is.

    Attributes
    ----------
    problem, kind
        What is wrong, and the name of any advice that follows it in the message.

    Examples
    --------
    >>> ordinate.pcoa([[1, 2, 3], [4, 5, 6]])
    Traceback (most recent call last):
    ordinate.InputError: the matrix must be square, got 2 x 3; a table of observations needs metric=
    """


def too_large(problem: str, kind: str) -> MemoryError:
    """For the core: Python's own error, which can be worded as ours are."""
    advised = Advised(problem, kind)
    error = MemoryError(str(advised))
    error.worded = advised.worded  # type: ignore[attr-defined]
    return error


class OptionError(InputError):
    """An option that is out of range. Its `kind` is the option's name."""

    def worded(self, spell: Spelling) -> str:
        return f"{spell(self.kind)} {self.problem}"


class TextColumnError(InputError):
    """A column that should hold quantities does not."""


class CellError(InputError):
    """An `InputError` for a bad value.

    Attributes
    ----------
    row, column
        Their labels, or else positions. A fault of whole rows has no column.
    rows
        All those that have the fault.

    Examples
    --------
    >>> ordinate.pca([[1, 2], [3, np.inf], [5, 7]])
    Traceback (most recent call last):
    ordinate.CellError: cell (1, 1) is infinite
    """

    def __init__(self, problem: str, kind: str, rows: Sequence[Any], column: Any) -> None:
        super().__init__(problem, kind, rows, column)
        self.rows, self.row, self.column = rows, rows[0], column

    def worded(self, spell: Spelling) -> str:
        place = f"row {self.row!r}" if self.column is None else f"cell {self.row, self.column}"
        return f"{place} {super().worded(spell)}{all_such('rows', self.rows)}"

    def named(self, rows: Sequence[Any] | None, columns: Sequence[Any] | None) -> CellError:
        """The same error, with labels for its positions.

        Parameters
        ----------
        rows, columns
            The labels of all of them, or None.

        Returns
        -------
        CellError
        """
        column = columns[self.column] if columns and self.column is not None else self.column
        return CellError(
            self.problem, self.kind, [rows[i] for i in self.rows] if rows else self.rows, column
        )


class FileError(InputError):
    """An `InputError` for a file that is broken or ambiguous.

    Attributes
    ----------
    path, line
        The line is counted from 1, and None if the fault is in no one line.

    Examples
    --------
    >>> ordinate.read_table("examples/decathlon.csv", drop="Height")
    Traceback (most recent call last):
    ordinate.FileError: examples/decathlon.csv: there is no column or row 'Height', but: ...
    """

    def __init__(
        self, problem: str, line: int | None = None, path: str = "", kind: str = ""
    ) -> None:
        super().__init__(problem, kind)
        self.args, self.line, self.path = (problem,), line, path

    def worded(self, spell: Spelling) -> str:
        return f"{self.path}{f', line {self.line}' if self.line else ''}: {super().worded(spell)}"


class DisconnectedError(ValueError):
    """From the core, with the number of each object's group."""


class ConvergenceError(RuntimeError):
    """The Krylov solver could not reach the accuracy asked of it, and the dense one does not fit.

    Examples
    --------
    >>> issubclass(ordinate.ConvergenceError, RuntimeError)
    True
    """


class OrdinateWarning(Advised, UserWarning):
    """The base of every warning that ordinate gives.

    Attributes
    ----------
    problem, kind
        As for `InputError`.

    Examples
    --------
    >>> with warnings.catch_warnings(action="ignore", category=ordinate.OrdinateWarning):
    ...     fit = ordinate.pca([[1, 5], [2, 5], [4, 5]])  # A column is constant.
    """


class NegativeEigenvalueWarning(OrdinateWarning):
    """The distances are so far from Euclidean that the first plane misleads.

    Examples
    --------
    >>> with warnings.catch_warnings(action="error"):
    ...     ordinate.pcoa([1, 9, 1])
    Traceback (most recent call last):
    ordinate.NegativeEigenvalueWarning: a negative eigenvalue is at least as large...
    """


class EmptyAxesWarning(OrdinateWarning):
    """More axes were asked for than have a positive eigenvalue.

    Examples
    --------
    >>> with warnings.catch_warnings(action="error"):
    ...     ordinate.pcoa([1, 3, 2], 2)
    Traceback (most recent call last):
    ordinate.EmptyAxesWarning: only 1 of the 2 axes...
    """


class DroppedRowsWarning(OrdinateWarning):
    """`prepare` left out some rows.

    Attributes
    ----------
    rows
        Their labels, or else positions.

    Examples
    --------
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     kept = ordinate.prepare([[9, 9], [0, 1]], min_total=5)
    >>> caught[0].message.rows
    (1,)
    """

    def __init__(self, problem: str, kind: str, rows: Sequence[Hashable]) -> None:
        super().__init__(problem, kind, rows)
        self.rows = rows


class ConvergenceWarning(OrdinateWarning):
    """An MDS, or the filling of missing values, stopped before it had converged.

    Examples
    --------
    >>> roads = ordinate.read_distances("examples/eurodist.csv")
    >>> with warnings.catch_warnings(action="error"):
    ...     ordinate.mds(roads, max_iter=1)
    Traceback (most recent call last):
    ordinate.ConvergenceWarning: MDS stopped after 1 iterations...
    """


class SeparateGroupsWarning(OrdinateWarning):
    """Groups of objects are so far apart that an ordinal map alone would shrink them to points.

    Examples
    --------
    >>> counts = np.kron(np.eye(2), np.random.default_rng(0).poisson(5, (10, 8)))
    >>> with warnings.catch_warnings(action="error"):
    ...     ordinate.mds(counts, kind="ordinal", metric="braycurtis")
    Traceback (most recent call last):
    ordinate.SeparateGroupsWarning: 2 groups share too little...
    """


def some_of(names: Sequence[str], most: int = 10) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def all_such(what: str, labels: Sequence[Hashable]) -> str:
    """The end of a message about the first of these, if there are more."""
    if len(labels) < 2:
        return ""
    return f"; there are {len(labels):,} such {what}: {some_of(list(map(repr, labels)))}"


def named_groups(numbers: Sequence[int], labels: Sequence[Hashable] | None) -> list[str]:
    """Given each object's group. The smallest come first."""
    groups: dict[int, list[str]] = {}
    for position, number in enumerate(numbers):
        groups.setdefault(number, []).append(repr(labels[position] if labels else position))
    return [f"[{some_of(group)}]" for group in sorted(groups.values(), key=len)]


def naming_cells[T](
    rows: Sequence[Hashable] | None,
    columns: Sequence[Hashable] | None,
    function: Callable[..., T],
    *arguments: Any,
) -> T:
    """Calls a function of the core, which knows the input's cells only by their positions."""
    try:
        return function(*arguments)
    except CellError as error:
        raise error.named(rows, columns) from None
    except DisconnectedError as error:
        groups = named_groups(error.args[0], rows)
        problem = f"the observed pairs fall into {len(groups)} disconnected groups"
        raise InputError(f"{problem}: {some_of(groups)}") from None


def computed[T](value: T | None, field: str, kind: str) -> T:
    if value is None:
        raise InputError(f"{field} was not computed", kind)
    return value


def warn_of_empty_axes(
    real: int, asked: int, depth: int = 1, what: str = "a positive eigenvalue"
) -> None:
    if real < asked:
        warnings.warn(
            f"only {real} of the {asked} axes asked for {'has' if real == 1 else 'have'} "
            f"{what}; the others have coordinates of 0",
            EmptyAxesWarning,
            stacklevel=2 + depth,
        )
