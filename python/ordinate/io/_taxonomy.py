"""A short name for each feature, from its lineage."""

import re
from typing import Any

from .._errors import FileError
from ._names import annotations_among, names_features
from ._source import Options
from ._table_files import read_table_file

_RANKS = "domain", "kingdom", "phylum", "class", "order", "family", "genus", "species"
_LINEAGE = re.compile(r"(?i)tax(on|onomy)?|(consensus.?)?lineage")
# QIIME's and SILVA's marks of rank, and mothur's confidence and repeats of the rank above.
_DECORATION = re.compile(r"^(\w__|D_\d+__)|\(\d+(\.\d+)?\)$|_unclassified(\(\d+\))?$|[\[\]\"]")
_UNNAMED = re.compile(
    r"(?i)_*|na|sp\.?|(un(cultured|classified|identified|assigned|known)|incertae).*|.*metagenome"
)


def read_taxonomy_file(path: Any) -> dict[str, str]:
    frame = _by_feature(path)
    texts = frame.select_dtypes(exclude="number").astype(object).fillna("")
    by_name = {str(name).strip().lower(): name for name in texts}
    ranks = [by_name[rank] for rank in _RANKS if rank in by_name]
    named = [name for key, name in by_name.items() if _LINEAGE.fullmatch(key)]
    if not (columns := named[:1] or ranks or list(texts)[:1]):
        raise FileError("it has no column of lineages or names", None, str(path))
    cells = dict(zip(frame.index, texts[columns].to_numpy().tolist(), strict=True))
    if ";" in str(columns[0]):  # It has no header, as Greengenes's files do not.
        cells[frame.index.name] = columns[:1]
    names = {str(label): _name_of(";".join(map(str, row))) for label, row in cells.items()}
    return {label: name for label, name in names.items() if name}


def _by_feature(path: Any) -> Any:
    options = Options(header=True, labels=1, is_metadata=True, prefers_tabs=True)
    try:
        frame = read_table_file(path, options, "a taxonomy").frame
    except FileError as error:
        if error.kind == "labels":  # Its advice is an option that this reader lacks.
            error.problem += ": the first column must have each feature's label"
            error.kind = ""
        raise
    first = frame.index.name
    named = [n for n in (first, *frame) if names_features(n) and not _LINEAGE.fullmatch(str(n))]
    is_misplaced = named and named[0] != first and annotations_among([first])[0]
    return frame.reset_index().set_index(named[0]) if is_misplaced else frame


def _name_of(lineage: str) -> str:
    """Its deepest rank that has a name, after its genus if that is a species."""
    ranks = [_DECORATION.sub("", rank.strip()) for rank in re.split("[;|]", lineage)]
    names = [rank.replace("_", " ").strip() for rank in ranks if not _UNNAMED.fullmatch(rank)]
    if len(names) > 1 and names[-1].islower():
        return " ".join(names[-2:])
    return names[-1] if names else ""
