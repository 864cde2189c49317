"""The same jobs through the estimators, the command and C++, and on less of a machine."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from skbio import DistanceMatrix
from skbio.stats.ordination import pcoa
from sklearn.decomposition import PCA, IncrementalPCA, TruncatedSVD
from sklearn.manifold import MDS, ClassicalMDS

import inputs
import ordinate
import ordinate.sklearn
from harness import built_in_cpp, compare, report
from pca import compare_pca
from pcoa import compare_axes


def one_row():
    """The product is the least that placing a row could cost."""
    d, table = inputs.bray_curtis(1000), inputs.measurements(2000, 1000)
    for name, fit, row in (
        ("PCoA", ordinate.pcoa(d, 10), d[5]),
        ("PCA", ordinate.pca(table, 10), table[5]),
    ):
        axes = np.array(getattr(fit, "loadings", fit.coordinates).T)
        peers = {"NumPy's bare product": partial(np.dot, axes, row)}
        compare(
            f"{name} `transform`, one row of 1,000, 10 axes",
            partial(fit.transform, row),
            peers,
            9,
            None,
        )


def estimators():
    ours = ordinate.sklearn
    small, large = inputs.measurements(189, 8), pd.DataFrame(inputs.measurements(200_003, 83))
    precomputed = {"metric": "precomputed"}
    for job, data, model, peer in [
        ("`PCA`, 189 x 8", small, ours.PCA(2), PCA(2)),
        ("`PCA`, a frame of 200,003 x 83", large, ours.PCA(10), PCA(10)),
        (
            "`PCoA`, n = 911",
            inputs.bray_curtis(911),
            ours.PCoA(**precomputed),
            ClassicalMDS(**precomputed),
        ),
        ("`MDS`, 189 x 8", small, ours.MDS(), MDS(init="classical_mds")),
    ]:
        peers = {"scikit-learn": partial(peer.fit_transform, data)}
        compare(f"estimator {job}", partial(model.fit_transform, data), peers, same=None)
    model, peer = ours.PCA(2).fit(small), PCA(2).fit(small)
    peers = {"scikit-learn": partial(peer.transform, small[:1])}
    compare("estimator `PCA`, `transform` of one row", partial(model.transform, small[:1]), peers)


def drop_ins():
    ours, table = ordinate.sklearn.PCA, inputs.measurements(200_003, 384).astype(np.float32)
    peers = {"scikit-learn": lambda: PCA(64).fit(table).explained_variance_}
    job = "estimator `PCA`, `fit`, 64 axes, 200,003 x 384, float32"
    compare(job, lambda: ours(64).fit(table).explained_variance_, peers)

    def in_batches(estimator, batches):
        for batch in batches:
            estimator.partial_fit(batch)
        return estimator.explained_variance_

    for n, p, height in (200_003, 83, 1000), (20_011, 701, 2000):
        table = inputs.measurements(n, p)
        batches = np.array_split(table, n // height)
        peers = {"`IncrementalPCA`": lambda b=batches: in_batches(IncrementalPCA(10), b)}
        job = f"`partial_fit`, {n:,} x {p} in {len(batches)} batches"
        compare(job, lambda b=batches: in_batches(ours(10), b), peers)
    model, peer = ours(10).fit(table), PCA(10, svd_solver="covariance_eigh").fit(table)
    peers = {"scikit-learn": partial(peer.score_samples, table)}
    compare("`score_samples`, 20,011 x 701", partial(model.score_samples, table), peers)
    peers = {"scikit-learn": lambda: PCA("mle").fit(table[:2001, :83]).n_components_}
    compare(
        '`PCA("mle")`, 2,001 x 83', lambda: ours("mle").fit(table[:2001, :83]).n_components_, peers
    )
    peers = {
        f"`TruncatedSVD`, `{name}`": lambda name=name: (
            TruncatedSVD(10, algorithm=name).fit(table).singular_values_
        )
        for name in ("randomized", "arpack")
    }
    compare(
        "`pca`, 10 axes, 20,011 x 701, `center=False`",
        lambda: np.sqrt(
            len(table) * ordinate.pca(table, 10, center=False, scale=False).eigenvalues
        ),
        peers,
    )
    for n, method, k in (23, "eigh", 0), (777, "eigh", 0), (3331, "fsvd", 10):
        arguments = DistanceMatrix(inputs.bray_curtis(n)), method, k
        peers = {f"scikit-bio `{method}`": lambda a=arguments: pcoa(*a).eigvals.to_numpy()}
        job = f"`skbio.pcoa`, {k or 'all'} axes, n = {n:,}"
        compare(job, lambda a=arguments: ordinate.skbio.pcoa(*a).eigvals.to_numpy(), peers)


def python(*arguments):
    return partial(
        subprocess.run, [sys.executable, *map(str, arguments)], check=True, capture_output=True
    )


def command():
    """Each peer is the shortest script that reads the file, fits it and writes the result."""
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "in.tsv"), Path(folder, "out.tsv")
        ours = partial(python, "-m", "ordinate")
        for n in 23, 3331:
            names = [f"s{i}" for i in range(n)]
            pd.DataFrame(inputs.bray_curtis(n).round(6), names, names).to_csv(source, sep="\t")
            script = f"""from skbio import DistanceMatrix; from skbio.stats.ordination import pcoa
pcoa(DistanceMatrix.read('{source}'), 'fsvd', 10).write('{out}')"""
            peers = {"scikit-bio `fsvd`": python("-c", script)}
            compare(
                f"`ordinate pcoa`, n = {n:,}" + ", with the whole spectrum" * (n > 500),
                ours("pcoa", source, "-o", out),
                peers,
                same=None,
            )
        table = pd.DataFrame(inputs.measurements(50_021, 83).round(4)).add_prefix("c")
        table.rename(index="s{}".format).to_csv(source, sep="\t")
        script = f"""import pandas as pd; from sklearn.decomposition import PCA
table = pd.read_csv('{source}', sep='\\t', index_col=0)
pd.DataFrame(PCA(10).fit_transform(table), table.index).to_csv('{out}')"""
        peers = {"pandas + scikit-learn": python("-c", script)}
        compare(
            "`ordinate pca`, 50,021 x 83",
            ours("pca", source, "--no-scale", "-o", out),
            peers,
            same=None,
        )


def from_cpp():
    programs = built_in_cpp()

    def in_cpp(job, data):
        command = [programs / "time_call", job, *map(str, data.shape)]
        return float(subprocess.check_output(command, input=data.tobytes()))

    def in_python(job, data, arguments):
        """In a new process too: one that has run for a while gets its memory faster."""
        code = f"""import sys, time, timeit, numpy as np, ordinate
data = np.empty({data.shape}); sys.stdin.buffer.readinto(data)
call, pause = lambda: ordinate.{job}(data, *{arguments}), lambda: time.sleep(0.2)
print(min(timeit.repeat(call, pause, repeat=9, number=1)))"""
        return float(subprocess.check_output([sys.executable, "-c", code], input=data.tobytes()))

    for job, note, data, arguments in [
        ("pcoa", "10 axes, n = 3,331", inputs.bray_curtis(3331), [10]),
        ("pca", "10 axes, 200,003 x 83", inputs.measurements(200_003, 83), [10]),
        ("symmetric_eigen", "n = 911", inputs.bray_curtis(911), []),
        ("mds", "n = 911", inputs.bray_curtis(911), []),
    ]:
        turns = [(in_cpp(job, data), in_python(job, data, arguments)) for _ in range(4)]
        ours, theirs = np.min(turns, axis=0)
        report(f"C++ `{job}`, {note}", ours, "ordinate in Python", theirs)
    d = inputs.bray_curtis(1000)
    job = "C++ `transform`, one row of 1,000, 10 axes"
    report(job, in_cpp("transform", d), "Eigen's bare product", in_cpp("product", d))


def less_of_a_machine():
    """The peers are held to the same."""
    limits = {"one thread": {"OMP_NUM_THREADS": "1"}}
    if ordinate.build_info()["isa"] == "avx512":
        limits["AVX2"] = {"ORDINATE_ISA": "avx2", "OPENBLAS_CORETYPE": "Haswell"}
    for note, settings in limits.items():
        subprocess.run(
            [sys.executable, "-Wignore", __file__, note], env=os.environ | settings, check=True
        )


SUITES = one_row, estimators, drop_ins, command, from_cpp, less_of_a_machine

if __name__ == "__main__":
    (note,) = sys.argv[1:]
    compare_axes(f"n = 3,331, {note}", inputs.bray_curtis(3331))
    compare_pca(inputs.measurements(200_003, 83), note=note)
    compare_pca(inputs.measurements(7001, 1303), note=note)
    a = inputs.bray_curtis(1499)
    compare(
        f"`symmetric_eigen`, n = 1,499, {note}",
        lambda: ordinate.symmetric_eigen(a).eigenvalues,
        {"NumPy `eigh`": lambda: np.linalg.eigh(a).eigenvalues[::-1]},
    )
