"""The options that several commands have."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from .. import Metric, Share, Similarity

MatrixFile = Annotated[
    Path, Argument(metavar="FILE", help="Distances, or with --metric a table. - is standard input.")
]
Axes = Annotated[
    str | None,
    Option(
        "-k",
        metavar="N|RULE",
        help="A number of axes, a share like 0.8 or a rule like kaiser. [default: up to 10]",
    ),
]
SimilarityOption = Annotated[
    Literal[Similarity, "none"] | None, Option(help="FILE holds similarities: convert them so.")
]
MetricOption = Annotated[Metric | None, Option(help="FILE is a table: measure its rows so.")]
Categorical = Annotated[
    list[str] | None,
    Option(metavar="COLUMNS", help="For gower: these columns hold categories."),
]
Header = Annotated[
    bool | None, Option(help="Whether the first row holds names.", show_default="as FILE suggests")
]
Transpose = Annotated[
    bool | None,
    Option(help="Whether the samples are the columns.", show_default="as FILE suggests"),
]
LabelsOption = Annotated[
    str | None,
    Option(
        metavar="COLUMN|FILE", help="A column's name, its number from 1, a file, or 0 for none."
    ),
]
Drop = Annotated[
    list[str] | None,
    Option(metavar="COLUMNS", help="Leave out these columns or samples: a,b or Jan:Dec."),
]
Sheet = Annotated[str | None, Option(metavar="NAME|N", help="[default: the largest visible one]")]
BlankIsZero = Annotated[bool, Option("--blank-is-zero", help="Read an empty cell of a table as 0.")]
DropEmpty = Annotated[bool, Option("--drop-empty", help="Leave out samples that are all zeros.")]
Symmetrize = Annotated[bool, Option("--symmetrize", help="Take the mean of both directions.")]
ClipNegative = Annotated[bool, Option("--clip-negative", help="Set negative distances to 0.")]
Metadata = Annotated[
    Path | None, Option(metavar="FILE", help="A table about the samples, matched by label.")
]
Color = Annotated[
    str | None,
    Option(
        metavar="COLUMN", help="Colour the map by this column of the metadata or table, or by cos2."
    ),
]
Threads = Annotated[int | None, Option(metavar="N", help="[default: all that are available]")]
Output = Annotated[
    list[Path] | None,
    Option(
        "-o",
        "--output",
        metavar="FILE",
        help="Write coordinates (.tsv, .csv), a report (.html), or the format of scikit-bio "
        "and QIIME 2 (.txt). May be repeated.",
    ),
]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Draw the map, as .png, .pdf or .svg.")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON, not a summary.")]
Proportion = Annotated[
    Share | None,
    Option(help="The share that is shown and written. [default: positive, with every eigenvalue]"),
]
