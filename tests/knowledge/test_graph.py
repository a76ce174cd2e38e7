import numpy as np
import pytest

from kbvec import KbvecError, KnowledgeBase
from kbvec.knowledge.graph import Graph
from kbvec.knowledge.relations import check_related
from kbvec.knowledge.wordnet import wordnet
from kbvec.languages.english import morphology
from kbvec.vectors.vocabulary import Vocabulary


def graph(edges, words):
    heads, relations, tails = zip(*(edge.split() for edge in edges), strict=True)
    return Graph.match(KnowledgeBase.from_edges(heads, tails, relations), Vocabulary(words.split()))


def listed(matrix, words):
    names = words.split()
    return {f"{names[a]} {names[b]}" for a, b in zip(*matrix.nonzero(), strict=True)}


def test_strong_pairs_are_mutual_and_count_once():
    edges = ["a synonym b", "a similar_to b", "a hypernym c", "a hypernym d", "d part_of a"]
    related = graph([*edges, "a antonym e"], "a b c d e").related()
    assert listed(related.strong, "a b c d e") == {"a b", "b a", "a d", "d a"}
    assert listed(related.common, "a b c d e") == {"a c"}
    assert set(related.all.data) == {1}


def test_switching_a_relation_off_can_make_a_pair_common():
    related = graph(["a hypernym b", "b part_of a"], "a b").related(["hypernym"])
    assert (related.strong.nnz, related.common.nnz) == (0, 1)


def test_antonyms_cannot_be_switched_on():
    with pytest.raises(KbvecError, match="negative"):
        check_related("synonym, Antonym")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("all aids dna x", {"dna x"}),
        ("all ALL aids AIDS DNA x", {"ALL x", "AIDS x", "DNA x"}),
        ("ALL AIDS DNA X", {"ALL X", "AIDS X", "DNA X"}),
    ],
)
def test_an_acronym_never_merges_with_an_ordinary_word(words, expected):
    matched = graph(["ALL linked x", "AIDS linked x", "DNA linked x"], words)
    assert listed(matched.related().all, words) == expected


def test_an_ordinary_word_does_not_match_an_acronym():
    assert graph(["aids linked helps"], "AIDS helps").related().all.nnz == 0


def test_merging_remembers_every_source_of_an_edge():
    first = KnowledgeBase.from_edges(["a"], ["b"], source="first")
    second = KnowledgeBase.from_edges(["b", "a"], ["a", "c"], source="second")
    merged = first.merge(second)
    assert merged.sources == {"first": 2, "second": 4}
    repeats = merged.describe(np.flatnonzero(merged.repeats())).to_pylist()
    assert {(e["head"], e["tail"], e["source"]) for e in repeats} == {
        ("a", "b", "second"),
        ("b", "a", "second"),
    }
    related = Graph.match(merged, Vocabulary("abc")).related
    assert related().strong.sum() == related(sources=["second"]).strong.sum() == 4


def test_the_report_names_what_was_not_found():
    (report,) = graph(["a linked b", "a linked zebra"], "a b").report()
    assert (report.matched_terms, report.matched_edges, report.unmatched) == (2, 1, ["zebra"])


def test_all_of_wordnet_ships():
    senses = wordnet().senses.filter(~wordnet().mask("pos", [""]))
    assert len(senses["concept"].unique()) == 117_659
    assert len({term.lower() for term in senses["term"].to_pylist()}) == 147_306
    words = "dog canine august lordly hot cold"
    matched = Graph.match(wordnet(), Vocabulary(words.split()))
    assert "august lordly" in listed(matched.related().strong, words)
    assert listed(matched.related().common, words) == {"dog canine"}
    assert listed(matched.opposites, words) == {"hot cold", "cold hot"}


@pytest.mark.parametrize(
    ("lemma", "forms"),
    [
        ("walk", {"walks", "walked", "walking"}),
        ("stop", {"stops", "stopped", "stopping"}),
        ("happy", {"happier", "happiest"}),
        ("child", {"children"}),
        ("bake", {"bakes", "baked", "baking"}),
        ("city", {"cities"}),
        ("beautiful", set()),
    ],
)
def test_inflections(lemma, forms):
    assert set(morphology.inflections(lemma)) == forms


def test_british_spellings():
    american = "color colored centers realize organization analyzing traveled doctor size prize"
    british = "colour coloured centres realise organisation analysing travelled"
    spelled = [morphology.british_spelling(word) for word in american.split()]
    assert spelled == [*british.split(), None, None, None]


def test_negating_affixes_and_stems():
    assert set(morphology.negated_words("unhappy")) == {"happy"}
    assert set(morphology.negated_words("useless")) == {"useful"}
    assert not set(morphology.negated_words("uncle"))
    assert len({morphology.stem(word) for word in ("happy", "happily", "happiness")}) == 1
