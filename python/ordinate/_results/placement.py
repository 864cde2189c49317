"""How a PCoA of a table places new rows."""

from typing import Any, NamedTuple

import numpy as np

from .._arguments import features_from
from .._backend import core
from .._errors import naming_cells
from .._input.arrays import Floats
from .._input.features import Features
from .._input.table import Numbers, Table
from .._input.tree import Tree
from .._options import Execution, member
from .._stored import Stored
from .saved_labels import from_saved, to_saved


class Placement(NamedTuple):
    """What a PCoA of a table keeps for new rows: the table, or its heading and a projection."""

    features: Features
    loadings: Any = None
    mean: Any = None

    def project(self, table: Table, running: Execution) -> Floats:
        new = self.features.beside(table)[1]
        loadings, mean = self.loadings, self.mean
        # Features that the fit never saw count in a row's total, but lie off all its axes.
        if unseen := new.shape[1] - len(mean):
            loadings, mean = np.pad(loadings, ((0, unseen), (0, 0))), np.pad(mean, (0, unseen))
        model = member(core.Metric, "metric", new.metric), np.asfortranarray(loadings), mean
        return naming_cells(
            new.rows, new.columns, core.linear_transform, new.numbers, *model, running
        )

    def saved(self) -> tuple[dict[str, Any], Numbers | None]:
        own = self.features
        named = None if own.label_column is None else [own.label_column]
        fields = to_saved("columns", own.columns) | to_saved("label_column", named)
        fields["metric"] = member(core.Metric, "metric", own.metric)
        if self.loadings is not None:
            return fields | {"loadings": np.asfortranarray(self.loadings), "mean": self.mean}, None
        scales = own.scales or {}
        ranks = {column: scale for column, scale in scales.items() if scale != "time"}
        levels = [(j, level) for j, known in (own.codes | ranks).items() for level in known]
        fields |= to_saved("levels", [level for _, level in levels]) | {
            "level_columns": [column for column, _ in levels],
            "categorical": list(own.codes),
            "ranked": list(ranks),
            "times": list(scales.keys() - ranks.keys()),
            "column_epsilons": own.epsilons,
            "pseudocount": own.pseudocount,
        }
        if tree := own.tree:
            fields |= {
                "tree_parents": tree.parents.tolist(),
                "tree_lengths": tree.lengths,
                "tree_nodes": np.asarray(own.nodes).tolist(),
                "tree_names.names": list(map(str.encode, tree.names)),
            }
        return fields, own.gathered()

    @staticmethod
    def loaded(saved: dict[str, Any]) -> Placement:
        metric, columns = saved["metric"].name, from_saved("columns", saved)
        (label_column,) = from_saved("label_column", saved) or [None]
        if p := len(saved["mean"]):
            heading = Features(metric, np.empty((0, p)), (0, p), None, columns, {}, label_column)
            return Placement(heading, saved["loadings"].reshape(p, -1, order="F"), saved["mean"])
        codes: Any = {column: {} for column in saved["categorical"].tolist()}
        ranks: Any = {column: {} for column in saved["ranked"].tolist()}
        levels = codes | ranks
        for column, level in zip(
            saved["level_columns"].tolist(), from_saved("levels", saved) or (), strict=True
        ):
            levels[column][level] = len(levels[column])
        numbers = _table(saved)
        features = Features(
            metric,
            numbers,
            (saved["table.rows"], saved["table.cols"]),
            from_saved("objects", saved),
            columns,
            codes,
            label_column,
            ranks | dict.fromkeys(saved["times"].tolist(), "time"),
            saved["column_epsilons"] if len(saved["column_epsilons"]) else None,
            saved["extremes"].reshape(2, -1, order="F") if len(saved["extremes"]) else None,
            saved["pseudocount"],
        )
        if len(saved["tree_parents"]):
            tree = Tree(
                saved["tree_parents"], saved["tree_lengths"], tuple(saved["tree_names.names"])
            )
            features = features._replace(tree=tree, nodes=saved["tree_nodes"])
        return Placement(features)


def _table(saved: dict[str, Any]) -> Any:
    values = saved["table.values"].view(saved["table.type"].name)
    shape, by_rows = (saved["table.rows"], saved["table.cols"]), saved["table.by_rows"]
    if not len(saved["table.starts"]):
        return values.reshape(shape, order="C" if by_rows else "F")
    from scipy.sparse import csc_array, csr_array

    arrays = values, saved["table.indices"], saved["table.starts"]
    return (csr_array if by_rows else csc_array)(arrays, shape)


class StoredWithPlacement(Stored):
    """Its pickle holds the placement as dictionaries."""

    _placement: Placement | None

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        if kept := self._placement:
            state["_placement"] = kept._asdict() | {"features": kept.features._asdict()}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if kept := state.get("_placement"):
            state["_placement"] = Placement(**kept | {"features": features_from(kept["features"])})
        super().__setstate__(state)
