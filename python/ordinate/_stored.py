"""How results are pickled."""

from dataclasses import fields
from typing import Any, Self

FORMAT = 2


def check_format(state: dict[str, Any]) -> None:
    if state.get("format", 1) > FORMAT:
        raise ValueError(
            f"this pickle has format {state['format']}, and this ordinate reads up to "
            f"{FORMAT}: install a later one"
        )


class Stored:
    """A dataclass whose pickle holds its fields, the format's number, and no private class."""

    @classmethod
    def _of(cls, every_field: dict[str, Any]) -> Self:
        """A frozen dataclass's constructor would take a fifth of a small call."""
        new = object.__new__(cls)
        new.__dict__.update(every_field)
        return new

    def __getstate__(self: Any) -> dict[str, Any]:
        return {"format": FORMAT} | {
            field.name: getattr(self, field.name) for field in fields(self)
        }

    def __setstate__(self: Any, state: dict[str, Any]) -> None:
        check_format(state)
        # A later field keeps its default, and what an earlier format cached is worked out again.
        vars(self).update({f.name: state[f.name] for f in fields(self) if f.name in state})
