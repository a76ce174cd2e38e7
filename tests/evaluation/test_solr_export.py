import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import kbvec
from tests.test_faults import FAULTS

LUCENE = ("core", "analyzers-common")


def rules(*sources):
    vectors = kbvec.Vectors(["car", "automobile", "uid", "sofa", "percent"], np.eye(5))
    return kbvec.expansions(kbvec.enhance(vectors, sources, layer3=False), threshold=2).to_solr()


def lucene(folder, tokenizer, *queries):
    """Each query's tokens after real Lucene has loaded `synonyms.txt`."""
    jars = [jar for name in LUCENE for jar in Path("/usr/share/java").glob(f"lucene-{name}-8*.jar")]
    if not (jars and shutil.which("javac")):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("This test needs a JDK and Debian's liblucene8-java.")
    program = ["java", "-cp", ":".join(map(str, jars)), Path(__file__).with_name("Expand.java")]
    return subprocess.check_output([*program, folder, tokenizer, *queries], text=True).splitlines()


def test_a_pair_that_wordnet_has_too_is_exported_and_no_other(tmp_path):
    (tmp_path / "mine.csv").write_text("term,synonym\ncar,automobile\n")
    expected = "automobile => automobile, car\ncar => car, automobile\n"
    assert rules(tmp_path / "mine.csv", "wordnet") == expected


def test_terms_keep_the_thesauruss_spelling_and_read_back(tmp_path):
    (tmp_path / "synonyms.txt").write_text(text := rules(FAULTS / "solr_symbols.csv"))
    assert "uid => uid, user_id\n" in text and "big => big, two lines\n" in text
    again = kbvec.load_knowledge(tmp_path / "synonyms.txt")
    assert {"user_id", "#tag", "a=>b", "1,2-diol", "c:\\dir", "=cmd"} <= set(again.terms)


@pytest.mark.parametrize("tokenizer", ["standard", "whitespace"])
def test_lucene_loads_the_rules_and_expands_queries(tmp_path, tokenizer):
    symbols = ["%", "½", "²", "€", "_", "=>", "\\", "😀", "\u0301", "'"]
    rows = [f"{symbol}\tpercent" for symbol in symbols] + ["sofa\tDay Bed", "car\t车"]
    (tmp_path / "more.tsv").write_text("\n".join(["term\tsynonym", *rows]), encoding="utf-8")
    text = rules(FAULTS / "solr_symbols.csv", tmp_path / "more.tsv")
    (tmp_path / "synonyms.txt").write_text(text, encoding="utf-8")
    expanded = lucene(tmp_path, tokenizer, "UID", "day bed", "1,2-diol")
    assert expanded[:2] == ["uid user_id", "bed day sofa"] and "glycol" in expanded[2]


def test_lucene_loads_all_of_wordnet(tmp_path):
    kbvec.expansions(kbvec.load("skipgram"), threshold=2).save(tmp_path / "synonyms.txt")
    assert "couch" in lucene(tmp_path, "standard", "sofa")[0].split()
