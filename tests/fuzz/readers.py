"""Feeds damaged files to `read_distances` and `read_table`. It needs Linux and the `test` extra.

    python tests/fuzz/readers.py FOLDER [--seconds 60] [--seed 0] [--hdf5]

Each call must return, or raise a ValueError that names the file, promptly and with no warning but
ordinate's own. The first input to show each fault is saved in FOLDER, and the exit status is 1.
If the process dies or hangs, the input at fault is FOLDER/current. The HDF5 library does both,
so its files are left out unless asked for.
"""

import argparse
import gzip
import io
import random
import re
import resource
import signal
import sys
import time
import traceback
import warnings
import zipfile
from pathlib import Path

import biom
import h5py
import numpy as np
import pandas as pd
import scipy.sparse
import skbio

import ordinate

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("python", "python/io")]
from test_reading import ABCD, LAYOUTS, SQUARE, D

TABLES = [
    "sample-id\tplot\tpH\n#q2:types\tcategorical\tnumeric\n# note\n1\t01\t7\n2\t02\t\n",
    "# From biom\n#OTU ID\ta\tb\ttaxonomy\nx\t1\t3\tk; p\ny\t2\t4.5\tk\n",
    "Title\n\nPays;1990;2005\nPeru;1;2\nChad;3;4,5\nMali;NA;1\nTotal;9;1\nSource : UN;;\n",
    '"x" "y" "z"\n"a b" 1 2 "u"\n"c" 3 4.5 "v\nw"\n',
    "site,x,kind,y\na,1,u,2.5\nb,,v,3\nc,4,,\nd,5,u,1e3\n",
    "0,1,2\n1.5,2,3\n4,5,6\n",
    "id,x,kind\n" + "".join(f'"s{i}",{i / 4},"u"\n' for i in range(150)),
    "".join(f"s{i} s{j} 1.5\n" for i in range(18) for j in range(i)),
]
CASES = sorted(Path(__file__).parents[1].glob("python/io/cases/*"))
TOKENS = [
    *'\n\r\t ,;|"#.-019\0\x1f\xa0\u2212\u0663\xb2\ufeff',
    *["", "NA", "inf", "-inf", "1e308", "1e999", "1,234", "1 234", "9" * 12, "a", "id", "Total"],
    *["#q2:types", "#OTU ID", "taxonomy", "null", "[]", "{}", "\n\n", '""'],
]


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def binary_seeds():
    frame, table = pd.DataFrame(D, ABCD, ABCD), biom.Table(D, ABCD, list("wxyz"))

    def save_biom(file):
        with h5py.File(file, "w") as hdf5:
            table.to_hdf5(hdf5, "fuzz")

    for save in (
        frame.to_excel,
        frame.to_parquet,
        lambda file: np.save(file, D),
        lambda file: scipy.sparse.save_npz(file, scipy.sparse.csr_array(D)),
        lambda file: skbio.DistanceMatrix(D, ABCD).write(file, "binary_dm"),
        save_biom,
    ):
        save(buffer := io.BytesIO())
        yield buffer.getvalue()
    yield table.to_json("fuzz").encode()
    yield zipped({"id/VERSION": "2", "id/data/distance-matrix.tsv": SQUARE})
    yield zipped({"id/VERSION": "2", "id/data/feature-table.biom": table.to_json("fuzz")})


def mutated(data, rng):
    if data.startswith(b"PK") and rng.random() < 0.7:  # Inside, so that the checksums hold.
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        name = rng.choice(list(members))
        return zipped(members | {name: mutated(members[name], rng)})
    for _ in range(rng.choice([1, 1, 2, 3, 6])):
        if not data.replace(b"\0", b"", 3).isascii() and rng.random() < 0.7:  # Offsets hold.
            at = rng.choice([at for at in rng.choices(range(len(data)), k=9) if data[at]] or [0])
            data = data[:at] + rng.randbytes(1) + data[at + 1 :]
            continue
        parts = re.split(rng.choice([rb"(?<=\n)", rb"([^\w.])", rb"(?s)(.)"]), data)
        at = rng.randrange(len(parts))
        token, other = rng.choice(TOKENS).encode(), rng.choice(parts)
        if rng.random() < 0.004 and len(other) < 20:  # Shows what takes quadratic time.
            parts[at] += rng.choice([token, other]) * 20_000
        elif rng.random() < 0.1:
            parts = rng.choice(
                [parts[:at], parts[at:], [token if p == other else p for p in parts]]
            )
        else:
            parts[at] = rng.choice([b"", token, other, parts[at] + token, parts[at] * 2])
        data = b"".join(parts)
    return gzip.compress(data)[: rng.choice([None, None, -9])] if rng.random() < 0.03 else data


class Slow(SystemExit):
    """The readers let it through."""


def give_up(*_):
    raise Slow


def fault_of(read, path):
    """A name for what went wrong, if anything did."""
    with warnings.catch_warnings(record=True) as given:
        signal.alarm(3)
        try:
            read(path)
        except (Exception, Slow) as error:
            if not (isinstance(error, ValueError) and str(path) in str(error)):
                frames = traceback.extract_tb(error.__traceback__)
                at = [frame for frame in frames if Path(frame.filename).parent.name == "io"][-1]
                return f"{type(error).__name__}-{Path(at.filename).stem}-{at.lineno}"
        finally:
            signal.alarm(0)
    return next((f"{w.category.__name__}-{Path(w.filename).stem}-{w.lineno}" for w in given), None)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--hdf5", action="store_true")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    texts = [text.encode() for text in (*TABLES * 3, *(text for text, _ in LAYOUTS.values()))]
    texts += [path.read_bytes() for path in CASES]
    seeds = [*texts, *(s for s in binary_seeds() if options.hdf5 or not s.startswith(b"\x89HDF"))]
    warnings.simplefilter("always")
    warnings.simplefilter("ignore", ordinate.OrdinateWarning)
    warnings.filterwarnings("ignore", ".*created on Python 2")  # Such an .npy file is sound.
    signal.signal(signal.SIGALRM, give_up)
    resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
    rng, path, faults = random.Random(options.seed), options.folder / "current", set()
    count, end = 0, time.monotonic() + options.seconds
    while time.monotonic() < end:
        count += 1
        path.write_bytes(data := mutated(rng.choice(seeds), rng))
        for read in ordinate.read_distances, ordinate.read_table:
            if (fault := fault_of(read, path)) and fault not in faults:
                faults.add(fault)
                (options.folder / fault).write_bytes(data)
                print(read.__name__, fault, flush=True)
    print(f"{count:,} inputs, {len(faults)} faults")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
