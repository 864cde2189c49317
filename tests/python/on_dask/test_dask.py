"""Dask input, on two worker processes and without a cluster."""

import os
import pickle
import signal
from itertools import count
from pathlib import Path

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from distributed import Client, LocalCluster, futures_of, wait
from scipy.spatial.distance import cdist, pdist, squareform

import ordinate
from support import (
    assert_close,
    assert_is_pcoa_of,
    bray_curtis,
    community,
    oriented,
    quiet_pcoa,
    run_python,
)

pytestmark = pytest.mark.best_build_only

N = 701
UNEVEN = (250, 1, 0, 133, 317)
SQUARE = bray_curtis(N)


def start_cluster(**options):
    return LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        **options,
    )


@pytest.fixture(scope="module")
def client():
    with start_cluster() as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture
def on_cluster(client):
    with dask.config.set(scheduler=client):
        yield client


@pytest.fixture(params=["cluster", "threads"])
def anywhere(request):
    if request.param == "cluster":
        request.getfixturevalue("on_cluster")


def assert_same(fit, expected):
    for field in "eigenvalues", "proportion_explained", "total_inertia", "squared_norms":
        assert_close(getattr(fit, field), getattr(expected, field))
    assert_close(fit.coordinates, expected.coordinates, 1e-7)
    assert fit.labels == expected.labels


def message_of(call):
    with pytest.raises(ValueError) as caught:  # noqa: PT011
        call()
    return str(caught.value)


@pytest.mark.parametrize(
    ("data", "chunks"),
    [
        (SQUARE, (UNEVEN, UNEVEN)),
        (SQUARE, (UNEVEN, 300)),
        (SQUARE, (-1, 200)),
        (SQUARE, -1),
        (SQUARE.astype(">f8"), 400),
        (squareform(SQUARE), 50_001),
        (squareform(SQUARE), ((3, 0, 200_000, 45_346, 1),)),
    ],
)
def test_any_chunks_give_the_pcoa(anywhere, data, chunks):
    fit = ordinate.pcoa(da.from_array(data, chunks), 5)
    assert_is_pcoa_of(fit, SQUARE)
    assert fit.solver.method == "krylov"
    assert_same(fit, ordinate.pcoa(SQUARE, 5))


def test_tiny_chunks_and_column_major_blocks():
    assert_is_pcoa_of(ordinate.pcoa(da.from_array(SQUARE, (9, -1)), 3), SQUARE)
    by_columns = da.from_array(SQUARE, 300).map_blocks(np.asfortranarray)
    assert_is_pcoa_of(ordinate.pcoa(by_columns, 3), SQUARE)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (SQUARE, {"correction": "lingoes"}),
        (SQUARE, {"correction": "cailliez"}),
        (SQUARE, {"correction": "sqrt", "spectrum": "ends"}),
        (SQUARE.astype(np.float32), {"spectrum": "ends"}),
        (SQUARE * 1e100, {"spectrum": "ends"}),
        (squareform(1 - SQUARE, checks=False), {"similarity": "one-minus", "spectrum": "ends"}),
        (np.diag(np.arange(N) / N) + 1 - SQUARE, {"similarity": "kernel", "spectrum": "ends"}),
    ],
)
def test_options_are_those_of_the_call_in_memory(on_cluster, data, options):
    fit = ordinate.pcoa(da.from_array(data, 300 if data.ndim == 2 else 99_999), 4, **options)
    expected = ordinate.pcoa(data, 4, solver="dense", **options)
    assert_same(fit, expected)
    assert_close(fit.representativeness, expected.representativeness)
    assert fit.correction_constant == pytest.approx(expected.correction_constant, rel=1e-9)


def test_constants_of_the_worked_example():
    five = da.from_array(np.array([1, 5, 4, 2, 2, 6, 3, 1, 6, 2]), 3)
    assert ordinate.lingoes_constant(five) == pytest.approx(14.0946395218585, rel=1e-9)
    assert ordinate.cailliez_constant(five) == pytest.approx(8.10232109377535, rel=1e-9)
    with pytest.warns(ordinate.OrdinateWarning):
        fit = ordinate.pcoa(five, 4, labels=list("abcde"))
    assert_close(fit.spectrum, [22.2251354373, 18.6012149283, 0.468289156255, 0, -14.0946395219])


@pytest.mark.parametrize(
    "changes",
    [
        {(650, 3): np.nan, (651, 2): np.nan},
        {(400, 690): np.inf, (260, 255): np.nan},
        {(300, 300): 0.5},
        {(10, 600): -1, (600, 10): -1, (11, 400): -1, (400, 11): -1},
        {(690, 260): 0.001, (300, 400): 0.001},
    ],
)
@pytest.mark.parametrize("order", [np.ascontiguousarray, np.asfortranarray])
def test_the_first_bad_cell_is_named(on_cluster, changes, order):
    bad, names = SQUARE.copy(), [f"s{i}" for i in range(N)]
    for cell, value in changes.items():
        bad[cell] = value
    lazy = da.from_array(bad, (UNEVEN, UNEVEN)).map_blocks(order)
    found = message_of(lambda: ordinate.pcoa(lazy, 2, labels=names))
    assert found == message_of(lambda: ordinate.pcoa(bad, 2, labels=names))
    assert found.startswith("cell ('s")


@pytest.mark.parametrize(
    "call",
    [
        ordinate.pcoa,
        lambda d: ordinate.pcoa(d, "kaiser"),
        lambda d: ordinate.pcoa(d, 2, spectrum="all"),
        lambda d: ordinate.pcoa(d, 2, solver="dense"),
        ordinate.mds,
        ordinate.double_center,
        ordinate.symmetric_eigen,
        ordinate.pca,
    ],
)
def test_what_needs_the_whole_matrix_is_refused_before_any_is_computed(call):
    def never(block):
        raise AssertionError

    with pytest.raises(ValueError, match="in one place"):
        call(da.zeros((N, N), chunks=300).map_blocks(never, meta=np.empty((0, 0))))


@pytest.mark.parametrize(
    "metric", ["euclidean", "cityblock", "cosine", "braycurtis", "jaccard", "hellinger", "gower"]
)
def test_a_table_with_a_metric(anywhere, metric):
    table, new = community(769), community(5, seed=1)  # The last tile has one row.
    if metric == "gower":
        table[::7, 3] = np.nan
    fit = quiet_pcoa(da.from_array(table, ((300, 0, 469), 25)), 3, metric=metric)
    expected = quiet_pcoa(table, 3, metric=metric)
    assert_same(fit, expected)
    assert_close(pickle.loads(pickle.dumps(fit)).transform(new), expected.transform(new), 1e-7)
    assert_close(fit.transform(da.from_array(new, 2)), expected.transform(new), 1e-7)


def test_sparse_chunks(on_cluster):
    table = community(600) * (np.random.default_rng(0).random((600, 40)) < 0.3)
    lazy = da.from_array(table, (200, -1)).map_blocks(scipy.sparse.csr_matrix)
    distances = squareform(pdist(table, "braycurtis"))
    assert_is_pcoa_of(quiet_pcoa(lazy, 3, metric="braycurtis"), distances)
    assert_same(
        ordinate.pca(lazy, 3, weights=1 + table[:, 0]),
        ordinate.pca(table, 3, weights=1 + table[:, 0]),
    )


@pytest.mark.parametrize("metric", [None, "euclidean", "hellinger", "braycurtis"])
def test_a_tables_first_bad_cell_is_named(on_cluster, metric):
    table = community(600)
    table[[599, 410, 411], [0, 7, 2]] = np.nan
    method = ordinate.pca if metric is None else lambda x, k: ordinate.pcoa(x, k, metric=metric)
    found = message_of(lambda: method(da.from_array(table, (100, -1)), 2))
    assert found == message_of(lambda: method(table, 2))
    assert found.startswith("cell (410, 7)")


def test_pca_is_as_accurate_as_an_svd(anywhere):
    rng = np.random.default_rng(0)
    table = rng.normal(size=(N, 12)) @ rng.normal(size=(12, 12)) * np.logspace(0, -7, 12) + 3
    fit = ordinate.pca(da.from_array(table, (UNEVEN, 5)), scale=False, ddof=1)
    centred = table - table.mean(axis=0)
    _, singular, axes = np.linalg.svd(centred, full_matrices=False)
    np.testing.assert_allclose(fit.eigenvalues, singular**2 / (N - 1), rtol=1e-7)
    assert_close(fit.coordinates, centred @ oriented(axes.T))


@pytest.mark.parametrize(
    "options",
    [
        {"n_components": "kaiser"},
        {"n_components": 3, "solver": "krylov", "spectrum": "top"},
        {"n_components": 3, "weights": np.arange(N) // 251, "column_weights": np.arange(1, 41)},
        {"n_components": 3, "supplementary": [1, 5], "supplementary_rows": [0, 300]},
    ],
)
def test_pca_takes_every_option(on_cluster, options):
    table = community(N)
    table[::50, 9] = np.nan
    lazy = da.from_array(table, (UNEVEN, -1))
    fit, expected = (ordinate.pca(x, missing="mean", **options) for x in (lazy, table))
    assert_same(fit, expected)
    if "supplementary" in options:
        assert_close(fit.supplementary_rows.cos2, expected.supplementary_rows.cos2)
        assert_close(fit.supplementary_variables.cos2, expected.supplementary_variables.cos2)
    else:
        assert_close(fit.transform(lazy), expected.coordinates, 1e-7)


def test_pca_multiplies_through_a_table_with_many_columns(on_cluster):
    rng = np.random.default_rng(0)
    table = (
        scipy.sparse.random(5000, 4000, 0.002, "csr", random_state=rng)
        .multiply(0.5 ** np.arange(4000).clip(0, 5))
        .tocsr()
    )
    fit = ordinate.pca(da.from_array(table, (1700, -1), asarray=False), 2, scale=False)
    assert fit.solver.passes > 0
    assert_same(fit, ordinate.pca(table, 2, scale=False))


def test_data_frames_keep_their_labels(on_cluster):
    frame = pd.DataFrame(community(600), [f"s{i:03}" for i in range(600)]).add_prefix("c")
    frame["site"] = np.arange(600) % 3 == 0
    lazy = dd.from_pandas(frame, npartitions=3)
    fit, expected = (ordinate.pca(x, 3, supplementary=["site"]) for x in (lazy, frame))
    assert_same(fit, expected)
    assert_close(fit.supplementary_categories.v_test, expected.supplementary_categories.v_test)
    assert_close(fit.transform(lazy[list(frame.columns[::-1])]), expected.coordinates)
    assert_same(*(quiet_pcoa(x, 3, metric="gower") for x in (lazy, frame)))
    square = pd.DataFrame(SQUARE[:600, :600], frame.index, frame.index).iloc[:, ::-1]
    assert_same(ordinate.pcoa(dd.from_pandas(square, npartitions=2), 3), ordinate.pcoa(square, 3))


def test_a_shuffled_frames_rows_keep_their_labels():
    frame = pd.DataFrame(community(1500)[:, :4], columns=list("abcd")).assign(id=range(1500))
    left, right = (dd.from_pandas(frame[["id", *c]], n) for c, n in (("ab", 8), ("cd", 6)))
    fit = ordinate.pca(left.merge(right, on="id"), 2, labels="id")
    assert_close(fit.to_pandas().sort_index(), ordinate.pca(frame, 2, labels="id").coordinates)


def test_a_filtered_frame_from_several_files(tmp_path):
    frame = pd.DataFrame(community(600)).add_prefix("c")
    dd.from_pandas(frame, 4).to_parquet(tmp_path, write_index=False)
    lazy = dd.read_parquet(tmp_path)
    expected = ordinate.pca(frame[frame.c0 > 1], 2).coordinates
    assert_close(ordinate.pca(lazy[lazy.c0 > 1], 2).coordinates, expected)


def test_calls_from_tasks_that_fill_the_workers(client):
    def fit(square):
        return ordinate.pcoa(da.from_array(square, 300), 2)

    for future in [client.submit(fit, SQUARE[:600, :600], pure=False) for _ in range(2)]:
        assert_is_pcoa_of(future.result(timeout=120), SQUARE[:600, :600])


def test_a_failed_call_lets_its_tiles_go(on_cluster):
    def unreadable(block, block_id):
        if block_id == (1, 2):
            raise OSError("unreadable")
        return block

    tiles = da.from_array(SQUARE, 200).map_blocks(unreadable, meta=np.empty((0, 0)))
    with pytest.raises(OSError, match="unreadable"):
        ordinate.pcoa(tiles, 2)
    assert not [key for key in on_cluster.sync(kept_keys, on_cluster) if key[0] == tiles.name]


async def kept_keys(client):
    return list(client.futures)


def logged_tiles(log):
    def logged(block, block_id):
        with Path(log).open("a") as file:
            print(block_id, file=file)
        return block.copy()

    return da.from_array(SQUARE, 200).map_blocks(logged, meta=np.empty((0, 0)))


def test_tiles_are_computed_once_and_stay_where_they_are(on_cluster, tmp_path):
    tiles = logged_tiles(tmp_path / "log")
    received = []

    def count_tiles_received(stage, fraction):
        logs = on_cluster.run(lambda dask_worker: list(dask_worker.transfer_incoming_log))
        keys = [key for log in logs.values() for transfer in log for key in transfer["keys"]]
        received.append(sum(key[0] == tiles.name for key in keys))

    # Dask may drop a spare copy of a tile just as a task is sent to it.
    on_cluster.amm.stop()
    ordinate.pcoa(tiles, 5, progress=count_tiles_received)
    on_cluster.amm.start()
    computed = (tmp_path / "log").read_text().splitlines()
    assert len(computed) == len(set(computed)) == 16
    assert 0 < received[1] == received[-1] <= 6  # At most one for each pair of mirror images.


def test_tiles_that_overflow_a_workers_memory_go_one_by_one(on_cluster, monkeypatch):
    monkeypatch.setattr(
        on_cluster, "scheduler_info", lambda **_: {"workers": {"": {"memory_limit": 1}}}
    )
    assert_is_pcoa_of(ordinate.pcoa(da.from_array(SQUARE, 300), 3), SQUARE)


@pytest.mark.parametrize("lost_at", [2, 5])
def test_a_worker_may_be_lost(tmp_path, monkeypatch, lost_at):
    with start_cluster() as cluster, Client(cluster) as client:
        tiles = logged_tiles(tmp_path / "log").persist()
        wait(tiles)
        victim = client.who_has(futures_of(tiles))[tiles.name, 0, 0][0]
        pid = client.run(os.getpid, workers=[victim])[victim]
        gather, calls = client.gather, count(1)

        def gather_after_the_loss(futures):
            if next(calls) == lost_at:
                os.kill(pid, signal.SIGKILL)
            return gather(futures)

        monkeypatch.setattr(client, "gather", gather_after_the_loss)
        assert_is_pcoa_of(ordinate.pcoa(tiles, 5), SQUARE)
    assert len((tmp_path / "log").read_text().splitlines()) > 16


def test_a_float32_frame_keeps_its_precision():
    points = np.random.default_rng(0).normal(size=(60, 3))
    frame = pd.DataFrame(squareform(pdist(points)), dtype=np.float32)
    with pytest.warns(ordinate.EmptyAxesWarning, match="only 3 of"):
        ordinate.pcoa(dd.from_pandas(frame, 3), 6)
    total = np.float32(1) + np.arange(60, dtype=np.float32) % 2 * np.spacing(np.float32(1))
    table = dd.from_pandas(pd.DataFrame(points, columns=list("abc")).assign(total=total), 3)
    with pytest.warns(ordinate.OrdinateWarning, match="constant columns"):
        assert ordinate.pca(table).total_inertia == pytest.approx(3)
    expected = pdist(points / np.ptp(points, axis=0), "cityblock") / 4
    assert_is_pcoa_of(ordinate.pcoa(table, 2, metric="gower"), squareform(expected))


def test_gower_with_a_constant_boolean_column():
    frame = pd.DataFrame(community(30)[:, :3], columns=list("abc")).assign(wet=True)
    new = frame[:4].assign(wet=[True, False, False, True])
    fit = quiet_pcoa(dd.from_pandas(frame, 3), 2, metric="gower")
    scaled = frame[list("abc")] / np.ptp(frame[list("abc")].to_numpy(), axis=0)
    to_fitted = (cdist(scaled[:4], scaled, "cityblock") + ~new[["wet"]].to_numpy()) / 4
    expected = quiet_pcoa(pdist(scaled, "cityblock") / 4, 2).transform(to_fitted)
    assert_close(fit.transform(new), expected, 1e-7)


def test_repeated_whole_numbers_are_duplicate_labels():
    frame = pd.DataFrame(community(8)[:, :3], [1, 1, 2, 3, 5, 8, 8, 9], list("abc"))
    with pytest.raises(ValueError, match=r"duplicate label 1 .* 2 such labels"):
        ordinate.pca(dd.from_pandas(frame, 2))
    with pytest.raises(ValueError, match="duplicate label 10"):
        ordinate.pca(dd.from_pandas(frame.set_axis([10, 20, 30, 40] * 2), 2, sort=False))


@pytest.mark.parametrize("metric", ["braycurtis", "hellinger"])
def test_empty_rows_are_counted_over_all_blocks(metric, anywhere):
    table = community(N)
    table[[3, 5, 400, 700]] = 0
    with pytest.raises(ValueError, match="4 such rows: 3, 5, 400, 700"):
        ordinate.pcoa(da.from_array(table, (UNEVEN, -1)), 2, metric=metric)


def test_with_dasks_query_planner():
    code = """
        import dask.array as da, dask.dataframe as dd, numpy as np, pandas as pd, ordinate, pytest
        from scipy.spatial.distance import pdist, squareform
        x = np.random.default_rng(0).random((40, 5))
        for function, data, options in [
            (ordinate.pcoa, squareform(pdist(x)), {}),
            (ordinate.pcoa, pdist(x), {}),
            (ordinate.pcoa, x, {"metric": "gower"}),
            (ordinate.pca, x, {"supplementary": [1], "supplementary_rows": [30, 2]}),
        ]:
            lazy, plain = (function(d, 2, **options) for d in (1 * da.from_array(data, 17), data))
            assert np.allclose(lazy.coordinates, plain.coordinates)
        assert np.allclose(lazy.supplementary_rows.cos2, plain.supplementary_rows.cos2)
        fit = ordinate.pca(x, 2)
        assert np.allclose(fit.transform(da.from_array(x, 17)), fit.coordinates)
        with pytest.raises(ValueError, match="query-planning"):
            ordinate.pca(dd.from_pandas(pd.DataFrame(x), 2))
    """
    done = run_python(code, DASK_ARRAY__QUERY_PLANNING="True")
    assert done.returncode == 0, done.stderr
