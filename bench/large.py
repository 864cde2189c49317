"""Mapped files and Dask. The files go under build/, and take up to 30 GB."""

import os
import signal
import time
from contextlib import contextmanager

import dask
import dask.array as da
import numpy as np
from distributed import Client, LocalCluster, wait
from numpy.lib.format import open_memmap

import inputs
import ordinate
from harness import duration, header, main, peak_memory, race, relative_error, row, versus

AXES = 10


def points(n):
    """Their PCA is the known answer for their distances."""
    return np.random.default_rng(0).normal(size=(n, 200)) / np.arange(1, 201) ** 0.5


def known_eigenvalues(n):
    return np.linalg.eigvalsh(np.cov(points(n).T) * (n - 1))[::-1][:AXES]


@contextmanager
def distances_on_disk(n, square=False):
    path, x = inputs.ROOT / "build" / "distances.npy", points(n)
    path.parent.mkdir(exist_ok=True)
    try:
        out = open_memmap(path, "w+", np.float32, (n, n) if square else (n * (n - 1) // 2,))
        ordinate.pairwise_distances(x, "euclidean", other=x if square else None, out=out)
        out.flush()
        del out
        yield path
    finally:
        path.unlink()


def evict(path):
    with open(path, "rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def plain_read(path):
    evict(path)
    start, buffer = time.perf_counter(), bytearray(1 << 22)
    with open(path, "rb", buffering=0) as file:
        while file.readinto(buffer):
            pass
    return time.perf_counter() - start


def cold_fit(path):
    """The fit, the time of its first pass, and its whole time."""
    evict(path)
    ends, start = {}, time.perf_counter()
    fit = ordinate.pcoa(
        np.load(path, mmap_mode="r"),
        AXES,
        progress=lambda stage, _: ends.update({stage: time.perf_counter() - start}),
    )
    return fit, ends["checking"], time.perf_counter() - start


def from_disk(jobs, turns):
    header(
        "10 axes, float32", "File", "Plain read", "First pass", "Later passes", "In all", "Error"
    )
    for n, square in jobs:
        with distances_on_disk(n, square) as path:
            # Not in turns: in a virtual machine, each leaves the memory slow for the other.
            read = min(plain_read(path) for _ in range(turns))
            fit, first, whole = min((cold_fit(path) for _ in range(turns)), key=lambda run: run[1])
            row(
                f"n = {n:,}, {'square' if square else 'condensed'}",
                f"{path.stat().st_size / 1e9:.1f} GB",
                duration(read),
                f"{duration(first)}, {first / read:.2f} reads",
                f"{fit.solver.passes} of {duration((whole - first) / fit.solver.passes)}",
                duration(whole),
                f"{relative_error(fit.eigenvalues, known_eigenvalues(n)):.0e}",
            )
            if n == 70_000:
                setup = f"d = np.load({str(path)!r}, mmap_mode='r'); d.max()"
                print(f"Beyond the file: {peak_memory(setup, 'ordinate.pcoa(d, 10)') / 1e6:.0f} MB")


def mapped():
    from_disk([(70_000, False), (50_000, True)], 4)


def larger_than_memory():
    from_disk([(120_000, False), (85_000, True)], 2)


def growth():
    header(
        "10 axes, condensed",
        "Time",
        "Passes",
        "For each pair and pass",
        "Memory",
        "For each object",
    )
    for n in 2500, 5000, 10_000, 25_000:
        d = inputs.condensed_bray_curtis(n)
        times, fits = race({"ours": lambda d=d: ordinate.pcoa(d, AXES)})
        passes = fits["ours"].solver.passes + 1
        extra = peak_memory(f"d = inputs.condensed_bray_curtis({n})", "ordinate.pcoa(d, 10)")
        each = f"{1e9 * times['ours'] / passes / len(d):.2f} ns"
        memory = f"{extra / 1e6:.0f} MB", f"{extra / n / 1e3:.1f} kB"
        row(f"n = {n:,}", duration(times["ours"]), passes, each, *memory)


@contextmanager
def two_workers():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, silence_logs=50, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


def on_workers(array):
    array = array.persist()
    wait(array)
    return array


def lazy_bray_curtis(table, chunks):
    def tile(rows, columns):
        return ordinate.pairwise_distances(rows, "braycurtis", other=columns, n_threads=1)

    lazy = da.from_array(table, (chunks, -1))
    return da.blockwise(
        tile, "ij", lazy, "ik", lazy, "jk", concatenate=True, dtype=float, meta=table
    )


def dask_pcoa():
    header("10 axes, n = 20,000", "In memory", "Two workers", "Eigenvalues, coordinates")
    table = inputs.community(20_000)
    condensed = ordinate.pairwise_distances(table, "braycurtis")
    square = ordinate.pairwise_distances(table, "braycurtis", other=table)

    def report(job, times, fits):
        ours, exact = fits["dask"], fits["memory"]
        moved = np.abs(ours.coordinates - exact.coordinates).max() / exact.coordinates.max()
        errors = f"{relative_error(ours.eigenvalues, exact.eigenvalues):.0e}, {moved:.0e}"
        row(job, duration(times["memory"]), versus(times["dask"], times["memory"]), errors)

    def compare(job, lazy, data, **options):
        calls = {
            "memory": lambda: ordinate.pcoa(data, AXES, **options),
            "dask": lambda: ordinate.pcoa(lazy, AXES, **options),
        }
        times, fits = race(calls, 3)
        report(job, times, fits)
        return times, fits

    with two_workers() as client:
        for chunks in 2500, 5000:
            compare(
                f"square, chunks of {chunks:,}", on_workers(lazy_bray_curtis(table, chunks)), square
            )
        parts = client.scatter(np.array_split(condensed, 16))
        lazy = da.concatenate(
            [da.from_delayed(dask.delayed(p), (len(condensed) // 16,), float) for p in parts]
        )
        compare("condensed, 16 chunks", lazy, condensed)
        del parts, lazy
        lazy = on_workers(da.from_array(table, (2500, -1)))
        times, fits = compare("the table, with `metric=`", lazy, table, metric="braycurtis")

        victims = list(client.run(os.getpid).values())[:1]

        def stop_a_worker(stage, fraction):
            if stage == "iterating" and fraction > 0.3 and victims:
                os.kill(victims.pop(), signal.SIGKILL)

        start = time.perf_counter()
        fits["dask"] = ordinate.pcoa(lazy, AXES, metric="braycurtis", progress=stop_a_worker)
        assert not victims
        report(
            "the same, with a worker killed", times | {"dask": time.perf_counter() - start}, fits
        )


def dask_pca():
    from dask_ml.decomposition import PCA

    header("10 axes, centred", "ordinate", "dask-ml's fastest", "Its time", "Difference")
    with two_workers():
        for n, p in (4_000_000, 50), (1_000_000, 200), (100_000, 2000):
            rng = da.random.default_rng(0)
            table = on_workers(rng.normal(size=(n, p), chunks=(n // 16, p)) / np.arange(1, p + 1))

            def by_dask_ml(solver, table=table):
                model = PCA(AXES, svd_solver=solver, random_state=0)
                model.fit_transform(table).compute()
                return model.explained_variance_

            solvers = ["randomized"] + ["tsqr"] * (p <= 200)
            calls = {solver: lambda solver=solver: by_dask_ml(solver) for solver in solvers}
            calls["ours"] = lambda x=table: ordinate.pca(x, AXES, scale=False, ddof=1).eigenvalues
            times, found = race(calls, 2)
            best = min(solvers, key=times.get)
            difference = f"{relative_error(found[best], found['ours']):.0e}"
            ours = times["ours"]
            row(
                f"{n:,} x {p:,}", duration(ours), f"`{best}`", versus(times[best], ours), difference
            )


if __name__ == "__main__":
    main(mapped, larger_than_memory, growth, dask_pcoa, dask_pca)
