"""The program, and how a function becomes one of its commands."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import Any

from typer import Typer

from ._job import Job

app = Typer(
    help="Maps and tests from distance matrices and tables. Formats are told from the files' "
    "content.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def command(*groups: type, suffixes: tuple[str, ...]) -> Callable[[Callable[..., None]], None]:
    """The function gets a Job, which has the groups' options, and then its own."""

    def register(function: Callable[..., None]) -> None:
        own = list(signature(function).parameters.values())[1:]
        every = own + [p for group in groups for p in signature(group).parameters.values()]

        def run(**options: Any) -> None:
            job = Job(options, suffixes)
            with job.running():
                function(job, **{p.name: options[p.name] for p in own})

        run.__signature__ = Signature([p.replace(kind=Parameter.KEYWORD_ONLY) for p in every])  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in every}
        app.command(function.__name__.replace("_", "-"), help=function.__doc__)(run)

    return register
