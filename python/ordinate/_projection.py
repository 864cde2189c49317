"""Places new rows on a Euclidean or Hellinger PCoA, with no distances and no fitted table."""

from typing import NamedTuple

import numpy as np

from . import _backend
from ._arrays import Floats
from ._errors import naming_cells
from ._features import Features
from ._options import Execution


class Projection(NamedTuple):
    heading: Features  # The fitted table, without its rows.
    loadings: Floats
    mean: Floats

    def place(self, data: object, running: Execution) -> Floats:
        _, new = self.heading.beside(data)
        # Features that the fit never saw count in a row's total, but lie off all its axes.
        unseen = new.shape[1] - len(self.mean)
        loadings = np.asfortranarray(
            np.pad(self.loadings, ((0, unseen), (0, 0))) if unseen else self.loadings
        )
        mean = np.pad(self.mean, (0, unseen)) if unseen else self.mean
        transform = _backend.core.linear_transform
        return naming_cells(
            new.rows, new.columns, transform, new.numbers, new.metric, loadings, mean, running
        )
