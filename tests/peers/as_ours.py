"""A pytest plugin that runs scikit-learn's and scikit-bio's installed tests on our replacements.

    python tests/peers/as_ours.py

Those that cannot apply are listed here with the reason, and are expected to fail.
"""

import re
import sys

import pytest
import skbio.stats.ordination
import sklearn.decomposition
import sklearn.manifold._mds

import ordinate.skbio
import ordinate.sklearn

MODULES = [
    "sklearn.decomposition.tests.test_pca",
    "sklearn.manifold.tests.test_mds",
    "skbio.stats.ordination.tests.test_principal_coordinate_analysis",
]
NOT_FOR_US = {
    "test_sparse_pca_solver_error": "we take sparse input with any svd_solver",
    "test_n_components_mle_error": 'we take "mle" with any svd_solver',
    r"test_pca_validation\[auto": "it wants the message to name the solver that scikit-learn picks",
    "test_pca_svd_solver_auto": "it reads a private attribute, with that solver",
    "test_normalized_stress_auto": "it watches for a call of scikit-learn's private SMACOF",
    "test_returned_stress": "our map of its points is exact, so it compares two roundings of 0",
    "test_future_warning_init_and_metric": "we take the old spellings without a warning",
}


def pytest_configure():
    sklearn.decomposition.PCA = ordinate.sklearn.PCA
    sklearn.manifold._mds.MDS = ordinate.sklearn.MDS
    skbio.stats.ordination.pcoa = ordinate.skbio.pcoa


def pytest_collection_modifyitems(items):
    for item in items:
        for pattern, reason in NOT_FOR_US.items():
            if re.match(pattern, item.name):
                item.add_marker(pytest.mark.xfail(reason=reason, strict=True))


if __name__ == "__main__":
    options = [
        "--quiet",
        "-c",
        "/dev/null",
        "-p",
        "no:cacheprovider",
        "--disable-warnings",
        *sys.argv[1:],
    ]
    sys.exit(
        max(pytest.main([*options, "--pyargs", name], [sys.modules[__name__]]) for name in MODULES)
    )
