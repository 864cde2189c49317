"""What the name of a column says about it, and how options name columns."""

import re
from collections.abc import Iterable, Sequence

from .._errors import FileError, some_of
from .._input.labels import near_match
from ..display import short_label

# Names are compared in lower case, with single spaces between their words.
_THINGS = (
    "sample|site|plot|quadrat|station|subject|patient|participant|respondent|specimen|individual"
    "|animal|case|obs|observation|row|releve|transect|barcode|tree|lake|core|mouse"
    "|stand|accession"
)
_ALWAYS_LABELS = "(sample|feature|otu) ?(id|name)?|id|name|label|unnamed 0"
_IDENTIFIERS = (
    f"{_ALWAYS_LABELS}|.* id|id .*|(gene|asv|probe) ?id|u?subjid|patid|[pif]id|seqn|index|no|nr"
    f"|({_THINGS})s? ?(id|no|nr|num|number|code|name)?"
)
_OTHER_LABELS = "country|region|city|state|species|compound|drug|treatment|variety|strain|pays"
_FEATURES = (
    "(z?otu|asv|gene|feature|taxon|taxa|probe ?(set)?)s? ?(id|name|symbol|family)?|taxonomy|id ref"
    "|(clade|transcript|protein|target|(ensembl|entrez) ?(gene)?) ?(id|name)s?|pathway|otu num"
    "|representative sequence"
)
_ANNOTATIONS = (
    "(consensus ?)?lineage|.*tax ?id|taxonomy (id|lvl)|kingdom|domain|phylum|class|order|family"
    "|genus|species|confidence|sequence|strand|((gene|effective|eff) ?)?length|total|sum|score"
    f"|peptides|(gene )?(symbol|description|biotype)|entrez|{_FEATURES}"
)
_CHROMOSOME = "chr(om|omosome)?|seqnames?"
_POSITIONS = f"{_CHROMOSOME}|start|end|stop|width"
_PAIR_VALUES = "(.* )?(dist|distance|dissimilarity|similarity|fst|ani|pident|identity|kinship|dst)"
# A format that starts with these columns has its labels in the second, and no data in the others.
_LEADING = "label group num (otus|asvs|rep otus)"  # mothur's .shared


def _is(pattern: str, name: object) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)[:100].replace("OTUs", "Otus"))
    plain = " ".join(re.findall(r"[^\W_]+|%", words.lower().replace("é", "e")))
    return re.fullmatch(pattern, plain) is not None


def is_identifier(name: object) -> bool:
    return _is(_IDENTIFIERS, name)


def must_be_labels(name: object) -> bool:
    """In the first place, even if its cells are repeated."""
    return not name or _is(_ALWAYS_LABELS, name) or bool(re.search("(?i)[-_ ]id$", str(name)))


def may_head_labels(name: str) -> bool:
    return _is(f"{_IDENTIFIERS}|{_FEATURES}|{_OTHER_LABELS}", name)


def names_features(corner: object) -> bool:
    return _is(_FEATURES, corner)


def may_number_rows(name: object) -> bool:
    return name == "#" or _is(".* (no|nr|num|number)|1", name) or name in ("N°", "Nº")


def annotations_among(names: Sequence[object]) -> list[bool]:
    has_positions = any(_is(_CHROMOSOME, name) for name in names[:20])
    return [_is(_ANNOTATIONS + f"|{_POSITIONS}" * has_positions, name) for name in names]


def names_values(name: str) -> bool:
    return _is(_PAIR_VALUES, name)


def is_shared_file(names: Sequence[object]) -> bool:
    return _is(_LEADING, " ".join(map(str, names[:3])))


def quoted(names: Iterable[object]) -> str:
    return some_of([f'"{short_label(name)}"' for name in names])


def chosen(specs: Sequence[object], names: Sequence[object], what: str = "column") -> list[int]:
    """The positions for names, numbers from 1, lists (a,b) and ranges (Jan:Dec) of either."""
    if not specs:
        return []
    places = {str(name): j for j, name in reversed(list(enumerate(names)))}

    def find(spec: str) -> list[int]:
        for name in spec, spec.strip():
            if name in places:
                return [places[name]]
        if spec.strip().isdecimal() and 1 <= int(spec) <= len(names):
            return [int(spec) - 1]
        if "," in spec:
            return [j for part in spec.split(",") for j in find(part)]
        if spec.count(":") == 1 and all(spec.split(":")):
            low, high = sorted(find(end)[0] for end in spec.split(":"))
            return list(range(low, high + 1))
        hint = near_match([spec], list(places))
        raise FileError(f"there is no {what} {spec!r}, but: {quoted(places)}{hint}")

    return list(dict.fromkeys(j for spec in specs for j in find(str(spec))))
