"""A file of labels, one on each line, or PLINK's family and individual."""

from typing import Any

from .._errors import FileError
from ._matrix import unique
from ._source import opened
from ._text import as_utf8, lines_of


def labels_in(path: Any, count: int | None = None) -> tuple[str, ...]:
    with opened(path, "labels") as source:
        lines = {n: text.strip() for n, text in lines_of(as_utf8(source)) if text.strip()}
        lines = {n: text for n, text in lines.items() if not text.startswith(("#FID", "#IID"))}
        labels = list(lines.values())
        if str(path).endswith((".id", ".fam")):
            words = [label.split()[:2] for label in labels]
            own = [pair[-1] for pair in words]
            labels = own if len(set(own)) == len(own) else list(map("_".join, words))
        if count not in (None, len(labels)):
            raise FileError(f"it has {len(labels):,} labels for {count:,} samples")
        return unique(labels, list(lines))
