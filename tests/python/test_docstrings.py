"""Each public name has a NumPy-style docstring, and its example runs."""

import dataclasses
import doctest
import inspect
import re
import warnings
from functools import cached_property
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import ordinate
from support import ROOT

pytestmark = pytest.mark.best_build_only

MODULES = [
    import_module(f"ordinate{name}") for name in ("", ".batch", ".plot", ".skbio", ".sklearn")
]
PUBLIC = {
    f"{module.__name__}.{name}": item
    for module in MODULES
    for name in module.__all__
    if inspect.isfunction(item := getattr(module, name)) or inspect.isclass(item)
}


def own_methods(kind):
    """Without those that NumPy or scikit-learn documents."""
    if issubclass(kind, np.ndarray) or kind.__module__ == "ordinate.sklearn":
        return []
    members = inspect.getmembers(kind, inspect.isroutine)
    return [
        m for name, m in members if name[0] != "_" and inspect.isfunction(getattr(m, "__func__", m))
    ]


METHODS = {
    method.__qualname__: method
    for kind in filter(inspect.isclass, PUBLIC.values())
    for method in own_methods(kind)
}


def section(item, title):
    """The names at the heads of its entries."""
    found = re.search(rf"^{title}\n-+\n(.*?)(\n\n|\Z)", inspect.getdoc(item) or "", re.M | re.S)
    heads = re.findall(r"^\S.*", found[1], re.M) if found else []
    return {name for head in heads for name in head.split(", ")}


@pytest.mark.parametrize("name", PUBLIC | METHODS)
def test_its_parameters_and_results_are_described(name):
    item = (PUBLIC | METHODS)[name]
    if name in PUBLIC:
        assert section(item, "Examples")
    if inspect.isroutine(item) or item.__module__ == "ordinate.sklearn":
        signature = inspect.signature(item)
        assert section(item, "Parameters") == set(signature.parameters) - {"self"}
        assert bool(section(item, "Returns")) == (signature.return_annotation is not None)
    elif dataclasses.is_dataclass(item):
        later = inspect.getmembers(item, lambda own: isinstance(own, property | cached_property))
        names = {*(field.name for field in dataclasses.fields(item)), *dict(later)}
        described = {own for base in item.__mro__ for own in section(base, "Attributes")}
        assert described == {own for own in names if own[0] != "_"}


@pytest.mark.parametrize(
    "name", [name for name, item in (PUBLIC | METHODS).items() if ">>>" in (item.__doc__ or "")]
)
def test_its_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {"ordinate": ordinate, "np": np, "pd": pd, "warnings": warnings, "folder": tmp_path}
    text = inspect.getdoc((PUBLIC | METHODS)[name])
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    outcome = runner.run(doctest.DocTestParser().get_doctest(text, names, name, None, 0))
    pyplot.close("all")
    assert outcome.attempted
    assert not outcome.failed
