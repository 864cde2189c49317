"""PCA without the rows, and a batch at a time. Expected values are LAPACK's."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

import ordinate
from support import assert_close, community


def summary_of(batches):
    summary = ordinate.RowSummary()
    for batch in batches:
        summary.add(batch)
    return summary


def table_with(singular_values, n, p):
    random, k = np.random.default_rng(n), len(singular_values)
    left = random.normal(size=(n, k))
    left, right = (
        np.linalg.qr(left - left.mean(axis=0))[0],
        np.linalg.qr(random.normal(size=(p, k)))[0],
    )
    return (left * singular_values) @ right.T


@pytest.mark.parametrize(
    ("n", "p", "batches"),
    [(50, 7, 50), (90_001, 5, 4), (90_001, 5, 1), (20, 300, 3), (700, 130, 9), (9, 9, 2)],
)
@pytest.mark.parametrize("scale", [False, True])
def test_batches_give_the_whole_tables_axes(n, p, batches, scale, solver):
    table = (
        np.random.default_rng(p).normal(size=(n, p)) * 0.9 ** np.arange(p)
        + np.linspace(0, 3, n)[:, None]
    )
    centred = (table - table.mean(axis=0)) / (table.std(axis=0) if scale else 1)
    _, values, axes = np.linalg.svd(centred, full_matrices=False)
    summary = summary_of(np.array_split(table, batches))
    assert summary.shape == (n, p)
    for data in table, summary, pickle.loads(pickle.dumps(summary)):
        model = ordinate.pca_model(data, 3, scale=scale, solver=solver, spectrum="top", tol=1e-12)
        assert_allclose(model.eigenvalues, values[:3] ** 2 / n, 1e-11)
        assert_close(np.abs(model.transform(table)), np.abs(centred @ axes[:3].T))
        assert_close(model.mean, table.mean(axis=0), 1e-13)


def test_small_axes_keep_their_digits():
    values = np.logspace(0, -8, 9)
    summary = summary_of(np.array_split(table_with(values, 100_000, 9), 7))
    assert_allclose(ordinate.pca_model(summary, scale=False).eigenvalues, values**2 / 100_000, 1e-7)


def test_a_far_mean_costs_nothing():
    near = np.random.default_rng(0).integers(-99, 99, (3000, 4)) + np.arange(3000)[:, None] // 100
    summary = summary_of(np.array_split(near + 2.0**44, 31))
    expected = np.linalg.eigvalsh(np.cov(near.T))[::-1]
    assert_allclose(ordinate.pca_model(summary, scale=False, ddof=1).eigenvalues, expected, 1e-13)


def test_constant_and_dependent_columns_give_no_axis():
    counts = community(60)[:, :3]
    table = np.column_stack([counts, counts.sum(axis=1), np.full(60, 0.1)])
    with pytest.warns(ordinate.OrdinateWarning, match="constant columns.*: 4"):
        model = ordinate.pca_model(summary_of(np.array_split(table, 7)))
    assert len(model.eigenvalues) == 3
    assert model.total_inertia == pytest.approx(4)


def test_batches_of_any_kind_and_an_error_adds_nothing():
    frame = pd.DataFrame(community(60)).add_prefix("x")
    summary = summary_of(
        [frame[:20], frame.iloc[20:30, ::-1], frame[:0], csr_array(frame[30:50].to_numpy())]
    )
    with pytest.raises(ordinate.CellError, match=r"\(55, 'x3'\) is missing"):
        summary.add(frame[50:].assign(x3=lambda f: f.x3.mask(f.index == 55)))
    with pytest.raises(ValueError, match="40 columns of the earlier ones, got 3"):
        summary.add(np.ones((2, 3)))
    with pytest.raises(ZeroDivisionError):
        summary.add(
            frame[50:], progress=lambda stage, done: 1 / (stage != "summarising" or done < 1)
        )
    summary.add(frame[50:].to_numpy(np.int32))
    model = ordinate.pca_model(summary, 2, scale=False, ddof=1)
    assert_close(model.eigenvalues, np.linalg.eigvalsh(frame.cov())[:-3:-1])
    assert model.columns == tuple(frame.columns)


def test_threads_may_add_at_once():
    table, summary = community(4000), ordinate.RowSummary()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(summary.add, np.array_split(table, 200)))
    assert ordinate.pca_model(summary, 1, scale=False).total_inertia == pytest.approx(
        table.var(axis=0).sum(), 1e-12
    )


def test_a_pickle_has_none_of_the_rows():
    table = np.random.default_rng(0).normal(size=(500, 6))
    table[3] += 100
    stored = pickle.dumps(summary_of([table]))
    assert len(stored) < 1500
    assert not any(cell.tobytes() in stored for cell in table.flat)
