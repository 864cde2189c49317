"""How distances were made, in the words of a paper."""

from .._metric import Metric
from .._options import Similarity
from ..display import counted

_METRICS = {
    "cityblock": "Manhattan",
    "braycurtis": "Bray\N{EN DASH}Curtis",
    "unweighted_unifrac": "unweighted UniFrac",
    "weighted_unifrac": "weighted UniFrac",
    "weighted_normalized_unifrac": "normalised weighted UniFrac",
    "nan_euclidean": "gap-adjusted Euclidean",
    "cosine": "cosine",
    "correlation": "correlation",
}
_CONVERSIONS = {
    "one-minus": "d = 1 - s",
    "sqrt-one-minus": "d = √(1 - s)",
    "percent": "d = 1 - s / 100",
    "kernel": "a kernel",
}


def distances_text(metric: Metric | None, similarity: Similarity | None, count: int) -> str:
    objects = f"between {counted(count, 'object')}"
    if similarity:
        return f"the similarities {objects} (as {_CONVERSIONS[similarity]})"
    name = f"{_METRICS.get(metric, metric.title())} " if metric else ""
    return f"the {name}distances {objects}"
