"""How a method gets its distances: as they are, from similarities, or from a table's rows."""

from dataclasses import dataclass
from typing import Any

from .._arguments import as_distances, as_features
from .._backend import core
from .._errors import InputError, OptionError
from .._input.design import Objects, shared_labels
from .._input.distances import Distances, similarity_of
from .._input.features import Features
from .._input.labels import Labels
from .._metric import Metric
from .._options import Execution, facts_of, member, real_number
from ..io import read_tree


@dataclass(slots=True)
class Measuring:
    """A method's arguments of these names. `whole_for` names one that cannot use Dask."""

    data: Any
    metric: Metric | None
    tree: Any
    pseudocount: float
    similarity: Any
    labels: Any
    whole_for: str = ""
    _read: Any = None

    def __post_init__(self) -> None:
        self.similarity = similarity_of(self.data, self.similarity)
        if self.metric is not None and self.similarity is not None:
            raise InputError("the input cannot be both", "one_conversion")
        if _takes_tree(self.metric) != (self.tree is not None):
            if self.tree is None:
                raise InputError("UniFrac needs the phylogeny of the features", "needs_tree")
            raise OptionError("is only for the UniFrac metrics", "tree")
        if self.pseudocount != 1 and self.metric != "aitchison":
            raise OptionError("is only for Aitchison's distance", "pseudocount")

    @staticmethod
    def of_pair(sides: tuple[Any, Any], metric: Any, tree: Any, added: float) -> list[Measuring]:
        """With one metric or two. An option goes to the sides that take it, or else is refused."""
        metrics = metric if isinstance(metric, tuple | list) else (metric, metric)
        if len(metrics) != 2:
            raise OptionError(f"must be a name or a pair of them, got {metric!r}", "metric")
        has_tree = any(map(_takes_tree, metrics))
        return [
            Measuring(
                side,
                own,
                tree if _takes_tree(own) or not has_tree else None,
                added if own == "aitchison" or "aitchison" not in metrics else 1,
                None,
                None,
                "mantel",
            )
            for side, own in zip(sides, metrics, strict=True)
        ]

    @property
    def conversion(self) -> core.Similarity:
        return member(core.Similarity, "similarity", self.similarity)

    def read(self) -> Distances | Features:
        if self._read is None and self.metric is None:
            self._read = as_distances(self.data, self.labels, whole_for=self.whole_for)
        elif self._read is None and self.metric is not None:
            found = as_features(self.data, self.metric, self.labels, whole_for=self.whole_for)
            self._read = self.applied_to(found)
        return self._read  # type: ignore[no-any-return]

    def applied_to(self, features: Features) -> Features:
        if self.pseudocount != 1:
            return features._replace(pseudocount=real_number(self.pseudocount, "pseudocount"))
        return features if self.tree is None else features.with_tree(read_tree(self.tree))

    def names(self) -> Labels | None:
        return found.checked_rows() if isinstance(found := self.read(), Features) else found.labels

    def objects(self, design: object = None) -> Objects:
        """Known before any distance is measured, so that a fault in the other arguments is too."""
        self.labels, column = shared_labels(self.labels, self.data, design)
        found = self.read()
        size = found.shape[0] if isinstance(found, Features) else found.size
        return Objects(self.names(), size, column)

    def values(self, running: Execution, options: Any = None) -> Any:
        """Any options of the core's method are checked first."""
        found = self.read()
        return (
            found.all_distances(options, running) if isinstance(found, Features) else found.values
        )


def _takes_tree(metric: Metric | None) -> bool:
    return metric is not None and facts_of(metric).takes_tree
