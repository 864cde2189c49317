"""Threads, progress, interruption and the choice of build."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import numpy as np
import pytest

import ordinate
from support import assert_close, bray_curtis, run_python


@pytest.fixture(scope="module")
def distances():
    return bray_curtis(900)


def test_thread_count_changes_only_rounding(distances, solver):
    fits = [ordinate.pcoa(distances, 9, solver=solver, n_threads=n) for n in (1, 2, 3, 7, 7)]
    for fit in fits[1:]:
        assert_close(fit.coordinates, fits[0].coordinates, 1e-7)
    assert np.array_equal(fits[-1].coordinates, fits[-2].coordinates)


def test_concurrent_calls_agree_bit_for_bit(distances, solver):
    def fit(_):
        return ordinate.pcoa(distances, 4, solver=solver, n_threads=2).coordinates

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(fit, range(8)))
    assert all(np.array_equal(result, fit(0)) for result in results)


def test_each_stage_goes_from_0_to_1_on_the_calling_thread(distances, solver):
    calls = []

    def record(stage, fraction):
        calls.append((stage, fraction, threading.get_ident()))

    ordinate.pcoa(distances, 3, solver=solver, correction="cailliez", progress=record)
    assert {thread for *_, thread in calls} == {threading.get_ident()}
    stages = [(name, [call[1] for call in run]) for name, run in groupby(calls, lambda c: c[0])]
    assert [name for name, _ in stages[:2]] == ["checking", "Cailliez constant"]
    assert stages[-1][0] == {"dense": "eigenvectors", "krylov": "iterating"}[solver]
    for _, fractions in stages:
        assert (fractions[0], fractions[-1]) == (0, 1)
        assert fractions == sorted(fractions)


def test_a_bar_is_drawn_on_standard_error(distances, capsys):
    ordinate.pcoa(distances, 3, progress=True)
    printed = capsys.readouterr()
    assert "checking" in printed.err
    assert not printed.out


def test_an_exception_from_the_callback_stops_the_call(distances):
    def refuse(stage, fraction):
        if stage != "checking":
            raise LookupError(stage)

    with pytest.raises(LookupError):
        ordinate.pcoa(distances, 3, progress=refuse)
    assert len(ordinate.pcoa(distances, 3).eigenvalues) == 3


def endless_distances(n):
    """All 1, condensed, in no memory: seconds of work for any solver."""
    return np.broadcast_to(1.0, n * (n - 1) // 2)


@pytest.fixture
def interruptible():
    """A process that was started in the background ignores SIGINT."""
    signals = signal.SIGINT, signal.SIGALRM
    before = [signal.signal(number, signal.default_int_handler) for number in signals]
    yield
    for number, handler in zip(signals, before, strict=True):
        signal.signal(number, handler)


def test_ctrl_c_from_another_thread_stops_the_first_stage(interruptible):
    # That thread runs only if the GIL is released.
    calls = []
    started = threading.Event()

    def interrupt():
        started.wait()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        ordinate.pcoa(
            endless_distances(300_000),
            2,
            progress=lambda *call: (calls.append(call), started.set()),
        )
    assert all(stage == "checking" and fraction < 1 for stage, fraction in calls)


def test_ctrl_c_needs_no_callback(interruptible):
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    with pytest.raises(KeyboardInterrupt):
        ordinate.pcoa(endless_distances(2_000_000), 2)  # Hours, if it were not stopped.


def test_threads_survive_fork_and_one_thread_starts_none():
    done = run_python(
        """
        import os, numpy as np, ordinate
        def threads(): return len(os.listdir("/proc/self/task"))
        d = 1 - np.eye(800)
        before = threads()
        ordinate.pcoa(d, 2, n_threads=1)
        assert threads() == before
        ordinate.pcoa(d, 2, n_threads=3)
        helpers = min(3, max(2, ordinate.build_info()["default_threads"])) - 1
        assert before + helpers <= threads() <= before + 2
        if os.fork() == 0:
            value = ordinate.pcoa(d, 2, n_threads=3).eigenvalues[0]
            os._exit(0 if abs(value - 0.5) < 1e-12 and threads() > helpers else 1)
        assert os.wait()[1] == 0
        """
    )
    assert done.returncode == 0, done.stderr


def test_import_loads_numpy_and_nothing_else():
    done = run_python(
        """
        import sys, numpy
        before = set(sys.modules)
        import ordinate
        ordinate.pcoa([3, 4, 5])
        print(*{name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
        """
    )
    assert done.stdout.split() == ["ordinate"], done.stderr


def test_build_info_follows_the_environment(isa):
    assert ordinate.build_info()["isa"] == isa
    assert ordinate.build_info()["version"] == ordinate.__version__
    code = "import ordinate; i = ordinate.build_info(); print(i['isa'], i['default_threads'])"
    assert run_python(code, OMP_NUM_THREADS="5").stdout.split() == [isa, "5"]
    assert "ORDINATE_ISA=sse9 is refused" in run_python(code, ORDINATE_ISA="sse9").stderr


@pytest.mark.parametrize("imports", ["ordinate, threadpoolctl", "threadpoolctl, ordinate"])
def test_threadpoolctl_sets_the_default(imports):
    done = run_python(
        f"""
        import os, numpy as np, {imports}
        def threads(): return len(os.listdir("/proc/self/task"))
        d, before = 1 - np.eye(800), threads()
        for api in None, "blas":
            with threadpoolctl.threadpool_limits(1, api):
                ordinate.pcoa(d, 2)
                ordinate.pcoa(d, 2, n_threads=-1)
        assert threads() == before
        ordinate.pcoa(d, 2, n_threads=-1)
        assert threads() > before
        print(threadpoolctl.ThreadpoolController().select(internal_api="ordinate").info()[0]["num_threads"])
        """,
        OMP_NUM_THREADS="3",
    )
    assert done.stdout.split() == ["3"], done.stderr
