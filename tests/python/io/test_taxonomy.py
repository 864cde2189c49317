import pytest

from ordinate import read_distances, read_table, read_taxonomy, read_tree
from support import shared_file

pytestmark = pytest.mark.best_build_only

FILES = {
    "QIIME": "Feature ID\tTaxon\tConfidence\n1\tk__Bacteria; g__Bacteroides; s__fragilis\t0.9\n"
    "2\tk__Bacteria; f__[Mogibacteriaceae]; g__; s__\t1\n3\tUnassigned\t0.2\n",
    "SILVA": "Feature ID\tTaxon\n1\td__Bacteria;g__Bacteroides;s__Bacteroides_fragilis\n"
    "2\tD_0__Bacteria;D_4__Mogibacteriaceae;D_5__uncultured;D_6__gut metagenome\n",
    "Greengenes": "1\tk__Bacteria; g__Bacteroides; s__fragilis\n"
    "2\tk__B; f__Mogibacteriaceae; g__\n",
    "mothur": "OTU\tSize\tTaxonomy\n1\t9\tBacteria(100);Bacteroides(99);fragilis(80);\n"
    "2\t4\tBacteria(100);Mogibacteriaceae(90);Mogibacteriaceae_unclassified(90);\n",
    "DADA2": '"","Kingdom","Family","Genus","Species"\n'
    '"1","Bacteria","B","Bacteroides","fragilis"\n'
    '"2","Bacteria","Mogibacteriaceae",NA,NA\n"3",NA,NA,NA,NA\n',
    "labels last": "Taxon\tFeature ID\nk__Bacteria; g__Bacteroides; s__fragilis\t1\n"
    "k__Bacteria; f__Mogibacteriaceae\t2\n",
    "names": "code;name\n1;Bacteroides fragilis\n2;Mogibacteriaceae\n",
}


@pytest.mark.parametrize("form", FILES)
def test_each_feature_gets_its_deepest_name(form, tmp_path):
    (tmp_path / "taxa.txt").write_text(FILES[form])
    assert read_taxonomy(tmp_path / "taxa.txt") == {
        "1": "Bacteroides fragilis",
        "2": "Mogibacteriaceae",
    }


def test_qiime_2s_artifact():
    names = read_taxonomy(shared_file("qiime2/taxonomy.qza"))
    assert names["83901d7117bc78882412e29fef04cfc3"] == "Bacteroides"
    for read in read_distances, read_table, read_tree:
        with pytest.raises(ValueError, match="holds a taxonomy, not"):
            read(shared_file("qiime2/taxonomy.qza"))
    with pytest.raises(ValueError, match="holds a table, not a taxonomy"):
        read_taxonomy(shared_file("qiime2/table-dada2.qza"))


def test_a_file_of_numbers_is_refused(tmp_path):
    (tmp_path / "taxa.csv").write_text("id,a\nx,1\ny,2\n")
    with pytest.raises(ValueError, match="no column of lineages"):
        read_taxonomy(tmp_path / "taxa.csv")


def test_a_file_without_labels_is_refused(tmp_path):
    (tmp_path / "taxa.csv").write_text("Kingdom,Genus\nBacteria,Blautia\nBacteria,Dorea\n")
    with pytest.raises(ValueError, match=r"first column must have each feature's label$"):
        read_taxonomy(tmp_path / "taxa.csv")
