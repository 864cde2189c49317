import itertools
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats
from scipy.spatial.distance import pdist, squareform

import ordinate
from ordinate import pairwise_permanova, permanova
from study import ABOUT, BRAY, COUNTS, FREE, NAMES, VEGAN, WITHIN, assert_is_table
from support import assert_close, bray_curtis, gower, run_python


@pytest.mark.parametrize("formula", VEGAN["permanova"])
def test_it_gives_vegans_table(formula):
    expected = VEGAN["permanova"][formula]
    for by in "terms", "margin", None:
        found = permanova(BRAY, ABOUT, formula, by=by, permutations=FREE)
        assert_is_table(found, expected[by or "model"])
        assert_close(found.r2, found.sum_of_squares / expected["terms"]["sums"][-1])
    within = permanova(squareform(BRAY), ABOUT, formula, permutations=WITHIN, strata="block")
    assert_is_table(within, expected["within"])


def test_ties_count_as_in_vegan():
    every = np.array(list(itertools.permutations(range(6))))[1:]
    few, halves = squareform(BRAY)[:6, :6], [1, 1, 1, 2, 2, 2]
    assert permanova(few, halves, permutations=every).p_value == VEGAN["ties"]["permanova"]
    apart = pdist(np.c_[halves])
    assert ordinate.mantel(few, apart, permutations=every).p_value == VEGAN["ties"]["mantel"]


def by_hat_matrices(distances, columns, orders):
    """Sequential F of each order's terms, by NumPy."""
    centred, n = gower(distances), len(distances)
    ends = np.cumsum([1] + [block.shape[1] for block in columns])
    basis = np.linalg.qr(np.hstack([np.ones((n, 1)), *columns]))[0]
    sums = np.array([((centred[np.ix_(o, o)] @ basis) * basis).sum(axis=0) for o in orders])
    terms = np.add.reduceat(sums, ends[:-1], axis=1)
    left = (np.trace(centred) - terms.sum(axis=1, keepdims=True)) / (n - ends[-1])
    return terms / np.diff(ends) / left


@pytest.mark.parametrize(("n", "groups"), [(67, 2), (131, 3), (301, 23), (211, 64), (211, 65)])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_close_calls_are_settled_exactly(n, groups, dtype):
    """Swapping two near twins moves F by less than floats can see."""
    rng = np.random.default_rng(n)
    points = rng.normal(size=(n, 5))
    points[1:40:2] = points[:40:2] + 1e-6 * rng.normal(size=(20, 5))
    distances = squareform(pdist(points, "cityblock")).astype(dtype)
    design = pd.DataFrame({"g": pd.Categorical(np.arange(n) % groups), "x": rng.normal(size=n)})
    orders = np.tile(np.arange(n), (150, 1))
    for order in orders[1:100]:
        for i in 2 * rng.choice(20, 5, replace=False):
            order[[i, i + 1]] = i + 1, i
    orders[100:] = rng.permuted(orders[100:], axis=1)
    f = by_hat_matrices(distances, [np.eye(groups)[design.g][:, 1:], design[["x"]].values], orders)
    found = permanova(distances, design, permutations=orders[1:])
    assert_close(found.f, f[0])
    assert_close(found.p_value, (f >= f[0] - 2**-26).mean(axis=0), 1e-14)


@pytest.mark.parametrize("n_threads", [1, 2, 5])
def test_each_way_to_walk_a_matrix(n_threads, tmp_path):
    distances, rng = bray_curtis(333), np.random.default_rng(0)
    groups = rng.integers(19, size=333)
    orders = rng.permuted(np.tile(np.arange(333), (100, 1)), axis=1)
    f = by_hat_matrices(distances, [np.eye(19)[groups][:, 1:]], [np.arange(333), *orders])
    np.save(tmp_path / "d.npy", distances)
    for stored in distances, distances.T, squareform(distances), np.load(tmp_path / "d.npy", "r"):
        found = permanova(stored, groups, permutations=orders, n_threads=n_threads)
        assert_close(found.p_value, (f >= f[0]).mean(axis=0), 1e-14)


def test_threads_and_layout_change_no_bit():
    distances, rng = bray_curtis(700), np.random.default_rng(0)
    design = {"g": rng.choice(list("abcd"), 700), "x": rng.normal(size=700)}
    tables = [permanova(distances, design, seed=5, n_threads=t).to_pandas() for t in (1, 2, 7)]
    assert tables[0].equals(tables[1])
    assert tables[0].equals(tables[2])
    assert np.array_equal(
        permanova(squareform(distances), design, seed=5).p_value, tables[0].p_value[:2]
    )
    assert not np.array_equal(permanova(distances, design, seed=6).p_value, tables[0].p_value[:2])


@pytest.mark.best_build_only
def test_p_values_are_uniform_without_an_effect():
    rng, p_values = np.random.default_rng(0), []
    for seed in range(400):
        d = pdist(rng.poisson(4, (40, 8)), "braycurtis")
        design = {"g": rng.permutation(list("abcd") * 10), "x": rng.normal(size=40)}
        options = {"permutations": 199, "seed": seed}
        partial = ordinate.dbrda(d, design, "g", condition="x")
        p_values.append(
            [
                *permanova(d, design, **options).p_value,
                *permanova(d, design["g"], strata=np.arange(40) // 8, **options).p_value,
                *partial.anova(**options).p_value,
                pairwise_permanova(d, design["g"], **options).p_value[0],
                ordinate.permdisp(d, design["g"], center="centroid", **options).p_value,
                ordinate.mantel(d, pdist(design["x"][:, None]), **options).p_value,
                *ordinate.envfit(ordinate.pcoa(d, 2, correction="sqrt"), design, **options).p_value,
            ]
        )
    for column in np.transpose(p_values):
        assert stats.kstest(column, "uniform").pvalue > 0.001


def test_strata_are_kept():
    blocks = np.repeat([0, 1], 10)
    distances = pdist(np.c_[10 * blocks, np.arange(20) % 7])
    assert permanova(distances, blocks).p_value == 0.001
    assert permanova(distances, blocks, strata=blocks).p_value == 1


@pytest.mark.parametrize("unit", [1e-150, 1e150])
def test_units_do_not_matter(unit):
    design = ABOUT.assign(ph=ABOUT.ph * unit, depth=ABOUT.depth + 1e6)
    found = permanova(BRAY * unit, design, "soil*ph + depth", permutations=FREE)
    plain = permanova(BRAY, ABOUT, "soil*ph + depth", permutations=FREE)
    assert_close(found.sum_of_squares / unit**2, plain.sum_of_squares)
    assert np.array_equal(found.p_value, plain.p_value)


@pytest.mark.best_build_only
class TestInterface:
    expected = VEGAN["permanova"]["soil"]["terms"]

    @pytest.mark.parametrize(
        "kind", [list, np.array, pd.Series, pd.Categorical, pl.Series, pd.Index]
    )
    def test_a_vector_holds_groups_even_if_they_are_numbers(self, kind):
        for values in list(ABOUT.soil), list(ABOUT.soil.factorize()[0] / 2):
            found = permanova(BRAY, kind(values), permutations=FREE)
            assert_close(found.f, self.expected["f"][:1])

    @pytest.mark.parametrize("typo", ["Clay", "clay.", "\uff43lay"])
    def test_a_group_in_two_spellings_is_named(self, typo):
        groups = [typo, *["clay", "sand"] * len(ABOUT)][: len(ABOUT)]
        for design in groups, ABOUT[[]].assign(soil=groups):
            with pytest.warns(ordinate.OrdinateWarning, match="count as two groups"):
                permanova(BRAY, design)

    def test_a_quantity_with_stray_text_is_not_taken_for_groups(self):
        with pytest.raises(ValueError, match=r"'ph' is not numeric: row .* holds '7 or so'"):
            permanova(BRAY, ABOUT[[]].assign(ph=["7 or so", *ABOUT.ph.round(0).astype(str)[1:]]))

    def test_a_vector_needs_only_numpy(self):
        done = run_python("""
            import sys, ordinate
            print(ordinate.permanova([1.0, 2, 3, 2, 3, 1], list("aabb")))
            assert not {"pandas", "scipy", "formulaic", "narwhals"} & set(sys.modules)
        """)
        assert done.returncode == 0, done.stderr

    def test_rows_are_matched_by_label(self):
        table = pd.DataFrame(COUNTS, NAMES)
        about = ABOUT.set_axis(NAMES).reindex([*NAMES[::-1], "unused"])
        for distances, options in (
            (table, {"metric": "braycurtis"}),
            (ordinate.pairwise_distances(table, "braycurtis"), {}),
            (1 - squareform(BRAY), {"similarity": "one-minus", "labels": NAMES}),
        ):
            found = permanova(distances, about, "soil", permutations=FREE, **options)
            assert_is_table(found, self.expected)
        found = permanova(BRAY, about.soil, permutations=WITHIN, strata=about.block, labels=NAMES)
        assert_is_table(found, VEGAN["permanova"]["soil"]["within"])
        with pytest.raises(ValueError, match="'s0' is missing from the index of the design"):
            permanova(BRAY, about.drop("s0"), "soil", labels=NAMES)

    def test_a_mapped_file_and_dask(self, tmp_path):
        import dask.array as da

        expected = VEGAN["permanova"]["ph + grazed + soil"]["margin"]
        np.save(tmp_path / "d.npy", BRAY)
        options = {"formula": "ph + grazed + soil", "by": "margin", "permutations": FREE}
        for distances in (
            np.load(tmp_path / "d.npy", "r"),
            da.from_array(squareform(BRAY), 11),
            da.from_array(BRAY, 100),
        ):
            assert_is_table(permanova(distances, ABOUT, **options), expected)
        table = da.from_array(COUNTS, (7, -1))
        found = permanova(table, ABOUT.soil, metric="braycurtis", permutations=FREE)
        assert_is_table(found, self.expected)

    @pytest.mark.parametrize(
        ("formula", "terms"),
        [
            ("body-site + pH (water)", ["body-site", "pH (water)"]),
            ("~ `body-site`:body", ["body-site:body"]),
            ("body-site*body - body", ["body-site", "body-site:body"]),
            (". - body - 2", ["body-site", "pH (water)"]),
            ("1 + body + 2", ["body", "2"]),
            ("(body + 2)^2", ["body", "2", "body:2"]),
            (None, ["body-site", "pH (water)", "body", "2"]),
        ],
    )
    def test_names_may_hold_operators(self, formula, terms):
        about = ABOUT.set_axis(["body-site", "pH (water)", "body", 2, "block"], axis=1)
        assert list(permanova(BRAY, about, formula, strata="block").terms) == terms

    def test_polars_and_declared_categories(self):
        assert_is_table(
            permanova(BRAY, pl.DataFrame(VEGAN["about"]), "soil", permutations=FREE), self.expected
        )
        codes = pd.DataFrame({"code": ABOUT.soil.factorize()[0], "wet": ABOUT.ph > 6.5})
        assert list(permanova(BRAY, codes).df) == [1, 1]
        assert list(permanova(BRAY, codes.astype("category")).df) == [3, 1]

    def test_a_formula_is_never_run(self, tmp_path):
        code = f"__import__('pathlib').Path(r'{tmp_path}/x').touch()"
        for formula in code, f"{{{code}}}", f"ph + I({code})", f"`{code}`":
            with pytest.raises(ordinate.InputError, match="formula"):
                permanova(BRAY, ABOUT, formula)
        assert not list(tmp_path.iterdir())

    @pytest.mark.parametrize(
        ("design", "options", "message"),
        [
            (ABOUT.assign(ph=ABOUT.ph.mask(ABOUT.index == 3)), {}, r"\('s3', 'ph'\) is missing"),
            (ABOUT.soil.mask(ABOUT.index > 27), {}, r"\('s28', 'soil'\) is missing, one of 2"),
            (ABOUT.assign(soil="clay"), {}, "'soil' has only one group"),
            (ABOUT.assign(ph=7.1), {}, "'ph' is constant"),
            (ABOUT.assign(copy=ABOUT.ph * 2 + 1), {}, "'copy' is aliased"),
            (ABOUT.assign(light=ABOUT.soil > "m"), {"by": "margin"}, "'light' is aliased"),
            (ABOUT.assign(id=NAMES), {}, "'id' has a group for each object"),
            (ABOUT, {"formula": "soil*block*grazed*ph*depth"}, "aliased|degrees of freedom"),
            (ABOUT, {"formula": "Soil"}, "is 'soil' meant for 'Soil'"),
            (ABOUT, {"formula": "log(ph)"}, r"make log\(...\) a column"),
            (ABOUT, {"formula": "d ~ soil"}, "right-hand side"),
            (ABOUT, {"formula": "soil +"}, "must be columns joined by"),
            (ABOUT, {"permutations": FREE + 1}, "each number from 0 to 29"),
            (ABOUT, {"permutations": FREE, "strata": "block"}, "must keep to the strata"),
            (ABOUT, {"permutations": -1}, "at least 0"),
            (ABOUT, {"strata": [None, *"a" * 29]}, "row 's0' has no stratum"),
            (ABOUT, {"by": "axis"}, "by must be one of"),
        ],
    )
    def test_faults_are_named(self, design, options, message):
        with pytest.raises(ValueError, match=message):
            permanova(BRAY, design.set_axis(NAMES), labels=NAMES, **options)

    def test_it_prints_stores_and_writes_its_table(self, tmp_path):
        found = permanova(BRAY, ABOUT.rename(columns={"ph": "=<b>"}), "soil + =<b>")
        table = pickle.loads(pickle.dumps(found)).to_pandas()
        assert list(table.index) == ["soil", "=<b>", "Residual", "Total"]
        assert list(table.df) == [3, 1, 25, 29]
        assert table.r2.iloc[:3].sum() == pytest.approx(1)
        assert repr(found).splitlines()[1].split() == ["term", *table.columns]
        assert "<b>" not in found._repr_html_()
        found.write(tmp_path / "t.csv")
        assert "'=<b>" in (tmp_path / "t.csv").read_text()
        assert_close(pd.read_csv(tmp_path / "t.csv", index_col=0), table, 1e-15)
        assert np.isnan(permanova(BRAY, ABOUT, permutations=0).p_value).all()


def test_each_pair_of_groups():
    found = pairwise_permanova(BRAY, ABOUT.soil, seed=2)
    assert [list(pair) for pair in found.pairs] == [pair["pair"] for pair in VEGAN["pairs"]]
    assert_close(found.f, [pair["f"] for pair in VEGAN["pairs"]])
    assert_close(found.r2, [pair["r2"] for pair in VEGAN["pairs"]])
    for pair, p_value, squares in zip(
        found.pairs, found.p_value, found.sum_of_squares, strict=True
    ):
        kept = np.flatnonzero(ABOUT.soil.isin(pair))
        alone = permanova(ordinate.subset_distances(BRAY, kept), ABOUT.soil.values[kept], seed=2)
        assert (p_value, squares) == pytest.approx((alone.p_value[0], alone.sum_of_squares[0]))
    rising = np.argsort(found.p_value)
    holm = np.maximum.accumulate(found.p_value[rising] * np.arange(6, 0, -1)).clip(max=1)
    assert_close(found.p_adjusted[rising], holm)
    assert found.to_pandas().loc["clay", "sand"].n_objects == 15


def test_a_pair_takes_given_permutations_and_two_lone_objects_have_no_test():
    found = pairwise_permanova(BRAY, ABOUT.grazed, permutations=FREE)
    assert found.p_value == VEGAN["permanova"]["grazed"]["terms"]["p"][0]
    lone = pairwise_permanova(BRAY, ["a", "b", *"c" * 28])
    assert list(np.isnan(lone.p_adjusted)) == [True, False, False]


@pytest.mark.parametrize("frame", [pl.DataFrame, pd.DataFrame])
def test_labels_names_a_column_of_the_design_too(frame):
    table = frame({"id": NAMES} | {f"sp{j}": cells for j, cells in enumerate(COUNTS.T)})
    about = {"id": NAMES[::-1], "soil": ABOUT.soil.tolist()[::-1]}
    expected = VEGAN["permanova"]["soil"]["terms"]
    labelled = ordinate.pairwise_distances(table, "braycurtis", labels="id")
    for data, metric in (table, "braycurtis"), (labelled, None):
        given = {"metric": metric, "labels": "id"}
        assert_is_table(permanova(data, frame(about), permutations=FREE, **given), expected)
        assert_close(ordinate.dbrda(data, frame(about), **given).anova().f, expected["f"][:1])
        spread = ordinate.permdisp(data, frame(about), center="centroid", **given)
        assert_close(spread.f, ordinate.permdisp(BRAY, ABOUT.soil, center="centroid").f)
    in_order = ordinate.rda(COUNTS, ABOUT.soil)
    assert_close(ordinate.rda(table, frame(about), labels="id").r2, in_order.r2)
    with pytest.raises(ValueError, match="no labels to match with the design's 'id'"):
        permanova(BRAY, frame(about), labels="id")


def test_in_is_one_term_as_in_r():
    found = permanova(BRAY, ABOUT, "ph %in% soil", permutations=0)
    slopes = pd.get_dummies(ABOUT.soil).to_numpy() * ABOUT[["ph"]].to_numpy()
    assert_close(found.f, by_hat_matrices(squareform(BRAY), [slopes], [np.arange(30)])[0])
    with pytest.raises(ValueError, match="must be followed by a column"):
        permanova(BRAY, ABOUT, "ph %in% (soil + block)")


def test_vegans_condition_is_pointed_to_the_option():
    with pytest.raises(ValueError, match="dbrda and rda take condition="):
        ordinate.dbrda(BRAY, ABOUT, "soil + Condition(ph)")


@pytest.mark.parametrize("blank", ["", " "])
def test_a_blank_group_is_missing(blank):
    about = ABOUT.assign(soil=ABOUT.soil.where(ABOUT.index > 2, blank))
    for design, strata in (about.soil, None), (about, None), (about, "soil"):
        with pytest.raises(ValueError, match=r"is missing|has no stratum"):
            permanova(BRAY, design, strata=strata)


def test_a_design_in_another_order_is_never_taken_by_position():
    counts = pd.DataFrame(COUNTS, NAMES)
    distances = ordinate.pairwise_distances(counts, "braycurtis")
    about = ABOUT.assign(id=NAMES)[::-1].reset_index(drop=True)
    polar = pl.DataFrame(about.to_dict("list"))
    for call in (
        lambda: permanova(distances, about, "soil"),
        lambda: permanova(distances, about, "soil", labels="id", strata=about.block),
        lambda: ordinate.mantel(distances, distances, strata=about.block),
    ):
        with pytest.raises(ValueError, match="label 's0' is missing from the index"):
            call()
    for call in (
        lambda: permanova(distances, polar, "soil"),
        lambda: ordinate.envfit(ordinate.pca(counts, 2), polar),
    ):
        with pytest.raises(ValueError, match="in another order: pass labels='id'"):
            call()
    with pytest.raises(ValueError, match="these strata have no labels"):
        permanova(distances, polar, "soil", labels="id", strata=polar["block"])
    assert_close(
        ordinate.rda(counts, about, "soil", labels="id").r2, ordinate.rda(COUNTS, ABOUT.soil).r2
    )
    found = ordinate.pls(counts, about[["id", "ph"]], 2, labels="id")
    assert_close(found.coordinates, ordinate.pls(COUNTS, ABOUT.ph, 2).coordinates)
