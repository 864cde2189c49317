"""What a map is coloured by, and in which colours. Plots and the report share it."""

from typing import Any, NamedTuple

import numpy as np

from ._arrays import Array
from ._ordination import Ordination

# Okabe and Ito's colours, which stay distinct with any common form of colour blindness.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
NO_VALUE = "#BBBBBB"


class Colouring(NamedTuple):
    title: str
    values: Array  # Numbers, or each row's place in `groups`: -1 if it has none.
    groups: list[str] | None


def colouring(result: Ordination, color: Any, axes: list[int]) -> Colouring | None:
    """From "cos2", or one value for each row, matched by label if it has labels."""
    if color is None:
        return None
    if isinstance(color, str):
        if color != "cos2" or not hasattr(result, "cos2"):
            raise ValueError(
                f'color must be a column of values, or "cos2" of a PCA or PCoA, got {color!r}'
            )
        return Colouring("cos²", result.cos2[:, axes].sum(axis=1), None)
    table, rows, _ = result._own_rows(color, None)
    if table.shape[1] != 1:
        raise ValueError(f"color must be one column, got {table.shape[1]}")
    title = str(getattr(color, "name", None) or "")
    if table.is_quantity(0):
        return Colouring(title, np.asarray(table.dense(rows), float)[:, 0], None)
    names, numbers = table.groups(0, rows)
    return Colouring(title, numbers, list(map(str, names)))
