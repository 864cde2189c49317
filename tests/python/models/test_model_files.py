import datetime as dt
import decimal
import os
import pickle
import struct
import uuid
import zlib
import zoneinfo

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.sparse import csr_array

import ordinate
from stored.cases import COUNTS, FORMAT_2_MODELS, FRAME, MIXED, MODEL_CASES, NAMES
from support import ROOT, assert_close, community

pytestmark = pytest.mark.filterwarnings("ignore::ordinate.OrdinateWarning")

STORED = ROOT / "tests" / "python" / "stored"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "modèle.model"


def reloaded(fit, path):
    fit.save_model(path)
    return ordinate.load_model(path)


def stored_file(name):
    return STORED / f"models_{2 if name in FORMAT_2_MODELS else 1}" / f"{name}.model"


def with_checksum(body):
    return body + struct.pack("<I", zlib.crc32(body))


@pytest.mark.parametrize("name", MODEL_CASES)
def test_a_loaded_model_gives_the_same_bits(name, path):
    fit, rows = MODEL_CASES[name].make(), MODEL_CASES[name].fitted
    model = reloaded(fit, path)
    saved = path.read_bytes()
    for model in model, pickle.loads(pickle.dumps(model)), reloaded(model, path):  # noqa: B020
        for new in rows, rows[2:3]:
            assert_array_equal(model.transform(new), fit.transform(new), strict=True)
        if hasattr(fit, "inverse_transform"):
            found, expected = (m.inverse_transform(fit.coordinates) for m in (model, fit))
            assert_array_equal(found, expected, strict=True)
    assert path.read_bytes() == saved
    assert str(len(fit.eigenvalues)) in repr(model)


@pytest.mark.parametrize("name", MODEL_CASES)
def test_files_of_each_format(name):
    model = ordinate.load_model(stored_file(name))
    fit = MODEL_CASES[name].make()
    assert_close(model.transform(MODEL_CASES[name].fitted), fit.coordinates, 1e-6)


@pytest.mark.parametrize("metric", ["braycurtis", "gower", "cosine", "hellinger"])
@pytest.mark.parametrize(
    "stored",
    [np.asfortranarray, lambda x: x[::-2, ::3], np.float32, np.uint16, np.bool_, csr_array],
)
def test_any_layout_and_type_of_table(metric, stored, path):
    table = stored(community(200) + np.arange(40) % 2)
    fit = ordinate.pcoa(table, 5, metric=metric)
    assert_array_equal(reloaded(fit, path).transform(table[:70]), fit.transform(table[:70]))


def test_columns_and_categories_are_matched_as_by_the_fit(path):
    fit = ordinate.pcoa(MIXED, 2, metric="gower")
    new = MIXED.iloc[::-1, ::-1].assign(colour="unseen", other=1)
    assert_array_equal(reloaded(fit, path).transform(new), fit.transform(new))
    fit = ordinate.pcoa(FRAME, 2, metric="braycurtis")
    new = FRAME.drop(columns="w").assign(rare=3.0)
    assert_array_equal(reloaded(fit, path).transform(new), fit.transform(new))
    with pytest.raises(ValueError, match="'w' is missing"):
        reloaded(ordinate.pca(FRAME), path).transform(new)


@pytest.mark.parametrize(
    "columns",
    [
        range(5),
        [4, 3, 2, 1, 2**70],
        ["", "1", 1.5, "é\n\0", b"\xff"],
        pd.Index([True, None, (1, ("a", None)), decimal.Decimal("0.1"), uuid.UUID(int=5)], object),
        [dt.date(2020, 1, 2), dt.time(3), dt.timedelta(1, 2, 3), dt.datetime(1, 2, 3), "a"],
        pd.date_range("2020-01-01 00:00:00.000000001", periods=5, tz="Europe/Paris"),
        pd.date_range("2020-10-25", periods=5, freq="h", tz=zoneinfo.ZoneInfo("Europe/Paris")),
        pd.timedelta_range("1s", periods=5),
        pd.period_range("2020", periods=5, freq="Q"),
        pd.interval_range(0.5, 5.5),
        pd.MultiIndex.from_product([["a"], range(5)]),
    ],
)
def test_labels_keep_their_types(columns, path):
    frame = FRAME.set_axis(columns, axis=1)
    fit = ordinate.pca(frame, 2)
    model = reloaded(fit, path)
    assert list(model.columns) == list(frame.columns)
    assert_close(model.transform(frame.iloc[:, ::-1]), fit.coordinates)


@pytest.mark.parametrize("label", [object(), pd.Timedelta(np.timedelta64(10**11, "s")), "a\udc80"])
def test_a_label_that_would_not_come_back_is_refused(label, path):
    frame = FRAME.set_axis(pd.Index([*"abcd", label], object), axis=1)
    with pytest.raises((TypeError, ValueError), match=r"cannot hold the label|surrogates"):
        ordinate.pca(frame).save_model(path)
    assert not os.listdir(path.parent)


@pytest.mark.parametrize(
    "method", [ordinate.pca, lambda x, k: ordinate.pcoa(x, k, metric="hellinger")]
)
def test_a_projection_holds_nothing_of_the_rows(method, path):
    sizes = set()
    for n in 50, 500:
        method(pd.DataFrame(community(n), [f"secret{i}" for i in range(n)]), 3).save_model(path)
        assert b"secret" not in path.read_bytes()
        sizes.add(path.stat().st_size)
    assert len(sizes) == 1


def test_the_documented_format(path):
    fit = ordinate.pca(FRAME, 2)
    fit.save_model(path)
    data = path.read_bytes()
    assert data == with_checksum(data[:-4])
    assert data.startswith(b"\x89ORD\r\n\x1a\n" + struct.pack("<qq6sq", 2, 6, b"method", 0))
    assert struct.pack("<q8sq", 8, b"loadings", 10) + fit.loadings.tobytes("F") in data


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: b"", "not a model file"),
        (lambda data: pickle.dumps(data), "not a model file"),
        (lambda data: data.replace(b"\r\n", b"\n"), "not a model file"),
        (lambda data: data[:-9], "damaged: it ends too soon"),
        (lambda data: data + b"\n", "damaged"),
        (lambda data: data.replace(NAMES[7].encode() + b"\x0b", b"i\x0b"), "checksum"),
        (lambda data: with_checksum(data[:8] + b"\3" + data[9:-4]), "format 3.*install a newer"),
        (lambda data: with_checksum(data[:-4].replace(b"h\x0b", b"\xff\x0b")), "not UTF-8"),
    ],
)
def test_a_damaged_or_newer_file_is_named(change, message, path):
    ordinate.pcoa(FRAME, 2, metric="cityblock").save_model(path)
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(ValueError, match=message) as error:
        ordinate.load_model(path)
    assert path.name in str(error.value)


@pytest.mark.best_build_only
def test_changed_files_with_a_right_checksum_load_or_are_refused(path):
    random, outcomes = np.random.default_rng(0), set()
    for name in (
        "pcoa_mixed",
        "pcoa_braycurtis_sparse",
        "pca_weights",
        "pcoa_hellinger",
        "pcoa_unifrac",
    ):
        body = np.frombuffer(stored_file(name).read_bytes()[:-4], np.uint8)
        for at in random.integers(len(body), size=300):
            changed = body.copy()
            changed[at] = random.choice([0, 1, 2, 255, changed[at] ^ 1])
            path.write_bytes(with_checksum(changed.tobytes()))
            try:
                ordinate.load_model(path).transform(MODEL_CASES[name].fitted)
                outcomes.add("placed")
            except ValueError, TypeError:
                outcomes.add("refused")
    assert outcomes == {"placed", "refused"}


def test_errors_of_the_system(path):
    with pytest.raises(FileNotFoundError):
        ordinate.load_model(path)
    with pytest.raises(FileNotFoundError):
        ordinate.pca(COUNTS).save_model(path / "further")
    with pytest.raises(ValueError, match="not a plain file"):
        ordinate.pca(COUNTS).save_model(path.parent)


def test_the_input_is_not_replaced(tmp_path):
    np.save(tmp_path / "table.npy", COUNTS)
    table = np.load(tmp_path / "table.npy", mmap_mode="r")
    for fit in ordinate.pca(table), ordinate.pca_model(table):
        with pytest.raises(ValueError, match="is the input"):
            fit.save_model(tmp_path / "table.npy")


def test_a_full_disk_leaves_the_old_file(path):
    resource = pytest.importorskip("resource")
    ordinate.pca(COUNTS).save_model(path)
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    fit = ordinate.pca(community(100))
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            fit.save_model(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == before
    assert os.listdir(path.parent) == [path.name]
