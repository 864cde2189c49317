"""A result's list of tables, and the workbook that holds them."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import ordinate
from study import ABOUT, BRAY, COUNTS, VEGAN
from support import ROOT, assert_close, quiet_pcoa

pytestmark = pytest.mark.best_build_only

TABLE = pd.read_csv(ROOT / "examples" / "decathlon.csv", index_col=0)
EVENTS = TABLE.iloc[:, :10]
FIT = ordinate.pca(
    TABLE,
    3,
    supplementary=["Points", "Competition"],
    supplementary_rows=["Clay"],
    categorical=["Rank"],
)
RESULTS = {
    "pca": lambda: FIT,
    "rotated": lambda: FIT.rotated().flipped(1),
    "float32": lambda: ordinate.pca(EVENTS.to_numpy(), 2, dtype=np.float32),
    "imputed": lambda: ordinate.pca(EVENTS.mask(EVENTS > 300), missing="iterative"),
    "covariance": lambda: ordinate.pca_from_covariance(EVENTS.cov(), 2),
    "pcoa": lambda: quiet_pcoa(BRAY, 3),
    "top axes": lambda: quiet_pcoa(BRAY, 1, spectrum="top"),
    "mds": lambda: ordinate.mds(BRAY),
    "dbrda": lambda: ordinate.dbrda(BRAY, ABOUT, "soil + ph", condition=["block"]),
    "rda": lambda: ordinate.rda(COUNTS, ABOUT.soil),
    "pls": lambda: ordinate.pls(EVENTS, TABLE.Points, "cv"),
    "canonical": lambda: ordinate.canonical_correlation(EVENTS.iloc[:, :6], EVENTS.iloc[:, 6:]),
}


def sheets_of(result, tmp_path, **options):
    result.write(tmp_path / "a.xlsx", **options)
    return pd.read_excel(tmp_path / "a.xlsx", None, index_col=0, engine="openpyxl")


@pytest.mark.parametrize("kind", RESULTS)
def test_every_table_is_a_sheet_a_file_and_a_frame(kind, tmp_path):
    result = RESULTS[kind]()
    tables, (summary, *sheets) = result.tables(), sheets_of(result, tmp_path).values()
    assert summary.index[0] == result.methods_text()
    for (name, table), sheet in zip(tables.items(), sheets, strict=True):
        assert list(map(str, sheet.index)) == table.row_names()
        assert list(sheet.columns) == table.column_names()
        np.testing.assert_allclose(sheet.to_numpy(float), table.values.astype(float), 1e-15)
        result.write(tmp_path / "a.csv", table=name)
        written = pd.read_csv(tmp_path / "a.csv", index_col=0)[: len(sheet)]
        np.testing.assert_allclose(written.to_numpy(float), sheet.to_numpy(float), 1e-12, 1e-15)
        assert len(result.to_pandas(name)) == len(sheet)


def test_a_pca_has_what_xlstat_prints(tmp_path):
    sheets, active = sheets_of(FIT, tmp_path, notes=["Read it"]), EVENTS.drop("Clay")
    values = np.linalg.eigvalsh(active.corr())[::-1]
    assert "Read it" in sheets["Summary"].index
    assert_close(sheets["Eigenvalues"], np.c_[values, values / 10, values.cumsum() / 10][:3])
    assert_close(sheets["Spectrum"]["explained"], values / 10)
    scores = sheets["Coordinates"]
    assert_close(sheets["Contributions"], scores**2 / (scores**2).sum())
    assert_close(sheets["Variables correlations"]["PC2"], active.corrwith(scores.PC2))
    assert_close(sheets["Suppl variables correlations"]["PC1"], [TABLE.Points.corr(scores.PC1)])
    means = scores.groupby(TABLE.Competition).mean()
    assert_close(sheets["Suppl categories coordinates"].loc["Competition: " + means.index], means)
    assert list(sheets["Suppl rows cos2"].index) == ["Clay"]


def test_tests_and_added_variables_have_sheets(tmp_path):
    fit, order = quiet_pcoa(BRAY, 3), VEGAN["free"]
    tests = [
        ordinate.permanova(BRAY, ABOUT, "soil", permutations=order),
        ordinate.permanova(BRAY, ABOUT, "ph"),
        ordinate.permdisp(BRAY, ABOUT.soil),
        fit.describe_axes(ABOUT, alpha=1),
    ]
    sheets = sheets_of(fit, tmp_path, tests=tests, variables=ordinate.envfit(fit, ABOUT))
    expected = VEGAN["permanova"]["soil"]["terms"]
    assert_close(
        sheets["Permanova"].loc["soil", ["f", "p_value"]], [expected["f"][0], expected["p"][0]]
    )
    assert list(sheets["Permanova 2"].index) == ["ph", "Residual", "Total"]
    assert set(sheets["Description"].kind) == {"variable", "factor", "category"}
    assert {"Permdisp", "Permdisp groups", "Envfit", "Envfit coordinates"} < set(sheets)
    assert sheets_of(tests[0], tmp_path)["Permanova"].equals(sheets["Permanova"])
    found = sheets_of(fit, tmp_path, variables=fit.species_scores(COUNTS))["Species coordinates"]
    assert_close(found, (COUNTS / COUNTS.sum(axis=0)).T @ fit.coordinates)


def test_labels_stay_text(tmp_path):
    labels = ["=1+1", "007", "http://a.example", "<r><t>x</t></r>", " a ", "{=A1}", "TRUE", "a&b"]
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 8)), labels, labels)
    ordinate.pca(table, 2).write(tmp_path / "a.xlsx", notes=["=2+2"])
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    for name in "Coordinates", "Loadings":
        rows = list(book[name].iter_rows(min_row=2))
        assert [(row[0].value, row[0].data_type) for row in rows] == [(a, "s") for a in labels]
        assert {row[1].data_type for row in rows} == {"n"}
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)


@pytest.mark.parametrize(
    ("fit", "message"),
    [
        (lambda: ordinate.pca(np.arange(2.0**20)[:, None]), "at most 1,048,575 × 16,383"),
        (lambda: ordinate.pcoa([3, 4, 5], labels=["a" * 40_000, "b", "c"]), "at most 32,767"),
    ],
)
def test_what_excel_cannot_hold_is_refused(fit, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        fit().write(tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


def test_a_wrong_table_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"'variables\.cos2'.*is 'cos2' meant"):
        FIT.write(tmp_path / "a.csv", table="Cos2")
    with pytest.raises(ValueError, match=r"table is for a \.csv"):
        FIT.write(tmp_path / "a.xlsx", table="cos2")


def test_the_methods_name_the_metric_the_correction_and_the_share():
    text = ordinate.pcoa(COUNTS, 2, metric="braycurtis", correction="lingoes").methods_text()
    assert "Bray\N{EN DASH}Curtis distances between 30 objects, with Lingoes's correction" in text
    values = np.array(VEGAN["weighted"]["eigenvalues"])
    shares = values[:2] / values.clip(0).sum()
    text = quiet_pcoa(BRAY, 2, weights=VEGAN["weights"]).methods_text()
    assert "with no correction" in text
    assert "{:.1%} and {:.1%} of the sum of the positive eigenvalues".format(*shares) in text
