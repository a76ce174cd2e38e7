import bz2
import gzip
import json
import lzma
import pickle
import zipfile

import msgpack
import numpy as np
import pandas as pd
import pytest

from kbvec import InputFile
from kbvec.errors import KbvecError
from kbvec.files.input import compressed
from kbvec.vectors.formats.spacy import murmur_hashes
from kbvec.vectors.reading import read_vectors

WORDS = ["the", "Café", "null", "nan", '"', "2024"]
MATRIX = np.random.default_rng(0).normal(size=(6, 25)).round(4).astype(np.float32)


def text(words=WORDS, header="6 25\n", end="\n", gap=" "):
    rows = (gap.join([w, *(f"{x:.4f}" for x in row)]) for w, row in zip(words, MATRIX, strict=True))
    return (header + "".join(row + end for row in rows)).encode()


def binary(words=WORDS, header=b"6 25\n", end=b"\n", matrix=MATRIX):
    labels = [word if isinstance(word, bytes) else word.encode() for word in words]
    rows = zip(labels, matrix, strict=True)
    return header + b"".join(label + b" " + row.tobytes() + end for label, row in rows)


@pytest.fixture
def load(tmp_path):
    def load(content, name="vectors.txt", **options):
        (tmp_path / name).write_bytes(content)
        return read_vectors(tmp_path / name, **options)

    return load


SAME = {
    "word2vec": text(),
    "glove": text(header=""),
    "trailing spaces": text(end=" \n"),
    "crlf": text(header="6 25\r\n", end=" \r\n"),
    "mark": b"\xef\xbb\xbf" + text(),
    "mark without header": b"\xef\xbb\xbf" + text(header=""),
    "utf-16": text().decode().encode("utf-16"),
    "tabs": text(gap="\t"),
    "wide gaps": text(gap="  "),
    "blank lines": text(end="\n\n"),
    "no last newline": text()[:-1],
    "prefixes": text([f"/c/en/{word}" for word in WORDS]),
    "binary": binary(),
    "binary without newlines": binary(end=b""),
}


@pytest.mark.parametrize("form", SAME)
@pytest.mark.parametrize("block", [450, 1 << 20])
def test_published_forms_load_alike(load, form, block, monkeypatch):
    monkeypatch.setattr(compressed, "BLOCK_BYTES", block)
    vectors = load(SAME[form], "vectors")
    assert (vectors.words, vectors.notices) == (WORDS, ())
    np.testing.assert_array_equal(vectors.matrix, MATRIX)


@pytest.mark.parametrize("content", [text(), binary()], ids=["text", "binary"])
@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(load, content, ending, module):
    vectors = load(module.compress(content), f"news.{ending}")
    assert vectors.name == "news"
    np.testing.assert_array_equal(vectors.matrix, MATRIX)


def test_a_zip_holds_one_file_besides_the_finders(tmp_path):
    with zipfile.ZipFile(tmp_path / "v.zip", "w") as archive:
        archive.writestr("v.vec", text())
        archive.writestr("__MACOSX/._v.vec", "x")
    assert read_vectors(tmp_path / "v.zip").words == WORDS
    with zipfile.ZipFile(tmp_path / "v.zip", "a") as archive:
        archive.writestr("w.vec", text())
    with pytest.raises(KbvecError, match="holds 2 files"):
        read_vectors(tmp_path / "v.zip")


@pytest.mark.parametrize("header", ["", "6 25\n"])
def test_words_keep_their_whitespace(load, header):
    words = ["route 66", ". . .", "\x85", "a\xa0b", "web 2.0", " "]
    vectors = load(text(words, header))
    assert vectors.words == words
    np.testing.assert_array_equal(vectors.matrix, MATRIX)


@pytest.mark.parametrize("end", [b"", b"\n"])
def test_binary_words_with_spaces(load, end):
    words = ["new york", "a b c", "big cat", "x", "son of a gun", "last one"]
    vectors = load(binary(words, end=end), "v.bin")
    assert vectors.words == words
    np.testing.assert_array_equal(vectors.matrix, MATRIX)


def test_binary_rows_cross_blocks(load, monkeypatch):
    monkeypatch.setattr(compressed, "BLOCK_BYTES", 30_001)
    matrix = np.random.default_rng(1).normal(size=(3000, 25)).astype(np.float32)
    words = [f"w{row}" for row in range(3000)]
    vectors = load(binary(words, b"3000 25\n", b"", matrix), "v.bin")
    assert vectors.words == words
    np.testing.assert_array_equal(vectors.matrix, matrix)


@pytest.mark.parametrize("count", [2, 9, 10**15])
def test_a_wrong_count_is_a_notice(load, count):
    header = f"{count} 25\n"
    for content in (text(header=header), text(header=header)[:-1], binary(header=header.encode())):
        vectors = load(content)
        assert vectors.words == WORDS
        assert f"counts {count:,} rows, but there are 6" in vectors.notices[0]


def test_a_repeated_word_keeps_its_first_row(load):
    vectors = load(text(["a", "b", "a", "A", "c", "b"]))
    assert vectors.words == ["a", "b", "A", "c"]
    np.testing.assert_array_equal(vectors.matrix, MATRIX[[0, 1, 3, 4]])
    assert "repeated words (2, such as 'a')" in vectors.notices[0]


def test_cut_off_utf8_does_not_become_another_word(load):
    vectors = load(binary([b"caf\xc3", "caf", "c", "d", "e", "f"]), "v.bin")
    assert vectors.words[:2] == ["caf\ufffd", "caf"]
    assert "broken UTF-8" in vectors.notices[0]


def test_one_language_is_kept(load):
    content = text(["/c/de/gift", "/c/de/hund", "/c/en/dog", "/c/en/gift", "/c/fr/a", "/c/fr/b"])
    np.testing.assert_array_equal(load(content)["gift"], MATRIX[3])
    assert load(content, language="de").words == ["gift", "hund"]
    with pytest.raises(KbvecError, match="no words in the language 'it'"):
        load(content, language="it")


BROKEN = {
    r"line 3: 'b' has 'nan'": b"2 2\na 1 2\nb nan 2\n",
    r"line 2: 'b' has '1e99'": b"a 1 2\nb 1e99 2\n",
    r"line 3: 'b' has 1 numbers": b"3 2\na 1 2\nb 1\nc 1 2\n",
    r"line 2: 'b' has 3 numbers": b"a 0.1 0.2\nb 0.1 0.2 0.3\nc 0.1 0.2\n",
    r"line 2: 'a' has 3 numbers.*have 2": b"1 2\na 0.125 0.25 0.375\n",
    r"line 1: .*decimal points": b"a 0,1 0,2\n",
    r"line 7: the file is cut off": text()[:-60],
    r"line 6: the file is cut off": text(header="")[:-3],
    r"row 6: the file is cut off": binary()[:-9],
    r"row 1: the vector of 'the' holds NaN": binary(matrix=MATRIX * np.float32("nan")),
    r"fastText model": b"\xba\x16\x4f\x2f\x0c\0\0\0",
    r"pickle": pickle.dumps({"a": [1.0]}),
    r"CR alone": text(header="", end="\r"),
    r"is an archive": gzip.compress(text()),
    r"is empty": b"\n",
    r"no vectors": b"5 300\n",
    r"expected a header": b"Just some prose.\n",
    r"limit is 16,384": b"1 999999999\na 1\n",
    r"line of more than 1 MB": b"1 2\na " + b"1" * (2 << 20),
}


@pytest.mark.parametrize("message", BROKEN)
def test_broken_files_name_the_place_and_cause(load, message):
    with pytest.raises(KbvecError, match=rf"vectors\.txt.*{message}"):
        load(BROKEN[message])


def test_a_cut_off_or_overblown_archive_is_refused(load, monkeypatch):
    with pytest.raises(KbvecError, match="damaged or cut off"):
        load(gzip.compress(text())[:-20], "v.gz")
    monkeypatch.setattr(compressed, "EXPANSION_GRACE_BYTES", 1000)
    with pytest.raises(KbvecError, match="more than 250 times"):
        load(gzip.compress(b"a 0 0\n" * 200_000), "v.gz")


def test_objects_and_names(load):
    vectors = load(text())
    assert read_vectors(vectors) is vectors
    for source, message in [
        ("glove-twitter-25", "kbvec fetch glove-twitter-25"),
        ("text8", "listed as corpus"),
        ("json", "Cannot find json"),
        (3, "from a int"),
    ]:
        with pytest.raises(KbvecError, match=message):
            read_vectors(source)


def test_hashes_are_spacys():
    strings = ["coffee", "absolute", "crème brûlée à la mode"]
    assert murmur_hashes(strings) == [
        3197928453018144401,
        1641721755576442812,
        12351771294392400522,
    ]


def spacy_model(folder, rows, table):
    vocab = folder / "en_tiny" / "en_tiny-1.0" / "vocab"
    vocab.mkdir(parents=True)
    (folder / "en_tiny" / "__init__.py").write_text("raise SystemExit")
    (folder / "en_tiny" / "meta.json").write_text("{}")
    keys = dict(zip(murmur_hashes(list(rows)), rows.values(), strict=True))
    (vocab / "key2row").write_bytes(msgpack.packb(keys | {432: 2} if rows else {}))
    (vocab / "strings.json").write_text(json.dumps([*rows, "unused"]))
    with (vocab / "vectors").open("wb") as stream:
        np.save(stream, table)
    return folder / "en_tiny"


def test_a_spacy_model_gives_one_word_a_row(tmp_path, monkeypatch):
    rows = {"PARIS": 1, "Paris": 1, "Dog": 0, "dog": 0, "Number": 2, "\n": 3}
    spacy_model(tmp_path, rows, MATRIX[:4])
    monkeypatch.syspath_prepend(tmp_path)
    vectors = read_vectors("en_tiny")
    assert (vectors.name, vectors.words) == ("en_tiny", ["dog", "Paris", "number", "\n"])
    np.testing.assert_array_equal(vectors.matrix, MATRIX[:4])


def test_a_pruned_spacy_model_keeps_every_word(tmp_path):
    rows = {f"{case}{n}": n % 3 for n in range(9) for case in "Ww"}
    vectors = read_vectors(spacy_model(tmp_path, rows, MATRIX[:3]))
    assert set(vectors.words) == {"number", *(f"w{n}" for n in range(9))}
    np.testing.assert_array_equal(vectors["w7"], MATRIX[1])


def test_a_spacy_model_without_vectors(tmp_path):
    with pytest.raises(KbvecError, match="no table of word vectors"):
        read_vectors(spacy_model(tmp_path, {}, MATRIX[:0]))


def test_gensims_own_objects(load):
    pytest.importorskip("gensim")
    assert read_vectors(load(text()).to_gensim()).words == WORDS


FRAME = pd.DataFrame(MATRIX, index=WORDS)
NAMED = FRAME.add_prefix("d").reset_index(names="token")
LISTS = pd.DataFrame({"word": WORDS, "id": range(6), "vector": MATRIX.tolist()})
TABLES = {
    "plain.csv": lambda path: FRAME.to_csv(path, header=False),
    "plain.txt": lambda path: FRAME.to_csv(path, header=False),
    "pandas.csv": FRAME.to_csv,
    "numbered.csv.gz": NAMED.assign(frequency=range(6)).to_csv,
    "word last.csv": lambda path: NAMED[[*NAMED.columns[1:], "token"]].to_csv(path, index=False),
    "german.csv": lambda path: NAMED.to_csv(path, sep=";", decimal=",", encoding="cp1252"),
    "excel.txt": lambda path: NAMED.to_csv(path, sep="\t", encoding="utf-16", quoting=3),
    "r.csv": lambda path: FRAME.add_prefix("V").to_csv(path, index_label=False, quoting=2),
    "reversed.csv": lambda path: NAMED[NAMED.columns[::-1]].to_csv(path, index=False),
    "spaced.csv": lambda path: path.write_text(NAMED.to_csv().replace("\n", "\n \n"), "utf-8"),
    "lists.csv": LISTS.to_csv,
    "pandas.parquet": FRAME.rename(columns=str).to_parquet,
    "lists.parquet": LISTS.to_parquet,
}


@pytest.mark.parametrize("name", TABLES)
def test_tables_of_vectors(tmp_path, name):
    TABLES[name](tmp_path / name)
    vectors = read_vectors(tmp_path / name)
    assert vectors.words == WORDS
    np.testing.assert_array_equal(vectors.matrix, MATRIX)


@pytest.mark.parametrize("matrix", ["c.npy", "fortran.npy", "rows.tsv", "rows.txt", "rows.csv"])
@pytest.mark.parametrize(
    ("name", "listed"),
    [
        ("words.txt", "\r\n".join(WORDS)),
        ("vocab.txt", "".join(f"{word} 7\n" for word in WORDS)),
        ("metadata.tsv", "count\tword\n" + "".join(f"7\t{word}\n" for word in WORDS)),
        ("list.json", json.dumps(WORDS)),
        ("map.json", json.dumps({word: WORDS.index(word) for word in sorted(WORDS)})),
    ],
)
def test_numbers_with_a_list_of_words(tmp_path, matrix, name, listed):
    if matrix.endswith(".npy"):
        np.save(tmp_path / matrix, MATRIX.astype(">f8", order=matrix[0].upper()))
    else:
        separator = {"tsv": "\t", "txt": " ", "csv": ","}[matrix[-3:]]
        np.savetxt(tmp_path / matrix, MATRIX, delimiter=separator)
    (tmp_path / name).write_text(listed, encoding="utf-8")
    with pytest.raises(KbvecError, match=r"only numbers.*words='FILE'"):
        read_vectors(tmp_path / matrix)
    vectors = read_vectors(InputFile(tmp_path / matrix, words=tmp_path / name))
    assert vectors.words == WORDS
    np.testing.assert_array_equal(vectors.matrix, MATRIX)


@pytest.mark.parametrize(
    ("array", "cut", "message"),
    [
        (MATRIX[:5], None, "lists 6 words, but .* has 5 rows"),
        (MATRIX, -4, "cut off"),
        (MATRIX, 20, "not a NumPy array"),
        (MATRIX[0], None, "in the shape"),
        (np.array([[print]]), None, "holds object"),
    ],
)
def test_a_wrong_array_is_refused(tmp_path, array, cut, message):
    path = tmp_path / "rows.npy"
    np.save(path, array)
    path.write_bytes(path.read_bytes()[:cut])
    (tmp_path / "words").write_text("\n".join(WORDS), encoding="utf-8")
    with pytest.raises(KbvecError, match=message):
        read_vectors(InputFile(path, words=tmp_path / "words"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a,1,2\nb,1\n", "another length"),
        (b"a,1,2\nb,3,\n", "no number where one belongs"),
        (b"a,1,2\nb,nan,2\nc,1,2\n", "'b' holds NaN"),
        (b"PAR1 and no more", "damaged or cut off"),
    ],
)
def test_a_broken_table_of_vectors(load, content, message):
    with pytest.raises(KbvecError, match=message):
        load(content, "vectors.csv")


def test_words_in_a_stated_encoding(tmp_path):
    (tmp_path / "v.vec").write_bytes("café 1 0\n".encode("mac-roman"))
    assert read_vectors(InputFile(tmp_path / "v.vec", encoding="mac-roman")).words == ["café"]
