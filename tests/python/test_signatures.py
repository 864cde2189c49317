"""Editors, wrappers and scikit-learn read signatures, which evaluates their annotations."""

import inspect
from importlib import import_module

import pytest


@pytest.mark.parametrize("name", ["", ".batch", ".plot", ".skbio", ".sklearn"])
def test_public_signatures_can_be_read(name):
    module = import_module(f"ordinate{name}")
    public = [getattr(module, name) for name in module.__all__]
    for kind in list(filter(inspect.isclass, public)):
        public += [member for name, member in inspect.getmembers(kind) if name[0] != "_"]
        public.append(kind.__init__)
    signatures = [inspect.signature(item) for item in public if inspect.isfunction(item)]
    assert signatures
