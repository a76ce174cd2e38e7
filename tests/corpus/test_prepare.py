import bz2
import gzip
import hashlib
import lzma
import subprocess
import sys
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbvec.corpus import Corpus, phrases, prepare_corpus, sources, tokenize
from kbvec.corpus.blocks import tokenize_text
from kbvec.corpus.formats import wikipedia
from kbvec.corpus.lexicon import Lexicon, Spans
from kbvec.corpus.stored import save_words
from kbvec.errors import KbvecError
from kbvec.files.input import compressed

TEXT = "The cat's well-known café.\r\n\r\nЁжик и the CAT—naïve dog\n" * 3 + "the end"


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KBVEC_CACHE", str(tmp_path / "cache"))


def lines_of(corpus):
    lines = [[]]
    for word in corpus.spans.decode(corpus.read(0, corpus.length)):
        lines[-1].append(word) if word else lines.append([])
    return [line for line in lines if line]


def plain_lines(text):
    return [words for words in map(tokenize, text.splitlines()) if words]


def saved(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\ufeffDon’t re-use -- 'it'-, OK?", ["don't", "re-use", "it", "ok"]),
        ("ice_cream _x_ 3.14 a--b", ["ice_cream", "x", "3", "14", "a", "b"]),
        ("C++, c#. CD4+ a+b c++11 é+ #x", ["c++", "c#", "cd4+", "a", "b", "c", "11", "é", "x"]),
        ("CAFE\u0301 café hy\xadphen", ["café", "café", "hyphen"]),
        ("हिन्दी भाषा। தமிழ் மொழி", ["हिन्दी", "भाषा", "தமிழ்", "மொழி"]),
        ("ΟΔΟΣ.ΟΔΟΣ می\u200cروم a\xa0b ❤\ufe0f", ["οδος", "οδος", "می\u200cروم", "a", "b"]),
    ],
)
def test_the_rule(text, words):
    assert tokenize(text) == words


@given(
    st.text("aZ9 ++#-'_’.\n\t@[`{/:éΣİ\u0301\xa0—\u200c語", max_size=300)
    | st.text(st.characters(codec="utf-8", min_codepoint=1))
)
def test_the_fast_tokeniser_follows_the_rule(text):
    block = tokenize_text(text.encode())
    assert [word for word in block.words.decode(block.ids) if word] == tokenize(text)
    assert np.array_equal(block.counts, np.bincount(block.ids, minlength=len(block.counts)))


def test_the_lexicon_grows_and_tells_long_words_apart():
    words = [f"{'x' * (number % 30)}{number % 700}" for number in range(5000)] + ["y" * 9999]
    lexicon = Lexicon(2)
    numbers = {word: number for number, word in enumerate(dict.fromkeys(words), 1)}
    assert lexicon.number(Spans.of(words)).tolist() == [numbers[word] for word in words]
    assert lexicon.spans.decode(np.arange(1, lexicon.size)) == list(numbers)


@pytest.mark.parametrize("block_bytes", [3, 16, 1 << 20])
@pytest.mark.parametrize("text", [TEXT, " ".join(TEXT.split())], ids=["lines", "one line"])
def test_blocks_do_not_change_the_result(tmp_path, monkeypatch, block_bytes, text):
    monkeypatch.setattr(compressed, "BLOCK_BYTES", block_bytes)
    corpus = prepare_corpus(saved(tmp_path / "a.txt", text), threads=2)
    assert lines_of(corpus) == plain_lines(text)
    expected = Counter(tokenize(text)).most_common()
    assert list(zip(corpus.words, corpus.counts, strict=True)) == expected
    assert corpus.tokens == len(tokenize(text))
    assert corpus.vocabulary(4) == corpus.vocabulary(1, max_words=1) == ["the"]


def test_a_folder_of_compressed_files(tmp_path):
    folder = tmp_path / "texts"
    for name, module in {"a.gz": gzip, "b.bz2": bz2, "c.XZ": lzma}.items():
        saved(folder / name, module.compress(TEXT.encode()))
    with zipfile.ZipFile(folder / "d.zip", "w") as archive:
        archive.writestr("text8", TEXT)
    saved(folder / ".DS_Store", b"\0\1")
    last = saved(tmp_path / "elsewhere" / "e", "last words")
    (folder / "linked").symlink_to(last.parent)
    (folder / "loop").symlink_to(folder)
    corpus = prepare_corpus([str(folder), last])
    assert lines_of(corpus) == plain_lines(TEXT) * 4 + [["last", "words"]] * 2
    checksum = hashlib.sha256(b"last words").hexdigest()
    assert corpus.sources[-1] == {"name": "e", "size": 10, "sha256": checksum}


def test_token_lists_are_kept_as_given():
    lines = [["New York", "a\nb", "É", "\0"], [], ["É"] * 20_000]
    assert lines_of(prepare_corpus(lines)) == [lines[0], lines[2]]
    assert prepare_corpus(iter(lines)).key == prepare_corpus(lines).key


DUMP = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">
<page><title>Cat</title><ns>0</ns><revision><text>The '''cat''' {{cite|x}}is a [[Felidae|feline]].
It purrs&lt;ref&gt;Smith&lt;/ref&gt;.</text></revision></page>
<page><title>Cats</title><ns>0</ns><redirect title="Cat"/>
<revision><text>#REDIRECT [[Cat]]</text></revision></page>
<page><title>Talk:Cat</title><ns>1</ns><revision><text>chatter</text></revision></page>
</mediawiki>"""


@pytest.mark.parametrize("large", [0, 1 << 20], ids=["processes", "threads"])
def test_a_wikipedia_dump(tmp_path, monkeypatch, large):
    monkeypatch.setattr(wikipedia, "LARGE_DUMP_BYTES", large)
    path = saved(tmp_path / "wiki.xml-p1p9.bz2", bz2.compress(DUMP.encode()))
    corpus = prepare_corpus(path, threads=2)
    assert lines_of(corpus) == [["the", "cat", "is", "a", "feline"], ["it", "purrs"]]


@pytest.mark.parametrize("chunk", [1, 3, 1000])
def test_phrases_join_leftmost_then_longest(tmp_path, monkeypatch, chunk):
    monkeypatch.setattr(phrases, "CHUNK_TOKENS", chunk)
    path = saved(tmp_path / "a.txt", "New York City hall, new york new\nyork new_york a b x")
    terms = ["new york", "New_York_City", "city hall", "a b c", "hall", "not here"]
    corpus = prepare_corpus(path, phrases=terms)
    assert lines_of(corpus) == [
        ["new_york_city", "hall", "new_york", "new"],
        ["york", "new_york", "a", "b", "x"],
    ]
    assert (corpus.words[0], corpus.counts[0], corpus.tokens) == ("new_york", 2, 9)
    assert "city" not in corpus.words
    assert corpus.key != prepare_corpus(path).key


def test_the_cache_goes_by_content(tmp_path):
    first = prepare_corpus(saved(tmp_path / "a.txt", "one two"))
    steps = []
    again = prepare_corpus(
        saved(tmp_path / "b.txt", "one two"), progress=lambda *s: steps.append(s)
    )
    assert (again.key, again.sources[0]["name"], steps) == (first.key, "b.txt", [])
    assert prepare_corpus(saved(tmp_path / "a.txt", "one six")).words == ["one", "six"]


def test_two_runs_at_once_agree(tmp_path):
    path = saved(tmp_path / "a.txt", f"{TEXT}\n" * 500)
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: lines_of(prepare_corpus(path)), range(3)))
    assert results == [plain_lines(TEXT) * 500] * 3


def test_a_killed_run_leaves_nothing_that_is_trusted(tmp_path):
    path = saved(tmp_path / "a.txt", TEXT)
    script = "import os, sys, kbvec.corpus as c; "
    script += "c.prepare_corpus(sys.argv[1], progress=lambda *step: os._exit(9))"
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert list(tmp_path.glob("cache/corpora/*.partial"))
    assert lines_of(prepare_corpus(path)) == plain_lines(TEXT)
    assert not list(tmp_path.glob("cache/corpora/*.partial"))


def test_counts_past_32_bits(tmp_path):
    save_words(tmp_path, Spans.of(["", "b", "a"]), np.array([0, 1, 2**31 + 5]))
    corpus = Corpus(tmp_path, [])
    assert (corpus.words, corpus.tokens) == (["a", "b"], 2**31 + 6)
    assert corpus.select(["a"])[1].tolist() == [2**31 + 5]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "café\n".encode() + b"ok " * 300 + b"caf\xe9 x", r"a\.txt: line 2 is not UTF-8"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is not text"),
        ("a.txt", " ... \n", r"no words in a\.txt"),
        ("a.txt", "x" * 3000, "without a space"),
        ("a.gz", gzip.compress(TEXT.encode(), mtime=0)[:-12], "cut off"),
        ("a.xml", DUMP[:-30], "cut off"),
    ],
    ids=["mixed", "picture", "empty", "unbroken", "cut archive", "cut dump"],
)
def test_bad_files_are_refused(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(compressed, "BLOCK_BYTES", 500)
    monkeypatch.setattr(sources, "LONGEST_UNBROKEN_BYTES", 2000)
    with pytest.raises(KbvecError, match=message):
        prepare_corpus(saved(tmp_path / name, content))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("missing.txt", "no file or folder"),
        ([], "empty"),
        (["a sentence " * 99], "Cannot read|no file or folder"),
        ([["a"], "a sentence"], "Item 2"),
        ([["a", 1]], "Item 1"),
    ],
)
def test_bad_sources_are_refused(source, message):
    with pytest.raises(KbvecError, match=message):
        prepare_corpus(source)


def test_an_unwritable_cache_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("KBVEC_CACHE", str(saved(tmp_path / "file", "x")))
    with pytest.raises(KbvecError, match="KBVEC_CACHE"):
        prepare_corpus([["a"]])
