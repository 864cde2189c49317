"""Every command, in the order of the help."""

from . import _maps, _predicting, _tests, _writing
from ._app import app

__all__ = ["_maps", "_predicting", "_tests", "_writing", "app"]
