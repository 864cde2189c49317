"""What works wherever a frame does, and what is refused before any work."""

import biom
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse
from scipy.spatial.distance import pdist

import ordinate
from ordinate.sklearn import PCA, PCoA
from support import assert_close, bray_curtis, community

pytestmark = pytest.mark.best_build_only

NAMES = [f"s{i}" for i in range(15)]
FRAME = pd.DataFrame(community(15)[:, :6], NAMES, list("abcdef")).assign(f=[0.0, 1, 1] * 5)
SPARSE_TYPES = [pd.SparseDtype(t, t(0)) for t in (int, np.float32, float, np.uint8, float, bool)]
CONTAINERS = {
    "pyarrow": pa.table,
    "biom": lambda frame: biom.Table(frame.to_numpy().T, frame.columns, frame.index),
    "sparse": lambda frame: frame.astype(dict(zip("abcdef", SPARSE_TYPES, strict=True))),
    "partly sparse": lambda frame: frame.astype(dict(zip("abcd", SPARSE_TYPES, strict=False))),
}


@pytest.mark.parametrize("container", CONTAINERS.values(), ids=CONTAINERS)
def test_a_container_works_as_a_frame_does(container):
    table, turned = container(FRAME), container(FRAME.iloc[::-1, ::-1])
    assert_close(ordinate.pairwise_distances(table, "braycurtis"), pdist(FRAME, "braycurtis"))
    for method, options in [
        (ordinate.pca, {"supplementary": ["b"], "supplementary_rows": []}),
        (ordinate.pcoa, {"metric": "hellinger"}),
        (ordinate.pcoa, {"metric": "gower"}),
    ]:
        fit, expected = method(table, 2, **options), method(FRAME, 2, **options)
        assert list(fit.labels) == NAMES
        assert_close(fit.transform(turned)[::-1], expected.coordinates)
        found = fit.project_variables(turned).correlations[::-1]
        assert_close(found, expected.project_variables(FRAME).correlations)
    assert_close(PCA(2).fit(table).transform(table), PCA(2).fit_transform(FRAME))
    assert_close(
        PCoA(metric="jaccard").fit_transform(table), PCoA(metric="jaccard").fit_transform(FRAME)
    )


def test_estimators_go_by_the_labels_of_biom_and_pyarrow():
    make, expected = CONTAINERS["biom"], PCA(2).fit_transform(FRAME)
    assert_close(PCA(2).fit(make(FRAME)).transform(make(FRAME.iloc[:, ::-1])), expected)
    assert_close(PCA(2).fit(pa.table(FRAME)).transform(FRAME), expected)
    numbered = FRAME.reset_index(drop=True)[::-1]
    assert ordinate.pca(pa.table(numbered)).labels == range(14, -1, -1)


def test_a_sparse_frame_with_text_stays_sparse():
    frame = CONTAINERS["sparse"](FRAME).assign(id=NAMES, site=list("xyz") * 5)
    fit = ordinate.pca(frame.reset_index(drop=True), 2, labels="id", supplementary=["site"])
    assert_close(fit.coordinates, ordinate.pca(FRAME, 2).coordinates)
    assert len(fit.supplementary_categories.labels) == 3


def test_distances_in_other_frames():
    frame = pd.DataFrame(bray_curtis(15), NAMES, NAMES)
    for data in pa.table(frame), frame.astype(pd.SparseDtype(float, 0)):
        fit = ordinate.pcoa(data, 2)
        assert list(fit.labels) == NAMES
        assert_close(fit.transform(data), ordinate.pcoa(frame, 2).coordinates)


@pytest.mark.parametrize("method", [ordinate.pcoa, ordinate.mds])
@pytest.mark.parametrize(
    "table",
    [
        FRAME,
        FRAME[:6],
        FRAME.assign(site="x"),
        FRAME.to_numpy(),
        FRAME.to_numpy()[:6],
        scipy.sparse.csr_array(FRAME),
        CONTAINERS["biom"](FRAME),
    ],
)
def test_a_table_without_a_metric_is_told_so(method, table):
    with pytest.raises((ValueError, TypeError), match="metric="):
        method(table)


@pytest.mark.parametrize(
    ("method", "options"),
    [
        (ordinate.pcoa, {"n_components": 15}),
        (ordinate.pcoa, {"n_components": "horn"}),
        (ordinate.pcoa, {"correction": "lingos"}),
        (ordinate.pcoa, {"solver": "fast"}),
        (ordinate.pcoa, {"tol": 2}),
        (ordinate.mds, {"kind": "nonmetric"}),
        (ordinate.mds, {"n_starts": 0}),
        (ordinate.mds, {"init": np.ones((3, 2))}),
        (ordinate.mds, {"weights": [1, 1, 1]}),
    ],
)
def test_options_are_checked_before_any_distance(method, options):
    stages = []
    with pytest.raises(ValueError, match=r"must be|only|are for"):
        method(FRAME, metric="cityblock", progress=lambda stage, _: stages.append(stage), **options)
    assert not stages


@pytest.mark.parametrize(
    ("method", "job"), [(ordinate.pcoa, "dense solver"), (ordinate.mds, "MDS")]
)
def test_memory_is_checked_before_any_distance(method, job):
    with pytest.raises(MemoryError, match=job):
        method(np.broadcast_to(1.0, (3_000_000, 2)), metric="cityblock")


def test_one_row_checks_its_options():
    with pytest.raises(ValueError, match="n_threads"):
        ordinate.pca(FRAME, 2).transform(np.ones(6), n_threads=0)
