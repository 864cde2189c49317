"""The optional parts of the package, whose libraries load on first use."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Names the extra to install if an import within the block fails."""
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"this needs {error.name}: install ordinate with its [{extra}] extra"
        raise ModuleNotFoundError(message, name=error.name) from None
