"""Opens a file, whatever it is packed in, and tells its kind from its first bytes."""

import gzip
import io
import lzma
import os
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, Literal, NamedTuple, cast

from .._errors import FileError

Kind = Literal["text", "xlsx", "npy", "npz", "hdf5", "parquet", "json"]

_SIGNATURES: dict[bytes, Kind] = {
    b"\x93NUMPY": "npy",
    b"\x89HDF": "hdf5",
    b"PAR1": "parquet",
    b"{": "json",
    b"\xd0\xcf\x11\xe0": "xlsx",  # The older .xls, which the same library reads.
}
_QIIME_PAYLOADS = {
    "distance-matrix.tsv": "distances",
    "feature-table.biom": "a table",
    "tree.nwk": "a tree",
    "taxonomy.tsv": "a taxonomy",
}
_ADVICE = {("distances", "a table"): "no_metric", ("a table", "distances"): "needs_metric"}
BEST_COMPRESSION = 1032  # Of deflate.
_DAMAGE = (OSError, EOFError, UnicodeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


class Options(NamedTuple):
    """Those of `read_table` and `read_distances`."""

    header: bool | None = None
    labels: Any = None
    drop: Any = ()  # A list of its own.
    sheet: str | int | None = None
    transpose: bool | None = None
    blank_is_zero: bool = False
    drop_empty: bool = False
    similarity: Any = None
    symmetrize: bool = False
    clip_negative: bool = False
    is_metadata: bool = False
    prefers_tabs: bool = False  # Lineages are full of semicolons.


class Source(NamedTuple):
    kind: Kind
    file: IO[bytes]
    name: str | None  # In full, unless it is a stream.
    size: int
    is_packed: bool

    @property
    def path(self) -> str | None:
        """Where `file` itself can be mapped from."""
        return None if self.is_packed else self.name

    @property
    def most_bytes(self) -> int:
        return self.size * (BEST_COMPRESSION if self.is_packed else 1)


@contextmanager
def opened(path: str | os.PathLike[str], wanted: str) -> Iterator[Source]:
    """Any FileError, or sign of damage, from inside the block gets the file's name."""
    name = os.fspath(path)
    with ExitStack() as stack:
        file = sys.stdin.buffer if name == "-" else stack.enter_context(open(name, "rb"))
        is_stream = name == "-" or not file.seekable()
        whole: IO[bytes] = io.BytesIO(file.read()) if is_stream else file
        full_name, size = None if is_stream else os.path.abspath(name), whole.seek(0, os.SEEK_END)
        name = "standard input" if name == "-" else name
        try:
            with decoding("an archive", size):
                source = _unpacked(Source("text", whole, full_name, size, False), wanted, stack)
            yield source
        except FileError as error:
            error.path = error.path or name
            raise
        except _DAMAGE as error:
            raise FileError(f"it cannot be read: {error}", None, name) from error


@contextmanager
def decoding(what: str, most_bytes: int) -> Iterator[None]:
    """For calls to another library's reader, which may raise anything on a damaged file."""
    try:
        yield
    except FileError, ImportError:
        raise
    except BaseException as error:
        # A small file that exhausts memory has lied about its size. A Rust panic is no Exception.
        is_too_large = isinstance(error, MemoryError) and most_bytes > 1 << 28
        if is_too_large or isinstance(error, KeyboardInterrupt | SystemExit):
            raise
        cause = f"{type(error).__name__}: {error}"
        raise FileError(f"it cannot be read as {what} ({cause})") from error


def _unpacked(source: Source, wanted: str, stack: ExitStack) -> Source:
    file = source.file
    if _start(file).startswith(b"\x1f\x8b"):
        file = cast(IO[bytes], stack.enter_context(gzip.open(file)))  # noqa: SIM115
    if _start(file).startswith(b"PK\x03\x04"):
        archive = stack.enter_context(zipfile.ZipFile(file))
        names = archive.namelist()
        file.seek(0)
        if any(name.endswith(".npy") for name in names):
            return source._replace(kind="npz", file=file, is_packed=True)
        if not any(name.endswith("/VERSION") for name in names):
            return source._replace(kind="xlsx", file=file)
        payloads = [n for n in names if n.partition("/data/")[2] in _QIIME_PAYLOADS]
        if not payloads:
            raise FileError(
                "this QIIME 2 artifact holds no distance matrix, feature table, tree or taxonomy"
            )
        if (holds := _QIIME_PAYLOADS[payloads[0].partition("/data/")[2]]) != wanted:
            advice = _ADVICE.get((holds, wanted), "")
            raise FileError(f"this QIIME 2 artifact holds {holds}, not {wanted}", kind=advice)
        file = stack.enter_context(archive.open(payloads[0]))
    start = _start(file)
    kinds = [kind for mark, kind in _SIGNATURES.items() if start.startswith(mark)]
    return source._replace(
        kind=kinds[0] if kinds else "text", file=file, is_packed=file is not source.file
    )


def _start(file: IO[bytes]) -> bytes:
    file.seek(0)
    start = file.read(8)
    file.seek(0)
    return start
