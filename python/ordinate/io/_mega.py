"""MEGA's distance format: commands, the labels, and one triangle, with comments in brackets."""

import re

import numpy as np

from .._errors import FileError
from ._matrix import LabelledDistances, square, unique
from ._numbers import NumberReader

_SKIPPED = re.compile(r"\[[^][]*\]|![^;!]*;|\{[^}{]*\}|^\s*#mega|^ *title\b.*", re.I | re.M)


def read_mega(text: str) -> LabelledDistances:
    is_upper = re.search(r"(?i)DataFormat\s*=\s*upper", text) is not None
    bare = _SKIPPED.sub(lambda match: "\n" * match[0].count("\n"), text)
    lines = [(n, line.split()) for n, line in enumerate(bare.split("\n"), 1) if line.strip()]
    named = [(n, " ".join(words)[1:].rstrip("_")) for n, words in lines if words[0][0] == "#"]
    numbers, n = NumberReader(" "), len(named)
    texts = ((n, re.sub(r"\?|n/c", "NA", " ".join(w)), " ") for n, w in lines if w[0][0] != "#")
    values = np.concatenate([[], *numbers.read_rows(texts)])
    numbers.check()
    lengths = np.arange(n)[:: -1 if is_upper else 1]
    if len(values) != lengths.sum() or n < 2:
        raise FileError(f"its {n} labels need {lengths.sum()} distances, not {len(values)}")
    matrix, _ = square(np.split(values, lengths.cumsum()[:-1]), n, right_aligned=is_upper)
    starts, labels = map(list, zip(*named, strict=True))
    return LabelledDistances(matrix, unique(labels, starts), (), False)
