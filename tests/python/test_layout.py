"""The C++ includes follow the layers of docs/architecture.md, as Python's imports must."""

import re
from graphlib import TopologicalSorter

import pytest

from support import ROOT

pytestmark = pytest.mark.best_build_only

SOURCE = ROOT / "cpp" / "src"
LAYERS = ["ordinate", "system", "kernels", "solver", "tables", "pairs", "methods", "remote"]
LAYERS += ["api", "models"]


def includes_under(folder):
    return {
        path.relative_to(folder).as_posix(): re.findall(
            r'#include "(?!build_)(.*)"', path.read_text()
        )
        for path in folder.rglob("*.*")
    }


INCLUDES = includes_under(SOURCE) | includes_under(ROOT / "cpp" / "include")


def test_includes_point_down():
    assert len(INCLUDES) > 100
    for file, headers in INCLUDES.items():
        depths = [LAYERS.index(name.split("/")[0]) for name in (file, *headers)]
        assert depths[0] == max(depths), file


@pytest.mark.parametrize(
    "unit",
    [lambda name: name.rpartition(".")[0], lambda name: re.match(r"(methods/)?\w+", name)[0]],
)
def test_no_cycle_among_components_or_folders(unit):
    graph = TopologicalSorter()
    for file, headers in INCLUDES.items():
        graph.add(unit(file), *({unit(header) for header in headers} - {unit(file)}))
    graph.prepare()  # It raises CycleError.


def test_the_bindings_use_only_public_headers():
    bindings = includes_under(ROOT / "cpp" / "bindings")
    for headers in bindings.values():
        assert all(header in bindings or header.startswith("ordinate/") for header in headers)
