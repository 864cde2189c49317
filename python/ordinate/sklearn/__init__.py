"""PCA, PCoA, MDS and PLS as scikit-learn estimators."""

from ..extras import needs_extra

with needs_extra("sklearn"):
    from ._distances import MDS, PCoA
    from ._pca import PCA
    from ._pls import PLSRegression

__all__ = ["MDS", "PCA", "PCoA", "PLSRegression"]

for _class in MDS, PCA, PCoA, PLSRegression:
    _class.__module__ = __name__  # As pickles name them.
