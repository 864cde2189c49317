"""What a long-running program does to a library: threads, fork, signals, odd arrays, no memory."""

import signal
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.spatial.distance import squareform

import ordinate
from support import assert_close, bray_curtis, community, quiet_pcoa, run_python

TABLE = community(600)
SQUARE = bray_curtis(600)
CONDENSED = squareform(SQUARE)


def fitted_pcoa():
    return ordinate.pcoa(SQUARE, 3, correction="lingoes")


def fitted_pca():
    return ordinate.pca(TABLE, 3)


# Each public function that reads an array, with an input for it.
CALLS = {
    "pcoa": (SQUARE, lambda d: ordinate.pcoa(d, 3).coordinates),
    "pcoa, condensed": (CONDENSED, lambda d: ordinate.pcoa(d).coordinates[:, :3]),
    "pcoa, metric": (TABLE, lambda x: quiet_pcoa(x, 3, metric="hellinger").coordinates),
    "pca": (TABLE, lambda x: ordinate.pca(x, 3).coordinates),
    "pca, weights": (1 + TABLE[:, 0], lambda w: ordinate.pca(TABLE, 3, weights=w).coordinates),
    "mds": (SQUARE[:60, :60], lambda d: ordinate.mds(d).coordinates),
    "symmetric_eigen": (SQUARE, lambda a: ordinate.symmetric_eigen(a, 3).eigenvalues),
    "double_center": (SQUARE, ordinate.double_center),
    "lingoes_constant": (SQUARE, ordinate.lingoes_constant),
    "cailliez_constant": (SQUARE, ordinate.cailliez_constant),
    "contributions": (TABLE, ordinate.contributions),
    "pairwise_distances": (TABLE, lambda x: ordinate.pairwise_distances(x, "cosine")),
    "one object": (SQUARE[5], lambda d: fitted_pcoa().transform(d)),
    "one object, as a row": (SQUARE[5:6], lambda d: fitted_pcoa().transform(d)),
    "objects": (SQUARE[:40], lambda d: fitted_pcoa().transform(d)),
    "one row": (TABLE[5], lambda x: fitted_pca().transform(x)),
    "rows": (TABLE, lambda x: fitted_pca().transform(x)),
    "inverse_transform": (TABLE[:, :3], lambda x: fitted_pca().inverse_transform(x)),
    "project_variables": (TABLE, lambda x: fitted_pcoa().project_variables(x).correlations),
}


def unaligned(values):
    array = np.zeros(values.nbytes + 1, np.uint8)[1:].view(float).reshape(values.shape)
    array[...] = values
    return array


def in_records(values):
    records = np.zeros(values.shape, [("flag", "i1"), ("value", float)])
    records["value"] = values
    return records["value"]


FORMS = {
    "unaligned": unaligned,
    "in records": in_records,
    "byte-swapped": lambda values: values.astype(values.dtype.newbyteorder()),
    "strided": lambda values: np.stack([values] * 3, axis=-1)[..., 1],
    "reversed": lambda values: np.flip(np.flip(values).copy()),
    "masked": lambda values: np.ma.array(values.copy(), mask=False),
}


@pytest.mark.parametrize("name", CALLS)
def test_any_array_gives_the_same_answer_and_is_left_as_it_was(name):
    values, call = CALLS[name]
    expected = call(values.copy())
    for form in FORMS.values():
        array = form(values)
        assert_close(call(array), expected, 1e-7)
        assert np.array_equal(array, values)


@pytest.mark.parametrize("name", sorted(CALLS.keys() - {"mds", "project_variables"}))
def test_a_masked_value_is_missing_and_never_used(name):
    values, call = CALLS[name]
    array = np.ma.array(values, copy=True)
    array[(-1,) * (values.ndim - 1) + (1,)] = np.ma.masked
    with pytest.raises(ValueError, match=r"(?i)nan|finite"):
        call(array)


def test_eight_threads_call_everything_at_once():
    def run(name):
        values, call = CALLS[name]
        return call(values)

    with warnings.catch_warnings(), ThreadPoolExecutor(8) as pool:
        alone = list(map(run, CALLS))
        together = list(pool.map(run, [*CALLS] * 3))
    for found, expected in zip(together, alone * 3, strict=True):
        assert np.array_equal(found, expected)


def succeeds(code, **environment):
    done = run_python(code, **environment)
    assert done.returncode == 0, done.stderr


@pytest.mark.best_build_only
def test_fork_during_another_threads_call():
    succeeds(
        """
        import os, signal, threading, time, numpy as np, ordinate
        d, stop = 1 - np.eye(700), threading.Event()
        def fit(): return ordinate.pcoa(d, 2, solver="dense", n_threads=2).eigenvalues[0]
        def keep_fitting():
            while not stop.is_set(): fit()
        threading.Thread(target=keep_fitting).start()
        statuses = []
        for turn in range(20):
            time.sleep(0.001 * turn)
            if os.fork() == 0:
                signal.alarm(60)
                os._exit(0 if abs(fit() - 0.5) < 1e-12 else 1)
            statuses.append(os.wait()[1])
        stop.set()
        assert not any(statuses), statuses
        """
    )


@pytest.mark.best_build_only
@pytest.mark.parametrize("n", [300, 400_000])
def test_python_may_exit_during_a_daemon_threads_call(n):
    succeeds(
        f"""
        import threading, time, numpy as np, ordinate
        class SlowToExit:
            def __del__(self, sleep=time.sleep): sleep(0.3)
        slow, d = SlowToExit(), np.broadcast_to(1.0, {n * (n - 1) // 2})
        def keep_fitting(pcoa, d):
            while True: pcoa(d, 2)
        import sys; sys.modules["slow"] = slow; del slow
        threading.Thread(target=keep_fitting, args=(ordinate.pcoa, d), daemon=True).start()
        time.sleep(0.2)
        """
    )


def rng_table(n, p):
    return np.random.default_rng(0).normal(size=(n, p))


LONG_JOBS = {
    "krylov": lambda **how: ordinate.pcoa(bray_curtis(900), 2, correction="cailliez", **how),
    "one stage": lambda **how: ordinate.pcoa(bray_curtis(700), **how),
    "two stages": lambda **how: ordinate.pcoa(bray_curtis(1500), 2, spectrum="all", **how),
    "tall pca": lambda **how: ordinate.pca(rng_table(30_000, 40), "horn", **how),
    "wide pca": lambda **how: ordinate.pca(rng_table(200, 9000), 2, **how),
    "mds": lambda **how: ordinate.mds(TABLE, metric="braycurtis", kind="ordinal", **how),
    "centring": lambda **how: ordinate.double_center(SQUARE, **how),
    "transform": lambda **how: fitted_pcoa().transform(SQUARE, **how),
}


@pytest.mark.best_build_only
@pytest.mark.parametrize("name", LONG_JOBS)
def test_ctrl_c_in_each_stage_leaves_the_next_call_as_it_was(name):
    def run(progress):
        result = LONG_JOBS[name](progress=progress, n_threads=2)
        return getattr(result, "coordinates", result)

    stages = set()
    expected = run(lambda stage, _: stages.add(stage))
    assert stages
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for target in stages:

            def interrupt(stage, fraction, target=target):
                # The signal comes just after this returns, when a look for one is overdue.
                if stage == target and fraction == 0:
                    time.sleep(0.11)
                    signal.setitimer(signal.ITIMER_REAL, 2e-5)

            with pytest.raises(KeyboardInterrupt):  # noqa: PT012
                run(interrupt)
                time.sleep(1)
            assert np.array_equal(run(None), expected), target
    finally:
        signal.signal(signal.SIGALRM, before)


@pytest.mark.best_build_only
def test_running_out_of_memory_is_an_error_and_no_more():
    succeeds(
        """
        import re, resource, numpy as np, ordinate
        x = np.random.default_rng(0).normal(size=(1200, 900))
        d = ordinate.pairwise_distances(x, "euclidean")
        jobs = [lambda: ordinate.pcoa(d), lambda: ordinate.pca(x), lambda: ordinate.mds(d, tol=0.1)]
        for job in jobs:
            used = 1024 * int(re.search(r"VmSize:\\s+(\\d+)", open("/proc/self/status").read())[1])
            failures = 0
            for spare in range(1_000_000, 40_000_000, 3_000_000):
                resource.setrlimit(resource.RLIMIT_AS, (used + spare, -1))
                try: job()
                except MemoryError: failures += 1
                resource.setrlimit(resource.RLIMIT_AS, (-1, -1))
            assert failures > 0 and np.isfinite(job().coordinates).all()
        """,
        MALLOC_MMAP_THRESHOLD_="131072",
        MALLOC_ARENA_MAX="1",
    )


@pytest.mark.best_build_only
def test_100_000_small_calls_leak_nothing():
    succeeds(
        """
        import os, numpy as np, ordinate
        x = np.random.default_rng(0).normal(size=(8, 3))
        d = np.linalg.norm(x[:, None] - x, axis=2)
        def calls():
            fit, components = ordinate.pcoa(d, 2), ordinate.pca(x, 2)
            fit.transform(d[0]), fit.transform(d), fit.cos2, components.transform(x[0])
            ordinate.mds(d, 3), ordinate.symmetric_eigen(d)
            ordinate.pairwise_distances(x, "cosine")
            try: fit.transform(-d[0])
            except ValueError: pass
        def resident():
            return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGESIZE")
        for _ in range(5000): calls()
        before = resident()
        for _ in range(10_000): calls()
        assert resident() - before < 150_000, resident() - before  # 16 bytes a round would be more.
        """
    )
