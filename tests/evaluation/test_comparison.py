import json

import numpy as np
import pandas as pd
import pytest

import kbvec
from kbvec import KbvecError
from kbvec.evaluation.audits.leakage import look_up, without_pairs, without_words
from kbvec.evaluation.audits.opposites import withhold_antonyms
from kbvec.export import results
from kbvec.knowledge.wordnet import wordnet
from tests import toys


def test_a_method_of_ones_own_gets_the_same_rows_tests_and_audit(toy):
    methods = {"unchanged": lambda vectors, knowledge: vectors, **kbvec.BASELINES}
    compared = kbvec.compare(toy, toys.pairs(), methods=methods)
    scores = compared.table.set_index("row").score
    assert scores["unchanged"] == scores["base"] < scores["retrofitting"] < scores["layer3"]
    assert compared.test("layer3", "unchanged").p_value[0] < 0.001
    assert "counter-fitting" in set(kbvec.audit(toy, toys.pairs(), rows=compared.rows).row)
    with pytest.raises(KbvecError, match="returned a ndarray"):
        kbvec.compare(toy, toys.pairs(), methods={"raw": lambda vectors, _: vectors.matrix})


def test_rows_are_scored_on_the_items_that_all_cover(toy):
    fewer = toys.vectors().select(toys.WORDS[:120])
    table = kbvec.compare(toy, toys.pairs(), others=[fewer]).table.set_index("row")
    assert set(table.common) == {40}
    assert table.covered[["base", "toy"]].tolist() == [160, 40]
    assert table.score["base"] == table.score["toy"] != table.own_score["base"]


def test_the_audit_splits_linked_from_unlinked(toy):
    table = kbvec.audit(toy, toys.pairs()).set_index(["row", "items"])
    assert table.total["layer3"].to_dict() == {"all": 160, "linked": 120, "unlinked": 40}
    assert table.score["look-up alone", "all"] == pytest.approx(0.9487, abs=1e-4)


def test_removal_leaves_no_edge_in_either_direction_and_no_definition():
    pairs = [("SMART", "bright"), ("canine", "dog"), ("hot", "cold"), ("puppy", "dog")]
    assert look_up(wordnet(), pairs).tolist() == [1, 1, -1, 1]
    less = without_pairs(wordnet(), pairs)
    assert not look_up(less, pairs).any()
    assert look_up(less, [("dog", "frump")]) == 1
    assert "dog" not in str(less.senses.filter(less.mask("term", ["puppy"]))["definition"])
    none = without_words(wordnet(), ["Dog"])
    assert look_up(none, [("dog", "frump")]) == 0
    assert set(none.senses.filter(none.mask("term", ["dog"]))["definition"].to_pylist()) == {""}


def test_a_gain_that_was_only_look_up_goes_in_a_rerun(toy):
    leaked = kbvec.judge(toy.vectors(), toys.pairs()).score
    scores = kbvec.rerun(toy, toys.pairs(), remove="words").set_index("row").score
    assert scores["layer3"] < 0.4 < 0.85 < leaked


def test_the_spread_over_seeds(toy):
    spread = kbvec.seed_spread(toy, toys.pairs(), seeds=2).set_index("row")
    assert spread["std"]["base"] == 0 < spread["std"]["layer1"]


def test_withheld_antonyms_are_asked_and_gone():
    withheld = withhold_antonyms(toys.knowledge(), toys.vectors().vocabulary, share=0.5)
    assert 20 < len(withheld.direct.items) < 60
    assert (look_up(toys.knowledge(), withheld.direct.tested) == -1).all()
    assert not look_up(withheld.knowledge, withheld.direct.tested).any()
    assert {len(set(item.options)) for item in withheld.direct.items} == {5}


def test_withheld_synonyms_are_recovered_better_after_the_layers(toy):
    table, threshold = kbvec.recovery(toy)
    scores = table[table.benchmark == "withheld synonyms"].set_index("stage").score
    assert scores["base"] < scores["layer3"]
    assert 0.5 < threshold < 1


def test_expansions_keep_synonyms_and_leave_out_antonyms_broader_terms_and_siblings(toy):
    found = kbvec.expansions(toy, stage="base", threshold=-1)
    assert set(found.listed["t0w0"]) == {"t0w1", "t0w2", "t0w3", "novel_term"}
    for topic in range(toys.TOPICS):
        for term in (0, 1):
            suggested = set(found.suggested[toys.word(topic, term)])
            assert not suggested & {toys.word(topic, number) for number in range(7)}
    assert "novel_term => novel_term, t0w0" in found.to_solr()


def expanded(words, *edges):
    """The expansions at any cosine, for so few words that all are neighbours."""
    vectors = kbvec.Vectors(words, np.random.default_rng(0).normal(size=(len(words), 8)))
    heads, relations, tails = zip(*(edge.split(",") for edge in edges), strict=True)
    model = kbvec.enhance(vectors, kbvec.KnowledgeBase.from_edges(heads, tails, relations))
    return kbvec.expansions(model, threshold=-1)


def test_expansions_leave_out_inflected_broader_terms_and_wordnets_antonyms():
    words = ["car", "auto", "cars", "vehicle", "vehicles", "north", "northward", "south"]
    edges = ["car,synonym,auto", "car,hypernym,vehicle", "north,synonym,northward"]
    suggested = expanded(words, *edges).suggested
    assert set(suggested["car"]) == {"cars", "north", "northward", "south"}
    assert set(suggested["north"]) == set(words[:5])


def test_expansions_keep_each_spelling_of_the_thesaurus():
    edges = ["e-mail,synonym,e mail", "e-mail,synonym,post", "new york,synonym,gotham"]
    listed = expanded(["e-mail", "post", "new-york", "gotham"], *edges).listed
    assert set(listed["e-mail"]) == {"e mail", "post"}
    assert listed["gotham"] == ["new york"]


def test_a_number_is_not_expanded_to_other_numbers():
    suggested = expanded(["10", "ten", "25", "10th", "decade"], "10,synonym,ten").suggested
    assert set(suggested["10"]) == {"10th", "decade"}
    assert suggested["ten"] == ["decade"]


def test_nothing_is_suggested_where_most_neighbours_are_no_synonyms():
    words = list(np.random.default_rng(0).permutation(toys.WORDS))
    unrelated = kbvec.KnowledgeBase.from_edges(words[:200], words[200:400])
    assert not kbvec.expansions(kbvec.enhance(toys.vectors(), unrelated)).suggested


def test_a_term_borrows_no_expansions_from_an_ordinary_word_or_its_broader_term():
    edges = ["ALL,synonym,leukemia", "AIDS,synonym,hiv", "AIDS,hypernym,disease", "a,synonym,an"]
    found = expanded(["all", "aids", "every", "disease", "fever", "a", "an"], *edges)
    assert (found.listed["ALL"], found.listed["AIDS"]) == (["leukemia"], ["hiv"])
    assert set(found.suggested) == {"a", "an"}


def test_a_small_thesaurus_is_exported_as_it_is_with_solrs_escapes():
    knowledge = kbvec.KnowledgeBase.from_edges(["t0w0"], ["#1,2=>x"], "linked")
    found = kbvec.expansions(kbvec.enhance(toys.vectors(), knowledge))
    assert found.to_solr() == "t0w0 => t0w0, \\#1\\,2\\=>x\n"


def test_results_stay_text_in_every_format(tmp_path):
    table = pd.DataFrame({"benchmark": ["=a_b & 5%"], "score": [np.nan]})
    assert "'=a_b" in results.to_csv(table)
    assert r"=a\_b \& 5\% & - \\" in results.to_latex(table)
    kbvec.save_results(table, tmp_path / "r.json")
    assert json.loads((tmp_path / "r.json").read_text())[0]["score"] is None
    with pytest.raises(KbvecError, match="exists"):
        kbvec.save_results(table, tmp_path / "r.json")
