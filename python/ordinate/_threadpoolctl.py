"""Lets threadpoolctl limit the default number of threads."""

import sys
from importlib.util import find_spec
from typing import Any

from ._backend import build_info, core


def register() -> None:
    """Now if it is loaded, else when it is. It must know us before it sets a limit, and importing
    it here would slow every program that has no use for it."""
    if loaded := sys.modules.get("threadpoolctl"):
        _register_with(loaded)
    else:
        sys.meta_path.insert(0, _Finder())


def _register_with(threadpoolctl: Any) -> None:
    if not hasattr(threadpoolctl, "register"):  # Before version 3.2.
        return

    class Controller(threadpoolctl.LibController):  # type: ignore[misc]
        # These threads take the place of BLAS's, so a limit that was meant for those holds.
        user_api = "blas"
        internal_api = "ordinate"
        filename_prefixes = ("_core.",)
        check_symbols = ("ordinate_module",)

        def get_num_threads(self) -> int:
            return build_info()["default_threads"]

        def set_num_threads(self, num_threads: int) -> None:
            core.set_default_threads(num_threads if num_threads > 0 else -1)

        def get_version(self) -> str:
            return build_info()["version"]

    threadpoolctl.register(Controller)


class _Finder:
    """Finds threadpoolctl as usual, and wraps its loader."""

    _is_looking = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        if name != "threadpoolctl" or self._is_looking:
            return None
        self._is_looking = True
        try:
            spec: Any = find_spec(name)
        finally:
            self._is_looking = False
        if spec:
            spec.loader = _Loader(spec.loader)
        return spec


class _Loader:
    def __init__(self, usual: Any) -> None:
        self._usual = usual

    def __getattr__(self, name: str) -> Any:
        return getattr(self._usual, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._usual
        self._usual.exec_module(module)
        _register_with(module)
