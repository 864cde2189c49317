"""What results look like, for the summaries, plots and reports of any interface."""

from ._figures import (
    MOST_BARS,
    MOST_GROUPS,
    NO_VALUE,
    PALETTE,
    Arrows,
    Bars,
    Colouring,
    Marks,
    Palette,
    Scree,
    colour_scale,
)
from ._summary import ROWS_SHOWN, SHARES_LEFT_OUT, Note, Shares, Summary
from ._tables import LabelledTable
from ._text import (
    axis_names,
    count_axes,
    counted,
    label_text,
    listed,
    number_text,
    p_text,
    short_label,
    short_labels,
    taxon_names,
)

__all__ = [
    "MOST_BARS",
    "MOST_GROUPS",
    "NO_VALUE",
    "PALETTE",
    "ROWS_SHOWN",
    "SHARES_LEFT_OUT",
    "Arrows",
    "Bars",
    "Colouring",
    "LabelledTable",
    "Marks",
    "Note",
    "Palette",
    "Scree",
    "Shares",
    "Summary",
    "axis_names",
    "colour_scale",
    "count_axes",
    "counted",
    "label_text",
    "listed",
    "number_text",
    "p_text",
    "short_label",
    "short_labels",
    "taxon_names",
]
