"""Figures of results. Each function returns its Matplotlib axes, and draws on `ax=` if given.

`axes=(1, 2)` chooses the axes of the result to show, counted from 1. `proportion` names the share
that is shown, as in `pcoa`.
"""

from ..extras import needs_extra

with needs_extra("plot"):
    from ._diagnostics import contributions, scree, shepard
    from ._maps import biplot, correlation_circle, individuals

__all__ = ["biplot", "contributions", "correlation_circle", "individuals", "scree", "shepard"]
