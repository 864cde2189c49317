"""Labelled input: pandas, Polars and scikit-bio."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.spatial.distance import squareform

import ordinate
from support import assert_close, bray_curtis, community

NAMES = tuple(f"s{i}" for i in range(20))
COLUMNS = tuple("abcde")
TABLE = community(20)[:, :5]
FRAME = pd.DataFrame(TABLE, NAMES, COLUMNS)
DISTANCES = pd.DataFrame(bray_curtis(20), NAMES, NAMES)


def polars(frame):
    return pl.DataFrame({"id": list(frame.index)} | {c: frame[c].tolist() for c in frame.columns})


def test_pca_keeps_labels():
    expected = ordinate.pca(TABLE, 2)
    for fit in ordinate.pca(FRAME, 2), ordinate.pca(polars(FRAME), 2, labels="id"):
        assert (fit.labels, fit.variables.labels) == (NAMES, COLUMNS)
        assert_close(fit.coordinates, expected.coordinates)
        assert fit.to_pandas().loc["s3", "PC2"] == fit.coordinates[3, 1]
        assert fit.to_pandas("loadings").loc["c", "PC1"] == fit.loadings[2, 0]
        assert fit.variables.to_pandas("contributions").shape == (5, 2)
        assert repr(pickle.loads(pickle.dumps(fit))) == repr(fit)
    assert expected.labels is None
    with pytest.raises(ValueError, match="field cannot be 'mean': it must be one of"):
        expected.to_pandas("mean")


def test_a_plain_frame_is_not_copied():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(20_000, 40)).astype(np.float32))
    ordinate.pca(frame[:50], 2)
    tracemalloc.start()
    ordinate.pca(frame, 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < frame.to_numpy().nbytes / 10


def test_nullable_and_mixed_columns():
    gaps = TABLE.copy()
    gaps[3, 0] = gaps[5, 1] = np.nan
    gaps[:, 2] = gaps[:, 2] > 2
    expected = ordinate.pca(gaps, 2, missing="mean").coordinates
    types = {"a": "Int64", "b": "Float32", "c": "boolean", "d": object, "e": "int8"}
    frame = pd.DataFrame(gaps, NAMES, COLUMNS).astype(types)
    other = pl.DataFrame(gaps, list(COLUMNS), nan_to_null=True).cast({"a": pl.Int64, "c": bool})
    for data in frame, other, other.cast({"c": pl.UInt8}):
        assert_close(ordinate.pca(data, 2, missing="mean").coordinates, expected)
    with pytest.raises(ValueError, match=r"cell \('s3', 'a'\) is missing"):
        ordinate.pca(frame)


def test_a_text_column_is_named_with_its_first_bad_cell():
    frame = FRAME.assign(c=["1.5", "2", "n/a", "?", *"1" * 16])
    for data, options in (frame, {}), (polars(frame), {"labels": "id"}):
        with pytest.raises(ValueError, match=r"column 'c' .* row 's2' holds 'n/a'.*supplementary="):
            ordinate.pca(data, **options)
        assert (
            len(ordinate.pca(data, supplementary=["c"], **options).supplementary_categories.labels)
            == 5
        )
    for column in pd.Categorical([1, 2] * 10), pd.date_range("2020", periods=20):
        with pytest.raises(ValueError, match="column 'c' is"):
            ordinate.pca(FRAME.assign(c=column))


def test_new_rows_and_weights_are_matched_by_label():
    weights = pd.Series(np.arange(1, 21), NAMES)
    fit = ordinate.pca(FRAME, 2, weights=weights[::-1])
    assert_close(fit.coordinates, ordinate.pca(TABLE, 2, weights=np.arange(1, 21)).coordinates)
    shuffled = FRAME[list("ecadb")].assign(note="text")
    assert_close(fit.transform(shuffled), fit.coordinates)
    assert_close(fit.transform(polars(shuffled)), fit.coordinates)
    assert_close(fit.transform(shuffled.loc["s4"]), fit.coordinates[4])
    swapped = fit.to_pandas()[["PC2", "PC1"]]
    assert_close(fit.inverse_transform(swapped), fit.inverse_transform(fit.coordinates))
    assert_close(fit.inverse_transform(swapped.iloc[0]), fit.inverse_transform(fit.coordinates[0]))
    assert_close(ordinate.contributions(fit.to_pandas(), weights=weights[::-1]), fit.contributions)
    counts = ordinate.pcoa(polars(FRAME), 2, metric="braycurtis", labels="id")
    assert_close(counts.transform(polars(FRAME)), counts.coordinates)
    with pytest.raises(ValueError, match="label 'd' is missing"):
        fit.transform(FRAME.drop(columns="d"))


def test_metadata_is_matched_by_label():
    fit = ordinate.pcoa(DISTANCES, 2)
    expected = fit.project_variables(TABLE).correlations
    assert_close(fit.project_variables(FRAME[::-1]).correlations, expected)
    assert_close(fit.project_variables(FRAME["b"][::-1]).correlations, expected[1:2])
    assert_close(fit.project_variables(polars(FRAME[::-1]), labels="id").correlations, expected)
    for table, message in [
        (FRAME.drop("s7"), "label 's7' is missing"),
        (FRAME.reset_index(drop=True), "label 's0' is missing"),
        (pd.concat([FRAME, FRAME[2:3]]), "duplicate label 's2'"),
        (TABLE[1:], "20 rows, got 19"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit.project_variables(table)


def test_distance_frames():
    expected = ordinate.pcoa(DISTANCES.to_numpy(), 2).coordinates
    reordered = DISTANCES[list(NAMES[::-1])]
    for fit in (
        ordinate.pcoa(reordered, 2),
        ordinate.pcoa(DISTANCES.reset_index(drop=True), 2),
        ordinate.pcoa(polars(reordered), 2, labels="id"),
        ordinate.pcoa(polars(DISTANCES).drop("id"), 2),
    ):
        assert fit.labels == NAMES
        assert_close(fit.coordinates, expected)
        assert_close(fit.transform(reordered), expected)
    numbered = pd.DataFrame(DISTANCES.to_numpy(), range(5, 25), map(str, range(5, 25)))
    assert_close(ordinate.pcoa(numbered.iloc[:, ::-1], 2).coordinates, expected)


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (DISTANCES.rename(columns={"s4": "other"}), "label 's4' is missing from the columns"),
        (DISTANCES.rename(index={"s4": "s5"}), "duplicate label 's5'"),
        (DISTANCES.rename(columns={"s4": "s5"}), "duplicate label 's5'"),
        (DISTANCES.reset_index(), "column 'index' is not numeric.*labels="),
        (DISTANCES[1:], "square"),
        (DISTANCES.mask(DISTANCES > 0), r"cell \('s0', 's1'\) is NaN"),
    ],
)
def test_bad_distance_frames(frame, message):
    with pytest.raises(ValueError, match=message):
        ordinate.pcoa(frame)


def test_scikit_bios_distance_matrix():
    from skbio import DistanceMatrix

    values = DISTANCES.to_numpy().copy()
    for given in DistanceMatrix(values, NAMES), DistanceMatrix(squareform(values), NAMES):
        fit = ordinate.pcoa(given, 2)
        assert fit.labels == NAMES
        assert_close(fit.coordinates, ordinate.pcoa(values, 2).coordinates)
    backwards = DistanceMatrix(values[::-1, ::-1].copy(), NAMES[::-1])
    assert_close(fit.transform(backwards), fit.coordinates[::-1])


def test_labels_stay_text_in_summaries():
    nasty = "<img src=x>\x1b[2J\n"
    frame = FRAME.rename(index={"s0": nasty}, columns={"a": nasty}).assign(group=[nasty, "b"] * 10)
    fit = ordinate.pca(frame, 2, supplementary=["group"], supplementary_rows=[nasty])
    distances = ordinate.pcoa(DISTANCES, 2, labels=frame.index)
    for shown in (
        fit,
        fit.variables,
        fit.supplementary_categories,
        fit.supplementary_rows,
        distances,
    ):
        assert "<img" not in shown._repr_html_()
        assert "&lt;img src=x&gt;" in shown._repr_html_()
        assert r"<img src=x>\x1b[2J\n" in repr(shown)
