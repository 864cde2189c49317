"""Random matrices in every layout and dialect come back as they were written."""

from itertools import product

import numpy as np
import pytest
from scipy.spatial.distance import squareform

import ordinate

pytestmark = pytest.mark.best_build_only

LABELS = {
    "words": lambda i: f"s{i}",
    "spaced": lambda i: f"Plot {i}",
    "numbers": lambda i: str(101 + i),
    "padded": lambda i: f"{i + 1:03}",
    "dotted": lambda i: f"10317.00{i + 1}",
}
DIALECTS = [("\t", "."), (",", "."), (";", ","), ("\t", ",")]


def grid(cells, labels, keep, padded):
    rows = [["", *labels]]
    for i, label in enumerate(labels):
        row = [cell if keep(i, j) else "" for j, cell in enumerate(cells[i])]
        while row and not row[-1] and not padded:
            row.pop()
        rows.append([label, *row])
    return rows


def phylip(cells, labels, length):
    return [
        [str(len(labels))],
        *([label, *cells[i][: length(i)]] for i, label in enumerate(labels)),
    ]


LAYOUTS = {
    "square": lambda c, names: grid(c, names, lambda i, j: True, False),
    "lower": lambda c, names: grid(c, names, lambda i, j: j <= i, False),
    "lower, padded": lambda c, names: grid(c, names, lambda i, j: j <= i, True),
    "strictly lower": lambda c, names: grid(c, names, lambda i, j: j < i, False),
    "strictly lower, padded": lambda c, names: grid(c, names, lambda i, j: j < i, True),
    "upper": lambda c, names: grid(c, names, lambda i, j: j >= i, True),
    "strictly upper": lambda c, names: grid(c, names, lambda i, j: j > i, True),
    "phylip": lambda c, names: phylip(c, names, lambda i: len(names)),
    "phylip, lower": lambda c, names: phylip(c, names, lambda i: i),
    "pairs": lambda c, names: [
        [names[i], names[j], c[i][j]] for i in range(len(c)) for j in range(i + 1, len(c))
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("kind", LABELS)
def test_round_trip(layout, kind, tmp_path):
    rng = np.random.default_rng(0)
    dialects = DIALECTS[:1] if "phylip" in layout else DIALECTS
    for n, decimals, (separator, mark) in product([3, 4, 5, 13, 45], [0, 2], dialects):
        expected = squareform(rng.uniform(2, 30, n * (n - 1) // 2).round(decimals))
        labels = tuple(map(LABELS[kind], range(n)))
        cells = [[f"{value:g}".replace(".", mark) for value in row] for row in expected]
        text = "".join(separator.join(row) + "\n" for row in LAYOUTS[layout](cells, labels))
        (tmp_path / "d.txt").write_text(text)
        found = ordinate.read_distances(tmp_path / "d.txt")
        assert found.labels == labels, text
        assert np.array_equal(found.values, expected), text
