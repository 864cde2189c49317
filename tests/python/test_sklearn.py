import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.stats import multivariate_normal, norm
from sklearn import cross_decomposition, decomposition, manifold
from sklearn.datasets import load_digits
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from ordinate.sklearn import MDS, PCA, PCoA, PLSRegression
from support import assert_close, community, euclidean

pytestmark = pytest.mark.best_build_only

TABLE = community(60)


@pytest.mark.filterwarnings("ignore::ordinate.OrdinateWarning")
@parametrize_with_checks([PCA(), PCoA(), PCoA(metric="cityblock"), MDS(), PLSRegression()])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("n_components", [None, 3, 0.9])
@pytest.mark.parametrize("whiten", [False, True])
def test_pca_is_scikit_learns(n_components, whiten):
    ours = PCA(n_components, whiten=whiten).fit(TABLE)
    theirs = decomposition.PCA(n_components, whiten=whiten, svd_solver="full").fit(TABLE)
    for name in ("components_", "explained_variance_", "explained_variance_ratio_", "mean_"):
        assert_close(getattr(ours, name), getattr(theirs, name))
    assert_close(ours.singular_values_, theirs.singular_values_)
    assert ours.noise_variance_ == pytest.approx(theirs.noise_variance_)
    scores = theirs.transform(TABLE)
    assert_close(ours.transform(TABLE), scores)
    assert_close(ours.inverse_transform(scores), theirs.inverse_transform(scores))


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("targets", [0, slice(1), slice(5)])
def test_pls_is_what_scikit_learns_converges_to(targets, scale):
    x, y = TABLE[:, 5:], TABLE[:, targets]
    ours = PLSRegression(3, scale=scale).fit(x, y)
    theirs = cross_decomposition.PLSRegression(3, scale=scale, max_iter=99_999, tol=1e-28).fit(x, y)
    for name in (name for name in vars(theirs) if name.endswith("_") and name != "n_iter_"):
        assert_close(getattr(ours, name), getattr(theirs, name))
    assert_close(ours.predict(x), theirs.predict(x))
    scores = theirs.transform(x, y)
    assert_close(ours.transform(x, y), scores)
    rebuilt = ours.inverse_transform(*scores), theirs.inverse_transform(*scores)
    assert_close(*map(np.hstack, rebuilt))
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())


def test_a_wide_table_has_as_many_components_as_scikit_learn_gives():
    assert PCA().fit_transform(TABLE[:5]).shape == (5, 5)


def test_cross_validation():
    def predictions(step, data):
        return cross_val_predict(make_pipeline(step, LinearRegression()), data, np.arange(60))

    expected = predictions(decomposition.PCA(4), TABLE)
    assert_close(predictions(PCA(4), TABLE), expected)
    assert_close(predictions(PCoA(4), TABLE), expected)
    assert_close(predictions(PCoA(4, metric="precomputed"), euclidean(TABLE)), expected)


@pytest.mark.parametrize("estimator", [PCA(2), PCoA(metric="braycurtis"), MDS(kind="ordinal")])
def test_set_output(estimator):
    frame = pd.DataFrame(TABLE, index=range(100, 160))
    found = make_pipeline(estimator).set_output(transform="pandas").fit_transform(frame)
    assert list(found.columns) == [f"{type(estimator).__name__.lower()}{k}" for k in (0, 1)]
    assert found.index.equals(frame.index)


@pytest.mark.parametrize("whiten", [False, True])
def test_components_are_orthonormal_so_that_any_row_inverts(whiten):
    digits = load_digits().data
    estimator = PCA(whiten=whiten).fit(digits)
    assert_close(estimator.inverse_transform(estimator.transform(digits + 1)), digits + 1)
    for rows in len(digits), 64, 10:
        components = PCA().fit(digits[:rows]).components_
        assert_close(components @ components.T, np.eye(min(rows, 64)))


def test_each_column_keeps_its_own_precision():
    total = np.float32(1) + np.arange(60, dtype=np.float32) % 2 * np.spacing(np.float32(1))
    frame = pd.DataFrame(TABLE).add_prefix("x").assign(total=total)
    with pytest.warns(UserWarning, match="constant columns"):
        assert PCA(scale=True).fit(frame).explained_variance_.sum() == pytest.approx(40)


@pytest.mark.parametrize(("ours", "theirs"), [(PCA, decomposition.PCA), (MDS, manifold.MDS)])
def test_every_parameter_of_scikit_learns_is_taken(ours, theirs):
    given = theirs().get_params()
    assert ours(**given).fit(TABLE).get_params().items() >= given.items()


@pytest.mark.parametrize("n_components", [0, 1, 7, 20])
@pytest.mark.parametrize("whiten", [False, True])
def test_probabilistic_pca(n_components, whiten):
    table, new = TABLE[:50, 10:30], TABLE[50:, 10:30]
    ours = PCA(n_components, whiten=whiten).fit(table)
    theirs = decomposition.PCA(n_components, whiten=whiten, svd_solver="full").fit(table)
    assert_close(ours.get_covariance(), theirs.get_covariance())
    assert_close(ours.get_precision(), theirs.get_precision())
    assert_close(ours.score_samples(new), theirs.score_samples(new))
    assert ours.score(new) == pytest.approx(theirs.score(new))
    assert ours.transform(new).shape == (10, n_components)


def test_a_scaled_model_is_in_the_tables_units():
    table = TABLE[:, 10:20]
    estimator, covariance = PCA(scale=True).fit(table), np.cov(table.T)
    assert_close(estimator.get_covariance(), covariance)
    assert_close(estimator.get_precision(), np.linalg.inv(covariance))
    expected = multivariate_normal(table.mean(axis=0), covariance).logpdf(table)
    assert_close(estimator.score_samples(table), expected)


@pytest.mark.parametrize("seed", range(30))
def test_minkas_rule(seed):
    random = np.random.default_rng(seed)
    p = random.integers(3, 30)
    table = random.normal(size=(p + random.integers(1, 200), p)) * (1 + 4 * random.random(p) ** 6)
    expected = decomposition.PCA("mle").fit(table).n_components_
    assert (
        PCA("mle").fit(table).n_components_
        == PCA("mle").fit(table * 1e-12).n_components_
        == expected
    )


@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame, csr_array])
@pytest.mark.parametrize("options", [{}, {"whiten": True}, {"keep_result": True}])
def test_float32_stays_float32(container, options):
    table, estimator = container(TABLE.astype(np.float32)), PCA(3, **options)
    scores = estimator.fit_transform(table)
    outputs = estimator.transform(table), estimator.inverse_transform(scores), estimator.components_
    assert {array.dtype for array in (scores, *outputs)} == {np.dtype(np.float32)}
    assert_close(scores, decomposition.PCA(3, whiten=estimator.whiten).fit_transform(TABLE), 1e-5)
    assert estimator.transform(TABLE).dtype == float


def test_transform_follows_the_attributes():
    theirs, rebuilt, changed = decomposition.PCA(3).fit(TABLE), PCA(), PCA(5).fit(TABLE[::2])
    changed.transform(TABLE)
    for estimator in rebuilt, changed:
        estimator.components_, estimator.mean_ = theirs.components_.copy(), theirs.mean_
        assert_close(estimator.transform(TABLE), theirs.transform(TABLE))
        estimator.components_ *= -1
        assert_close(estimator.transform(TABLE), -theirs.transform(TABLE))


def test_nothing_is_kept_for_each_row_unless_asked():
    few, many = (len(pickle.dumps(PCA().fit(community(n)))) for n in (300, 3000))
    assert few == many
    kept = PCA(2, keep_result=True).fit(TABLE)
    assert_close(kept.result_.coordinates, decomposition.PCA(2).fit_transform(TABLE))
    assert not hasattr(kept.set_params(keep_result=False).fit(TABLE), "result_")


@pytest.mark.parametrize("n_components", [None, 3, 0.9, "mle"])
def test_partial_fit_is_one_fit(n_components):
    table, ours = TABLE[:, 10:30], PCA(n_components, whiten=True)
    for rows in table[:1], table[1:25], table[25:]:
        ours = pickle.loads(pickle.dumps(ours.partial_fit(rows)))
        if ours.n_samples_seen_ == 25:
            assert_close(ours.mean_, table[:25].mean(axis=0))
    theirs = decomposition.PCA(n_components, whiten=True, svd_solver="full").fit(table)
    assert_close(ours.transform(table), theirs.transform(table))
    assert ours.noise_variance_ == pytest.approx(theirs.noise_variance_)
    assert_close(ours.fit(table[:30]).mean_, table[:30].mean(axis=0))


@pytest.mark.parametrize("first", [10, 50])
def test_partial_fit_goes_on_from_a_fit_that_has_every_axis(first):
    ours = PCA().fit(TABLE[:first]).partial_fit(TABLE[first:])
    assert_close(ours.explained_variance_, decomposition.PCA().fit(TABLE).explained_variance_)
    with pytest.raises(ValueError, match="dropped some axes"):
        PCA(2).fit(TABLE).partial_fit(TABLE)


@pytest.mark.parametrize(
    "metric", ["euclidean", "manhattan", "precomputed", lambda a, b: abs(a - b).max()]
)
def test_mds_has_scikit_learns_stress(metric):
    data = euclidean(TABLE) if metric == "precomputed" else TABLE
    ours = MDS(metric=metric, normalized_stress="auto").fit(data)
    given = pairwise_distances(data, metric=metric)
    assert_close(ours.dissimilarity_matrix_, given, 1e-7)
    mapped = euclidean(ours.embedding_)
    assert ours.stress_ == pytest.approx(((mapped - given) ** 2).sum() / 2)
    share = MDS(metric=metric, normalized_stress=True).fit(data).stress_
    assert share**2 == pytest.approx(2 * ours.stress_ / (mapped**2).sum())


def test_mds_takes_each_spelling():
    expected = MDS(kind="ordinal", n_starts=2).fit_transform(TABLE)
    assert_close(MDS(metric_mds=False, n_init=2, n_jobs=-1).fit_transform(TABLE), expected, 1e-3)
    old = MDS(metric=False, dissimilarity="precomputed", n_init=2)
    assert old.fit(euclidean(TABLE)).result_.kind == "ordinal"
    assert old.stress_ == old.result_.stress


@pytest.mark.parametrize(
    ("dtype", "size", "tolerance"), [(float, 1e9, 1e-6), (np.float32, 1e4, 1e-4)]
)
@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_the_noise_beside_a_large_column_keeps_its_digits(dtype, size, tolerance, method):
    table = np.random.default_rng(0).normal(size=(700, 520)).astype(dtype)
    table[:, 0] *= size
    ours, exact = getattr(PCA(1), method)(table), table.astype(float)
    theirs = decomposition.PCA(1, svd_solver="full").fit(exact)
    noise, variance = theirs.noise_variance_, theirs.explained_variance_[0]
    assert ours.noise_variance_ == pytest.approx(noise, tolerance)
    scores = theirs.transform(exact)
    expected = norm(0, noise**0.5).logpdf(exact - theirs.inverse_transform(scores)).sum(axis=1)
    expected += norm(0, variance**0.5).logpdf(scores[:, 0]) - norm(0, noise**0.5).logpdf(0)
    assert_close(ours.score_samples(table), expected, tolerance)


class Fixed(PCA):
    def __init__(self, k):
        self.k = k
        super().__init__(k)


def test_copies_and_unfinished_fits():
    assert pickle.loads(pickle.dumps(Fixed(2).fit(TABLE))).components_.shape == (2, 40)
    few = PCA(3).partial_fit(TABLE[:2])
    copy.copy(few).partial_fit(TABLE[2:])
    with pytest.raises(NotFittedError, match="rows so far"):
        few.transform(TABLE)
    failed = PCA()
    with pytest.raises(ValueError, match=r"is missing \(NaN\)$"):
        failed.fit(TABLE * np.nan)
    with pytest.raises(NotFittedError):
        failed.transform(TABLE)
    with pytest.raises(ValueError, match="must have 3 columns"):
        PCA(3, whiten=True).fit(TABLE).inverse_transform([[1.0]])
