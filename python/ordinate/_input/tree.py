"""The phylogeny that UniFrac needs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .._errors import InputError, some_of
from .._stored import Stored
from .arrays import Array, Floats
from .labels import Labels, near_match


@dataclass(frozen=True, eq=False, repr=False)
class Tree(Stored):
    """What `read_tree` returns. Node 0 is the root, and each node comes after its parent.

    Attributes
    ----------
    parents
        Each node's, with -1 for the root.
    lengths
        Of the branch above each node.
    names
        Only tips have one.
    features
        The names of the columns of a table that has none of its own.

    Examples
    --------
    >>> _ = (folder / "tree.nwk").write_text("(a:1,b:2);")
    >>> ordinate.read_tree(folder / "tree.nwk").lengths
    array([0., 1., 2.])
    """

    parents: Array
    lengths: Floats
    names: tuple[str, ...]
    features: Labels | None = None

    def __repr__(self) -> str:
        return f"<Tree of {sum(map(bool, self.names)):,} tips>"

    @staticmethod
    def _from_node(root: Any) -> Tree:
        """From scikit-bio's TreeNode."""
        nodes, parents = [root], [-1]
        for number, node in enumerate(nodes):  # The list grows: there is no recursion.
            nodes += node.children
            parents += [number] * len(node.children)
        names = tuple(
            "" if node.children or node.name is None else str(node.name) for node in nodes
        )
        lengths = np.array([root.length or 0, *(node.length for node in nodes[1:])], float)
        if faults := np.flatnonzero(~np.isfinite(lengths) | (lengths < 0)).tolist():
            node = nodes[faults[0]]
            tips = some_of([repr(tip.name) for tip in node.tips(include_self=True)], 3)
            length = "no length" if node.length is None else f"the length {node.length}"
            raise InputError(
                f"the branch above {tips} has {length}: UniFrac needs lengths of 0 or more, which "
                f"{len(faults):,} of the {len(nodes) - 1:,} branches lack"
            )
        return Tree(np.array(parents, np.intp), lengths, names)

    @cached_property
    def _tips(self) -> dict[str, int]:
        """The node of each name, or -1 if several have it."""
        tips: dict[str, int] = {}
        # Newick writes a space as an underscore, and readers differ on whether to turn it back.
        for names in self.names, [name.replace(" ", "_") for name in self.names]:
            own: dict[str, int] = {}
            for node, name in enumerate(names):
                own[name] = -1 if name in own else node
            tips = own | tips
        tips.pop("", None)
        return tips

    def _nodes_of(self, columns: Labels | None, count: int) -> Array:
        if self.features is not None and (columns is None or tuple(columns) == tuple(range(count))):
            columns = self.features
        if columns is None:
            raise InputError("UniFrac needs the names of the table's columns", "feature_names")
        if len(columns) != count:
            raise InputError(f"there are {len(columns):,} names of features for {count:,} columns")
        tips, names = self._tips, list(map(str, columns))
        nodes = [tips.get(name, tips.get(name.replace(" ", "_"))) for name in names]
        if missing := [name for name, node in zip(names, nodes, strict=True) if node is None]:
            raise InputError(
                f"the tree lacks {len(missing):,} of the {count:,} features: "
                + some_of(list(map(repr, missing)))
                + near_match(missing, list(tips)),
                "feature_names" if missing == list(map(str, range(count))) else "",
            )
        if -1 in nodes:
            raise InputError(f"the tree has several tips named {names[nodes.index(-1)]!r}")
        return np.array(nodes, np.intp)
