import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbvec import explore
from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks.items import Pair, Pairs, Question, Questions
from kbvec.evaluation.outcome import Outcome
from kbvec.vectors.algebra import unit
from kbvec.vectors.store import Vectors
from tests.explore.small_models import WORDS, full_model, random_vectors

MODEL = full_model()
WEIGHT = st.floats(0.01, 8)


@given(WEIGHT, WEIGHT, WEIGHT, WEIGHT)
def test_the_terms_add_up_to_the_vector(alpha, beta, gamma, delta):
    settings = {"alpha": alpha, "beta": beta, "gamma": gamma, "delta": delta}
    terms = explore.explain(MODEL, "glad", **settings)
    sources = [
        MODEL.layer3.correction if r == "correction" else MODEL.layer1 for r in terms["role"]
    ]
    parts = np.array([source[word] for source, word in zip(sources, terms["word"], strict=True)])
    rebuilt = terms["weight"].to_numpy() @ parts
    assert np.allclose(rebuilt, MODEL.vectors(**settings)["glad"], atol=1e-4)
    assert terms["share"].sum() == pytest.approx(1, abs=1e-4)


def test_terms_name_their_edges_and_follow_the_switches():
    terms = explore.explain(MODEL, "glad", "layer2").set_index("word")
    assert list(terms.loc["mood", ["role", "relation", "source"]]) == ["common", "hypernym", "ours"]
    assert "glum" not in terms.index
    assert set(explore.explain(MODEL, "glad", sources=["more"])["word"]) == {"glad", "w0"}
    assert list(explore.explain(MODEL, "w9", "layer2", beta=0)["share"]) == [pytest.approx(1)]
    with pytest.raises(KbvecError, match="no terms"):
        explore.explain(MODEL, "glad", "layer1")


@pytest.mark.parametrize("word", ["gladder", "glad merry"])
def test_an_added_word_is_explained_by_its_parts(word):
    terms = explore.explain(MODEL, word)
    assert set(terms["word"]) == {"glad", "merry"}
    assert terms["share"].sum() == pytest.approx(1, abs=1e-5)
    assert set(explore.compare_neighbors(explore.stages(MODEL), word)["stage"]) == {"layer3"}


def test_connections_are_direct_or_through_one_word():
    assert list(explore.connection(MODEL, "merry", "glad")["relation"]) == ["synonym"]
    assert list(explore.connection(MODEL, "merry", "sunny")["tail"]) == ["glad", "glad"]
    assert list(explore.connection(MODEL, "glad", "glum")["used"]) == [False]
    assert explore.connection(MODEL, "glad", "w9").empty
    assert explore.connection(MODEL, "glad", "nowhere").empty


@given(WEIGHT, WEIGHT, st.sampled_from(WORDS[:8]))
def test_neighbours_match_the_full_matrix(alpha, gamma, word):
    stages = explore.stages(MODEL, alpha=alpha, gamma=gamma)
    found, before = explore.compare_neighbors(stages, word, 5), None
    for name, vectors in stages.items():
        plain = Vectors(WORDS, vectors.matrix[: len(WORDS)]).neighbors(word, 5)
        rows = found[found["stage"] == name]
        assert np.allclose(rows["similarity"][:5], [cosine for _, cosine in plain], atol=1e-4)
        now = set(rows["word"][:5])
        assert set(rows["word"][rows["change"] == "gained"]) == now - (before or now)
        assert set(rows["word"][rows["change"] == "lost"]) == (before or now) - now
        before = now


def test_change_is_the_correlation_of_a_words_cosines():
    before, after = random_vectors(0), random_vectors(1, WORDS[::-1], dim=5)
    ranked = explore.rank_changes(before, after)
    old, new = unit(before.matrix), unit(after.matrix[::-1])
    row = WORDS.index(ranked["word"][0])
    expected = 1 - np.corrcoef(old @ old[row], new @ new[row])[0, 1]
    assert ranked["change"][0] == pytest.approx(expected, abs=1e-4) == ranked["change"].max()
    assert set(explore.rank_changes(before, after, 3)["word"]) == set(WORDS[:3])
    assert explore.rank_changes(before, before)["change"].max() == 0


def outcome(benchmark, cosines):
    return Outcome(benchmark, np.array(cosines), np.ones(len(cosines), bool))


def test_a_pair_is_helped_when_its_rank_nears_the_ratings():
    pairs = Pairs("p", tuple(Pair(word, "x", rating) for rating, word in enumerate("abcd")))
    changes = explore.item_changes(
        outcome(pairs, [0.9, 0.2, 0.3, np.nan]), outcome(pairs, [0.1, 0.2, 0.3, 0.4])
    )
    assert list(changes["first"]) == ["a", "b", "c"]
    assert list(changes["gain"]) == [2, 1, 1]


def test_questions_are_grouped_by_what_happened_to_them():
    questions = Questions("q", (Question("k", ("a", "b"), 0),) * 4)
    right, wrong, unknown = [0.9, 0.1], [0.1, 0.9], [np.nan, 0.5]
    before = outcome(questions, [wrong, right, unknown, right])
    after = outcome(questions, [right, wrong, unknown, right])
    groups = explore.question_groups(
        {"one": {"base": before, "layer1": after}, "other": {"base": before}}, "one"
    )
    assert {name: np.flatnonzero(chosen).tolist() for name, chosen in groups.items()} == {
        "All questions": [0, 1, 2, 3],
        "Fixed by Layer I": [0],
        "Broken by Layer I": [1],
        "Models disagree": [0, 1],
        "All wrong": [2],
        "Unknown words": [2],
    }
    assert list(explore.item_changes(before, after)["item"]) == [0, 3, 1]
