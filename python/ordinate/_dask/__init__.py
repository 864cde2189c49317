"""Dask collections as input. Loaded when one first appears."""
