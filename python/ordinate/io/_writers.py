"""Writes results. A file appears whole or not at all."""

import csv
import errno
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import TextIO

from .._options import Share
from .._ordination import Ordination
from .._summary import axis_names

SUFFIXES = (".tsv", ".csv", ".txt", ".html")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def check_target(path: str | os.PathLike[str], inputs: Iterable[str | Path | None]) -> None:
    if not Path(path).parent.is_dir():
        raise FileNotFoundError(f"the folder of {os.fspath(path)} does not exist")
    for source in inputs:
        if (
            source
            and os.path.exists(path)
            and os.path.exists(source)
            and os.path.samefile(path, source)
        ):
            raise ValueError(f"{os.fspath(path)} is the input: write to another file")
    if not os.path.exists(path):
        return
    if not os.path.isfile(path):
        raise ValueError(f"{os.fspath(path)} is not a plain file: write to another")
    # Renaming a draft over the file would get round its permissions.
    if not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222):
        raise PermissionError(errno.EACCES, "the file is read-only", os.fspath(path))


def check_suffix(path: str | os.PathLike[str], allowed: tuple[str, ...] = SUFFIXES) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in allowed:
        raise ValueError(f"{os.fspath(path)} must end in one of {', '.join(allowed)}")
    return suffix


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yields a path beside the target, which takes its place once the block has succeeded."""
    target = Path(path).resolve()
    draft = target.with_name(f".{token_hex(8)}{target.suffix}")
    try:
        old = target.stat() if target.exists() else None
        draft.touch(0o600 if old else 0o666)
        yield draft
        if old:
            for owner in -1, old.st_uid:  # A user may keep the group, and only root the owner.
                with suppress(OSError):
                    os.chown(draft, owner, old.st_gid)
            draft.chmod(old.st_mode & 0o777)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write(
    result: Ordination, path: str | os.PathLike[str], proportion: Share | None, color: object
) -> None:
    suffix = check_suffix(path)
    check_target(path, [result._source])
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        if suffix == ".html":
            from ..report import render

            file.write(render(result, color, proportion))
        elif suffix == ".txt":
            _ordination_format(result, file, proportion)
        else:
            _coordinates(result, file, "\t" if suffix == ".tsv" else ",")


def _coordinates(result: Ordination, file: TextIO, delimiter: str) -> None:
    writer = csv.writer(file, delimiter=delimiter)
    writer.writerow(["id", *axis_names(result.coordinates.shape[1])])
    for label, row in zip(result._names(), result.coordinates, strict=True):
        # The apostrophe keeps a spreadsheet from running the label as a formula.
        writer.writerow(["'" * bool(_FORMULA.match(label)) + label, *row.tolist()])


def _ordination_format(result: Ordination, file: TextIO, proportion: Share | None) -> None:
    """That of scikit-bio and QIIME 2."""
    eigenvalues, shares = result._variances(proportion)
    n, k = result.coordinates.shape

    def line(*cells: object) -> None:
        file.write("\t".join(map(str, cells)) + "\n")

    for title, values in ("Eigvals", eigenvalues), ("Proportion explained", shares):
        line(title, 0 if values is None else k)
        if values is not None:
            line(*values.tolist())
        line()
    line("Species\t0\t0\n")
    line("Site", n, k)
    for label, row in zip(result._names(), result.coordinates, strict=True):
        if re.search(r"[\t\r\n]|^\s|^$", label):
            raise ValueError(f"the ordination format cannot hold the label {label!r}: write .csv")
        line(label, *row.tolist())
    line("\nBiplot\t0\t0\n\nSite constraints\t0\t0")
