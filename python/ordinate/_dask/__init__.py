"""Dask collections as input. Loaded when one first appears."""

from .distances import remote_distances
from .measure import DaskFeatures
from .table import DaskTable, by_blocks

__all__ = ["DaskFeatures", "DaskTable", "by_blocks", "remote_distances"]
