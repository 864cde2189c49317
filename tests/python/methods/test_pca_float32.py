"""`dtype=float32`, against LAPACK in float64."""

import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal

import ordinate


def falling(n, p, power=0.5):
    rng = np.random.default_rng(p)
    spreads = np.arange(1, p + 1) ** -power
    return rng.normal(size=(n, p)) * spreads @ np.linalg.qr(rng.normal(size=(p, p)))[0]


def hard_tables():
    rng = np.random.default_rng(0)
    x = falling(3000, 100)
    return {
        "embeddings": x,
        "offset": x + 1e4,
        "steep": falling(3000, 100, 2.0),
        "one strong factor": x + 30 * rng.normal(size=(3000, 1)),
        "unequal columns": x * 10 ** rng.uniform(-3, 3, 100),
        "two values": 0.3 * (x > 0.2),
        "repeated rows": np.tile(x[:50], (60, 1)),
        "repeated columns": np.tile(x[:, :45], 3),
        "sorted groups": np.repeat(x[:30], 100, axis=0) + 1e-3 * x,
        "outlier": np.vstack([x, 1e4 * x[:1]]),
        "wide": falling(1000, 120).T,
        "shared sums": falling(1500, 600),
        "small": x * 1e-17,
        "large": x * 1e18,
    }


TABLES = hard_tables()


def by_svd(x, scale):
    z = x - x.mean(0, dtype=float)
    z /= z.std(0) if scale else 1
    return z, np.linalg.svd(z, compute_uv=False) ** 2 / len(x)


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("name", TABLES)
def test_each_eigenvalue_is_within_1e_5_of_itself(name, scale):
    x = TABLES[name].astype(np.float32)
    z, expected = by_svd(x, scale)
    for k in 3, 40, None:
        fit = ordinate.pca(x, k, scale=scale, dtype=np.float32)
        assert fit.eigenvalues.dtype == fit.coordinates.dtype == np.float32
        assert_allclose(fit.eigenvalues, expected[: k or len(fit.eigenvalues)], 1e-5)
        errors = np.abs(fit.coordinates - z @ fit.loadings).max(1)
        assert np.all(errors <= 2e-6 * np.linalg.norm(z, axis=1))


@pytest.mark.parametrize("seed", [361, 2179])
def test_long_runs_of_two_values(seed):
    rng = np.random.default_rng(seed)
    x = np.sign(np.sin(np.arange(1024)[:, None] * rng.random(64) * 0.01)) * rng.uniform(1, 2)
    x = x.astype(np.float32)
    fit = ordinate.pca(x, 5, scale=False, dtype=np.float32, n_threads=1)
    assert_allclose(fit.eigenvalues, by_svd(x, False)[1][:5], 1e-5)


def test_weights_gaps_and_sparse_tables():
    x = falling(2000, 64).clip(0)
    weights = np.random.default_rng(0).uniform(0, 3, len(x))
    expected = np.linalg.eigvalsh(np.cov(x.T, aweights=weights, bias=True))[::-1]
    for table in x, scipy.sparse.csr_array(x), scipy.sparse.csc_array(x):
        fit = ordinate.pca(table, 20, scale=False, weights=weights, dtype="float32")
        assert_allclose(fit.eigenvalues, expected[:20], 1e-5)
        assert_allclose(fit.transform(table), fit.coordinates, 0, 1e-6)
    x[::7, ::5] = np.nan
    fit = ordinate.pca(x, 20, missing="mean", dtype="float32")
    assert_allclose(
        fit.eigenvalues, by_svd(np.nan_to_num(x - np.nanmean(x, 0)), True)[1][:20], 1e-5
    )


def test_every_array_is_float32_and_every_method_works(tmp_path):
    frame = pd.DataFrame(falling(200, 60) + 1e4).assign(group=list("ab") * 100)
    options = {"supplementary": [0, "group"], "supplementary_rows": [5], "spectrum": "all"}
    new = frame.iloc[:9, 1:60]

    def arrays(fit):
        names = "coordinates loadings eigenvalues spectrum mean scale cos2 contributions"
        return [
            *(getattr(fit, name) for name in names.split()),
            fit.proportion_explained,
            fit.squared_norms,
            fit.variables.correlations,
            fit.supplementary_rows.cos2,
            fit.supplementary_variables.correlations,
            fit.supplementary_categories.cos2,
            fit.transform(new),
            fit.transform(new.to_numpy()[0].copy()),
            fit.inverse_transform(fit.coordinates),
            fit.project_variables(frame[[0]]).correlations,
            fit.aligned_to(fit),
        ]

    exact = ordinate.pca(frame, 12, **options)
    fit = pickle.loads(pickle.dumps(ordinate.pca(frame, 12, dtype=np.float32, **options)))
    for found, expected in zip(arrays(fit), arrays(exact), strict=True):
        assert (found.dtype, expected.dtype) == (np.float32, np.float64)
        assert_allclose(found, expected, 0, 1e-5 * np.abs(expected).max())
    assert ordinate.choose_components(fit, "kaiser") == ordinate.choose_components(exact, "kaiser")
    assert str(fit).splitlines()[0] == str(exact).splitlines()[0]
    for name in "map.tsv", "report.html":
        fit.write(tmp_path / name)
        assert (tmp_path / name).stat().st_size > 1000


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("k", [2, 9, 40])
def test_transform_takes_dtype_and_out(k, dtype):
    x = (falling(700, 50) + 1e4).astype(np.float32)
    fit = ordinate.pca(x, k, scale=False)
    expected = (x - fit.mean) @ fit.loadings
    assert fit.transform(x).dtype == np.float64
    for rows, wanted in (x, expected), (x[:1], expected[:1]), (x[0], expected[0]):
        out = np.empty(wanted.shape, dtype)
        assert fit.transform(rows, out=out) is out
        assert_allclose(out, wanted, 0, 30 * np.finfo(dtype).eps)
        assert_array_equal(fit.transform(rows, dtype=dtype), out, strict=True)


def test_a_pcoa_takes_them_too():
    x = falling(30, 3)
    fit, out = ordinate.pcoa(x, 2, metric="cityblock"), np.empty((30, 2), np.float32)
    assert fit.transform(x, out=out) is out
    assert_allclose(out, fit.coordinates, 0, 1e-6)


def test_what_floats_cannot_hold_is_refused():
    x = falling(300, 50)
    for size, word in (1e25, "large"), (1e-25, "small"):
        with pytest.raises(ValueError, match=f"too {word} for float32"):
            ordinate.pca(x * size, 20, scale=False, dtype=np.float32)
        fit = ordinate.pca(x * size, 20, dtype=np.float32)
        assert_allclose(fit.eigenvalues, by_svd(x, True)[1][:20], 1e-5)
    for rows in x, x[0]:
        with pytest.raises(ValueError, match="too large for float32"):
            ordinate.pca(x, 20).transform(rows * 1e40, dtype=np.float32)


def test_bad_dtype_and_out():
    x = falling(20, 3)
    fit = ordinate.pca(x)
    with pytest.raises(ValueError, match="dtype must be float64 or float32, got float16"):
        ordinate.pca(x, dtype=np.float16)
    for out, problem in [
        (np.empty((20, 3), int), "dtype must be"),
        (np.empty((20, 2)), r"shape \(20, 3\)"),
        (np.empty((20, 3), order="F"), "C order"),
        (x, "overlaps"),
    ]:
        with pytest.raises(ValueError, match=problem):
            fit.transform(x, out=out)
