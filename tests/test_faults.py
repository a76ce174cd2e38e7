"""Small files of the kinds that readers get wrong, each with its right result. Model-written."""

from pathlib import Path

import numpy as np
import pytest

import kbvec
from kbvec import InputFile, KbvecError
from kbvec.corpus import prepare_corpus, tokenize
from tests.knowledge.test_knowledge_reading import edges, synonyms

FAULTS = Path(__file__).with_name("faults")
TEXT = "The café doesn’t sell tea. The naïve cat sleeps."


def antonyms(*pairs):
    return {edge.replace("synonym", "antonym") for edge in synonyms(*pairs)}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("antonyms.csv", antonyms("hot cold", "big small")),
        ("antonyms.xlsx", antonyms("hot cold", "big small")),
        ("label.csv", antonyms("hot cold") | synonyms("big large")),
        ("used_for.csv", synonyms("car automobile") | {"car hypernym vehicle"}),
        ("comma_cell.csv", synonyms("cheap affordable inexpensive", "big large")),
        ("colon.txt", synonyms("big large huge", "hot warm boiling heated", "sofa couch")),
        ("one_column.xlsx", synonyms("cheap affordable inexpensive", "laptop notebook ultrabook")),
        ("merged.xlsx", synonyms("cheap affordable", "cheap inexpensive", "sofa couch")),
        (
            "first_rule_synonyms.txt",
            synonyms("word term expression", "sofa couch", "tv television"),
        ),
        (
            "triples_synonyms.txt",
            synonyms(
                "sofa couch settee", "use employ utilize", "big large huge", "alike similar same"
            ),
        ),
        (
            "quote_synonyms.txt",
            synonyms('12"_pizza medium_pizza', '"smart"_tv connected_tv', "sofa couch"),
        ),
        ("cp1250.csv", synonyms("żółty złoty", "kot kocur")),
    ],
)
def test_a_thesaurus_means_what_a_person_sees(name, expected):
    assert set(edges(kbvec.load_knowledge(FAULTS / name))) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "antonyms_lists.csv",
            antonyms(
                "hot cold", "hot chilly", "big small", "fast slow", "fast sluggish", "fast tardy"
            ),
        ),
        ("placeholders.csv", synonyms("big large")),
    ],
)
def test_a_doubt_is_settled_by_the_setting_that_its_message_names(name, expected):
    with pytest.raises(KbvecError) as caught:
        kbvec.load_knowledge(FAULTS / name)
    _, setting, value, file = caught.value.remedies[0]
    assert set(edges(kbvec.load_knowledge(InputFile(file, **{setting: value})))) == expected


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("th_en.dat", "MyThes"),
        ("wn_s.pl", "Prolog"),
        ("dates.xlsx", "cell A2: 2024-09-02 is a date"),
        ("mixed_encoding.csv", "line 2 is UTF-8, but line 4 is not.*encoding="),
    ],
)
def test_what_cannot_be_read_is_named(name, message):
    with pytest.raises(KbvecError, match=message):
        kbvec.load_knowledge(FAULTS / name)


@pytest.mark.parametrize("name", ["vectors.csv", "comma_space_vectors.csv", "pandas.tsv"])
def test_vectors_in_a_table(name):
    vectors = kbvec.read_vectors(FAULTS / name)
    assert vectors.words == ["cat", "dog"]
    assert np.allclose(vectors.matrix, [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6]])


def test_vectors_in_latin_1_or_without_words():
    vectors = kbvec.read_vectors(FAULTS / "latin1.vec")
    assert vectors.words == ["schön", "schon", "für", "fär"]
    assert "Windows-1252" in vectors.notices[0]
    with pytest.raises(KbvecError, match="words='FILE'"):
        kbvec.read_vectors(FAULTS / "projector.tsv")


def test_the_exact_spelling_wins_where_capitals_are_spelling(tmp_path):
    german = kbvec.read_vectors(FAULTS / "de.vec")
    scores = kbvec.evaluate(german, kbvec.read_pairs(FAULTS / "de_pairs.csv")).score
    assert scores[0] == pytest.approx(0.74, abs=0.005)
    (tmp_path / "quiz.txt").write_text("Weg::Stein,Straße::Straße", encoding="utf-8")
    assert kbvec.evaluate(german, kbvec.read_questions(tmp_path / "quiz.txt")).score[0] == 1
    model = kbvec.enhance(german, FAULTS / "de_kb.csv")
    linked = {german.words[row] for row in model.related().strong.indices}
    assert linked == {"Essen", "Mahlzeit", "Weg", "Straße"}
    assert "Stein => Stein, Fels" in kbvec.expansions(model).to_solr()


def test_title_case_is_typography_where_the_lower_case_words_are_commoner(tmp_path):
    english = kbvec.Vectors(["big", "large", "Big", "Large"], np.eye(4))
    (tmp_path / "mine.csv").write_text("Term,Synonym\nBig,Large\n")
    model = kbvec.enhance(english, tmp_path / "mine.csv", layer3=False)
    assert sorted(model.related().strong.indices) == [0, 1]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("corpus.jsonl", TEXT),
        ("corpus_cp1252.txt", TEXT),
        ("corpus_utf16.txt", TEXT),
        ("folder_with_thumbs", TEXT),
        ("corpus.html", "The café cat's dog"),
    ],
)
def test_a_corpus_is_its_text(name, text):
    assert set(prepare_corpus(FAULTS / name).words) == set(tokenize(text))


def test_terms_meet_their_own_text(tmp_path):
    knowledge = kbvec.load_knowledge(FAULTS / "tech.csv", FAULTS / "phrase.csv")
    line = " and ".join(knowledge.spellings()).upper() + ", and C.\n"
    (tmp_path / "text.txt").write_text(line * 5, encoding="utf-8")
    model = kbvec.train(tmp_path / "text.txt", "glove", knowledge, join_phrases=True, layer3=False)
    assert [report.unmatched for report in model.graph.report()] == [[], []]
    assert len(set(model.base.vocabulary.find_all(["c", "c++", "c#"])) - {-1}) == 3


def test_unseen_antonyms_are_apart_and_siblings_differ():
    base = kbvec.load("skipgram").base
    vectors = kbvec.enhance(
        base.select(base.words[:5000]), FAULTS / "unseen_antonyms.csv"
    ).vectors()
    assert vectors.similarity("hyperglib", "hypoglib") < 0.1
    assert vectors.similarity("zorbex", "flimmol") < 0.9
    assert vectors.neighbors("zorbex", 1)[0].word == "drug"
