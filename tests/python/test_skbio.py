import inspect
import warnings

import numpy as np
import pytest
from skbio import DistanceMatrix
from skbio.stats import ordination
from skbio.stats.distance import DistanceMatrixError

from ordinate.skbio import pcoa
from support import assert_close, bray_curtis

pytestmark = pytest.mark.best_build_only

DISTANCES = DistanceMatrix(bray_curtis(30), [f"s{i}" for i in range(30)])


def with_warnings(function, *arguments, **options):
    with warnings.catch_warnings(record=True) as given:
        warnings.simplefilter("always")
        result = function(*arguments, **options)
    return result, [w.category for w in given if "negative" in str(w.message)]


def test_the_signature():
    ours, theirs = (list(inspect.signature(f).parameters.values()) for f in (pcoa, ordination.pcoa))
    assert [(p.name, p.default) for p in ours[1 : len(theirs)]] == [
        (p.name, p.default) for p in theirs[1:]
    ]
    assert pcoa(distance_matrix=DISTANCES, number_of_dimensions=2).samples.shape == (30, 2)


@pytest.mark.parametrize("dimensions", [0, 1, 4, 28, 29, 30, 0.8])
@pytest.mark.parametrize("warn_neg_eigval", [0.01, 0.9, True, False])
@pytest.mark.parametrize(
    "distances", [DISTANCES, DISTANCES.data, DISTANCES.condensed_form(), DISTANCES.to_data_frame()]
)
def test_the_result_and_warning_are_scikit_bios(distances, dimensions, warn_neg_eigval):
    options = {"dimensions": dimensions, "warn_neg_eigval": warn_neg_eigval}
    (ours, warned), (theirs, expected) = (
        with_warnings(f, distances, **options) for f in (pcoa, ordination.pcoa)
    )
    assert warned == expected
    assert (ours.short_method_name, ours.long_method_name) == (
        theirs.short_method_name,
        theirs.long_method_name,
    )
    for field in "eigvals", "proportion_explained", "samples":
        found, expected = getattr(ours, field), getattr(theirs, field)
        assert [list(axis) for axis in found.axes] == [list(axis) for axis in expected.axes]
        assert_close(found.abs(), expected.abs())


@pytest.mark.parametrize("output_format", ["numpy", "polars"])
def test_output_formats(output_format):
    ours, theirs = (
        f(DISTANCES, "eigh", 2, output_format=output_format) for f in (pcoa, ordination.pcoa)
    )
    assert (type(ours.samples), type(ours.eigvals)) == (type(theirs.samples), type(theirs.eigvals))
    assert_close(np.abs(np.asarray(ours.samples)), np.abs(np.asarray(theirs.samples)))


def test_the_input_is_checked_and_left_alone():
    with pytest.raises(DistanceMatrixError):
        pcoa(np.array([[0, 1.0], [2, 0]]))
    copy = DISTANCES.copy()
    pcoa(copy, "fsvd", 2, inplace=True)
    assert copy == DISTANCES
    assert not pcoa(np.zeros((3, 3))).samples.to_numpy().any()


def test_a_distance_that_rounding_made_negative():
    values = DISTANCES.data.copy()
    values[0, 1] = values[1, 0] = -1e-9
    assert_close(pcoa(values, dimensions=2).eigvals, ordination.pcoa(values, dimensions=2).eigvals)
