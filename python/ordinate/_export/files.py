"""Where output may go. A file appears whole or not at all."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeAlias

File: TypeAlias = str | os.PathLike[str]

_RESULT_SUFFIXES = (".tsv", ".csv", ".txt", ".html")


def check_output(
    path: File, inputs: Iterable[File | None], suffixes: tuple[str, ...] = _RESULT_SUFFIXES
) -> str:
    """Refuses a path that cannot be written, or is one of the inputs. Returns its suffix."""
    name = os.fspath(path)
    suffix = os.path.splitext(name)[1].lower()
    if suffix not in suffixes:
        raise ValueError(f"{name} must end in one of {', '.join(suffixes)}")
    if not os.path.isdir(os.path.dirname(name) or "."):
        raise FileNotFoundError(f"the folder of {name} does not exist")
    if not os.path.exists(name):
        return suffix
    if any(file and os.path.exists(file) and os.path.samefile(name, file) for file in inputs):
        raise ValueError(f"{name} is the input: write to another file")
    if not os.path.isfile(name):
        raise ValueError(f"{name} is not a plain file: write to another")
    # Renaming a draft over the file would get round its permissions.
    if not (os.access(name, os.W_OK) and os.stat(name).st_mode & 0o222):
        raise PermissionError(errno.EACCES, "the file is read-only", name)
    return suffix


@contextmanager
def replacing(path: File) -> Iterator[str]:
    """Yields a path beside the target, which takes its place once the block has succeeded."""
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".{os.urandom(8).hex()}")
    old = os.stat(target) if os.path.exists(target) else None
    os.close(os.open(draft, os.O_CREAT | os.O_EXCL, 0o600 if old else 0o666))
    try:
        yield draft
        if old:
            for owner in -1, old.st_uid:  # A user may keep the group, and only root the owner.
                with suppress(OSError):
                    os.chown(draft, owner, old.st_gid)
            os.chmod(draft, old.st_mode & 0o777)
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
