"""Numbers and labels as text."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Any

_LONGEST_LABEL = 30


def axis_names(count: int) -> list[str]:
    return [f"PC{k + 1}" for k in range(count)]


def counted(count: int, thing: str, several: str = "") -> str:
    return f"{count:,} {thing if count == 1 else several or thing + 's'}"


def count_axes(count: int) -> str:
    return counted(count, "axis", "axes")


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def number_text(value: float, digits: int) -> str:
    """To this many digits, or more where that avoids an exponent."""
    return (
        f"{value:.0f}" if 10 ** (digits - 1) - 0.5 <= abs(value) < 1e12 else f"{value:#.{digits}g}"
    )


def p_text(p_value: float) -> str:
    return f"{p_value:.4g}"


def label_text(label: object) -> str:
    return ": ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def short_label(label: object, most: int = _LONGEST_LABEL) -> str:
    """Short, on one line, and with no code that a terminal would obey."""
    text, head = _printable(label), (most - 5) // 2
    return text if len(text) <= most else f"{text[:head]}...{text[head + 3 - most :]}"


def short_labels(labels: Iterable[object], most: int = _LONGEST_LABEL) -> list[str]:
    """As `short_label`. Those that it would make alike keep the part where they differ."""
    texts = list(map(_printable, labels))
    alike: dict[str, set[str]] = {}
    for text in texts:
        alike.setdefault(short_label(text, most), set()).add(text)
    chosen = {}
    for short, group in alike.items():
        pairs = zip(min(group), max(group), strict=False)
        start = max(len(list(takewhile(lambda pair: pair[0] == pair[1], pairs))) - 4, 0)
        for text in group:
            head = text[: start if start < 12 else 8] + "..." * (start >= 12)
            end = start + most - len(head) - 3
            middle = head + text[start:end] + "..." * (end < len(text))
            chosen[text] = short if len(group) == 1 else middle
    uses = Counter(chosen.values())
    return [chosen[text] if uses[chosen[text]] == 1 else text for text in texts]


def taxon_names(labels: Sequence[Any], taxonomy: Mapping[Any, Any] | None) -> list[str]:
    """Features of one taxon are told apart by a part of their own label."""
    texts = list(map(label_text, labels))
    if not taxonomy:
        return texts
    taxa = [
        taxonomy.get(label) or taxonomy.get(text) for label, text in zip(labels, texts, strict=True)
    ]
    uses, size = Counter(taxa), 4
    named = {text: taxon for text, taxon in zip(texts, taxa, strict=True) if taxon}
    while len({(taxon, text[:size]) for text, taxon in named.items()}) < len(named):
        size += 1
    ends = [text[:size] if len(text) > 12 else text for text in texts]
    return [
        text if not taxon else str(taxon) if uses[taxon] == 1 else f"{taxon} {end}"
        for text, taxon, end in zip(texts, taxa, ends, strict=True)
    ]


def _printable(label: object) -> str:
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in label_text(label))
