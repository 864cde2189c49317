"""Regressions, canonical correlation and missing values, beside ikpls, scikit-learn and missMDA."""

import subprocess
from contextlib import redirect_stdout
from functools import partial
from io import StringIO

import numpy as np
from ikpls import numpy as ikpls
from ikpls.fast_cross_validation import numpy as fast_ikpls
from scipy.spatial.distance import squareform
from sklearn import cross_decomposition
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.metrics.pairwise import nan_euclidean_distances
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import ordinate
from harness import compare, difference, has_r, race, report, time_in_r
from ordinate.sklearn import PLSRegression


def two_tables(n, p, m):
    """Both follow 15 hidden variables of falling size, with noise."""
    rng = np.random.default_rng(0)
    hidden = rng.normal(size=(n, 15)) * 0.8 ** np.arange(15)
    return [hidden @ rng.normal(size=(15, k)) + rng.normal(size=(n, k)) / 2 + 3 for k in (p, m)]


def _by_ikpls(algorithm, x, y):
    fit = ikpls.PLS(algorithm, ddof=1)
    fit.fit(x, y, 10)
    return fit.predict(x[:20], 10)


def partial_least_squares():
    shapes = [(100_000, 100), (10_000, 1000), (500, 20_000)]
    for n, p, m in [*((*shape, m) for shape in shapes for m in (1, 10)), (61, 401, 1)]:
        x, y = two_tables(n, p, m)
        algorithms = (1, 2) if p < 5000 else (1,)  # The second would form p x p.
        compare(
            f"`pls`, 10 axes, {n:,} × {p:,}, {m} response{'s' * (m > 1)}",
            lambda x=x, y=y: ordinate.pls(x, y, 10).predict(x[:20]),
            {f"ikpls, algorithm {a}": partial(_by_ikpls, a, x, y) for a in algorithms},
        )


def column_major():
    """As pandas holds a table that it has read."""
    for n, p in (100_000, 100), (10_000, 1000), (500, 20_000):
        x, y = map(np.asfortranarray, two_tables(n, p, 1))
        compare(
            f"`pls`, 10 axes, {n:,} × {p:,}, column-major",
            lambda x=x, y=y: ordinate.pls(x, y, 10).predict(x[:20]),
            {
                f"ikpls, algorithm {a}": partial(_by_ikpls, a, x, y)
                for a in (1, 2)[: 1 + (p < 5000)]
            },
        )


def _folds_by_ikpls(algorithm, jobs, x, y, folds):
    def squared_errors(actual, predicted):
        return ((actual - predicted) ** 2).sum(axis=1)

    with redirect_stdout(StringIO()):  # It prints a line even with verbose=0.
        errors = fast_ikpls.PLS(algorithm, ddof=1).cross_validate(
            x, y, 10, folds, squared_errors, n_jobs=jobs, verbose=0
        )
    return np.sqrt(sum(errors.values()) / len(x))


def cross_validation():
    """Ours also makes the final fit."""
    for n, p, m in (100_000, 100, 1), (100_000, 100, 10), (10_000, 1000, 1), (10_000, 1000, 10):
        (x, y), folds = two_tables(n, p, m), np.random.default_rng(0).permutation(n) % 10
        fit = partial(ordinate.pls, x, y, "cv", folds=folds, max_components=10)
        compare(
            f"`pls`, 10 folds, {n:,} × {p:,}, {m} response{'s' * (m > 1)}",
            lambda fit=fit: fit().cross_validation.rmse[1:],
            {
                f"ikpls, fast, algorithm {a}": partial(_folds_by_ikpls, a, 1, x, y, folds)
                for a in (1, 2)
            }
            | {"ikpls, fast, 2 jobs": partial(_folds_by_ikpls, 2, 2, x, y, folds)},
        )


def _by_least_squares(x, y):
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    slopes = np.linalg.solve(x.T @ x, x.T @ y)
    axes = np.linalg.eigh((fitted := x @ slopes).T @ fitted)[1][:, -5:]
    return slopes @ axes @ axes.T


def _by_qr(x, y):
    bases = [np.linalg.qr(table - table.mean(axis=0))[0] for table in (x, y)]
    return np.linalg.svd(bases[0].T @ bases[1])[1]


def other_regressions():
    x, y = two_tables(100_000, 50, 30)
    compare(
        "`canonical_correlation`, 100,000 × (50 + 30)",
        lambda: ordinate.canonical_correlation(x, y).correlations,
        {"NumPy's QR and SVD": partial(_by_qr, x, y)},
    )
    compare(
        "`reduced_rank_regression`, 5 axes, the same",
        lambda: ordinate.reduced_rank_regression(x, y, 5).coefficients,
        {"NumPy, normal equations": partial(_by_least_squares, x, y)},
    )
    pipeline = make_pipeline(StandardScaler(), PCA(10), LinearRegression())
    compare(
        "`pcr`, 10 axes, the same",
        lambda: ordinate.pcr(x, y, 10).predict(x[:20]),
        {"scikit-learn": lambda: pipeline.fit(x, y).predict(x[:20])},
    )
    x, y = two_tables(2003, 211, 1)
    ours, theirs = (kind(10) for kind in (PLSRegression, cross_decomposition.PLSRegression))
    for job, call in {
        "`fit`, 2,003 × 211": lambda estimator: estimator.fit(x, y).coef_,
        "`predict`, one row": lambda estimator: estimator.predict(x[:1]),
    }.items():
        peers = {"scikit-learn": partial(call, theirs)}
        compare(f"estimator `PLSRegression`, {job}", partial(call, ours), peers)


def missing_values():
    x = two_tables(5000, 100, 1)[0]
    x[np.random.default_rng(1).random(x.shape) < 0.1] = np.nan
    compare(
        "`pairwise_distances`, nan_euclidean, 5,000 × 100",
        lambda: ordinate.pairwise_distances(x, "nan_euclidean"),
        {"scikit-learn": lambda: nan_euclidean_distances(x)},
        same=lambda ours, theirs: difference(ours, squareform(theirs, checks=False)),
    )
    probe = ["Rscript", "-e", "library(missMDA)"]
    if not has_r() or subprocess.run(probe, capture_output=True).returncode:
        return
    # Its threshold is on the criterion, which settles twice as fast as the values do.
    for k in 2, 5:
        fit = partial(ordinate.pca, x, k, missing="iterative")
        times, results = race({"ours": lambda fit=fit: fit().imputed})
        call = f"imputePCA(x, {k}, threshold = 1e-12)$completeObs"
        seconds, theirs = time_in_r("library(missMDA)", call, x=x)
        job = f"`pca`, {k} axes, 5,000 × 100, a tenth missing, iterative"
        report(job, times["ours"], "missMDA", seconds, difference(results["ours"].T, theirs))


SUITES = partial_least_squares, column_major, cross_validation, other_regressions, missing_values
