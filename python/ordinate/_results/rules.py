"""What each rule for the number of axes keeps."""

from collections.abc import Iterator
from dataclasses import dataclass

from .._input.arrays import Array, Floats
from .._input.labels import Labels
from .._options import Rule
from ..display import PALETTE, LabelledTable, Summary
from .tabulated import Tabulated, table_of


@dataclass(frozen=True, eq=False, repr=False)
class RuleComparison(Tabulated):
    """From `compare_rules`. It is `Tabulated`.

    Attributes
    ----------
    rules, n_components
        How many axes each rule keeps.
    proportion
        Their share of the positive eigenvalues.
    threshold
        That of the rule "variance".

    Examples
    --------
    >>> events = ordinate.read_table("examples/decathlon.csv").iloc[:, :10]
    >>> ordinate.compare_rules(ordinate.pca(events)).rules[:2]
    ('variance', 'kaiser')
    """

    _NAME = "rules"

    rules: tuple[Rule, ...]
    n_components: Array
    proportion: Floats
    threshold: float

    def names(self) -> list[str]:
        """The rules, in words.

        Returns
        -------
        list of str
        """
        spelt = {"variance": f"{100 * self.threshold:g}% of variance", "mle": "Minka"}
        return [spelt.get(rule) or rule.replace("-", " ").capitalize() for rule in self.rules]

    def summary(self) -> Summary:
        summary = Summary(self._title())
        rows = zip(self.names(), self.n_components, self.proportion, strict=True)
        cells = [[name, str(count), f"{share:.1%}"] for name, count, share in rows]
        summary.add_grid(["rule", "axes", "explained"], cells, len(cells))
        return summary

    def _title(self) -> str:
        return "How many axes each rule keeps"

    def _table(self) -> tuple[str, Labels, dict[str, Array]]:
        return (
            "rule",
            self.rules,
            {"n_components": self.n_components, "proportion": self.proportion},
        )

    def _tables(self) -> Iterator[LabelledTable]:
        columns = {"axes": self.n_components, "explained": self.proportion}
        yield table_of(self._NAME, self._title(), "rule", self.names(), columns, ["explained"])

    def _cuts(self) -> list[tuple[int, str, str]]:
        names: dict[int, list[str]] = {}
        for count, name in zip(self.n_components.tolist(), self.names(), strict=True):
            names.setdefault(count, []).append(name)
        coloured = zip(sorted(names), [*PALETTE[1:], "#808080"], strict=False)
        return [(count, ", ".join(names[count]), colour) for count, colour in coloured]
