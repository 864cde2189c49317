"""Figures of results. Each function returns its Matplotlib axes, and draws on `ax=` if given."""

from ..extras import needs_extra

with needs_extra("plot"):
    from ._diagnostics import contributions, scree, shepard
    from ._maps import at_positions, biplot, correlation_circle, individuals

__all__ = [
    "at_positions",
    "biplot",
    "contributions",
    "correlation_circle",
    "individuals",
    "scree",
    "shepard",
]
