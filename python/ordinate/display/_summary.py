"""What a result prints as."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from .._errors import Spelling, advice, as_keyword
from .._options import Share
from ._text import axis_names, number_text, short_labels

ROWS_SHOWN = 10
_AXES_SHOWN = 3
_TOTALS = {
    None: "the total inertia",
    "trace": "the trace",
    "positive": "the positive eigenvalues",
    "absolute": "the eigenvalues' magnitudes",
    "cailliez-pages": "the Cailliez-Pagès total",
}


class Note(NamedTuple):
    """A line for the reader of a map. Its `kind` is as an error's."""

    text: str
    kind: str = ""

    def worded(self, spell: Spelling = as_keyword) -> str:
        return self.text + advice(self.kind, spell)


SHARES_LEFT_OUT = Note(
    "Shares of the trace are left out, as they add up to more than the whole", "other_shares"
)


class Shares(NamedTuple):
    """Each axis's share. `of` is None for Euclidean distances, where all kinds are the same."""

    values: Any
    of: Share | None = None

    @property
    def total(self) -> str:
        """What they are shares of, in words."""
        return _TOTALS[self.of]

    def columns(self) -> list[tuple[str, Any]]:
        name = {"trace": "of trace", "cailliez-pages": "Cailliez-Pagès"}.get(self.of or "")
        return [(name or "explained", self.values), ("cumulative", self.values.cumsum())]


class _Grid(NamedTuple):
    rows: list[list[str]]  # The first is the header.
    left_out: int


class Summary:
    """A result in a few lines: text when printed, and HTML in a notebook."""

    def __init__(self, title: str, axes: list[str] | None = None) -> None:
        self.title = title
        self._axes = axes or axis_names(_AXES_SHOWN)
        self._parts: list[Note | _Grid] = [Note(title)]

    def add_notes(self, notes: list[Note]) -> None:
        self._parts += notes

    def add_grid(self, header: list[str], rows: list[list[str]], total: int) -> None:
        self._parts.append(_Grid([header, *rows], total - len(rows)))

    def add_axes(self, name: str, labels: Sequence[object] | None, values: Any) -> None:
        """The first few rows of a table, on the first few axes."""
        corner = values[:ROWS_SHOWN, :_AXES_SHOWN]
        names = short_labels((labels or range(len(corner)))[:ROWS_SHOWN])
        rows = [
            [label, *(number_text(value, 4) for value in row)]
            for label, row in zip(names, corner, strict=True)
        ]
        self.add_grid([name, *self._axes[: corner.shape[1]]], rows, len(values))

    def __repr__(self) -> str:
        return self.text()

    def text(self, spell: Spelling = as_keyword) -> str:
        lines: list[str] = []
        for part in self._parts:
            if isinstance(part, Note):
                lines.append(part.worded(spell))
                continue
            if len(lines) > 1:
                lines.append("")
            first, *widths = (max(map(len, column)) for column in zip(*part.rows, strict=True))
            for label, *cells in part.rows:
                padded = map(str.rjust, cells, widths, strict=True)
                lines.append("  ".join([label.ljust(first), *padded]))
            if part.left_out:
                lines.append(f"... and {part.left_out:,} more")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from html import escape

        def row(tag: str, cells: Sequence[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

        pieces = []
        for part in self._parts:
            if isinstance(part, Note):
                pieces.append(f"<p>{escape(part.worded())}</p>")
                continue
            header, *body = part.rows
            more = f"<p>... and {part.left_out:,} more</p>" if part.left_out else ""
            rows = "".join(row("td", cells) for cells in body)
            pieces.append(f"<table><thead>{row('th', header)}</thead>{rows}</table>{more}")
        # These classes keep MathJax from reading a label between dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(pieces)}</div>'
