"""How results are shown: as text, as HTML in a notebook, and as pandas frames."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ._arrays import Floats
from ._labels import Labels

if TYPE_CHECKING:
    import pandas as pd

ROWS_SHOWN = 10
_AXES_SHOWN = 3
_LONGEST_LABEL = 30


class _Grid(NamedTuple):
    rows: list[list[str]]  # The first is the header.
    left_out: int


def axis_names(count: int) -> list[str]:
    return [f"PC{k + 1}" for k in range(count)]


def number_text(value: float, digits: int) -> str:
    """To this many digits, or more where that avoids an exponent."""
    return (
        f"{value:.0f}" if 10 ** (digits - 1) - 0.5 <= abs(value) < 1e12 else f"{value:#.{digits}g}"
    )


def label_text(label: object) -> str:
    return ": ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def shown(label: object) -> str:
    """Short, on one line, and with no code that a terminal would obey."""
    text = "".join(c if c.isprintable() else repr(c)[1:-1] for c in label_text(label))
    return text if len(text) <= _LONGEST_LABEL else f"{text[:12]}...{text[15 - _LONGEST_LABEL :]}"


class Summary:
    """A result in a few lines: text when printed, and HTML in a notebook."""

    def __init__(self, title: str) -> None:
        self.title = title
        self._parts: list[str | _Grid] = [title]

    def add_note(self, note: str) -> None:
        self._parts.append(note)

    def add_grid(self, header: list[str], rows: list[list[str]], total: int) -> None:
        self._parts.append(_Grid([header, *rows], total - len(rows)))

    def add_axes(self, name: str, labels: Labels | None, values: Floats) -> None:
        """The first few rows of a table, on the first few axes."""
        corner = values[:ROWS_SHOWN, :_AXES_SHOWN]
        rows = [
            [shown(labels[i] if labels else i), *(number_text(value, 4) for value in row)]
            for i, row in enumerate(corner)
        ]
        self.add_grid([name, *axis_names(corner.shape[1])], rows, len(values))

    def __repr__(self) -> str:
        return self.text()

    def text(self, reword: Callable[[str], str] = str) -> str:
        """`reword` changes the lines of prose."""
        lines: list[str] = []
        for part in self._parts:
            if isinstance(part, str):
                lines.append(reword(part))
                continue
            if len(lines) > 1:
                lines.append("")
            first, *widths = (max(map(len, column)) for column in zip(*part.rows, strict=True))
            for label, *cells in part.rows:
                lines.append("  ".join([label.ljust(first), *map(str.rjust, cells, widths)]))
            if part.left_out:
                lines.append(f"... and {part.left_out:,} more")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from html import escape

        def row(tag: str, cells: Sequence[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

        pieces = []
        for part in self._parts:
            if isinstance(part, str):
                pieces.append(f"<p>{escape(part)}</p>")
                continue
            header, *body = part.rows
            more = f"<p>... and {part.left_out:,} more</p>" if part.left_out else ""
            rows = "".join(row("td", cells) for cells in body)
            pieces.append(f"<table><thead>{row('th', header)}</thead>{rows}</table>{more}")
        # These classes keep MathJax from reading a label between dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(pieces)}</div>'


class Displayed(ABC):
    """A result that prints as a summary, and whose tables convert to pandas."""

    @abstractmethod
    def _summary(self) -> Summary: ...

    @abstractmethod
    def _tables(self) -> dict[str, Labels | None]:
        """The fields that have a column for each axis, with the labels of their rows."""

    def __repr__(self) -> str:
        return self._summary().text()

    def _repr_html_(self) -> str:
        return self._summary()._repr_html_()

    def to_pandas(self, field: str = "coordinates") -> "pd.DataFrame":
        """A field as a labelled frame, with a column for each axis."""
        import pandas as pd

        tables = self._tables()
        if field not in tables:
            raise ValueError(f"field must be one of {', '.join(map(repr, tables))}, got {field!r}")
        values = getattr(self, field)
        labels: Any = tables[field]
        index = (
            None
            if labels is None
            else pd.Index(labels if isinstance(labels, range) else list(labels))
        )
        return pd.DataFrame(values, index=index, columns=axis_names(values.shape[1]), copy=True)
