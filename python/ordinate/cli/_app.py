"""The program, how a function becomes one of its commands, and their help."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

from typer import Exit, Option, Typer
from typer.core import TyperCommand, TyperGroup

from .. import __version__
from ._job import Job

_SECTIONS: dict[str, dict[str, str]] = {}  # For each command, the heading of each parameter.
_PURPOSES: dict[str, str] = {}


def _write_sections(formatter: Any, rows: list[tuple[str, tuple[str, str]]]) -> None:
    for heading in dict.fromkeys(heading for heading, _ in rows):
        with formatter.section(heading):
            formatter.write_dl([row for own, row in rows if own == heading])


class _Program(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        commands = self.commands.items()
        rows = [(_PURPOSES[name], (name, own.get_short_help_str(200))) for name, own in commands]
        _write_sections(formatter, rows)


class _Command(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        headings = _SECTIONS[str(self.name)]
        rows = [
            ("Input" if own.param_type_name == "argument" else headings.get(own.name, "Other"), row)
            for own in self.get_params(ctx)
            if (row := own.get_help_record(ctx))
        ]
        _write_sections(formatter, rows)


app = Typer(
    cls=_Program,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"ordinate {__version__}")
        raise Exit


@app.callback()
def _program(
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Maps and tests from distance matrices and tables. Formats are told from the files' content.

    For the options of a command, run: ordinate COMMAND --help
    """


def command(
    purpose: str, *groups: type, suffixes: tuple[str, ...]
) -> Callable[[Callable[..., None]], None]:
    """The function gets a Job, which has the groups' options, and then its own.

    In the help, a group's docstring is the heading of its options.
    """

    def register(function: Callable[..., None]) -> None:
        name, own = (
            function.__name__.replace("_", "-"),
            [*signature(function).parameters.values()][1:],
        )
        headed = [("Analysis", p) for p in own]
        headed += [(str(g.__doc__), p) for g in groups for p in signature(g).parameters.values()]
        every = [p for _, p in headed]

        def run(**options: Any) -> None:
            job = Job(options, suffixes)
            with job.running():
                function(job, **{p.name: options[p.name] for p in own})

        run.__signature__ = Signature([p.replace(kind=Parameter.KEYWORD_ONLY) for p in every])  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in every}
        _PURPOSES[name], _SECTIONS[name] = purpose, {p.name: heading for heading, p in headed}
        app.command(name, cls=_Command, help=function.__doc__)(run)

    return register
