"""PCA, PCoA and MDS as scikit-learn estimators."""

from ..extras import needs_extra

with needs_extra("sklearn"):
    from ._distances import MDS, PCoA
    from ._pca import PCA

__all__ = ["MDS", "PCA", "PCoA"]

for _class in MDS, PCA, PCoA:
    _class.__module__ = __name__  # As pickles name them.
