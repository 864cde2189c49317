"""Timing in turns, peak memory, and tables in Markdown."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_info

import ordinate

ROOT = Path(__file__).parents[1]
PAUSE = 0.2  # OpenBLAS's idle workers spin for a while, and would slow whoever runs next.
SHORTEST_TURN = 0.02


def race(contenders, turns=5, pause=PAUSE):
    """Runs the calls in turn. Returns each one's median time and last result, by name."""
    repeats, results = {}, {}
    times = {name: [] for name in contenders}
    for turn in range(turns + 1):
        for name, call in contenders.items():
            if sum(times[name]) > 3:
                continue
            results[name] = None
            time.sleep(pause)
            start = time.perf_counter()
            for _ in range(repeats.get(name, 1)):
                results[name] = call()
            seconds = (time.perf_counter() - start) / repeats.get(name, 1)
            repeats[name] = max(1, int(SHORTEST_TURN / seconds))
            if turn > 0 or seconds > 3:  # The first turn is a warm-up.
                times[name].append(seconds)
    return {name: statistics.median(values) for name, values in times.items()}, results


def difference(found, expected):
    """The largest, relative to the largest value. A peer may return more values than we do."""
    found, expected = np.ravel(found), np.ravel(expected)
    return np.abs(found - expected[: len(found)]).max() / np.abs(found).max()


def compare(job, ours, peers, turns=3, same=difference):
    """Races a call against its peers, which return the same numbers, and reports the fastest."""
    times, results = race({"ours": ours} | peers, turns)
    best = min(peers, key=times.get)
    gap = same(results["ours"], results[best]) if same else None
    report(job, times["ours"], best, times[best], gap)


def report(job, ours, peer, theirs, gap=None):
    ratio = f"{theirs / ours:,.{1 if theirs < 20 * ours else 0}f}"
    row(job, duration(ours), peer, duration(theirs), ratio, "" if gap is None else f"{gap:.0e}")


def has_r():
    if not shutil.which("Rscript"):
        print("Skipping R's packages: R is not installed.", file=sys.stderr)
    return bool(shutil.which("Rscript"))


def time_in_r(setup, expression, turns=3, **arrays):
    """The median time of an R expression, and the numbers that it gives. R's start is left out."""
    with tempfile.TemporaryDirectory() as folder:
        script = ["message('LAPACK of R: ', basename(dirname(La_library())))"]
        for name, values in arrays.items():
            values.T.astype(float).tofile(Path(folder, name))
            shape = ", ".join(map(str, values.shape))
            script.append(
                f'{name} <- array(readBin("{name}", "double", {values.size}), c({shape}))'
            )
        script += [
            setup,
            f"times <- numeric({turns})",
            f"for (i in 1:{turns}) times[i] <- system.time(value <- {expression})[['elapsed']]",
            "writeBin(as.double(c(median(times), value)), 'out')",
        ]
        command = ["Rscript", "-e", f"suppressPackageStartupMessages({{{'; '.join(script)}}})"]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        out = np.fromfile(Path(folder, "out"))
    return out[0], out[1:]


def built_in_cpp():
    """The folder of the programs in bench/cpp. CMAKE_PREFIX_PATH must lead to Eigen, unless it is
    installed."""
    build = ROOT / "build" / "bench-cpp"
    for step in [
        ["-S", ROOT, "-B", build / "library"],
        ["--build", build / "library", "-j", os.cpu_count()],
        ["--install", build / "library", "--prefix", build],
        ["-S", ROOT / "bench" / "cpp", "-B", build / "app", f"-DCMAKE_PREFIX_PATH={build}"],
        ["--build", build / "app"],
    ]:
        subprocess.run(["cmake", *map(str, step)], check=True, stdout=subprocess.DEVNULL)
    return build / "app"


def peak_memory(setup, statement):
    """The bytes by which a statement raises the peak of a new process, on Linux."""
    code = f"""
import re, warnings, numpy as np, inputs, ordinate
warnings.simplefilter("ignore")
{setup}
def status(key):
    return 1024 * int(re.search(key + r":\\s+(\\d+)", open("/proc/self/status").read())[1])
with open("/proc/self/clear_refs", "w") as reset: reset.write("5")
before = status("VmRSS")
result = {statement}
print(status("VmHWM") - before)
"""
    return int(subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parent))


def relative_error(values, exact):
    return float(np.max(np.abs(np.asarray(values) / exact - 1)))


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size or unit == "µs":
            return f"{seconds / size:.3g} {unit}"


def versus(peer, ours):
    return f"{duration(peer)}, {peer / ours:.{1 if peer < 20 * ours else 0}f}×"


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))


def main(*tables, columns=()):
    """Prints the tables named on the command line, or all of them."""
    by_name = {table.__name__: table for table in tables}
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("tables", nargs="*", help=", ".join(by_name))
    chosen = [by_name[name] for name in parser.parse_args().tables or by_name]
    warnings.simplefilter("ignore")
    print("ordinate:", ordinate.build_info())
    kernels = {
        (p["architecture"], p["num_threads"]) for p in threadpool_info() if "architecture" in p
    }
    print("BLAS kernel and threads of the peers:", *kernels)
    if columns:
        header(*columns)
    for table in chosen:
        table()
