"""Opens a file, whatever it is packed in, and tells its kind from its first bytes."""

import gzip
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Literal, NamedTuple, cast

from .._errors import FileError

Kind = Literal["text", "xlsx", "npy", "npz", "hdf5", "parquet", "json"]

_SIGNATURES: dict[bytes, Kind] = {
    b"\x93NUMPY": "npy",
    b"\x89HDF": "hdf5",
    b"PAR1": "parquet",
    b"{": "json",
    b"\xd0\xcf\x11\xe0": "xlsx",  # The older .xls, which the same library reads.
}
_QIIME_PAYLOADS = ("distance-matrix.tsv", "feature-table.biom")
_BEST_COMPRESSION = 1032  # Of deflate.
_DAMAGE = (OSError, EOFError, UnicodeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


class Source(NamedTuple):
    kind: Kind
    file: IO[bytes]
    is_packed: bool
    most_bytes: int


@contextmanager
def opened(path: str | os.PathLike[str]) -> Iterator[Source]:
    """Any FileError, or sign of damage, from inside the block gets the file's name."""
    name = os.fspath(path)
    with ExitStack() as stack:
        file: IO[bytes] = stack.enter_context(open(name, "rb"))
        size = os.fstat(file.fileno()).st_size
        try:
            with decoding("an archive", size):
                source = _unpacked(file, size, stack)
            yield source
        except FileError as error:
            error.path = name
            raise
        except _DAMAGE as error:
            raise FileError(f"it cannot be read: {error}", None, name) from error


@contextmanager
def decoding(what: str, most_bytes: int) -> Iterator[None]:
    """For calls to another library's reader, which may raise anything on a damaged file."""
    try:
        yield
    except (FileError, ImportError):
        raise
    except BaseException as error:
        # A small file that exhausts memory has lied about its size. A Rust panic is no Exception.
        is_too_large = isinstance(error, MemoryError) and most_bytes > 1 << 28
        if is_too_large or isinstance(error, KeyboardInterrupt | SystemExit):
            raise
        cause = f"{type(error).__name__}: {error}"
        raise FileError(f"it cannot be read as {what} ({cause})") from error


def _unpacked(file: IO[bytes], size: int, stack: ExitStack) -> Source:
    outer = file
    if _start(file).startswith(b"\x1f\x8b"):
        file = cast(IO[bytes], stack.enter_context(gzip.open(file)))  # noqa: SIM115
    if _start(file).startswith(b"PK\x03\x04"):
        archive = stack.enter_context(zipfile.ZipFile(file))
        names = archive.namelist()
        file.seek(0)
        if any(name.endswith(".npy") for name in names):
            return Source("npz", file, True, size * _BEST_COMPRESSION)
        if not any(name.endswith("/VERSION") for name in names):
            return Source("xlsx", file, True, size)
        payloads = [n for n in names if n.partition("/data/")[2] in _QIIME_PAYLOADS]
        if not payloads:
            raise FileError("this QIIME 2 artifact holds no distance matrix or feature table")
        file = stack.enter_context(archive.open(payloads[0]))
    start = _start(file)
    kinds = [kind for mark, kind in _SIGNATURES.items() if start.startswith(mark)]
    return Source(
        kinds[0] if kinds else "text",
        file,
        file is not outer,
        size * (1 if file is outer else _BEST_COMPRESSION),
    )


def _start(file: IO[bytes]) -> bytes:
    start = file.read(8)
    file.seek(0)
    return start
