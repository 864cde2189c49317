"""What a fit needs to place new rows, with nothing else."""

from abc import ABC, abstractmethod
from typing import Any

from .._arguments import place_rows
from .._backend import core
from .._export.files import File, check_output
from .._input.arrays import Array, Floats, float_type
from .._input.table import Numbers, Table
from .._options import Execution, Progress, execution
from .._stored import Stored


class Placing(ABC):
    """The methods that a result shares with its model."""

    _source: str | None = None

    def transform(
        self,
        new: object,
        *,
        dtype: Any = None,
        out: Array | None = None,
        n_threads: int | None = None,
        progress: Progress = None,
    ) -> Floats:
        """Places new rows of a table, or new objects by their distances to the fitted ones.

        Parameters
        ----------
        new
            Of the kind that was fitted: a table, distances or similarities. A frame's columns are
            matched by label, and others ignored.
        dtype
            float64 or float32, and by default that of the coordinates.
        out
            An array in C order, which takes the result and sets its type.
        n_threads, progress
            As for `pcoa`.

        Returns
        -------
        numpy.ndarray
            A row for each. One row as a vector gives a vector.

        Examples
        --------
        >>> fit = ordinate.pcoa([1, 3, 2])  # Points at 0, 1 and 3, and then one at 2.
        >>> 3 * fit.transform([2, 1, 1])
        array([2.])
        """
        model = self._model
        if (
            dtype is None
            and out is None
            and progress is None
            and (
                n_threads is None or (type(n_threads) is int and (n_threads > 0 or n_threads == -1))
            )
            and (one := model._place_one(new)) is not None
        ):
            return one  # type: ignore[no-any-return]
        dtype = float_type(model.dtype if dtype is None else dtype, out)
        return place_rows(model, new, dtype, out, execution(n_threads, progress))

    def save_model(self, path: File) -> None:
        """Writes what `transform` needs, for `ordinate.load_model` or for C++.

        That of a PCA or a regression holds nothing of the fitted rows. A PCoA's holds their labels
        and coordinates, and with `metric=` the table too, unless that is "euclidean" or "hellinger"
        without a correction.

        Parameters
        ----------
        path
            The file appears whole or not at all, and never replaces the input.
        """
        check_output(path, [self._source], suffixes=None)
        core.save_model(*self._model._saved(), path)

    @property
    @abstractmethod
    def _model(self) -> Model: ...


class Model(Placing, Stored):
    eigenvalues: Floats
    dtype: Any

    @property
    def _model(self) -> Model:
        return self

    @property
    @abstractmethod
    def _place_one(self) -> Any:
        """The core's quick way for one plain row, which gives None for anything else."""

    @abstractmethod
    def _place(self, table: Table, out: Array, running: Execution) -> None: ...

    @abstractmethod
    def _saved(self) -> tuple[dict[str, Any], Numbers | None]:
        """The fields of the core's Model, and its table."""

    @property
    def _is_remote(self) -> bool:
        return False
