import os

import pytest

from ordinate._backend import core

# For xdist's workers, which start later: OpenBLAS's threads spin while another worker has the core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True, params=core.instruction_sets())
def isa(request):
    """Runs every test on each build that this processor supports."""
    with pytest.MonkeyPatch.context() as patch:
        core.use_instruction_set(request.param)
        patch.setenv("ORDINATE_ISA", request.param)
        yield request.param


@pytest.fixture(params=["dense", "krylov"])
def solver(request):
    return request.param


def pytest_addoption(parser):
    parser.addoption("--best-build-only", action="store_true", help="run on one instruction set")


def pytest_collection_modifyitems(items, config):
    """Tests of files, figures and wrappers gain nothing from running on every build."""
    best = core.instruction_sets()[-1]
    items[:] = [
        item
        for item in items
        if item.callspec.params["isa"] == best
        or not (config.getoption("--best-build-only") or item.get_closest_marker("best_build_only"))
    ]
