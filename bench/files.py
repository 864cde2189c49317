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


def saved(n, folder, decimals=17):
    path = Path(folder, f"{n}.tsv")
    with path.open("w") as file:
        print("", *(f"s{i}" for i in range(n)), sep="\t", file=file)
        for i, values in enumerate(inputs.bray_curtis(n).round(decimals)):
            file.write("\t".join([f"s{i}", *map(repr, values.tolist())]) + "\n")
    return str(path)


def reading():
    header("Labelled TSV", "ordinate", "scikit-bio")
    with tempfile.TemporaryDirectory() as folder:
        for decimals in 17, 4:
            path = saved(2000, folder, decimals)
            calls = {
                "ours": lambda path=path: ordinate.read_distances(path).values,
                "peer": lambda path=path: DistanceMatrix.read(path).data,
            }
            times, found = race(calls)
            assert np.array_equal(found["ours"], found["peer"])
            ours = times["ours"]
            row(f"n = 2,000, {decimals} decimals", duration(ours), versus(times["peer"], ours))
        extra = peak_memory("", f"ordinate.read_distances({saved(6000, folder)!r})")
        row("n = 6,000, peak memory", f"{extra / (8 * 6000**2):.1f} times the matrix", "")


def importing():
    header("Start-up", "Time")
    code = "import numpy, time; t = time.time(); import ordinate; print(time.time() - t)"
    times = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(9)]
    row("`import ordinate`, after NumPy", duration(statistics.median(times)))


if __name__ == "__main__":
    main(reading, importing)
