"""Layouts and types that are read in place, and input that is refused."""

import sys
import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import ordinate
from support import assert_close, assert_is_pcoa_of, bray_curtis, from_r, gower, quiet_pcoa


def mapped(values, folder):
    np.save(folder / "values.npy", values)
    return np.load(folder / "values.npy", mmap_mode="r")


def read_only(values):
    values.flags.writeable = False
    return values


def unaligned(values):
    return np.frombuffer(b"." + values.tobytes(), values.dtype, offset=1).reshape(values.shape)


LAYOUTS = {
    "rows": lambda d, _: d,
    "columns": lambda d, _: np.asfortranarray(d),
    "condensed": lambda d, _: squareform(d),
    "strided": lambda d, _: d.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "strided condensed": lambda d, _: squareform(d).repeat(2)[::2],
    "reversed": lambda d, _: d[::-1, ::-1].copy()[::-1, ::-1],
    "read-only": lambda d, _: read_only(d.copy()),
    "unaligned": lambda d, _: unaligned(d),
    "mapped": mapped,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_layouts_are_read_without_a_copy(layout, dtype, solver, tmp_path):
    distances = bray_curtis(403).astype(dtype)
    data = LAYOUTS[layout](distances, tmp_path)
    before = data.copy()
    tracemalloc.start()
    fit = ordinate.pcoa(data, 3, solver=solver, spectrum="top")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < data.nbytes / 10
    assert np.array_equal(data, before)
    assert_is_pcoa_of(fit, distances)


@pytest.mark.parametrize("n", [*range(4, 36), 63, 64, 65, 127, 128, 129, 130, 145, 193, 257])
@pytest.mark.parametrize("layout", ["rows", "columns", "condensed"])
def test_sizes_around_the_tile_edges(n, layout, solver):
    distances = bray_curtis(n)
    data = LAYOUTS[layout](distances, None)
    assert_is_pcoa_of(quiet_pcoa(data, 3, solver=solver, spectrum="top"), distances)
    assert_close(ordinate.double_center(data), gower(distances), 1e-14)


@pytest.mark.parametrize("dtype", [*"bBhHiIlLqQeg?", ">f8", ">f4", ">i2", object])
def test_types_are_widened(dtype):
    distances = (bray_curtis(30) * 120).round().astype(dtype)
    assert_is_pcoa_of(quiet_pcoa(distances, 3), distances.astype(float))


def test_a_field_of_a_record_array():
    records = np.zeros(3, [("flag", "i1"), ("distance", "f8")])
    records["distance"] = 3, 4, 5
    assert ordinate.pcoa(records["distance"]).total_inertia == pytest.approx(50 / 3)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(("dtype", "noise"), [(np.float64, 5e-8), (np.float32, 5e-4)])
def test_rounding_noise_is_accepted_and_the_upper_triangle_used(order, dtype, noise, solver):
    clean = bray_curtis(150).astype(dtype)
    noisy = np.array(clean + np.tril(np.full_like(clean, noise * clean.max())), order=order)
    assert_is_pcoa_of(ordinate.pcoa(noisy, 3, solver=solver, spectrum="top"), clean)


def test_a_slightly_negative_distance_is_accepted():
    for dtype in np.float64, np.float32:
        distances = np.array([-4 * np.finfo(dtype).eps, 1, 1], dtype)
        assert_close(ordinate.pcoa(distances, correction="sqrt").eigenvalues, [2 / 3])


@pytest.mark.parametrize(("dtype", "unit"), [(np.float32, 1), (np.float64, 1e6), (np.int64, 10**6)])
def test_a_code_for_missing_is_not_rounding(dtype, unit):
    roads = (unit * np.array(from_r("pcoa")["cases"]["eurodist"]["distances"])).astype(dtype)
    fit, row = ordinate.pcoa(roads, 2), squareform(roads)[0]
    roads[2] = row[3] = -1
    for call, data in (ordinate.pcoa, roads), (ordinate.mds, roads), (fit.transform, row):
        with pytest.raises(ValueError, match=r"cell \(0, 3\) is -1"):
            call(data)


@pytest.mark.parametrize("code", ["f8", "f4", "i4"])
def test_a_byte_order_that_is_spelled_out_is_read_in_place(code):
    spelled = np.dtype(code).newbyteorder("<" if sys.byteorder == "little" else ">")
    assert spelled.byteorder != "="
    plain = (1000 * bray_curtis(300)).astype(code)
    distances = plain.view(spelled)
    tracemalloc.start()
    fit = ordinate.pcoa(distances, 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < plain.nbytes / 2
    assert_is_pcoa_of(fit, plain)
    assert_close(fit.transform(distances[5]), fit.coordinates[5])
    assert_close(
        ordinate.pca(distances, 2).transform(distances), ordinate.pca(plain, 2).coordinates
    )
    assert_close(ordinate.pairwise_distances(distances, "cityblock"), pdist(plain, "cityblock"))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    ("value", "cells", "message"),
    [
        (np.nan, [(3, 290), (290, 3), (7, 8)], r"\(3, 290\) is NaN.*mds"),
        (np.nan, [(290, 3)], r"\(290, 3\) is NaN"),
        (np.nan, [(5, 5)], r"\(5, 5\) is NaN"),
        (np.inf, [(298, 299), (299, 298)], r"\(298, 299\) is infinite"),
        (-np.inf, [(9, 2)], r"\(9, 2\) is infinite"),
        (-0.25, [(200, 9), (9, 200), (10, 11), (11, 10)], r"\(9, 200\) is -0.25.*negative"),
        (1, [(17, 17), (40, 40)], r"\(17, 17\) is 1.*diagonal.*similarity="),
        (0.99, [(250, 4), (5, 6)], r"\(4, 250\) is .* 0.99.*not symmetric"),
    ],
)
def test_the_first_bad_cell_is_named(order, value, cells, message):
    distances = np.array(bray_curtis(300), order=order)
    distances[tuple(zip(*cells, strict=True))] = value
    for function in ordinate.pcoa, ordinate.double_center, ordinate.cailliez_constant:
        with pytest.raises(ValueError, match=message):
            function(distances)


def test_cells_are_named_by_label():
    with pytest.raises(ValueError, match=r"cell \('b', 'c'\) is NaN"):
        ordinate.pcoa([1, 1, np.nan], labels=np.array(["a", "b", "c"]))


def test_a_masked_distance_is_missing():
    with pytest.raises(ValueError, match=r"cell \(0, 2\) is NaN"):
        ordinate.pcoa(np.ma.masked_equal([3, 4, 5], 4))


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (np.zeros((1, 1)), {}, "at least 2 objects"),
        (np.zeros((0, 0)), {}, "at least 2 objects"),
        ([], {}, "at least 2 objects"),
        (np.zeros((4, 4)), {}, "all distances are zero"),
        (np.ones((4, 4)), {"similarity": "one-minus"}, "all distances are zero"),
        (np.zeros((3, 4)), {}, "square, got 3 x 4"),
        (np.zeros((2, 2, 2)), {}, "1 or 2 dimensions, got 3"),
        ([1, 2, 3, 4], {}, "3 for 3 objects or 6 for 4, got 4"),
        ([3, 4, 5], {"n_components": 3}, "from 1 to 2 for 3 objects, got 3"),
        ([3, 4, 5], {"n_components": 0}, "from 1 to 2"),
        ([3, 4, 5], {"correction": "Lingoes"}, "one of None, 'sqrt', .* got 'Lingoes'"),
        ([3, 4, 5], {"correction": ""}, "correction must be one of"),
        ([3, 4, 5], {"solver": "fsvd"}, "solver must be one of"),
        ([3, 4, 5], {"spectrum": "some"}, "spectrum must be one of"),
        ([3, 4, 5], {"tol": 0}, "tol must be between 0 and 1"),
        ([3, 4, 5], {"tol": np.nan}, "tol must be between 0 and 1"),
        ([3, 4, 5], {"n_threads": 0}, "n_threads must be at least 1"),
        ([3, 4, 5], {"labels": ["a", "b"]}, "2 labels for 3 objects"),
        ([3, 4, 5], {"labels": ["a", "b", "a"]}, "duplicate label 'a'"),
        ([30, 40, 50], {"similarity": "one-minus"}, r"\(0, 1\) is 30.*divide by 100"),
        ([[100, 5], [5, 100]], {"similarity": "sqrt-one-minus"}, "divide by 100"),
        ([[0, 0.5], [0.5, 0]], {"similarity": "one-minus"}, r"\(0, 0\) is 0.*diagonal of 1"),
        ([[1, 2], [2, 1]], {"similarity": "kernel"}, r"\(0, 1\) is 2.*negative"),
        ([0.3, 0.4, 0.5], {"similarity": "kernel"}, "diagonal.*condensed"),
    ],
)
def test_bad_values(data, options, message):
    with pytest.raises(ValueError, match=message):
        ordinate.pcoa(data, **options)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("distances.tsv", {}, "array of real numbers, got str"),
        (None, {}, "got NoneType"),
        (["a", "b", "c"], {}, "real numbers"),
        (np.ones(3, complex), {}, "complex"),
        ([3, 4, 5], {"n_components": True}, "n_components must be"),
        ([3, 4, 5], {"n_threads": "2"}, "n_threads must be an integer"),
        ([3, 4, 5], {"tol": "small"}, "tol must be a number"),
        ([3, 4, 5], {"correction": True}, "correction must be one of"),
        ([3, 4, 5], {"progress": "yes"}, "progress must be"),
        ([3, 4, 5], {"labels": "abc"}, "labels must be a sequence"),
    ],
)
def test_bad_types(data, options, message):
    with pytest.raises(TypeError, match=message):
        ordinate.pcoa(data, **options)


def test_a_dense_job_that_cannot_fit_is_refused_at_once():
    endless = np.broadcast_to(0.0, (3_000_000, 3_000_000))
    for function in ordinate.pcoa, ordinate.symmetric_eigen:
        with pytest.raises(MemoryError, match=r"needs .* GB.*n_components"):
            function(endless)


@pytest.mark.parametrize("order", "CF")
def test_centring_in_place(order):
    distances = np.array(bray_curtis(333), order=order)
    expected = gower(distances)
    assert ordinate.double_center(distances, out=distances) is distances
    assert_close(distances, expected, 1e-14)
    assert np.array_equal(distances, distances.T)


def test_refused_centring_writes_nothing():
    distances = bray_curtis(200)
    distances[199, 198] = 7
    before = distances.copy()
    with pytest.raises(ValueError, match="not symmetric"):
        ordinate.double_center(distances, out=distances)
    assert np.array_equal(distances, before)


def test_bad_out():
    square = np.ones((3, 3))
    for data, out, error, message in [
        ([3, 4, 5], square.astype(np.float32), TypeError, "float64"),
        ([3, 4, 5], np.ones((4, 4)), ValueError, "shape"),
        ([3, 4, 5], np.ones((6, 6))[::2, ::2], ValueError, "contiguous"),
        ([3, 4, 5], read_only(square.copy()), ValueError, "read-only"),
        (square[0], square, ValueError, "overlaps"),
    ]:
        with pytest.raises(error, match=message):
            ordinate.double_center(data, out=out)


def test_bad_contributions():
    with pytest.raises(ValueError, match=r"cell \(1, 0\) is NaN"):
        ordinate.contributions([[1], [np.nan]])
    with pytest.raises(ValueError, match=r"weights\[1\] is -1"):
        ordinate.contributions([[1], [2]], weights=[1, -1])
    with pytest.raises(ValueError, match="weights must have 2 entries"):
        ordinate.contributions([[1], [2]], weights=[1])
