"""What must hold for any input, on seeded random sizes, spectra and layouts."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import ordinate
from support import assert_close, oriented, quiet_pcoa


@pytest.fixture(params=range(20))
def rng(request):
    return np.random.default_rng(request.param)


def random_table(rng):
    n, p = rng.integers(8, [260, 40])
    return rng.normal(size=(n, p)) * rng.uniform(0.7, 0.95) ** np.arange(p) + rng.normal(size=p)


def random_distances(rng):
    return squareform(pdist(random_table(rng), rng.choice(["cityblock", "chebyshev", "cosine"])))


def random_options(rng):
    return {
        "n_components": int(rng.integers(1, 4)),
        "correction": rng.choice([None, "sqrt", "lingoes", "cailliez"]),
        "spectrum": "ends",
        "solver": str(rng.choice(["dense", "krylov"])),
    }


def test_permuting_the_objects_permutes_the_map(rng):
    d, options = random_distances(rng), random_options(rng)
    order = rng.permutation(len(d))
    fit, moved = quiet_pcoa(d, **options), quiet_pcoa(d[np.ix_(order, order)], **options)
    assert_close(moved.coordinates, fit.coordinates[order], 1e-6)
    assert_close(moved.representativeness, fit.representativeness, 1e-8)


def test_permuting_rows_and_columns_permutes_a_pca(rng):
    x = random_table(rng)
    rows, columns = map(rng.permutation, x.shape)
    fit, moved = ordinate.pca(x, 3), ordinate.pca(x[np.ix_(rows, columns)], 3)
    assert_close(moved.coordinates, fit.coordinates[rows], 1e-6)
    assert_close(moved.loadings, fit.loadings[columns], 1e-6)


def test_units_scale_the_map_and_leave_the_shares(rng):
    d, options, unit = random_distances(rng), random_options(rng), 10 ** rng.uniform(-100, 100)
    fit, scaled = quiet_pcoa(d, **options), quiet_pcoa(unit * d, **options)
    stretch = unit**0.5 if options["correction"] == "sqrt" else unit
    assert_close(scaled.coordinates / stretch, fit.coordinates, 1e-6)
    assert_close(scaled.proportion_explained, fit.proportion_explained, 1e-8)


def test_a_scaled_pca_ignores_each_columns_unit_and_origin(rng):
    x = random_table(rng)
    units, origins = 10 ** rng.uniform(-50, 50, x.shape[1]), rng.normal(0, 1000, x.shape[1])
    assert_close(ordinate.pca((x + origins) * units, 3).cos2, ordinate.pca(x, 3).cos2, 1e-6)


def test_pcoa_of_euclidean_distances_is_pca(rng):
    x = random_table(rng)
    fit, components = ordinate.pcoa(pdist(x), 4), ordinate.pca(x, 4, scale=False)
    assert_close(fit.coordinates, oriented(components.coordinates), 1e-7)
    assert_close(fit.eigenvalues, len(x) * components.eigenvalues)


def test_the_solvers_agree(rng):
    d, x, options = random_distances(rng), random_table(rng), random_options(rng)
    dense, krylov = (quiet_pcoa(d, **options | {"solver": s}) for s in ("dense", "krylov"))
    assert_close(krylov.coordinates, dense.coordinates, 1e-6)
    assert krylov.correction_constant == pytest.approx(dense.correction_constant, rel=1e-9)
    wide = np.tanh(x @ rng.normal(size=(x.shape[1], 150)))
    dense, krylov = (ordinate.pca(wide, 3, solver=s, spectrum="top") for s in ("dense", "krylov"))
    assert_close(krylov.coordinates, dense.coordinates, 1e-6)
