"""Weigh what the knowledge base says into links that pull and links that push."""

from typing import NamedTuple

import numpy as np

from kbvec.knowledge.morphology import negated_words
from kbvec.knowledge.relations import RELATIONS, Kind, of_kind
from kbvec.layers.three.definitions import definition_links
from kbvec.layers.three.forms import Form
from kbvec.layers.three.links import Links, links, shared, strongest, without
from kbvec.layers.three.nodes import Nodes
from kbvec.vectors.algebra import scaled

# How hard an edge pulls its head towards its tail. These were chosen on the tuning sets.
PULL_OF_KIND = {
    Kind.SAME: 1.0,
    Kind.FORM: 1.0,
    Kind.SIMILAR: 0.6,
    Kind.BROADER: 0.5,
    Kind.DERIVED: 0.5,
    Kind.ASSOCIATED: 0.02,
}
PULL_OF_RELATION = {"instance_hypernym": 0.2, "entails": 0.15, "attribute": 0.1, "related_to": 0.05}
# A sense's prior counts to these powers, at the edge's head and at its tail.
HEAD_SENSE, TAIL_SENSE = 0.35, 0.2
# A one-way edge also pulls its tail, less so the more heads that tail has.
BACKWARD, BACKWARD_SHARING = 0.8, 0.3
DEFINITION, DEFINED = 0.15, 0.3
# How hard each sign of opposition pushes, beside 1 for an antonym edge.
NEGATING_AFFIX, NEGATED_DEFINITION, INDIRECT = 0.5, 0.3, 0.3
MOST_LINKS = 12
# Without a bound, a term's synonyms and antonyms would make a link for every two of them.
_MOST_INHERITED = 24


class Evidence(NamedTuple):
    """Words × words weights. `edges` is the part of `pull` that leaves definitions out."""

    pull: Links
    edges: Links
    push: Links


class _Edges:
    """Every edge between two words, weighed by its senses' priors and by its own weight."""

    def __init__(self, nodes: Nodes) -> None:
        knowledge = nodes.knowledge
        self._size, self._repeats = len(nodes), knowledge.repeats()
        self._senses = knowledge.column("head"), knowledge.column("tail")
        self._nodes, self._priors = nodes.of_sense, knowledge.column("prior")
        self._codes, self.relations = knowledge.labels("relation")
        self._weights = np.empty(len(knowledge), np.float32)
        sources, given = knowledge.labels("source")[0], knowledge.column("weight")
        opposite = knowledge.mask("relation", of_kind(Kind.OPPOSITE))
        for source in np.flatnonzero(np.bincount(sources)):
            own = sources == source
            # Sources weigh on scales of their own, so an edge is compared with its source's median.
            relative = given[own] / np.median(given[own])
            self._weights[own] = np.minimum(relative, np.sqrt(relative.clip(max=4))).clip(0.05)
            # A sense with many opposites has loose ones, such as arm and leg in ConceptNet.
            heads, tails = (senses[own & opposite] for senses in self._senses)
            many = np.sqrt(np.bincount(heads)[heads] * np.bincount(tails)[tails])
            self._weights[own & opposite] /= many

    def weighed(self, factors: dict[str, float], *, backward: bool = False) -> Links:
        factor = np.array([factors.get(name, 0) for name in self.relations], np.float32)[
            self._codes
        ]
        chosen = np.flatnonzero(factor)
        heads, tails = (senses[chosen] for senses in self._senses[:: -1 if backward else 1])
        common = self._priors[heads] ** HEAD_SENSE * self._priors[tails] ** TAIL_SENSE
        weights = factor[chosen] * self._weights[chosen] * common
        # What a second source repeats is no further evidence, but it counts if it weighs more.
        first, repeated = (
            links(self._nodes[heads], self._nodes[tails], weights * mask[chosen], self._size)
            for mask in (~self._repeats, self._repeats)
        )
        return first.maximum(repeated) if repeated.nnz else first


def _affix_opposites(nodes: Nodes) -> Links:
    words, find = nodes.vocabulary.words, nodes.vocabulary.find
    pairs = [
        (row, other)
        for row in np.flatnonzero(nodes.keywords).tolist()
        for word in negated_words(words[row].lower())
        if (other := find(word)) is not None and nodes.keywords[other]
    ]
    heads, tails = np.array(pairs, np.int32).reshape(-1, 2).T
    found = links(heads, tails, 1, len(nodes))
    return (found + found.T > 0).astype(np.float32)


def gather_evidence(nodes: Nodes, forms: dict[str, Form], switched_off: set[str]) -> Evidence:
    """The links of every relation but those `switched_off`, of definitions and of affixes."""
    edges = _Edges(nodes)
    kinds = {name: RELATIONS[name].kind for name in edges.relations if name not in switched_off}
    pulls = {n: PULL_OF_RELATION.get(n, PULL_OF_KIND.get(kind, 0)) for n, kind in kinds.items()}

    def of(*chosen: Kind) -> dict[str, float]:
        return {name: pulls[name] or 1 for name, kind in kinds.items() if kind in chosen}

    one_way = {name: pull for name, pull in pulls.items() if not RELATIONS[name].symmetric}
    backward = shared(edges.weighed(one_way, backward=True), BACKWARD_SHARING)
    linked = edges.weighed(pulls) + BACKWARD * backward
    lemmas = {word: form.lemma for word, form in forms.items()}
    affirmed, negated = definition_links(
        nodes, lemmas, nodes.knowledge.column("prior") ** HEAD_SENSE
    )
    affirmed = strongest(affirmed, MOST_LINKS)
    defined = DEFINITION * affirmed + DEFINED * strongest(shared(affirmed.T), MOST_LINKS)

    alike = edges.weighed(of(Kind.SAME, Kind.SIMILAR))
    affixes = NEGATING_AFFIX * without(_affix_opposites(nodes), alike)
    direct = edges.weighed(of(Kind.OPPOSITE)).maximum(affixes)
    direct += NEGATED_DEFINITION * without(negated + negated.T, alike)
    # A word opposes the antonyms of the words like it, and the words like those.
    near = strongest(alike + edges.weighed(of(Kind.DERIVED)), MOST_LINKS)
    near = scaled(near, np.maximum(1, near.sum(axis=1)) ** -0.5)
    once = near @ strongest(direct, _MOST_INHERITED)
    twice = once @ strongest(near.T, _MOST_INHERITED)
    indirect = without(strongest(once + once.T + twice, MOST_LINKS), alike)
    opposed = direct > NEGATED_DEFINITION
    pull = without(linked + defined, opposed)
    return Evidence(pull, without(linked, opposed), direct + INDIRECT * indirect)
