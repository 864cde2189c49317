"""The dense solver and the corrections, beside LAPACK, scikit-bio and R."""

import shutil

import numpy as np
from skbio import DistanceMatrix
from skbio.stats.ordination import pcoa
from skbio.stats.ordination._principal_coordinate_analysis import center_distance_matrix

import inputs
import ordinate
from harness import (
    duration,
    header,
    main,
    peak_memory,
    race,
    relative_error,
    row,
    time_in_r,
    versus,
)


def compare(job, ours, peer_name, peer, turns=5):
    """Both calls give eigenvalues. The error is relative to the largest."""
    times, results = race({"ours": ours, "peer": peer}, turns)
    found = results["ours"]
    error = np.abs(found - np.asarray(results["peer"])[: len(found)]).max() / found[0]
    timing = versus(times["peer"], times["ours"])
    row(job, duration(times["ours"]), peer_name, timing, f"{error:.0e}")


def whole_spectrum():
    header("PCoA", "ordinate", "Peer", "Its time", "Difference")
    for name, d in inputs.distance_matrices(4000, 100, 20):
        turns = 2 if len(d) > 1000 else 7
        compare(
            f"all positive axes, {name}",
            lambda d=d: ordinate.pcoa(d).eigenvalues,
            "scikit-bio `pcoa`",
            lambda d=d: pcoa(d).eigvals,
            turns,
        )
        if len(d) > 1000:
            compare(
                f"10 axes and all eigenvalues, {name}",
                lambda d=d: ordinate.pcoa(d, 10, spectrum="all").spectrum,
                "centring + `eigvalsh`",
                lambda d=d: np.linalg.eigvalsh(center_distance_matrix(DistanceMatrix(d).data))[
                    ::-1
                ],
                turns,
            )


def eigensolver():
    header("`symmetric_eigen`, all vectors", "ordinate", "Peer", "Its time", "Difference")
    for n in (20, 200, 1000, 2000, 4000):
        a = np.random.default_rng(0).normal(size=(n, n))
        a += a.T
        compare(
            f"n = {n:,}",
            lambda a=a: ordinate.symmetric_eigen(a).eigenvalues,
            "`numpy.linalg.eigh`",
            lambda a=a: np.linalg.eigh(a).eigenvalues[::-1],
            3 if n > 2000 else 7,
        )


def corrections():
    if not shutil.which("Rscript"):
        print("Skipping the corrections: R is not installed.")
        return
    header("10 axes, n = 2,000", "ordinate", "Peer", "Its time", "Difference")
    d = inputs.bray_curtis(2000)
    for name, peer, expression in [
        ("cailliez", "`cmdscale(add=TRUE)`", "cmdscale(d, 10, eig=TRUE, add=TRUE)$eig[1:10]"),
        ("lingoes", "`ape::pcoa`", "pcoa(d, correction='lingoes')$values$Corr_eig[1:10]"),
    ]:
        times, results = race({"ours": lambda name=name: ordinate.pcoa(d, 10, correction=name)})
        seconds, values = time_in_r("library(ape); d <- as.dist(d)", expression, d=d)
        error = relative_error(results["ours"].eigenvalues, values)
        timing = versus(seconds, times["ours"])
        row(name.title(), duration(times["ours"]), peer, timing, f"{error:.0e}")


def large_corrections():
    header("10 axes, n = 25,000, condensed", "ordinate", "Passes", "Peak memory beyond the input")
    setup = "d = inputs.condensed_bray_curtis(25_000)"
    for name in ("lingoes", "cailliez"):
        d = inputs.condensed_bray_curtis(25_000)
        times, fits = race({"ours": lambda d=d, c=name: ordinate.pcoa(d, 10, correction=c)}, 1)
        extra = peak_memory(setup, f"ordinate.pcoa(d, 10, correction='{name}')")
        row(
            name.title(),
            duration(times["ours"]),
            fits["ours"].solver.passes,
            f"{extra / 1e6:.0f} MB",
        )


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


def memory():
    header("n = 4,000", "Peak memory beyond the input, in n² doubles")
    for job, statement in [
        ("all eigenvalues and 10 axes", "ordinate.pcoa(d, 10, spectrum='all')"),
        ("all eigenvalues and vectors", "ordinate.symmetric_eigen(d)"),
    ]:
        row(job, f"{peak_memory('d = inputs.bray_curtis(4000)', statement) / (8 * 4000**2):.2f}")


if __name__ == "__main__":
    main(whole_spectrum, eigensolver, corrections, large_corrections, automatic_choice, memory)
