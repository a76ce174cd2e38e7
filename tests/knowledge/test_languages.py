import numpy as np
import pytest

import kbvec
from kbvec import KbvecError, KnowledgeBase, Language, Vectors, languages
from kbvec.cli import main

WORDS = ["gift", "toxin", "hund", "tier", "und", "nicht"]
THESAURUS = KnowledgeBase.from_edges(["gift", "hund"], ["toxin", "tier"])


def enhanced(language, **options):
    vectors = Vectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 8)))
    return kbvec.enhance(vectors, THESAURUS, language=language, threads=1, **options)


def test_only_an_english_model_gets_english_forms(tmp_path):
    assert enhanced("en").origin("gifted") == "its lemma"
    enhanced("DE", out=tmp_path)
    german = kbvec.load(tmp_path)
    assert german.manifest.language == german.language.code == "de"
    assert german.vectors().words == WORDS
    assert german.language.stem("hunden") == "hund"


def test_commands_record_the_language_and_a_model_hands_it_on(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.txt").write_text((" ".join(WORDS) + "\n") * 20)
    (tmp_path / "terms.csv").write_text("term,synonym\ngift,toxin\n")
    for command in ("train text.txt --dim 8 --language de --out a", "enhance a --out b"):
        with pytest.raises(SystemExit, match="0"):
            main([*command.split(), "--kb", "terms.csv"])
    models = kbvec.load("a"), kbvec.load("b"), kbvec.enhance("a", THESAURUS)
    assert [model.language.code for model in models] == ["de"] * 3


def test_a_language_is_one_object_in_one_list(monkeypatch):
    class Made(Language):
        def inflections(self, lemma):
            return [lemma + "e"]

    made = Made("xx", function_words=frozenset({"und"}), negations=frozenset({"nicht"}))
    monkeypatch.setattr(languages, "LANGUAGES", [*languages.LANGUAGES, made])
    vectors = enhanced("xx").vectors()
    assert vectors.similarity("hunde", "hund") == pytest.approx(1)
    assert np.allclose(vectors["hund und gift"], (vectors["hund"] + vectors["gift"]) / 2)
    assert "nicht gift" not in vectors


@pytest.mark.parametrize(("given", "code"), [("en-GB", "en"), ("pt_BR", "pt"), ("be-tarask",) * 2])
def test_a_region_keeps_its_languages_rules(given, code):
    assert enhanced(given).language.code == code


def test_a_languages_name_is_not_its_code():
    with pytest.raises(KbvecError, match="'german' is not a language code"):
        enhanced("German")
