"""Labels travel with distances, and errors about them say all that is wrong."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.spatial.distance import cdist, pdist

import ordinate
from ordinate import pairwise_distances
from ordinate.sklearn import PCoA
from support import assert_close, community, shared_file

pytestmark = pytest.mark.best_build_only

NAMES = tuple(f"s{i}" for i in range(20))
FRAME = pd.DataFrame(community(20), NAMES).add_prefix("otu")
SHUFFLED = FRAME.sample(frac=1, random_state=0)
PLAIN = pdist(FRAME, "braycurtis")


@pytest.fixture
def distances():
    return pairwise_distances(FRAME, "braycurtis")


def test_metadata_is_matched_by_label_in_the_moving_pictures_study():
    table = ordinate.read_table(shared_file("qiime2/rarefied_table.qza"))
    metadata = ordinate.read_table(shared_file("qiime2/sample-metadata.tsv"))
    fit = ordinate.pcoa(pairwise_distances(table, "braycurtis"), 2)
    axis = pd.Series(fit.coordinates[:, 0], table.index)
    between = axis.groupby(metadata["body-site"]).transform("mean")
    eta2 = fit.project_categories(metadata["body-site"]).eta2[0, 0]
    assert eta2 == pytest.approx(between.var() / axis.var())
    assert eta2 > 0.75


def test_it_is_still_a_condensed_array(distances):
    assert isinstance(distances, np.ndarray)
    assert_close(distances, PLAIN)
    assert type(distances.max()) is np.float64
    assert type(pairwise_distances(FRAME.to_numpy(), "braycurtis")) is np.ndarray
    out = np.empty(len(PLAIN))
    assert pairwise_distances(FRAME, "braycurtis", out=out).labels == NAMES
    assert_close(out, PLAIN)


@pytest.mark.parametrize(
    "change",
    [
        np.sqrt,
        lambda d: 1 - (PLAIN + d) / d.max(),
        lambda d: d.__imul__(2),
        lambda d: np.where(d > 0.5, 0.5, d),
        lambda d: d.clip(0, 0.5).round(3),
        lambda d: np.add(d, 1, where=d > -1, out=d),
        np.nan_to_num,
        np.copy,
        lambda d: d.astype(np.float32),
        copy.copy,
        copy.deepcopy,
        *(lambda d, n=n: pickle.loads(pickle.dumps(d, n)) for n in (2, 5)),
    ],
)
def test_labels_last_through(change, distances):
    changed = change(distances)
    assert changed.labels == NAMES
    assert_close(changed, change(PLAIN.copy()))


@pytest.mark.parametrize(
    "change",
    [
        lambda d: d[:10],
        lambda d: d[::-1],
        lambda d: d[np.arange(len(d))[::-1]],
        np.sort,
        np.cumsum,
        lambda d: np.roll(d, 1),
        lambda d: np.partition(d, 3),
    ],
)
def test_labels_do_not_last_through(change, distances):
    assert getattr(change(distances), "labels", None) is None


def test_two_arrays_are_combined_by_label(distances):
    total = distances + pairwise_distances(SHUFFLED, "cityblock")
    assert total.labels == NAMES
    assert_close(total, PLAIN + pdist(FRAME, "cityblock"))
    with pytest.raises(ValueError, match="'s0' is missing"):
        distances + pairwise_distances(FRAME.rename({"s0": "t"}), "cityblock")


def test_a_mask_is_matched_by_label(distances):
    distances[pairwise_distances(SHUFFLED, "cityblock") > 200.5] = 0
    assert_close(distances, np.where(pdist(FRAME, "cityblock") > 200.5, 0, PLAIN))


def test_everything_that_takes_distances_uses_them(distances):
    fit, shuffled = ordinate.pcoa(distances, 2), pairwise_distances(SHUFFLED, "braycurtis")
    assert fit.labels == ordinate.mds(distances).labels == NAMES
    weighted = ordinate.mds(distances, weights=shuffled)
    assert_close(weighted.coordinates, ordinate.mds(PLAIN, weights=PLAIN).coordinates, 1e-6)
    ax = ordinate.plot.shepard(fit, shuffled, ax=Figure().subplots())
    assert_close(ax.collections[0].get_offsets()[:, 0], PLAIN)
    to_fitted = pairwise_distances(FRAME[:3], "braycurtis", other=SHUFFLED)
    assert_close(to_fitted, cdist(FRAME[:3], SHUFFLED, "braycurtis"))
    assert_close(fit.transform(to_fitted), fit.coordinates[:3])
    assert_close(
        fit.transform(pairwise_distances(SHUFFLED, "braycurtis", other=FRAME[:3]).T),
        fit.coordinates[:3],
    )
    estimator = PCoA(metric="precomputed").fit(pairwise_distances(FRAME, "braycurtis", other=FRAME))
    assert_close(estimator.transform(to_fitted), fit.coordinates[:3])
    distances[0] = np.nan
    for function in ordinate.double_center, ordinate.lingoes_constant, ordinate.cailliez_constant:
        with pytest.raises(ValueError, match=r"cell \('s0', 's1'\)"):
            function(distances)


def test_a_default_index_gives_way_to_labels_that_were_passed():
    table = FRAME.reset_index(drop=True)
    distances = pairwise_distances(table, "braycurtis")
    assert ordinate.mds(distances, labels=NAMES, weights=1 / distances).labels == NAMES
    fit = ordinate.pcoa(distances, 2, labels=NAMES)
    assert_close(
        fit.transform(pairwise_distances(table, "braycurtis", other=table)), fit.coordinates
    )


@pytest.mark.parametrize("metric", ["braycurtis", "jaccard", "hellinger"])
def test_new_counts_must_share_a_column(metric):
    fit = ordinate.pcoa(FRAME, 2, metric=metric)
    with pytest.raises(ValueError, match=r"share no column.* 40 \('otu0', .* and 30 more"):
        fit.transform(FRAME.add_prefix("new"))
    with pytest.raises(ValueError, match="is 'OTU3' meant for 'otu3'"):
        fit.transform(FRAME.rename(columns={"otu3": "OTU3"}))


@pytest.mark.parametrize(
    ("own", "other"),
    [
        ("Rome", "rome"),
        ("Genève", "Geneve"),
        ("é", "e\u0301"),
        (1, "1"),
        ("007", 7),
        ("a-1", "a.1"),
    ],
)
def test_a_near_match_is_suggested(own, other):
    fit = ordinate.pcoa([3, 4, 5], labels=["x", own, "z"])
    with pytest.raises(ValueError, match="is missing") as caught:
        fit.project_categories(pd.Series(list("aab"), ["x", other, "z"]))
    assert f"is {other!r} meant for {own!r}?" in str(caught.value)


def test_errors_give_the_count_and_the_first_ten():
    first_ten = ", ".join(map(repr, NAMES[:10]))
    fit = ordinate.pca(FRAME, 2)
    empty = FRAME.mul([0] * 12 + [1] * 8, axis=0)
    text = FRAME.assign(**dict.fromkeys(NAMES[:12], "x"))
    for what, call in [
        ("labels", lambda: fit.project_variables(FRAME[12:])),
        ("labels", lambda: ordinate.pca(pd.concat([FRAME, FRAME[:12]]))),
        ("rows", lambda: ordinate.pcoa(empty, metric="braycurtis")),
        ("rows", lambda: ordinate.pcoa(empty, metric="hellinger")),
        ("columns", lambda: ordinate.pca(text)),
    ]:
        with pytest.raises(ValueError, match=f"12 such {what}: {first_ten} and 2 more"):
            call()
