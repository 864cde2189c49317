import numpy as np
import pandas as pd
import pytest
from sklearn import decomposition
from sklearn.datasets import load_digits
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from ordinate.sklearn import MDS, PCA, PCoA
from support import assert_close, community, euclidean

pytestmark = pytest.mark.best_build_only

TABLE = community(60)


@pytest.mark.filterwarnings("ignore::ordinate.OrdinateWarning")
@parametrize_with_checks([PCA(), PCoA(), PCoA(metric="cityblock"), MDS()])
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
