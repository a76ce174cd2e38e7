import gzip
import json
import zipfile

import pandas as pd
import pytest

from kbvec import InputFile, KbvecError
from kbvec.corpus import prepare_corpus, tokenize
from kbvec.corpus.formats import wikipedia
from kbvec.files.input import compressed
from tests.corpus.test_prepare import lines_of, plain_lines, saved

LINES = ["The café doesn’t sell tea, or c++.", 'A "naïve" cat sleeps']
RECORDS = pd.DataFrame({"id": ["a", "b"], "title": ["On tea", "On cats"], "text": LINES})
PAGE = "<script>var x</script><p>The caf&eacute;\ndoesn&rsquo;t <b>s</b>ell tea, or c++.<p>"
PAGE += LINES[1]
SAVES = {
    "a.jsonl": lambda path: RECORDS.to_json(path, orient="records", lines=True),
    "lines.txt.gz": lambda path: RECORDS.to_json(path, orient="records", lines=True),
    "a.json": lambda path: RECORDS.to_json(path, orient="records", indent=1),
    "nested.jsonl": lambda path: saved(path, "\n".join(json.dumps({"a": {"b": t}}) for t in LINES)),
    "a.csv": RECORDS.to_csv,
    "windows.csv": lambda path: RECORDS.to_csv(path, sep=";", encoding="cp1252"),
    "bare.csv": lambda path: RECORDS[["id", "text"]].to_csv(path, header=False),
    "titled.csv": lambda path: saved(path, "sep=,\nOur texts, 2024\n\n" + RECORDS.to_csv()),
    "a.tsv": lambda path: RECORDS.to_csv(path, sep="\t"),
    "a.xlsx": RECORDS.to_excel,
    "a.parquet": RECORDS.to_parquet,
    "a.html": lambda path: saved(path, PAGE),
    "wide.txt": lambda path: saved(path, ("\ufeff" + "\r\n".join(LINES)).encode("utf-16-be")),
}


@pytest.mark.parametrize("name", SAVES)
def test_text_in_any_container(tmp_path, name):
    SAVES[name](tmp_path / name)
    assert lines_of(prepare_corpus(tmp_path / name)) == plain_lines("\n".join(LINES))


def test_a_zip_of_files_skips_and_lists_what_is_not_text(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("b/page.html", PAGE)
        archive.writestr("a.txt.gz", gzip.compress("crème brûlée".encode("cp1252")))
        archive.writestr("b/logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
        archive.writestr("b/report.pdf", "%PDF-1.4 obj endobj")
        archive.writestr("__MACOSX/._a.txt", "x")
    for _ in ("read", "found in the cache"):
        corpus = prepare_corpus(tmp_path / "all.zip")
        assert lines_of(corpus) == [["crème", "brûlée"], *plain_lines("\n".join(LINES))]
        assert corpus.notices[0].endswith("not text (2): b/logo.png, b/report.pdf.")
        assert "as plain text and HTML: Windows-1252" in corpus.readings[0]


def test_of_several_fields_of_text_it_asks_which(tmp_path):
    path = tmp_path / "a.csv"
    RECORDS.rename(columns={"text": "answer"}).to_csv(path)
    with pytest.raises(KbvecError, match=r"title, answer.*columns='answer'"):
        prepare_corpus(path)
    assert lines_of(prepare_corpus(InputFile(path, columns="Title")))[0] == ["on", "tea"]
    assert len(lines_of(prepare_corpus(InputFile(path, columns="title,answer")))) == 4
    assert "title" in prepare_corpus(InputFile(path, format="text")).words


def test_a_cut_off_record_is_named(tmp_path):
    with pytest.raises(KbvecError, match="line 2 is not JSON"):
        prepare_corpus(saved(tmp_path / "a.jsonl", '{"text": "a b"}\n{"text": "c'))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_an_encoding_shows_however_late_and_wherever_blocks_end(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(compressed, "BLOCK_BYTES", 101)
    text = "plain words\n" * 50 + "the café"
    corpus = prepare_corpus(saved(tmp_path / "a", text.encode(encoding)))
    assert lines_of(corpus) == plain_lines(text)


def test_wiki_markup_gives_what_a_reader_sees():
    markup = (
        "{{Box|a={{b}}}}[[File:a.png|thumb|A [[cat]]]] [[dog]]s<!-- x --> [http://a.b/c label]"
        "<ref name=a/> &eacute;t&eacute;\n"
        "{| class=a\n|-\n| align=left | one || two\n|}[[Category:A]]"
    )
    assert tokenize(wikipedia.plain_text(markup)) == "a cat dogs label été one two".split()


def test_a_term_that_would_lose_a_symbol_is_not_joined(tmp_path):
    path = saved(tmp_path / "a.txt", "age > 65, age < 65, St. Louis")
    corpus = prepare_corpus(path, phrases=["age > 65", "St._Louis"])
    assert lines_of(corpus) == [["age", "65", "age", "65", "st_louis"]]
