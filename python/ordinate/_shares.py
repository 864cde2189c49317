"""The one share of each axis that summaries, plots and files show."""

from typing import NamedTuple

from ._arrays import Floats
from ._options import Share

LEFT_OUT = (
    "Shares are left out, as those of the trace would add up to more than the whole. "
    'spectrum="all" gives shares of the positive eigenvalues, and proportion="trace" these.'
)
_MEANINGS = {
    "trace": "the trace",
    "positive": "the positive eigenvalues",
    "absolute": "the eigenvalues' magnitudes",
    "cailliez-pages": "the Cailliez-Pagès total",
}


class Shares(NamedTuple):
    """`of` is None if the distances are known to be Euclidean, where every share is the same."""

    values: Floats
    of: Share | None = None

    def mark(self) -> str:
        return " of trace" if self.of == "trace" else ""

    def meaning(self) -> str:
        return _MEANINGS[self.of] if self.of else "the total inertia"

    def columns(self) -> list[tuple[str, Floats]]:
        name = "Cailliez-Pagès" if self.of == "cailliez-pages" else "explained"
        return [
            ("of trace" if self.mark() else name, self.values),
            ("cumulative", self.values.cumsum()),
        ]
