"""What earlier releases stored still opens."""

import gzip
import io
import pickle

import dask.array as da
import numpy as np
import pyarrow as pa
import pytest
from numpy.testing import assert_equal

import ordinate
from stored.cases import CASES, COUNTS, NAMES, public_fields
from support import ROOT, assert_close

pytestmark = [
    pytest.mark.best_build_only,
    pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning"),
]

FORMAT_1 = ROOT / "tests" / "python" / "stored" / "format_1"
OBJECTS = pickle.loads(gzip.decompress((FORMAT_1 / "objects.pickle.gz").read_bytes()))


def assert_holds(found, expected):
    if isinstance(expected, dict):
        for name, value in expected.items():
            assert_holds(found[name], value)
    elif isinstance(expected, np.ndarray) and expected.dtype == float:
        assert_close(found, expected, 1e-14)  # Lazy fields are worked out on this machine.
    else:
        assert_equal(found, expected)


@pytest.mark.parametrize("used", [False, True])
@pytest.mark.parametrize("name", CASES)
def test_a_pickle_keeps_its_fields_and_places_its_rows(name, used, tmp_path):
    *pickles, fields = OBJECTS[name]
    loaded = pickle.loads(pickles[used])
    for value in loaded, pickle.loads(pickle.dumps(loaded)):
        assert_holds(public_fields(value), fields)
        assert repr(value)
        result = getattr(value, "result_", value)
        if hasattr(result, "write"):
            result.write(tmp_path / "map.csv")
        if CASES[name].fitted is None:
            continue
        expected = result.coordinates
        if getattr(value, "whiten", False):
            expected = expected / np.sqrt(result.eigenvalues)
        placed = value.transform(CASES[name].fitted)
        assert placed.shape[1] == getattr(value, "n_components_", expected.shape[1])
        assert_close(placed[:, : expected.shape[1]], expected, 1e-7)


def test_a_fit_of_a_dask_table():
    with (FORMAT_1 / "dask.pickle").open("rb") as file:
        reader = pickle.Unpickler(file)
        reader.persistent_load = lambda _: da.from_array(COUNTS, (3, -1))
        fit = reader.load()
    assert_close(fit.transform(COUNTS), fit.coordinates)


def test_written_files():
    from skbio import OrdinationResults

    expected = OBJECTS["pcoa, frame"][2]["coordinates"]
    tables = [ordinate.read_table(FORMAT_1 / f"map.{suffix}") for suffix in ("tsv", "csv")]
    for table in *tables, OrdinationResults.read(str(FORMAT_1 / "map.txt")).samples:
        assert list(table.index) == NAMES
        assert_close(table, expected, 0)


class PublicOnly(pickle.Unpickler):
    def find_class(self, module, name):
        assert not module.startswith("ordinate") or module in ("ordinate", "ordinate.sklearn")
        assert module != "ordinate" or name in ordinate.__all__
        return super().find_class(module, name)


@pytest.mark.filterwarnings("ignore::ordinate.OrdinateWarning")
@pytest.mark.parametrize("name", CASES)
def test_a_new_pickle_names_only_public_classes(name):
    made = CASES[name].make()
    fields = public_fields(made)
    if CASES[name].fitted is not None:
        placed = made.transform(CASES[name].fitted)
    loaded = PublicOnly(io.BytesIO(pickle.dumps(made))).load()
    assert_holds(public_fields(loaded), fields)
    if CASES[name].fitted is not None:
        assert_equal(loaded.transform(CASES[name].fitted), placed)


def test_a_later_format_is_refused():
    fit = ordinate.pcoa([3, 4, 5])
    state = fit.__getstate__()
    assert state["format"] == 2
    with pytest.raises(ValueError, match="format 3"):
        fit.__setstate__(state | {"format": 3})


def test_format_1_kept_a_pyarrow_tables_columns_for_their_names():
    table = pa.table({"a": [1.0, 2, 5, 3], "b": [2.0, 0, 1, 7]})
    fit = ordinate.pca(table)
    loaded = object.__new__(ordinate.PCAResult)
    loaded.__setstate__(vars(fit) | {"_variable_labels": tuple(table.columns)})
    assert_close(loaded.transform(table), fit.coordinates)
