"""The study that tests/reference/community.R gave to vegan."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

from support import assert_close, from_r

VEGAN = from_r("community")
ABOUT = pd.DataFrame(VEGAN["about"])
COUNTS = np.array(VEGAN["counts"])
BRAY = pdist(COUNTS, "braycurtis")
FREE, WITHIN = np.array(VEGAN["free"]), np.array(VEGAN["within"])
NAMES = [f"s{i}" for i in range(len(COUNTS))]


def assert_is_table(found, expected):
    count = len(found.terms)
    assert expected["terms"][count] == "Residual"
    assert [sorted(term.split(":")) for term in found.terms] == [
        sorted(term.split(":")) for term in expected["terms"][:count]
    ] or expected["terms"][0] == "Model"
    assert [*found.df, found.residual_df] == expected["df"][: count + 1]
    sums = [*found.sum_of_squares, found.residual_sum_of_squares]
    assert_close(sums, expected["sums"][: count + 1])
    assert_close(found.f, expected["f"][:count])
    assert_close(found.p_value, expected["p"][:count], 1e-14)
