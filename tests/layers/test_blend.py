"""The instant paths against the formula, written plainly."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import kbvec
from kbvec import KbvecError, Vectors
from kbvec.knowledge.relations import RELATIONS
from tests import toys

WEIGHT = st.sampled_from([0, 0.25, 1, 3.5, 8])


def formula(model, alpha, beta, gamma):
    own = dict(zip(model.base.words, model.layer1.matrix, strict=True))
    related = {word: set() for word in own}
    for head, relation, tail in toys.edges():
        if relation != "antonym":
            related[head].add(tail)
        if RELATIONS[relation].symmetric and relation != "antonym":
            related[tail].add(head)
    for word, others in related.items():
        shares = {other: alpha if word in related[other] else 1 for other in others}
        total = sum(shares.values())
        mean = sum(share * own[other] for other, share in shares.items()) / (total or 1)
        yield gamma * mean + beta * own[word] if total else own[word]


@given(WEIGHT, WEIGHT, WEIGHT, WEIGHT)
def test_both_live_stages_are_the_formula(toy, alpha, beta, gamma, delta):
    assume(beta or gamma)
    weights = {"alpha": alpha, "beta": beta, "gamma": gamma, "delta": delta}
    plain = np.array(list(formula(toy, alpha, beta, gamma)))
    assert np.allclose(toy.vectors("layer2", **weights).matrix, plain, atol=1e-5)
    third = toy.vectors("layer3", **weights).matrix[: len(plain)]
    assert np.allclose(third, plain + delta * toy.layer3.correction.matrix, atol=1e-5)


@given(WEIGHT, WEIGHT, WEIGHT, st.sampled_from(["layer2", "layer3"]))
def test_scores_and_neighbors_are_those_of_the_built_matrix(toy, alpha, gamma, delta, stage):
    live = toy.vectors(stage, alpha=alpha, gamma=gamma, delta=delta)
    built = Vectors(live.words, live.matrix)
    fast, slow = (kbvec.judge(vectors, toys.pairs()).cosines for vectors in (live, built))
    assert np.allclose(fast, slow, atol=1e-5)
    for word in ("t0w0", "t7w9"):
        fast, slow = ([n.similarity for n in v.neighbors(word, added=True)] for v in (live, built))
        assert np.allclose(fast, slow, atol=1e-5)


def test_no_slider_moves_an_added_word(toy):
    moved = toy.vectors(alpha=0.5, gamma=3, delta=0.2, relations=["hypernym"])
    assert np.array_equal(moved["novel term"], toy.vectors()["novel term"])


@pytest.mark.parametrize("weights", [{"beta": 0, "gamma": 0}, {"alpha": -1}, {"delta": np.nan}])
def test_senseless_weights_are_refused(toy, weights):
    with pytest.raises(KbvecError, match=f"(?i){min(weights)}|[αβδ]"):
        toy.vectors(**weights)
