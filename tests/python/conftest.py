import pytest

from ordinate import _backend


@pytest.fixture(scope="session", autouse=True, params=_backend.usable_instruction_sets())
def isa(request):
    """Runs every test on each build that this processor supports."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_backend, "core", _backend.load(request.param))
        patch.setenv("ORDINATE_ISA", request.param)
        yield request.param


@pytest.fixture(params=["dense", "krylov"])
def solver(request):
    return request.param
