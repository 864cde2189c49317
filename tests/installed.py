"""Checks an installation that has only the required dependencies. Run it from anywhere."""

import platform
import tempfile
from importlib.metadata import files
from pathlib import Path

import numpy as np

import ordinate

assert Path(__file__).parents[1] / "python" not in Path(ordinate.__file__).parents
assert {"py.typed", "_core.pyi", "LICENSE", "NOTICE", "map.js"} <= {
    f.name for f in files("ordinate")
}

points = np.random.default_rng(0).normal(size=(900, 20)) * 0.8 ** np.arange(20)
expected = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)[:5] ** 2
distances = np.linalg.norm(points[:, None] - points, axis=2)
fit = ordinate.pcoa(distances, 5)
np.testing.assert_allclose(fit.eigenvalues, expected, rtol=1e-10)
np.testing.assert_allclose(fit.transform(distances[3]), fit.coordinates[3], atol=1e-7)
np.testing.assert_allclose(
    900 * ordinate.pca(points, 5, scale=False).eigenvalues, expected, rtol=1e-10
)
assert ordinate.mds(points[:50, :2], metric="euclidean").stress < 1e-9
with tempfile.TemporaryDirectory() as folder:
    fit.save_model(Path(folder, "map.model"))
    model = ordinate.load_model(Path(folder, "map.model"))
np.testing.assert_array_equal(model.transform(distances), fit.transform(distances))
print("Python", platform.python_version(), "NumPy", np.__version__, ordinate.build_info())
