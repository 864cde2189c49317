"""One case of each fault that tests/fuzz/readers.py has found."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest

import ordinate

pytestmark = pytest.mark.best_build_only


def written(save):
    save(buffer := io.BytesIO())
    return buffer.getvalue()


def npy(old, new):
    """With a header of the same length."""
    return written(lambda file: np.save(file, np.eye(2))).replace(old.ljust(len(new)), new)


def npz(**changes):
    parts = {"format": "csr", "shape": [2, 2], "data": [1.0], "indices": [0], "indptr": [0, 1, 1]}
    return written(lambda file: np.savez(file, **parts | changes))


def hdf5(datasets):
    import h5py

    with h5py.File(buffer := io.BytesIO(), "w") as file:
        file.update(datasets)
    return buffer.getvalue()


def biom(index):
    parts = {"data": [1.0], "indices": [index], "indptr": [0, 1]}
    matrix = {f"sample/matrix/{name}": part for name, part in parts.items()}
    return hdf5({"sample/ids": [b"a"], "observation/ids": [b"x"], **matrix})


def locked_archive():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("id/VERSION", "")
        archive.writestr("id/data/distance-matrix.tsv", "")
        archive.infolist()[-1].flag_bits |= 1
    return buffer.getvalue()


def sheet(far):
    from openpyxl import Workbook

    book = Workbook()
    book.active["A1"] = book.active[far] = 1
    return written(book.save)


DAMAGED = {
    "control characters": lambda: b"\x1f\n\x0c\n",
    "npy header": lambda: npy(b"}", b"("),
    "npy size": lambda: gzip.compress(npy(b"(2, 2), }", b"(9999999, 9999999), }")),
    "npy overflow": lambda: npy(b"(2, 2), }", b"(9999999999, 9999999999), }"),
    "npy scalar": lambda: written(lambda file: np.save(file, 1.0)),
    "npz format": lambda: npz(format=1),
    "npz index": lambda: npz(indices=[1 << 30]),
    "npz row starts": lambda: npz(indptr=[0, 1 << 30, 0]),
    "npz shape": lambda: npz(shape=[2, 1 << 30]),
    "hdf5 labels": lambda: hdf5({"matrix": np.eye(2), "order": [1, 2]}),
    "biom index": lambda: biom(1 << 30),
    "biom fields": lambda: b'{"rows": 1, "columns": 1}',
    "json depth": lambda: b'{"a":' * 100_000,
    "parquet columns": lambda: written(pd.DataFrame().to_parquet),
    "locked archive": locked_archive,
    "stray cell": lambda: sheet("XFD1048576"),
}


@pytest.mark.parametrize("read", [ordinate.read_distances, ordinate.read_table])
@pytest.mark.parametrize("fault", DAMAGED)
def test_the_file_is_named(fault, read, tmp_path):
    (tmp_path / "data").write_bytes(DAMAGED[fault]())
    with pytest.raises(ValueError, match=r"data: \w"):
        read(tmp_path / "data")


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n" + "3" * 300_000 + "a,1\n2,3",
        "#" + " " * 300_000 + "x,y\na,1\nb,3",
        "".join("," * 100_000 + line for line in ["x,y\n", "a,1\n", "b,3"]),
        "p,1e999,1e999,1\na,1,2,\x1f3\n" + "".join(f"b{i},1,2,3\n" for i in range(20)),
        "id,x,y\na,1e308,inf\nb,1e308,-inf\nTotal,1,2",
    ],
    ids=["digits", "spaces", "margin", "infinite names", "infinite totals"],
)
def test_odd_tables_are_read_without_a_hang_or_a_warning(text, tmp_path):
    (tmp_path / "data").write_text(text)
    assert len(ordinate.read_table(tmp_path / "data")) > 1


def test_infinite_pairs(tmp_path):
    (tmp_path / "data").write_text("a,b,inf\nb,c,1\nc,b,inf")
    with pytest.raises(ValueError, match=r"line 3: .* is inf here, but was 1 before"):
        ordinate.read_distances(tmp_path / "data")


def test_a_long_table_is_not_taken_for_a_huge_matrix(tmp_path):
    (tmp_path / "data").write_text("".join(f"s{i},gut,1\n" for i in range(6000)))
    with pytest.raises(ValueError, match="6,000 pairs are too few for 6,001 objects"):
        ordinate.read_distances(tmp_path / "data")
