"""Mapped files, sizes past 32 bits, and jobs that do not fit in memory."""

import mmap

import numpy as np
import pytest
from numpy.lib.format import open_memmap
from scipy.spatial.distance import cdist, pdist

import ordinate
from support import assert_close, community, oriented, run_python

pytestmark = pytest.mark.best_build_only

LIMIT = 300_000_000


def with_little_memory(code):
    """The limit counts what is allocated, and not a file that is mapped."""
    start = f"""
        import resource, numpy as np, ordinate
        resource.setrlimit(resource.RLIMIT_DATA, ({LIMIT}, {LIMIT}))
    """
    return run_python(start + "    " + code, OMP_NUM_THREADS="2", OPENBLAS_NUM_THREADS="1")


def principal_coordinates(points, k):
    left, singular, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    return oriented(left[:, :k] * singular[:k])


def points_of(n):
    return np.random.default_rng(0).normal(size=(n, 30)) * 0.9 ** np.arange(30)


@pytest.mark.parametrize("layout", ["condensed", "C", "F"])
def test_a_mapped_matrix_whether_or_not_it_fits(tmp_path, layout):
    points, path = points_of(8803 if layout == "condensed" else 6211), tmp_path / "d.npy"
    np.save(path, pdist(points) if layout == "condensed" else cdist(points, points).copy(layout))
    assert path.stat().st_size > LIMIT
    expected = principal_coordinates(points, 4)
    cached = ordinate.pcoa(np.load(path, mmap_mode="r"), 4)
    assert_close(cached.coordinates, expected, 1e-7)

    code = f"""fit = ordinate.pcoa(np.load({str(path)!r}, mmap_mode="r"), 4)
        np.save({str(tmp_path / "fit.npy")!r}, fit.coordinates)
        print(fit.solver.passes)
    """
    done = with_little_memory(code)
    assert done.returncode == 0, done.stderr
    assert_close(np.load(tmp_path / "fit.npy"), expected, 1e-7)
    assert int(done.stdout) < cached.solver.passes  # The block is wider.
    if layout != "condensed":
        np.load(path, mmap_mode="r+")[6210, 2049] += 1
        assert "cell (2049, 6210)" in with_little_memory(code).stderr
    path.unlink()


def test_a_mapped_table_that_does_not_fit(tmp_path):
    points, copies = points_of(1001), 1300
    np.save(tmp_path / "x.npy", np.tile(points, (copies, 1)))
    done = with_little_memory(
        f"""table = np.load({str(tmp_path / "x.npy")!r}, mmap_mode="r")
        print(*ordinate.pca(table, 2, scale=False).eigenvalues)"""
    )
    (tmp_path / "x.npy").unlink()
    expected = principal_coordinates(points, 2).var(axis=0)
    assert_close(np.array(done.stdout.split(), float), expected)


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        ("pcoa(ones)", "n_components"),
        ("pcoa(ones, 2, spectrum='all')", "whole spectrum"),
        ("pcoa(np.ones((20_000, 2)), 2, metric='cosine')", "out="),
        ("double_center(ones)", "out="),
        ("mds(ones)", "pcoa"),
        ("pca(np.broadcast_to(1.0, (20_000, 20_000)))", "n_components"),
    ],
)
def test_a_job_that_cannot_fit_is_told_its_need_and_the_remedy(call, remedy):
    done = with_little_memory(f"ones = np.broadcast_to(1.0, 20_000 * 19_999 // 2); ordinate.{call}")
    message = done.stderr.splitlines()[-1]
    assert message.startswith("MemoryError")
    assert "GB of memory, and there are 0.3 GB" in message
    assert remedy in message


@pytest.mark.parametrize("condensed", [True, False])
def test_offsets_past_32_bits(condensed):
    # All objects but the last two lie in one place, so that few pages are ever written.
    n = 65_600 if condensed else 46_400
    points = np.zeros((n, 2))
    points[-2:] = [3, 0], [0, 4]
    size = n * (n - 1) // 2 if condensed else n * n
    assert size > 2**31
    distances = np.frombuffer(mmap.mmap(-1, size, mmap.MAP_PRIVATE), np.int8)
    if condensed:
        ends = np.arange(n - 1, 1, -1).cumsum()
        distances[ends - 2], distances[ends - 1], distances[-1] = 3, 4, 5
    else:
        distances = distances.reshape(n, n)
        distances[-2:] = cdist(points[-2:], points)
        distances[:, -2:] = distances[-2:].T
    assert_close(ordinate.pcoa(distances, 2).coordinates, principal_coordinates(points, 2))


def test_distances_are_written_to_a_mapped_file(tmp_path):
    table = community(100)
    out = open_memmap(tmp_path / "d.npy", "w+", np.float32, (4950,))
    assert ordinate.pairwise_distances(table, "braycurtis", out=out) is out
    assert_close(np.load(tmp_path / "d.npy"), pdist(table, "braycurtis"), 1e-7)
    for bad, problem in (
        (out[1:], "shape"),
        (out[::2], "contiguous"),
        (np.empty(4950, int), "dtype"),
    ):
        with pytest.raises(ValueError, match=problem):
            ordinate.pairwise_distances(table, "braycurtis", out=bad)
    with pytest.raises(ValueError, match="overlaps"):
        ordinate.pairwise_distances(table, "cosine", other=table[:40].copy(), out=table)
