"""Turns arguments that lie in this process into labelled views for the core."""
