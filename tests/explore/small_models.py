"""Small models with random vectors, for tests of the figures and the pages."""

import numpy as np
from scipy import sparse

from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.graph import Graph
from kbvec.layers.added import AddedWords, Origin
from kbvec.layers.three.layer import Layer3
from kbvec.layers.weights import Weights
from kbvec.model.manifest import Manifest
from kbvec.model.stages import Model
from kbvec.vectors.store import Vectors

MARKUP = ["<b>x</b>", "$a$", "=1+1", "![i](u)", "*star*", ":red[r]"]
WORDS = ["glad", "merry", "sunny", "mood", "glum", *MARKUP, *(f"w{i}" for i in range(40))]


def random_vectors(seed, words=WORDS, dim=12):
    return Vectors(words, np.random.default_rng(seed).normal(size=(len(words), dim)))


def base_model(words=WORDS):
    return Model("plain", Manifest("imported"), random_vectors(0, words))


def full_model(weights=None, words=WORDS):
    """Four stages. `glad` has strong words, the common word `mood` and the antonym `glum`."""
    strong = ["merry", "sunny", *MARKUP]
    own = KnowledgeBase.from_edges(
        ["glad"] * (len(strong) + 2),
        [*strong, "mood", "glum"],
        ["synonym"] * len(strong) + ["hypernym", "antonym"],
        source="ours",
    )
    knowledge = own.merge(KnowledgeBase.from_edges(["glad"], ["w0"], "similar_to", source="more"))
    base, weights = random_vectors(0, words), weights or Weights(2, 1, 0.7, 1)
    relations = knowledge.default_relations
    means = sparse.csr_array(([3, 1], [0, 1], [0, 2]), shape=(1, len(words)), dtype=np.uint8)
    added = AddedWords(
        ["gladder"],
        [Origin.INFLECTION.value],
        means,
        sparse.csr_array(means.shape, dtype=np.float32),
        np.empty((0, base.dim), np.float32),
    )
    return Model(
        "small",
        Manifest("skipgram", weights=weights, relations=relations),
        base,
        random_vectors(1, base.vocabulary),
        Graph.match(knowledge, base.vocabulary),
        Layer3(random_vectors(2, base.vocabulary), added, None, weights, relations),
    )
