"""Where output may go. A file appears whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from .._backend import core
from ..display import LabelledTable
from .tables import delimiter_for, write_delimited

type File = str | os.PathLike[str]

TABLE_SUFFIXES = (".tsv", ".csv")
TEST_SUFFIXES = (*TABLE_SUFFIXES, ".xlsx")
RESULT_SUFFIXES = (*TEST_SUFFIXES, ".html", ".txt", ".qza")


def check_output(
    path: File, inputs: Iterable[File | None], suffixes: tuple[str, ...] | None = RESULT_SUFFIXES
) -> str:
    """Refuses a path that cannot be written, or is one of the inputs. Returns its suffix."""
    name = os.fspath(path)
    suffix = os.path.splitext(name)[1].lower()
    if suffixes and suffix not in suffixes:
        raise ValueError(f"{name} must end in one of {', '.join(suffixes)}")
    if not os.path.isdir(os.path.dirname(name) or "."):
        raise FileNotFoundError(f"the folder of {name} does not exist")
    if not os.path.exists(name):
        return suffix
    if any(file and os.path.exists(file) and os.path.samefile(name, file) for file in inputs):
        raise ValueError(f"{name} is the input: write to another file")
    core.check_replaceable(name)
    return suffix


@contextmanager
def replacing(path: File) -> Iterator[str]:
    """Yields a path beside the target, which takes its place once the block has succeeded."""
    draft = core.Draft(path)
    try:
        yield str(draft.path())
        draft.commit()
    finally:
        draft.discard()


def write_delimited_file(
    path: File, table: LabelledTable, inputs: Iterable[File | None] = ()
) -> None:
    suffix = check_output(path, inputs, TABLE_SUFFIXES)
    with replacing(path) as draft, text_file(draft) as file:
        write_delimited(file, table, delimiter_for(suffix))


def text_file(path: str) -> TextIO:
    return open(path, "w", encoding="utf-8", newline="")
