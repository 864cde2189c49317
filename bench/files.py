"""Reading a distance matrix, beside scikit-bio, and the cost of starting up."""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from skbio import DistanceMatrix

import inputs
import ordinate
from harness import duration, header, main, peak_memory, race, row, versus


def saved(n, folder):
    path = Path(folder, f"{n}.tsv")
    with path.open("w") as file:
        print("", *(f"s{i}" for i in range(n)), sep="\t", file=file)
        for i, values in enumerate(inputs.bray_curtis(n)):
            file.write("\t".join([f"s{i}", *map(repr, values.tolist())]) + "\n")
    return str(path)


def reading():
    header("Labelled TSV", "ordinate", "scikit-bio")
    with tempfile.TemporaryDirectory() as folder:
        path = saved(2000, folder)
        times, found = race(
            {
                "ours": lambda: ordinate.read_distances(path).values,
                "peer": lambda: DistanceMatrix.read(path).data,
            }
        )
        assert np.array_equal(found["ours"], found["peer"])
        row("n = 2,000", duration(times["ours"]), versus(times["peer"], times["ours"]))
        extra = peak_memory("", f"ordinate.read_distances({saved(6000, folder)!r})")
        row("n = 6,000, peak memory", f"{extra / (8 * 6000**2):.1f} times the matrix", "")


def importing():
    header("Start-up", "Time")
    code = "import numpy, time; t = time.perf_counter(); import ordinate; print(time.perf_counter() - t)"
    times = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(9)]
    row("`import ordinate`, after NumPy", duration(statistics.median(times)))


if __name__ == "__main__":
    main(reading, importing)
