"""The files that hold a distance matrix."""

from typing import TextIO

import numpy as np

from .._backend import core
from .._input.distance_array import among
from .._input.distances import Distances
from .._options import Execution
from ..display import label_text
from .files import text_file
from .tables import delimiter_for, guarded, plain_label

DISTANCE_SUFFIXES = (".tsv", ".csv", ".npy", ".qza")
_CELLS_AT_A_TIME = 1 << 20


def write_distance_file(path: str, suffix: str, distances: Distances, running: Execution) -> None:
    labels = [label_text(label) for label in distances.labels or range(distances.size)]
    for label in labels if suffix != ".npy" else ():
        if not label.strip() or (suffix == ".qza" and label.startswith('"')):
            raise ValueError(f"the label {label!r} could not be read back from a {suffix} file")
    if suffix == ".npy":
        with open(path, "wb") as binary:
            np.save(binary, distances.values)
            if distances.labels:
                np.save(binary, np.array(labels))
    elif suffix == ".qza":
        from .qiime import artifact

        # scikit-bio takes only whole matrices that are symmetric to the last bit.
        distances.apply(core.check_distances, running)
        if distances.values.ndim == 2:
            distances = distances._replace(values=among(distances.values, range(distances.size)))
        with artifact(path, "DistanceMatrix") as file:
            _write_square(file, distances, list(map(plain_label, labels)), "\t", running)
    else:
        delimiter = delimiter_for(suffix)
        cells = [_quoted(guarded(label), delimiter) for label in labels]
        with text_file(path) as file:
            _write_square(file, distances, cells, delimiter, running)


def _quoted(label: str, delimiter: str) -> str:
    import csv
    import io

    cell = io.StringIO()
    csv.writer(cell, delimiter=delimiter).writerow([label])
    return cell.getvalue().removesuffix("\r\n")


def _write_square(
    file: TextIO, distances: Distances, labels: list[str], delimiter: str, running: Execution
) -> None:
    file.write(delimiter.join(["", *labels]) + "\n")
    step = 1 + _CELLS_AT_A_TIME // len(labels)
    for first in range(0, len(labels), step):
        names = labels[first : first + step]
        rows = core.rows_as_text(distances.values, first, len(names), delimiter, running)
        file.writelines(f"{name}{row}\n" for name, row in zip(names, rows, strict=True))
