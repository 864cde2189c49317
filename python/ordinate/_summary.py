"""The short summary that a result prints as."""

from typing import NamedTuple

from ._arrays import Floats

_AXES_SHOWN = 10


class Summary(NamedTuple):
    title: str
    eigenvalues: Floats
    shares: dict[str, Floats]
    notes: list[str]

    def text(self) -> str:
        count = len(self.eigenvalues)
        rows = [["axis", "eigenvalue", *self.shares]]
        for k, value in enumerate(self.eigenvalues[:_AXES_SHOWN]):
            rows.append(
                [str(k + 1), f"{value:.6g}", *(f"{s[k]:.2%}" for s in self.shares.values())]
            )
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [f"{self.title} on {count:,} {'axis' if count == 1 else 'axes'}"]
        lines += ["  ".join(map(str.rjust, row, widths)) for row in rows]
        if count > _AXES_SHOWN:
            lines.append(f"... and {count - _AXES_SHOWN:,} more")
        return "\n".join(lines + self.notes)
