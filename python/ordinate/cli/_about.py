"""The columns that describe the samples: those of the metadata, and any set aside from a table."""

from collections.abc import Callable, Sequence
from typing import Any

from ..io import Metadata, chosen, terms_of

_TESTED = "is not among the variables"
_ROLES = {
    "test": _TESTED,
    "groups": _TESTED,
    "strata": "gives the strata",
    "fold_by": "gives the folds",
    "weights": "gives the weights",
}


def as_categories(column: Any) -> Any:
    """Codes are read as floats, and named as they were written."""
    codes = column.astype("category").cat
    return codes.rename_categories(lambda c: int(c) if isinstance(c, float) and c % 1 == 0 else c)


class About:
    def __init__(self, options: dict[str, Any]) -> None:
        self.metadata = Metadata(options.get("metadata"))
        self.labels: Any = None
        self.in_table: list[Any] = []  # The names of all its columns.
        self.aside: dict[str, Callable[[], Any]] = {}
        self.used: list[Any] = []  # Those set aside for an option, and not just left out.
        self._options = options

    def names(self, specs: list[str] | None) -> list[Any]:
        known = [*self.in_table, *self._in_metadata()]
        return list(dict.fromkeys(known[j] for j in chosen(specs or (), known)))

    def roles(self) -> dict[Any, str]:
        """The columns that the options test, predict, weigh by or permute within, with which."""
        options = self._options
        roles = {options[key]: role for key, role in _ROLES.items() if options.get(key)}
        roles |= dict.fromkeys(self.names(options.get("envfit")), _TESTED)
        roles |= dict.fromkeys(self.names(options.get("condition")), "is partialled out")
        if not options.get("other"):
            roles |= dict.fromkeys(self.names(options.get("y")), "is in y")
        if formula := options.get("formula"):
            own = self._in_metadata()
            known = list(dict.fromkeys([*own, *self.in_table]))
            terms = terms_of(formula, list(map(str, known)), range(len(own), len(known)))
            roles = {known[j]: _TESTED for term in terms for j in term} | roles
        return roles

    def column(self, name: str) -> Any:
        if name in self.aside:
            column = self.aside[name]()
        else:
            column = self.metadata.column(name, self.labels, self.in_table)
        is_declared = name in self.names(self._options.get("categorical"))
        is_declared |= name in column.attrs.get("categorical", ())
        return as_categories(column) if is_declared else column

    def weights(self, name: str | None, unused: Sequence[Any] = ()) -> Any:
        """The rows with the labels in `unused` need none."""
        if not name:
            return None
        column = self.column(name)
        if column.dtype.kind not in "fiu":
            raise ValueError(f"--weights needs numbers, and {name!r} does not hold them")
        column = column.mask(column.index.isin(unused), 1)
        for label, value in column[~(column >= 0)].items():
            raise ValueError(f"--weights must be 0 or more, but {name!r} of {label!r} is {value:g}")
        return column

    def frame(self, names: list[Any]) -> Any:
        import pandas as pd

        return pd.concat([self.column(name) for name in names], axis=1, join="inner")

    def design(self) -> Any:
        """Every column that the formula could mean."""
        return self.frame(list(dict.fromkeys([*self._in_metadata(), *self.roles()])))

    def every_column(self) -> Any:
        """Of the metadata, and those that left the table for an option. None if there are none."""
        names = [*self._in_metadata(), *self.used] if self.labels is not None else self.used
        return self.frame(list(dict.fromkeys(names))) if names else None

    def _in_metadata(self) -> list[Any]:
        return [] if self.metadata.frame is None else list(self.metadata.frame)
