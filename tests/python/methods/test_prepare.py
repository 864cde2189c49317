import biom
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, stats

import ordinate
from ordinate import prepare
from study import COUNTS, VEGAN

TABLE = pd.DataFrame(
    [[5, 0, 1, 9], [0, 1, 1, 0], [7, 0, 0, 3], [2, 0, 6, 0]], list("abcd"), list("wxyz")
)
KEPT = TABLE.drop(index="b", columns="x")


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, sparse.csc_matrix])
def test_normalisations(form):
    for name, expected in (
        ("proportions", COUNTS / COUNTS.sum(axis=1, keepdims=True)),
        ("log1p", np.log1p(COUNTS)),
        ("clr", VEGAN["clr"]),
    ):
        found = prepare(form(COUNTS), normalize=name, pseudocount=0.5)
        assert type(found) is (np.ndarray if name == "clr" else type(form(COUNTS)))
        assert_allclose(sparse.csr_array(found).toarray(), expected, 1e-13, 1e-14)


def test_the_steps_come_in_order():
    found, rows, columns = prepare(TABLE, min_total=3, min_prevalence=1, return_index=True)
    assert found.equals(KEPT)
    assert (list(rows), list(columns)) == ([0, 2, 3], [0, 2, 3])
    assert list(prepare(TABLE, min_prevalence=0.75)) == ["w", "y"]
    with pytest.warns(
        ordinate.DroppedRowsWarning, match="2 of the 4 rows.*7 counts: 'a', 'b'"
    ) as said:
        found = prepare(TABLE, min_prevalence=3, rarefy=7, normalize="proportions")
    assert said[0].message.rows == ("a", "b")
    assert_allclose(found.sum(axis=1), 1)


@pytest.mark.parametrize(
    ("counts", "depth"), [([3, 9, 1, 7], 8), ([10**9, 3 * 10**9, 40], 5000), ([40, 25, 35], 97)]
)
def test_rarefying_is_hypergeometric(counts, depth):
    drawn = prepare(np.tile(counts, (20_000, 1)), rarefy=depth)
    assert (drawn.sum(axis=1) == depth).all()
    assert (drawn <= counts).all()
    for column, count in zip(drawn.T, counts, strict=True):
        values = np.arange(column.max() + 1)
        expected = stats.hypergeom(sum(counts), count, depth).pmf(values).cumsum()
        assert np.abs(np.bincount(column).cumsum() / len(column) - expected).max() < 0.014


def test_a_seed_gives_one_answer():
    table = np.random.default_rng(0).poisson(3, (3000, 200))
    found = prepare(table, rarefy=300, seed=1, n_threads=1)
    assert_array_equal(
        prepare(sparse.csc_array(table), rarefy=300, seed=1, n_threads=5).toarray(), found
    )
    assert not np.array_equal(prepare(table, rarefy=300, seed=2), found)


@pytest.mark.best_build_only
@pytest.mark.filterwarnings("ignore::ordinate.DroppedRowsWarning")
def test_the_same_kind_of_table_comes_back():
    def kept(table, **options):
        return prepare(table, min_total=3, min_prevalence=1, **options)

    found = kept(TABLE.astype(pd.SparseDtype(float, 0)))
    assert found.sparse.density == pytest.approx(7 / 9)
    assert found.sparse.to_dense().equals(KEPT.astype(float))
    assert kept(TABLE.reset_index(), labels="index").equals(KEPT.reset_index().set_axis([0, 2, 3]))
    assert kept(pl.from_pandas(TABLE.reset_index()), labels="index").equals(
        pl.from_pandas(KEPT.reset_index())
    )
    assert kept(pa.table(TABLE)).to_pandas().equals(KEPT)
    assert pd.DataFrame(kept(TABLE.to_dict("list")), KEPT.index).equals(KEPT.astype(float))
    assert kept(TABLE.values.astype("u1")).dtype == "u1"
    about = [{"site": site} for site in "pqrs"]
    found = kept(biom.Table(TABLE.values.T, TABLE.columns, TABLE.index, sample_metadata=about))
    assert found.to_dataframe(dense=True).T.equals(KEPT.astype(float))
    assert found.metadata("c") == {"site": "r"}


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (TABLE / 2, {"rarefy": 1}, r"\('a', 'w'\) is 2.5: only whole counts"),
        (TABLE - 1, {}, r"\('a', 'x'\) is -1"),
        (TABLE.where(TABLE != 7), {}, r"\('c', 'w'\) is missing"),
        (TABLE, {"rarefy": 16}, "rarefy leaves no row: the largest total is 15"),
        (TABLE, {"rarefy": 0}, "rarefy must be at least 1"),
        (TABLE, {"min_prevalence": 4}, "leaves no column"),
        (TABLE, {"min_prevalence": 1.5}, "a number of rows, or a share"),
        (TABLE[["w", "z"]], {"normalize": "proportions"}, "row 'b' has no counts"),
        (TABLE, {"normalize": "clr", "pseudocount": 0}, r"\('a', 'x'\)"),
        (TABLE, {"normalize": "log"}, "normalize must be one of"),
    ],
)
def test_faults_are_named(table, options, message):
    with pytest.raises(ValueError, match=message):
        prepare(table, **options)


@pytest.mark.parametrize("kind", [sparse.dok_array, sparse.dok_matrix])
def test_a_dictionary_of_keys_stays_one(kind):
    found = ordinate.prepare(kind(np.array([[1, 3], [0, 2]])), normalize="proportions")
    assert type(found) is kind
    assert found.toarray().tolist() == [[0.25, 0.75], [0, 1]]
