"""The options that several commands have, in groups."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple, get_args

from typer import Argument, Option

from .. import Metric, Normalization, Share, Similarity

Many = list[str] | None

MatrixFile = Annotated[
    Path, Argument(metavar="FILE", help="Distances, or with --metric a table. - is standard input.")
]
TableFile = Annotated[Path, Argument(metavar="FILE", help="A table with a row for each sample.")]
Count = Annotated[
    str | None,
    Option(
        "-k",
        metavar="N|RULE",
        help="A number of axes, a share like 0.8 or a rule like kaiser. [default: up to 10]",
    ),
]
NoScale = Annotated[bool, Option("--no-scale", help="Centre the columns, but do not standardise.")]
Weights = Annotated[
    str | None, Option(metavar="COLUMN", help="Of the table or metadata: each sample's weight.")
]
Proportion = Annotated[
    Share | None,
    Option(help="The share that is shown and written. [default: positive, with every eigenvalue]"),
]
Formula = Annotated[
    str, Option(metavar="TERMS", help="Columns of the metadata or table: 'soil + ph + soil:ph'.")
]
Groups = Annotated[str, Option(metavar="COLUMN", help="The column that has each sample's group.")]
By = Annotated[
    Literal["terms", "margin", "model"],
    Option(help="Test each term after those before it, each after all others, or all together."),
]
Categorical = Annotated[
    Many,
    Option(metavar="COLUMNS", help="For gower, tests and colours: these columns hold categories."),
]


def files(help: str) -> object:
    return Option("-o", "--output", metavar="FILE", help=f"{help} May be repeated.")


class Reading(NamedTuple):
    """Reading the file"""

    header: Annotated[
        bool | None,
        Option(help="Whether the first row holds names.", show_default="as FILE suggests"),
    ] = None
    labels: Annotated[
        str | None,
        Option(
            metavar="COLUMN|FILE", help="A column's name, its number from 1, a file, or 0 for none."
        ),
    ] = None
    drop: Annotated[
        Many, Option(metavar="COLUMNS", help="Leave out these columns or samples: a,b or Jan:Dec.")
    ] = None
    sheet: Annotated[
        str | None, Option(metavar="NAME|N", help="[default: the largest visible one]")
    ] = None


class Tables(NamedTuple):
    """Reading the file"""

    transpose: Annotated[
        bool | None,
        Option(help="Whether the samples are the columns.", show_default="as FILE suggests"),
    ] = None
    blank_is_zero: Annotated[
        bool, Option("--blank-is-zero", help="Read an empty cell of a table as 0.")
    ] = False
    drop_empty: Annotated[
        bool, Option("--drop-empty", help="Leave out samples that are all zeros.")
    ] = False


class Matrices(NamedTuple):
    """A file of distances"""

    similarity: Annotated[
        Literal[Similarity, "none"] | None, Option(help="FILE holds similarities: convert them so.")
    ] = None
    symmetrize: Annotated[
        bool, Option("--symmetrize", help="Take the mean of both directions.")
    ] = False
    clip_negative: Annotated[
        bool, Option("--clip-negative", help="Set negative distances to 0.")
    ] = False


class Metrics(NamedTuple):
    """Distances from a table"""

    metric: Annotated[
        Metric | None,
        Option(
            metavar="NAME",
            help=f"FILE is a table: measure its rows by {', '.join(get_args(Metric))}.",
        ),
    ] = None
    tree: Annotated[
        Path | None, Option(metavar="FILE", help="For UniFrac: the phylogeny, as Newick or .qza.")
    ] = None
    features: Annotated[
        Path | None,
        Option(metavar="FILE", help="For UniFrac: the columns' names, if the table has none."),
    ] = None
    categorical: Categorical = None


class Preparing(NamedTuple):
    """Preparing counts"""

    min_total: Annotated[
        float | None, Option(metavar="N", help="Leave out samples with fewer counts.")
    ] = None
    min_prevalence: Annotated[
        str | None,
        Option(metavar="N|SHARE", help="Leave out features that are in fewer samples: 5, or 0.1."),
    ] = None
    rarefy: Annotated[
        int | None,
        Option(metavar="N", help="Draw N counts from each sample, and leave out those with fewer."),
    ] = None
    normalize: Annotated[Normalization | None, Option(help="The last step of preparing.")] = None
    pseudocount: Annotated[
        float, Option(metavar="X", help="What clr and aitchison add to each count.")
    ] = 1
    seed: Annotated[int, Option(metavar="N", help="For every random choice.")] = 0


class About(NamedTuple):
    """Reading the file"""

    metadata: Annotated[
        Path | None, Option(metavar="FILE", help="A table about the samples, matched by label.")
    ] = None


class MapTests(NamedTuple):
    """Tests"""

    test: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Test this column by PERMANOVA, and its groups' dispersion."),
    ] = None
    envfit: Annotated[
        Many,
        Option(
            metavar="COLUMNS", help="Fit these columns to the plane that is drawn, and test them."
        ),
    ] = None


class Permuting(NamedTuple):
    """Tests"""

    permutations: Annotated[int, Option(metavar="N", help="How many a test makes.")] = 999
    strata: Annotated[
        str | None, Option(metavar="COLUMN", help="Permute samples only within these groups.")
    ] = None


class Axes(NamedTuple):
    """Analysis"""

    flip: Annotated[Many, Option(metavar="AXES", help="Reverse these axes: 1, or 1,2.")] = None
    variables: Annotated[
        Many,
        Option(
            metavar="COLUMNS",
            help="Correlate these columns of the table or metadata with the axes, as arrows.",
        ),
    ] = None
    describe: Annotated[
        bool,
        Option(
            "--describe",
            help="Test what goes with each axis: a PCA's columns, else the metadata's.",
        ),
    ] = False


class MapFiles(NamedTuple):
    """Files to write"""

    output: Annotated[
        list[Path] | None,
        files(
            "Write every table (.xlsx), a report (.html), the coordinates (.tsv, .csv), or the "
            "format of scikit-bio (.txt) or QIIME 2 (.qza)."
        ),
    ] = None
    table: Annotated[
        Many,
        Option(
            metavar="NAME",
            help="Write this table in place of the coordinates: one name for each .tsv or .csv. "
            "With no such file, print it. `--table list` gives the names.",
        ),
    ] = None


def _figure(help: str) -> object:
    return Option(metavar="FILE", help=help)


class Figures(NamedTuple):
    """Figures, as .png, .pdf or .svg"""

    plot: Annotated[Path | None, _figure("The map, with its arrows if it has any.")] = None
    plot_individuals: Annotated[Path | None, _figure("The samples alone.")] = None
    plot_biplot: Annotated[Path | None, _figure("The samples, and the variables as arrows.")] = None
    plot_circle: Annotated[Path | None, _figure("The correlation circle.")] = None
    plot_scree: Annotated[Path | None, _figure("Each axis's share, and where the rules cut.")] = (
        None
    )
    plot_contributions: Annotated[Path | None, _figure("What makes the axes.")] = None
    plot_shepard: Annotated[Path | None, _figure("The map's distances against the input's.")] = None
    plot_positions: Annotated[
        Path | None, _figure("The samples at their --positions, coloured by an axis.")
    ] = None


class Look(NamedTuple):
    """What the figures and the report show"""

    axes: Annotated[
        str | None, Option(metavar="I,J", help="[default: 1,2; for contributions and positions, 1]")
    ] = None
    color: Annotated[
        str | None,
        Option(
            metavar="COLUMN", help="Colour by this column of the table or metadata, or by cos2."
        ),
    ] = None
    shape: Annotated[str | None, Option(metavar="COLUMN", help="A shape for each group.")] = None
    palette: Annotated[
        str | None,
        Option(metavar="COLOURS", help="A name like Set2, or red,blue, or gut=red,skin=blue."),
    ] = None
    taxonomy: Annotated[
        Path | None, Option(metavar="FILE", help="Name the features by this taxonomy, or .qza.")
    ] = None


class FigureLook(NamedTuple):
    """What the figures show"""

    ellipses: Annotated[
        Literal["spread", "mean", "none"] | None,
        Option(help="95% of each group, or the confidence region of its mean. [default: spread]"),
    ] = None
    hulls: Annotated[bool, Option("--hulls", help="Outline each group, with no ellipse.")] = False
    names: Annotated[
        bool | None, Option(help="Whether to name the samples.", show_default="up to 60")
    ] = None
    arrows: Annotated[
        int | None, Option(metavar="N", min=0, help="Draw the N longest. [default: 10]")
    ] = None
    min_cos2: Annotated[
        float, Option(metavar="X", help="Leave out arrows, and fade samples, with less.")
    ] = 0
    positions: Annotated[
        Many, Option(metavar="COLUMNS", help="Two, such as longitude,latitude.")
    ] = None


class Saving(NamedTuple):
    """Files to write"""

    save_model: Annotated[
        Path | None, Option(metavar="FILE", help="Write a model, for `ordinate predict`.")
    ] = None


class TestOutputs(NamedTuple):
    """Files to write"""

    output: Annotated[list[Path] | None, files("Write the table, as .tsv, .csv or .xlsx.")] = None


class Printing(NamedTuple):
    """Other"""

    json: Annotated[bool, Option("--json", help="Print the result as JSON, not a summary.")] = False


class Running(NamedTuple):
    """Other"""

    threads: Annotated[
        int | None, Option(metavar="N", help="[default: all that are available]")
    ] = None


TABLE = Reading, Tables, Preparing
DISTANCES = Metrics, Matrices, *TABLE
MAP = About, Axes, MapFiles, Figures, Look, FigureLook, Printing, Running
TEST = About, Permuting, TestOutputs, Printing, Running
