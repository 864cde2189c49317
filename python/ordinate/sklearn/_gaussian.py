"""The normal distribution of probabilistic PCA, about its mean."""

from typing import NamedTuple

import numpy as np

from ._base import Floats


class Gaussian(NamedTuple):
    """Divided by `scale`, it has these variances along orthonormal axes, and else `noise`."""

    axes: Floats
    variances: Floats
    noise: float
    scale: Floats

    def covariance(self) -> Floats:
        return _matrix(self.axes, self.variances, self.noise, self.scale)

    def precision(self) -> Floats:
        if self._is_singular():
            raise np.linalg.LinAlgError("the covariance is singular: keep fewer components")
        return _matrix(self.axes, 1 / self.variances, self.noise and 1 / self.noise, 1 / self.scale)

    def log_density(self, scores: Floats, squared_residuals: Floats) -> Floats:
        if self._is_singular():
            return np.full(len(scores), -np.inf)
        k, p = self.axes.shape
        total = np.square(scores, out=scores) @ (1 / self.variances) + np.log(self.variances).sum()
        if k < p:
            total += squared_residuals / self.noise + (p - k) * np.log(self.noise)
        return -(total + p * np.log(2 * np.pi)) / 2 - np.log(self.scale).sum()  # type: ignore[no-any-return]

    def _is_singular(self) -> bool:
        k, p = self.axes.shape
        return not self.variances.all() or (k < p and self.noise == 0)


def _matrix(axes: Floats, along: Floats, elsewhere: float, scale: Floats) -> Floats:
    scaled = axes * scale
    matrix: Floats = (scaled.T * (along - elsewhere)) @ scaled
    matrix[np.diag_indices_from(matrix)] += elsewhere * scale**2
    return matrix
