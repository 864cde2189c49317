"""PCoA of a few axes, beside scikit-bio and SciPy."""

import signal
import time
from functools import partial

import numpy as np
import skbio.binaries
from scipy.sparse.linalg import eigsh
from scipy.spatial.distance import squareform
from skbio import DistanceMatrix
from skbio.stats.ordination import pcoa
from skbio.stats.ordination._principal_coordinate_analysis import center_distance_matrix

import inputs
import ordinate
from harness import duration, header, main, peak_memory, race, relative_error, row, versus

AXES = 10
FORMS = {
    "float64": lambda square: square,
    "float32": lambda square: square.astype(np.float32),
    "condensed": squareform,
}


def centred_then_eigsh(data, k=AXES):
    values, vectors = eigsh(center_distance_matrix(DistanceMatrix(data).data), k, which="LA")
    return values[::-1], vectors * np.sqrt(values)


def lapack_eigenvalues(name, square):
    def make():
        return np.linalg.eigvalsh(center_distance_matrix(square.astype(float)))[::-1]

    return inputs.cached(f"eigenvalues {name} {square.dtype}", make)[:AXES]


def few_axes():
    print("scikit-bio's accelerator:", skbio.binaries.available())
    header("10 axes", "ordinate", "scikit-bio `fsvd`", "centring + `eigsh`", "Error: ours, `fsvd`")
    for name, square in inputs.distance_matrices(4000, 10_000):
        for form, convert in FORMS.items():
            data = convert(square)
            exact = lapack_eigenvalues(name, data if data.ndim == 2 else square)
            times, results = race(
                {
                    "ours": lambda data=data: ordinate.pcoa(data, AXES).eigenvalues,
                    "fsvd": lambda data=data: pcoa(data, "fsvd", AXES, seed=0).eigvals,
                    "eigsh": lambda data=data: centred_then_eigsh(data),
                }
            )
            errors = (f"{relative_error(results[key], exact):.0e}" for key in ("ours", "fsvd"))
            peers = (versus(times[key], times["ours"]) for key in ("fsvd", "eigsh"))
            row(f"{name}, {form}", duration(times["ours"]), *peers, ", ".join(errors))


def other_shapes():
    header("Job", "ordinate", "Passes", "centring + `eigsh`")
    structured, flat = inputs.bray_curtis(4000), inputs.flat(4000)
    for name, data, k in [
        ("n = 4,000, 2 axes", structured, 2),
        ("n = 4,000, 50 axes", structured, 50),
        ("n = 4,000, Fortran order", structured.T, AXES),
        ("n = 4,000, flat spectrum", flat, AXES),
        ("n = 1,001", inputs.bray_curtis(1001), AXES),
    ]:
        times, results = race(
            {
                "ours": lambda data=data, k=k: ordinate.pcoa(data, k),
                "eigsh": lambda data=data, k=k: centred_then_eigsh(data, k),
            }
        )
        ours = times["ours"]
        row(name, duration(ours), results["ours"].solver.passes, versus(times["eigsh"], ours))


def interruption():
    """A signal is raised all the time, and its handler notes when it gets to run."""
    header("Job", "Longest wait for Ctrl-C")
    large, small = inputs.bray_curtis(10_000), inputs.bray_curtis(4000)
    for name, call in {
        "PCoA with Cailliez, n = 10,000": partial(ordinate.pcoa, large, 10, correction="cailliez"),
        "`symmetric_eigen`, n = 4,000": partial(ordinate.symmetric_eigen, small),
        "PCA, 10,000 x 4,000, all axes": partial(ordinate.pca, large[:, :4000]),
        "ordinal MDS, n = 7,000": partial(
            ordinate.mds, large[:7000, :7000], kind="ordinal", max_iter=3
        ),
    }.items():
        moments = [time.perf_counter()]
        signal.signal(signal.SIGALRM, lambda *_, seen=moments: seen.append(time.perf_counter()))
        signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
        call()
        signal.setitimer(signal.ITIMER_REAL, 0)
        row(name, duration(np.diff([*moments, time.perf_counter()]).max()))


def memory():
    header("10 axes, n = 10,000", "Peak memory beyond the input")
    for name, square in [("structured", "inputs.bray_curtis"), ("flat spectrum", "inputs.flat")]:
        extra = peak_memory(f"d = {square}(10_000)", "ordinate.pcoa(d, 10)")
        row(name, f"{extra / 1e6:.0f} MB, {extra / 8e8:.1%}")


if __name__ == "__main__":
    main(few_axes, other_shapes, interruption, memory)
