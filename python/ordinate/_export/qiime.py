"""QIIME 2's artifacts, in version 5 of its archive. Their provenance is that of imported data."""

import hashlib
import io
import sys
import sysconfig
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, TextIO
from uuid import uuid4

from .._backend import build_info
from ..display import LabelledTable
from .files import text_file
from .tables import plain_label

_FRAMEWORK = "2018.11.0"  # The first to read this version.
_TYPES = {
    "DistanceMatrix": ("DistanceMatrixDirectoryFormat", "distance-matrix.tsv"),
    "PCoAResults": ("OrdinationDirectoryFormat", "ordination.txt"),
}
_ACTION = """execution:
    uuid: {run}
    runtime:
        start: {now}
        end: {now}
        duration: 0 microseconds

action:
    type: import
    format: {layout}
    manifest:
    -   name: {name}
        md5sum: {checksum}

environment:
    platform: {platform}
    python: "{python}"
    framework:
        version: {framework}
        website: https://qiime2.org
    plugins: {{}}
    python-packages:
        ordinate: {version}
"""


@contextmanager
def artifact(path: str, kind: str) -> Iterator[TextIO]:
    """Yields the file of its data."""
    layout, name = _TYPES[kind]
    folder, payload = uuid4(), f"data/{name}"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        member = archive.open(f"{folder}/{payload}", "w", force_zip64=True)
        with io.TextIOWrapper(member, "utf-8", newline="") as file:
            yield file
        sums = {payload: _checksum(archive, f"{folder}/{payload}")}
        heading = {
            "VERSION": f"QIIME 2\narchive: 5\nframework: {_FRAMEWORK}\n",
            "metadata.yaml": f"uuid: {folder}\ntype: {kind}\nformat: {layout}\n",
        }
        texts = heading | {f"provenance/{entry}": text for entry, text in heading.items()}
        texts["provenance/citations.bib"] = ""
        texts["provenance/action/action.yaml"] = _ACTION.format(
            run=uuid4(),
            now=datetime.now(UTC).isoformat(),
            layout=layout,
            name=name,
            checksum=sums[payload],
            platform=sysconfig.get_platform(),
            python=sys.version.split()[0],
            framework=_FRAMEWORK,
            version=build_info()["version"],
        )
        for entry, text in texts.items():
            archive.writestr(f"{folder}/{entry}", text)
            sums[entry] = _checksum(archive, f"{folder}/{entry}")
        archive.writestr(f"{folder}/provenance/artifacts/", "")  # Replaying it lists this folder.
        lines = (f"{checksum}  {entry}\n" for entry, checksum in sums.items())
        archive.writestr(f"{folder}/checksums.md5", "".join(lines))


def write_ordination(path: str, suffix: str, *contents: Any) -> None:
    """In the format of scikit-bio, bare or as an artifact."""
    with artifact(path, "PCoAResults") if suffix == ".qza" else text_file(path) as file:
        _write_map(file, *contents)


def _write_map(file: TextIO, table: LabelledTable, eigenvalues: Any, shares: Any) -> None:
    def line(*cells: object) -> None:
        file.write("\t".join(map(str, cells)) + "\n")

    for title, values in ("Eigvals", eigenvalues), ("Proportion explained", shares):
        line(title, 0 if values is None else len(values))
        if values is not None:
            line(*values.tolist())
        line()
    line("Species\t0\t0\n")
    line("Site", *table.values.shape)
    for label, row in zip(table.row_names(), table.values, strict=True):
        line(plain_label(label), *row.tolist())
    line("\nBiplot\t0\t0\n\nSite constraints\t0\t0")


def _checksum(archive: zipfile.ZipFile, name: str) -> str:
    digest = hashlib.md5(usedforsecurity=False)
    with archive.open(name) as file:
        while piece := file.read(1 << 20):
            digest.update(piece)
    return digest.hexdigest()
