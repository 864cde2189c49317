"""Memory, start-up, the wait for Ctrl-C, many cores, and how well the solver is chosen."""

import signal
import subprocess
import sys
import time
from functools import partial

import numpy as np

import inputs
import ordinate
from harness import built_in_cpp, duration, header, main, peak_memory, race, row


def memory():
    header("Job", "Peak memory beyond the input, the result included", "Over the input")
    for job, make, statement, size in [
        ("10 axes, n = 10,000", "bray_curtis(10_000)", "pcoa(x, 10)", 8e8),
        ("the same, flat spectrum", "flat(10_000)", "pcoa(x, 10)", 8e8),
        (
            "Cailliez, n = 25,000",
            "condensed_bray_curtis(25_000)",
            "pcoa(x, 10, correction='cailliez')",
            25e8,
        ),
        ("all eigenvalues, n = 4,000", "bray_curtis(4000)", "pcoa(x, 10, spectrum='all')", 128e6),
        ("all eigenvectors, n = 4,000", "bray_curtis(4000)", "symmetric_eigen(x)", 128e6),
        ("PCA, 1,000,000 x 50", "measurements(1_000_000, 50)", "pca(x, 10)", 4e8),
        ("PCA, 500 x 50,000", "measurements(500, 50_000)", "pca(x, 10)", 2e8),
    ]:
        extra = peak_memory(f"x = inputs.{make}", f"ordinate.{statement}")
        row(job, f"{extra / 1e6:.0f} MB", f"{extra / size:.1%}")


def importing():
    header("Start-up", "Time")
    code = "import numpy, time; t = time.time(); import ordinate; print(time.time() - t)"
    times = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(9)]
    row("`import ordinate`, after NumPy", duration(np.median(times)))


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


def many_cores():
    print(flush=True)
    subprocess.run(built_in_cpp() / "many_cores", check=True)


def real_cores():
    header(
        "Job",
        "One thread",
        *(2**k for k in range(1, ordinate.build_info()["default_threads"].bit_length())),
    )
    subprocess.run([built_in_cpp() / "many_cores", "--real"], check=True)


def automatic_choice():
    header("Spectrum", "n", "Axes", "dense", "krylov", "auto", "auto over the better")
    for name, make in (("structured", inputs.bray_curtis), ("flat", inputs.flat)):
        for n in (100, 200, 350, 600, 1001, 2000, 4000):
            d = make(n)
            for k in [k for k in (2, 10, 30, 100, 250) if k < n / 3]:
                calls = {
                    s: lambda s=s, d=d, k=k: ordinate.pcoa(d, k, solver=s, spectrum="top")
                    for s in ("dense", "krylov", "auto")
                }
                # One after the other: a call that follows a larger one pays to map memory again.
                times = {s: race({s: call}, 3, pause=0)[0][s] for s, call in calls.items()}
                loss = times["auto"] / min(times["dense"], times["krylov"])
                row(name, n, k, *map(duration, times.values()), f"{loss:.2f}")


if __name__ == "__main__":
    main(memory, importing, interruption, many_cores, real_cores, automatic_choice)
