"""Permutation tests, db-RDA, UniFrac and rarefying, beside vegan and scikit-bio.

scikit-bio is at its best with Numba, or with conda-forge's scikit-bio-binaries on the library path.
"""

from functools import partial
from importlib.util import find_spec
from inspect import signature

import numpy as np
import pandas as pd
import skbio
from scipy.spatial.distance import pdist, squareform
from skbio.diversity import beta_diversity
from skbio.stats import distance, subsample_counts

import inputs
import ordinate
from harness import compare, difference, has_r, race, report, time_in_r

ENGINES = {"scikit-bio": {}} | (
    {"scikit-bio, Numba": {"engine": "numba"}} if find_spec("numba") else {}
)


def by_scikit_bio(test, /, *arguments, **options):
    """The statistic, on each engine."""

    def run(engine):
        found = test(*arguments, permutations=999, seed=0, **options, **engine)
        return found[0] if isinstance(found, tuple) else found["test statistic"]

    has_engines = "engine" in signature(test).parameters
    return {
        name: partial(run, engine) for name, engine in ENGINES.items() if has_engines or not engine
    }


def groups_of(n, count):
    return np.random.default_rng(count).integers(count, size=n)


def one_factor():
    for name, d in inputs.distance_matrices(53):
        matrix = skbio.DistanceMatrix(d, validate=False)
        for count in (2, 5, 18) if name == "HMP" else (3,):
            groups = groups_of(len(d), count)
            compare(
                f"`permanova`, {name}, {count} groups",
                lambda d=d, groups=groups: ordinate.permanova(d, groups).f,
                by_scikit_bio(distance.permanova, matrix, groups),
            )


def against_vegan(job, ours, expression, others=None, **arrays):
    setup = "library(vegan); d <- as.dist(d); about <- data.frame(a = factor(a), b = factor(b), x)"
    times, results = race({"ours": ours} | (others or {}), 3)
    if has_r():
        times["vegan"], results["vegan"] = time_in_r(setup, expression, 1, **arrays)
    if peers := [name for name in times if name != "ours"]:
        best = min(peers, key=times.get)
        gap = difference(results["ours"], results[peers[-1]])
        report(job, times["ours"], best, times[best], gap)


def models():
    """vegan takes minutes for each."""
    d, formula = inputs.bray_curtis(1600), "a + b + x"
    arrays = {
        "a": groups_of(1600, 5),
        "b": groups_of(1600, 3),
        "x": np.random.default_rng(0).normal(size=1600),
    }
    about = pd.DataFrame(arrays).astype({"a": "category", "b": "category"})
    against_vegan(
        "`permanova`, three terms, n = 1,600",
        lambda: ordinate.permanova(d, about, formula).f,
        f"adonis2(d ~ {formula}, about, by = 'terms')$F",
        d=d,
        **arrays,
    )
    against_vegan(
        "`dbrda` and `anova`, three terms, n = 1,600",
        lambda: ordinate.dbrda(d, about, formula).anova().f,
        f"anova(dbrda(d ~ {formula}, about))$F",
        d=d,
        **arrays,
    )


def dispersion():
    d, groups = inputs.bray_curtis(1600), groups_of(1600, 5)
    matrix = skbio.DistanceMatrix(d, validate=False)
    for center in "median", "centroid":
        against_vegan(
            f"`permdisp`, {center}, n = 1,600",
            lambda center=center: ordinate.permdisp(d, groups, center=center).f,
            f"permutest(betadisper(d, about$a, '{center}'))$tab$F",
            by_scikit_bio(distance.permdisp, matrix, groups, test=center, dimensions=0),
            d=d,
            **dict.fromkeys("abx", groups),
        )


def correlation():
    for n, method in (2000, "pearson"), (2000, "spearman"), (53, "pearson"):
        a, b = inputs.bray_curtis(n), squareform(pdist(inputs.community(n, seed=1), "braycurtis"))
        matrices = (skbio.DistanceMatrix(d, validate=False) for d in (a, b))
        compare(
            f"`mantel`, {method}, n = {n:,}",
            lambda a=a, b=b, method=method: ordinate.mantel(a, b, method=method).statistic,
            by_scikit_bio(distance.mantel, *matrices, method=method),
        )


def counts():
    if not inputs.has_hmp():
        return
    table, folder = inputs.hmp_counts(), inputs.HMP_COUNTS.parent
    names = (folder / "hmp_features.txt").read_text().split()
    node = skbio.TreeNode.read(folder / "hmp_tree.nwk", convert_underscores=False)
    some, (peer, engine) = table[::4], list(ENGINES.items())[-1]
    dense, options = some.toarray(), {"taxa": names, "tree": node, "validate": False} | engine
    tree = partial(ordinate.read_tree, node, features=names)
    for metric in "unweighted_unifrac", "weighted_unifrac":
        compare(
            f"`pairwise_distances`, {metric}, {len(dense):,} samples of HMP",
            lambda m=metric: ordinate.pairwise_distances(some, m, tree=tree()),
            {peer: lambda m=metric: beta_diversity(m, dense, **options).condensed_form()},
        )
    deep = table[np.ravel(table.sum(axis=1)) >= 1000].astype(int)
    compare(
        "`prepare`, rarefying HMP to 1,000",
        lambda: ordinate.prepare(deep, rarefy=1000),
        {
            "scikit-bio": lambda: [
                subsample_counts(row, 1000, seed=0)
                for row in np.split(deep.data, deep.indptr[1:-1])
            ]
        },
        same=None,
    )


SUITES = one_factor, models, dispersion, correlation, counts
