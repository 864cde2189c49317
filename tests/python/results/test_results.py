import dataclasses
import gc
import pickle
import weakref

import pytest

import ordinate
from support import assert_close, bray_curtis, from_r

READERS = {
    "min_eigenvalue": (lambda fit: fit.min_eigenvalue, "ends"),
    "representativeness": (lambda fit: fit.representativeness, "ends"),
    "spectrum": (lambda fit: fit.spectrum, "all"),
    "positive": (lambda fit: fit.proportion("positive"), "all"),
    "absolute": (lambda fit: fit.proportion("absolute"), "all"),
}


@pytest.mark.parametrize("field", READERS)
@pytest.mark.parametrize("spectrum", ["top", "ends"])
def test_a_field_that_was_not_computed_names_the_option(field, spectrum, solver):
    distances = bray_curtis(100)
    fit = ordinate.pcoa(distances, 2, spectrum=spectrum, solver=solver)
    read, needs = READERS[field]
    if spectrum == needs:
        assert_close(read(fit), read(ordinate.pcoa(distances, 2)))
    else:
        with pytest.raises(ValueError, match=f'spectrum="{needs}"'):
            read(fit)


def test_the_spectrum_comes_free_up_to_500_objects():
    assert len(ordinate.pcoa(bray_curtis(500), 2).spectrum) == 500
    fit = ordinate.pcoa(bray_curtis(501), 2)
    assert "Cailliez" not in repr(fit)
    with pytest.raises(ValueError, match="spectrum"):
        _ = fit.spectrum


def test_summary():
    fit = ordinate.pcoa(from_r("pcoa")["cases"]["five"]["distances"], 1)
    assert repr(fit).splitlines() == [
        "PCoA of 5 objects on 1 axis",
        "axis  eigenvalue  explained  cumulative  Cailliez-Pagès  cumulative",
        "1        22.2251     53.82%      53.82%          43.46%      43.46%",
        "Shares are of the positive eigenvalues.",
        "Not Euclidean: negative eigenvalues reach 63.4% of the first; "
        'correction="lingoes" or correction="cailliez" mends that',
    ]
    assert len(repr(ordinate.pcoa(bray_curtis(200))).splitlines()) < 16


def test_results_are_frozen_and_let_go_of_the_input():
    distances = bray_curtis(300)
    fit = ordinate.pcoa(distances, 2, labels=range(300))
    with pytest.raises(dataclasses.FrozenInstanceError):
        fit.eigenvalues = None
    stored = pickle.dumps(fit)
    assert len(stored) < distances.nbytes / 20
    assert_close(pickle.loads(stored).cos2, fit.cos2, 0)
    watcher = weakref.ref(distances)
    del distances
    gc.collect()
    assert watcher() is None


def test_errors_survive_pickling():
    with pytest.raises(ValueError, match="negative") as caught:
        ordinate.pcoa([1, 1, -1], labels=["a", "b", "c"])
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_unknown_share():
    with pytest.raises(ValueError, match="got 'total'"):
        ordinate.pcoa([3, 4, 5]).proportion("total")
