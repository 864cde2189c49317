"""Gower's distance of columns that are not plain numbers."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

import ordinate
from ordinate import pairwise_distances
from ordinate.sklearn import MDS, PCA, PCoA
from support import assert_close, from_r

pytestmark = pytest.mark.best_build_only

R = from_r("distances")
GRADED = pd.DataFrame(
    {
        "grade": pd.Categorical(R["graded"]["grade"], R["grades"], ordered=True),
        "day": pd.to_datetime(R["graded"]["day"], unit="D"),
    }
)
DAYS = GRADED["day"]


@pytest.mark.parametrize(
    "table",
    [
        GRADED,
        GRADED.assign(day=DAYS.dt.tz_localize("UTC").dt.tz_convert("Europe/Paris")),
        GRADED.assign(day=DAYS.dt.date),
        GRADED.assign(day=DAYS.dt.to_period("D")),
        GRADED.assign(day=DAYS.dt.strftime("%Y-%m-%d")),
        GRADED.assign(day=DAYS - DAYS.min()),
        pa.table(GRADED),
        pa.table(GRADED).to_pandas(types_mapper=pd.ArrowDtype),
        pl.DataFrame(R["graded"], {"grade": pl.Enum(R["grades"]), "day": pl.Duration("ns")}),
        pl.DataFrame(R["graded"], {"grade": pl.Enum(R["grades"]), "day": pl.Float64}).to_dict(),
        {"grade": GRADED["grade"].array, "day": DAYS.to_numpy()},
    ],
)
def test_ranks_and_times_are_daisys(table):
    assert_allclose(
        pairwise_distances(table, "gower"), np.array(R["daisy_graded"], float), rtol=1e-12
    )


def test_new_rows_take_the_fits_ranks_and_units():
    known = GRADED.dropna()
    fit = ordinate.pcoa(known, 2, metric="gower")
    other_types = known.astype({"grade": str, "day": "datetime64[ms]"})
    assert_close(fit.transform(other_types), fit.coordinates)
    assert_close(fit.transform(known.iloc[2]), fit.coordinates[2])
    with pytest.raises(ValueError, match="holds 'Good'; is 'good' meant"):
        fit.transform(other_types.assign(grade="Good"))
    with pytest.raises(ValueError, match="not all dates or durations: row 0 holds 3"):
        fit.transform(other_types.assign(day=3))


@pytest.mark.parametrize(
    ("cells", "stray"),
    [
        ([0.5, 0.7, "<0.1", 2], "<0.1"),
        (["0.5", "0.7", "<0.1", "2"], "<0.1"),
        (["3", "7", "<0.1", "<0.1", "<0.1", None], "<0.1"),
        (["1.1", "2.2", "<0.1", "ND", "n.d."], "<0.1"),
        (["2020-01-01", "2020-01-05", "soon"], "soon"),
    ],
)
def test_a_stray_cell_is_named(cells, stray):
    table = pd.DataFrame({"lead": cells}).rename("s{}".format)
    with pytest.raises(ValueError, match=f"column 'lead' .* row 's2' holds '{stray}'"):
        pairwise_distances(table, "gower")
    assert set(pairwise_distances(table.dropna().astype("category"), "gower")) <= {0, 1}


def test_codes_stay_categories_and_keep_their_type():
    table = pd.DataFrame({"zip": ["10", "20", "99"], "plot": ["A", "B", "1"]})
    assert_close(pairwise_distances(table, "gower"), [1, 1, 1])
    with pytest.raises(ValueError, match="is '10' meant for 10"):
        pairwise_distances(table, "gower", other=table.assign(zip=10))
    with pytest.raises(ValueError, match="not numeric"):
        pairwise_distances(np.array([[31, "a"], [45, "b"]]), "gower")


def test_estimators_keep_categories():
    sizes, kinds = np.array([1.0, 2, 4, 8, 9, 3]), np.array([1, 2, 30, 1, 2, 30])
    table = pd.DataFrame({"size": sizes, "kind": pd.Categorical(kinds)}, [0, 0, 1, 1, 2, 2])
    expected = (pdist(sizes[:, None]) / 8 + pdist(kinds[:, None], "hamming")) / 2
    estimator = PCoA(metric="gower").fit(table)
    assert_close(estimator.embedding_, ordinate.pcoa(expected, 2).coordinates)
    assert_close(estimator.transform(table), estimator.embedding_)
    for text in (
        table.astype({"kind": str}),
        [[s, str(k)] for s, k in zip(sizes, kinds, strict=True)],
    ):
        assert_close(PCoA(metric="gower").fit_transform(text), estimator.embedding_)
    assert MDS(metric="gower").fit(table).stress_ == pytest.approx(ordinate.mds(expected).stress)
    for other in PCA(), PCoA(), MDS():
        with pytest.raises(ValueError, match="'kind' is categorical"):
            other.fit(table)


def test_a_file_can_declare_categories(tmp_path):
    (tmp_path / "t.tsv").write_text("id\tplot\n#q2:types\tcategorical\na\t1\nb\t2\nc\t2b\nd\t2\n")
    assert_close(
        pairwise_distances(ordinate.read_table(tmp_path / "t.tsv"), "gower"), [1, 1, 1, 1, 0, 1]
    )
