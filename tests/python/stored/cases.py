"""Every kind of result and estimator, made with every option on small inputs."""

import re
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array
from scipy.spatial.distance import pdist, squareform

import ordinate
from ordinate.sklearn import MDS, PCA, PCoA

NAMES = list("abcdefgh")
COUNTS = np.array(
    [
        [9.0, 2, 4, 1, 0],
        [3, 8, 1, 5, 0],
        [0, 1, 9, 6, 2],
        [6, 6, 2, 0, 0],
        [2, 0, 5, 9, 1],
        [8, 0, 7, 3, 0],
        [0, 9, 0, 2, 4],
        [1, 3, 2, 2, 7],
    ]
)
FRAME = pd.DataFrame(COUNTS, NAMES, list("vwxyz"))
GAPPY = FRAME.mask(FRAME == 7)
FLAT = np.column_stack([COUNTS[:, :2], COUNTS[:, :2].sum(axis=1), np.ones(8)])
MIXED = GAPPY.assign(
    colour=list("rgbrgbrg"),
    wet=[True, False] * 4,
    size=pd.Categorical(list("smlsmlss"), list("sml"), ordered=True),
    day=pd.to_datetime([f"2020-01-0{day}" for day in (1, 2, 2, 4, 7, 7, 8, 9)]),
)
DISTANCES = squareform(pdist(COUNTS, "braycurtis")) ** 2
LABELLED = pd.DataFrame(DISTANCES, NAMES, NAMES)
WEIGHTS = np.arange(1.0, 9)


class Case(NamedTuple):
    make: Callable
    fitted: object = None  # The rows that `transform` must put on the fitted coordinates.


def _fit(method, data, *arguments, **options):
    return Case(partial(method, data, *arguments, **options), data)


def _estimator(estimator, data):
    return Case(partial(estimator.fit, data), data if hasattr(estimator, "transform") else None)


def _read_distances():
    with tempfile.TemporaryDirectory() as folder:
        LABELLED.to_csv(Path(folder, "d.csv"))
        found = ordinate.read_distances(Path(folder, "d.csv"))
    object.__setattr__(found, "path", "d.csv")
    return found


pca, pcoa, mds = ordinate.pca, ordinate.pcoa, ordinate.mds
CASES = {
    f"pcoa, {correction}, {similarity}": _fit(
        pcoa,
        1 - DISTANCES if similarity else DISTANCES,
        2,
        correction=correction,
        similarity=similarity,
    )
    for correction in (None, "sqrt", "lingoes", "cailliez")
    for similarity in (None, "one-minus", "sqrt-one-minus", "kernel")
}
for metric in "euclidean", "cityblock", "cosine", "braycurtis", "jaccard", "hellinger", "gower":
    CASES[f"pcoa, {metric}"] = _fit(pcoa, FRAME, 2, metric=metric)
    CASES[f"pcoa, {metric}, sparse"] = _fit(pcoa, csr_array(COUNTS), 2, metric=metric)
CASES |= {
    "pcoa, frame": _fit(pcoa, LABELLED, 3),
    "pcoa, every axis": _fit(pcoa, DISTANCES, labels=range(8)),
    "pcoa, empty axes": _fit(pcoa, DISTANCES, 7),
    "pcoa, rule": _fit(pcoa, DISTANCES, "kaiser"),
    "pcoa, top": _fit(pcoa, DISTANCES, 2, spectrum="top", solver="krylov", tol=1e-10),
    "pcoa, ends": _fit(pcoa, DISTANCES, 2, spectrum="ends"),
    "pcoa, mixed": _fit(pcoa, MIXED, 2, metric="gower", correction="cailliez"),
    "pcoa, corrected table": _fit(pcoa, csc_array(COUNTS), metric="euclidean", correction="sqrt"),
    "pcoa, label column": _fit(pcoa, FRAME.assign(id=NAMES), 2, metric="jaccard", labels="id"),
    "pca": _fit(pca, COUNTS),
    "pca, centred": _fit(pca, FRAME, 2, scale=False, ddof=1, spectrum="top"),
    "pca, sparse": _fit(pca, csr_array(COUNTS), 0.9),
    "pca, wide": _fit(pca, COUNTS.T, "horn"),
    "pca, empty axes": _fit(pca, FLAT, 4),
    "pca, weights": _fit(
        pca, GAPPY, 3, weights=WEIGHTS, column_weights=WEIGHTS[:5], missing="mean"
    ),
    "pca, supplementary": Case(
        partial(
            pca,
            FRAME.assign(colour=MIXED["colour"]),
            2,
            supplementary=["z", "colour"],
            supplementary_rows=["h"],
        ),
        FRAME[:7],
    ),
    "mds": Case(partial(mds, LABELLED, weights=np.arange(28.0), n_starts=2, seed=3)),
    "mds, ordinal": Case(partial(mds, FRAME, 1, kind="ordinal", metric="braycurtis")),
    "mds, unfinished": Case(partial(mds, 1 - DISTANCES, similarity="one-minus", max_iter=1)),
    "eigen": Case(partial(ordinate.symmetric_eigen, DISTANCES)),
    "eigen, top": Case(partial(ordinate.symmetric_eigen, DISTANCES, 2, spectrum="top")),
    "horn": Case(lambda: ordinate.parallel_analysis(pca(COUNTS), quantile=0.9)),
    "variables": Case(lambda: pcoa(LABELLED, 2).project_variables(FRAME)),
    "active variables": Case(lambda: pca(FRAME, 2).variables),
    "categories": Case(lambda: pcoa(LABELLED, 2).project_categories(MIXED[["colour", "wet"]])),
    "distances": Case(_read_distances),
    "PCA": _estimator(PCA(), COUNTS),
    "PCA, wide": _estimator(PCA(), COUNTS.T),
    "PCA, empty axes": _estimator(PCA(whiten=True), FLAT),
    "PCA, options": _estimator(PCA(2, whiten=True, scale=True, solver="dense", n_threads=1), FRAME),
    "PCoA": _estimator(PCoA(), FRAME),
    "PCoA, counts": _estimator(PCoA(metric="braycurtis", correction="lingoes"), FRAME),
    "PCoA, gower": _estimator(
        PCoA(metric="gower"), FRAME.assign(k=pd.Categorical([1, 2, 5, 9] * 2))
    ),
    "PCoA, kernel": _estimator(PCoA(metric="precomputed", similarity="kernel"), COUNTS @ COUNTS.T),
    "MDS": _estimator(MDS(kind="ordinal", metric="cityblock", n_starts=2), FRAME),
}

# By the names of their files.
MODEL_CASES = {
    re.sub(r"\W+", "_", name.lower()): case
    for name, case in CASES.items()
    if name.startswith(("pca", "pcoa"))
} | {
    "pca_float32": _fit(pca, FRAME.astype(np.float32), 2, dtype=np.float32),
    "pca_uncentred": _fit(pca, COUNTS, 2, center=False),
    "pcoa_percent": _fit(pcoa, 100 * (1 - LABELLED), 2, similarity="percent"),
}


def _unifrac(metric):
    from skbio import TreeNode

    tree = TreeNode.read(["((v:1,w:2):0.5,(x:0.25,(y:1,unseen:3):1):2,z:4);"])
    return pcoa(FRAME, 2, metric=metric, tree=tree)


# Those that need format 2. Its folder holds only these.
FORMAT_2_MODELS = {
    "pcoa_weights": _fit(pcoa, DISTANCES, 2, weights=WEIGHTS),
    "pcoa_scaled": _fit(pcoa, FRAME, 2, metric="euclidean", scale=True, weights=WEIGHTS),
    "pcoa_aitchison": _fit(pcoa, FRAME, 2, metric="aitchison", pseudocount=0.5),
    "pcoa_nan_euclidean": _fit(pcoa, GAPPY, 2, metric="nan_euclidean"),
    "pca_iterative": _fit(pca, GAPPY, missing="iterative"),
    "pca_rotated": Case(lambda: pca(FRAME, 2).rotated().flipped(1), FRAME),
    "pls": _fit(ordinate.pls, FRAME.iloc[:, :3], FRAME.iloc[:, 3:], 2),
    "pcr_vector": _fit(ordinate.pcr, COUNTS, WEIGHTS, 2),
    "pcoa_unifrac": Case(lambda: _unifrac("weighted_unifrac"), FRAME),
}
MODEL_CASES |= FORMAT_2_MODELS


def public_fields(value):
    """What a user can read of an object, as dictionaries, arrays and numbers."""
    if not type(value).__module__.startswith("ordinate"):
        return np.array(value) if isinstance(value, np.ndarray) else value
    fields = {"class": type(value).__name__}
    for name in dir(value):
        if name.startswith("_"):
            continue
        try:
            field = getattr(value, name)
        except AttributeError, ValueError:  # It was not computed.
            continue
        if not callable(field):
            fields[name] = public_fields(field)
    return fields
