"""UniFrac against scikit-bio and QIIME 2, and the trees that it takes."""

import gzip
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform
from skbio import TreeNode
from skbio.diversity import beta_diversity

import ordinate
from ordinate import pairwise_distances, read_tree
from support import assert_close, quiet_pcoa, shared_file

METRICS = ["unweighted_unifrac", "weighted_unifrac", "weighted_normalized_unifrac"]
NEWICK = "((a:1,b:2):0.5,(c:0.25,d:3):2);"
TABLE = pd.DataFrame([[1, 0, 3, 0], [0, 2, 0, 2]], list("xy"), list("abcd"))
WEIGHTED = 0.25 * 1 + 0.5 * 2 + 0.25 * 0.5 + 0.75 * 0.25 + 0.5 * 3 + 0.25 * 2


def study(n, tips, density):
    """The tree has single children, forks of three, lengths of 0, and tips that no column has."""
    rng = np.random.default_rng(tips)
    nodes = [TreeNode(f"t{i}") for i in range(tips + 9)]
    while len(nodes) > 2:
        count = min(rng.choice([1, 2, 2, 2, 3]), len(nodes) - 1)
        nodes.append(TreeNode(children=[nodes.pop(rng.integers(len(nodes))) for _ in range(count)]))
    tree = TreeNode(children=nodes)
    for node in tree.traverse():
        node.length = rng.exponential() * (rng.random() > 0.1)
    counts = rng.integers(1, 99, (n, tips)) * (rng.random((n, tips)) < density)
    counts[np.arange(n), rng.integers(tips, size=n)] += 1
    counts[5], counts[6] = counts[4], counts[4] * 1000 + (counts[4] > 0)
    return pd.DataFrame(counts, columns=[f"t{i}" for i in rng.permutation(tips)]), tree


def by_scikit_bio(table, tree, metric):
    options = {"normalized": True} if "normalized" in metric else {}
    name = metric.replace("_normalized", "")
    return beta_diversity(name, table.values, taxa=table.columns, tree=tree, **options).data


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(("n", "tips", "density"), [(9, 5, 0.5), (70, 60, 0.6), (131, 900, 0.02)])
def test_it_is_scikit_bios(metric, n, tips, density):
    table, tree = study(n, tips, density)
    expected = by_scikit_bio(table, tree, metric)
    found = pairwise_distances(table, metric, tree=tree)
    assert_close(squareform(found), expected, 1e-13)
    assert squareform(found)[4, 5] == 0
    named = read_tree(tree, features=table.columns)
    assert_close(pairwise_distances(csr_array(table.values), metric, tree=named), found, 1e-14)
    own, other = table[:7], table[7:].iloc[:, ::-1]
    own = own.loc[:, own.any()]
    assert_close(pairwise_distances(own, metric, other=other, tree=tree), expected[:7, 7:], 1e-13)


@pytest.mark.parametrize("metric", METRICS[:2])
def test_qiime_2s_matrices(metric):
    table = ordinate.read_table(shared_file("qiime2/rarefied_table.qza"))
    expected = ordinate.read_distances(shared_file(f"qiime2/{metric}_distance_matrix.qza"))
    found = pairwise_distances(table, metric, tree=shared_file("qiime2/rooted-tree.qza"))
    assert_allclose(
        squareform(ordinate.subset_distances(found, expected.labels)), expected.values, 1e-6
    )


@pytest.mark.best_build_only
class TestTrees:
    def test_a_map_places_rows_with_features_that_it_never_saw(self, tmp_path):
        table, tree = study(40, 200, 0.03)
        fitted = table[:30].loc[:, table[:30].any()]
        fit = quiet_pcoa(fitted, 3, metric=METRICS[0], tree=tree)
        distances = by_scikit_bio(table, tree, METRICS[0])
        expected = quiet_pcoa(distances[:30, :30], 3).transform(distances[30:, :30])
        fit.save_model(tmp_path / "m")
        for model in fit, pickle.loads(pickle.dumps(fit)), ordinate.load_model(tmp_path / "m"):
            assert_close(model.transform(table[30:]), expected)

    def test_dask_and_scikit_learn(self):
        import dask.dataframe as dd

        from ordinate.sklearn import PCoA

        table, tree = study(40, 30, 0.3)
        expected = quiet_pcoa(by_scikit_bio(table, tree, METRICS[1]), 2).coordinates
        remote = dd.from_pandas(table, 3)
        assert_close(
            quiet_pcoa(remote, 2, metric=METRICS[1], tree=tree).coordinates, expected, 1e-7
        )
        estimator = PCoA(metric=METRICS[1], tree=tree).fit(table)
        assert_close(estimator.transform(table), expected)

    def test_any_depth(self, tmp_path):
        depth = 30_000
        tips = "".join(f",t{i}:1):1" for i in range(1, depth + 1))
        (tmp_path / "t.nwk").write_text("(" * depth + "t0:1" + tips + ";")
        table = pd.DataFrame(np.eye(2), columns=["t0", f"t{depth}"])
        assert pairwise_distances(table, METRICS[1], tree=tmp_path / "t.nwk") == [depth + 1]

    @pytest.mark.parametrize(
        "data",
        [
            NEWICK.encode(),
            gzip.compress(NEWICK.encode(), mtime=0),
            NEWICK.encode("utf-16"),
            NEWICK.replace(",", ",\r\n  ").encode("utf-8-sig") + b"\r\n\r\n",
            b"[&R] (('a':1e0,b[a comment]:2)0.95:5E-1,(c:.25,d:3)'x; y':2)root;",
        ],
    )
    def test_files_as_they_are_saved(self, data, tmp_path):
        (tmp_path / "t").write_bytes(data)
        assert pairwise_distances(TABLE, METRICS[1], tree=str(tmp_path / "t")) == [WEIGHTED]

    @pytest.mark.parametrize("name", ["a_1", "a 1"])
    def test_underscores_and_spaces(self, name, tmp_path):
        (tmp_path / "t").write_text(NEWICK.replace("a", "a_1"))
        for tree in tmp_path / "t", TreeNode.read(tmp_path / "t"):
            table = TABLE.rename(columns={"a": name})
            assert pairwise_distances(table, METRICS[1], tree=tree) == [WEIGHTED]

    @pytest.mark.parametrize(
        ("newick", "message"),
        [
            ("((A:1,b:2):1,c:1);", "lacks 2 of the 4 features: 'a', 'd'; is 'A' meant"),
            ("((a:1,b:2),(c:1,d:1):1);", "branch above 'a', 'b' has no length"),
            ("((a:1,b:-2):1,(c:1,d:1):1);", "above 'b' has the length -2"),
            ("((a:1,b:2):1,(c:1,d:1,a:1):1);", "several tips named 'a'"),
            (NEWICK[:-9], "cannot be read as a tree"),
            (NEWICK + "\n" + NEWICK, "holds 2 trees"),
            ("id,a\nx,1\n", "cannot be read as a tree"),
            ("", "cannot be read as a tree"),
        ],
    )
    def test_faults_are_named(self, newick, message, tmp_path):
        (tmp_path / "t").write_text(newick)
        with pytest.raises(ordinate.InputError, match=message):
            pairwise_distances(TABLE, METRICS[0], tree=tmp_path / "t")

    def test_options_that_do_not_go_together(self):
        tree = TreeNode.read([NEWICK])
        for table, metric, given, message in (
            (TABLE, METRICS[0], None, "pass tree="),
            (TABLE, "braycurtis", tree, "tree is only for the UniFrac metrics"),
            (TABLE.values, METRICS[0], tree, "needs the names of the table's columns"),
            (TABLE.mul([1, 0], axis=0), METRICS[0], tree, "row 'y' is all zeros"),
        ):
            with pytest.raises(ValueError, match=message):
                pairwise_distances(table, metric, tree=given)
