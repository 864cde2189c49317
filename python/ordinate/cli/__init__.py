"""The `ordinate` command."""

import sys

from ..extras import needs_extra


def main() -> None:
    try:
        with needs_extra("cli"):
            from ._commands import app

            app(prog_name="ordinate")
    except ModuleNotFoundError as error:
        sys.exit(f"ordinate: {error}")
