"""Wrote the files in format_1, with ordinate as of commit 47052d5. Do not run it with a later one.

It runs from tests/python, as `python -m stored.make_format_1`.

`objects.pickle.gz` maps each case to its pickled object, the same once every lazy field has been
read, and its public fields as plain data.
"""

import gzip
import pickle
import warnings
from pathlib import Path

import dask.array as da

import ordinate
from stored import cases

FOLDER = Path(__file__).with_name("format_1")


class WithoutDaskArrays(pickle.Pickler):
    """Dask's own pickles do not last from one of its versions to the next."""

    def persistent_id(self, value):
        return "table" if isinstance(value, da.Array) else None


if __name__ == "__main__":
    warnings.simplefilter("ignore", ordinate.OrdinateWarning)
    stored = {}
    for name, case in cases.CASES.items():
        made = case.make()
        fresh = pickle.dumps(made, 4)
        fields = cases.public_fields(made)
        if case.fitted is not None:
            made.transform(case.fitted)
        stored[name] = fresh, pickle.dumps(made, 4), fields
    (FOLDER / "objects.pickle.gz").write_bytes(gzip.compress(pickle.dumps(stored, 4), mtime=0))
    for suffix in "tsv", "csv", "txt":
        cases.CASES["pcoa, frame"].make().write(FOLDER / f"map.{suffix}")
    with (FOLDER / "dask.pickle").open("wb") as file:
        fit = ordinate.pcoa(da.from_array(cases.COUNTS, (3, -1)), 2, metric="gower")
        WithoutDaskArrays(file, 4).dump(fit)
