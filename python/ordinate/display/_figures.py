"""What a figure draws, whichever library draws it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from .._errors import some_of
from ._text import label_text

# A Matplotlib colormap's name, some colours, or a colour for each of some groups.
type Palette = str | Sequence[Any] | Mapping[Any, Any] | None

# Okabe and Ito's colours, which stay distinct with any common form of colour blindness.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
NO_VALUE = "#BBBBBB"
MOST_BARS, MOST_GROUPS, MOST_SHAPES = 20, 28, 8
# No group has any of these.
_ARROW_COLOURS = {"": "#262626", "variable of y": "#8B1A1A"}
_OTHER_ARROWS = "#5B3A9B"


class Colouring(NamedTuple):
    """A column that tells the rows apart."""

    title: str
    values: Any  # Numbers, or each row's place in `groups`: -1 if it has none.
    groups: list[str] | None

    def as_shapes(self) -> Colouring:
        """With each distinct number as a group."""
        if self.groups is not None:
            self.check_count("shape", MOST_SHAPES)
            return self
        known = np.unique(self.values[~np.isnan(self.values)])
        places = np.where(np.isnan(self.values), -1, known.searchsorted(self.values))
        return Colouring(self.title, places, [f"{number:.15g}" for number in known]).as_shapes()

    def check_count(self, option: str, most: int) -> None:
        if (count := len(self.groups or ())) > most:
            raise ValueError(f"{option} has {count:,} groups, and at most {most} can be told apart")

    def colours(self, palette: Palette = None) -> list[str]:
        """One for each group."""
        names = self.groups or []
        if palette is None:
            return [_default_colour(number) for number in range(len(names))]
        if isinstance(palette, Mapping):
            given = {str(name): _hex(colour) for name, colour in palette.items()}
            if (strays := given.keys() - set(names)) and set(names) - given.keys():
                raise ValueError(
                    f"the palette names {min(strays)!r}, but the groups are {some_of(names)}"
                )
            return [given.get(name, NO_VALUE) for name in names]
        scale = colour_scale(palette)
        if isinstance(palette, str) and scale.N > MOST_GROUPS:
            return [_hex(scale(number / max(len(names) - 1, 1))) for number in range(len(names))]
        own = scale(range(scale.N)) if isinstance(palette, str) else palette
        if len(own) < len(names):
            raise ValueError(f"the palette has {len(own)} colours for {len(names)} groups")
        return list(map(_hex, own[: len(names)]))


def colour_scale(palette: Palette, default: str = "viridis") -> Any:
    """As a Matplotlib colormap."""
    from matplotlib import colormaps
    from matplotlib.colors import LinearSegmentedColormap

    if isinstance(palette, Mapping):
        raise ValueError("numbers need a palette that is a name or a list of colours")
    if palette is None or isinstance(palette, str):
        if (palette or default) not in colormaps:
            raise ValueError(f"there is no palette {palette!r}: try tab10, Set2 or viridis")
        return colormaps[palette or default].with_extremes(bad=NO_VALUE)
    stops = [_hex(colour) for colour in palette]
    scale = LinearSegmentedColormap.from_list("given", stops * (2 if len(stops) == 1 else 1))
    return scale.with_extremes(bad=NO_VALUE)


def _hex(colour: Any) -> str:
    from matplotlib.colors import to_hex

    return to_hex(colour)


def _default_colour(number: int) -> str:
    """Past the palette, each hue is a golden angle from the last."""
    from colorsys import hls_to_rgb

    if number < len(PALETTE):
        return PALETTE[number]
    channels = hls_to_rgb(number * 0.382 % 1, 0.33 + 0.14 * (number % 3), 0.6)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


class Arrows(NamedTuple):
    """Variables, with a column for each axis. What is not known is NaN."""

    kind: str  # What a legend calls them, or nothing for the main ones.
    labels: Sequence[object] | None
    coordinates: Any  # For a biplot.
    correlations: Any  # None if they have no place in a circle.

    @property
    def colour(self) -> str:
        return _ARROW_COLOURS.get(self.kind, _OTHER_ARROWS)

    @property
    def is_dashed(self) -> bool:
        return self.kind not in _ARROW_COLOURS


class Marks(NamedTuple):
    """Points on the map that are not its own rows."""

    kind: Literal["category", "supplementary row", "species"]
    labels: Sequence[Any] | None
    coordinates: Any

    def names(self) -> list[str]:
        """A category goes without its variable, if it means something alone."""
        labels: Any = self.labels or range(len(self.coordinates))
        if self.kind != "category":
            return list(map(label_text, labels))
        uses = Counter(name for _, name in labels)
        telling = {variable for variable, name in labels if _says_something(name)}
        return [
            label_text(name if variable in telling and uses[name] == 1 else (variable, name))
            for variable, name in labels
        ]


def _says_something(name: object) -> bool:
    return isinstance(name, str) and name.lower() not in ("yes", "no", "true", "false")


class Bars(NamedTuple):
    name: str  # For a legend, if it needs one.
    axes: Any  # Their numbers.
    heights: Any
    colour: str


class Scree(NamedTuple):
    """How much each axis shows."""

    title: str  # Of the heights.
    is_share: bool
    bars: list[Bars]
    curves: Sequence[Bars] = ()
    negative: Bars | None = None  # The last of all the axes.
    cuts: Sequence[tuple[int, str, str]] = ()  # How many axes some rules keep, with their colour.
