"""Weigh what the knowledge base says into attract and repel constraints."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.relations import RELATIONS, Kind, of_kind
from kbvec.layers.three.definitions import definition_links
from kbvec.layers.three.links import Links, links, shared, strongest, without
from kbvec.layers.three.nodes import Nodes
from kbvec.layers.three.settings import Layer3Settings
from kbvec.vectors.algebra import scaled

# These bound the links that are derived for a word. Without the second, a term's synonyms and
# antonyms would make a link for every two of them.
_MOST_LINKS, _MOST_INHERITED = 12, 24


class Evidence(NamedTuple):
    """Words × words weights. `edges` is the part of `attract` that leaves definitions out."""

    attract: Links
    edges: Links
    repel: Links

    @property
    def totals(self) -> np.ndarray:
        """How much is known of each word."""
        return self.attract.sum(axis=1) + self.repel.sum(axis=1)


def _relative_weights(knowledge: KnowledgeBase, settings: Layer3Settings) -> np.ndarray:
    """Each edge's own weight against its source's median, since sources have their own scales."""
    weights = np.empty(len(knowledge), np.float32)
    sources, given = knowledge.labels("source")[0], knowledge.column("weight")
    opposite = knowledge.mask("relation", of_kind(Kind.OPPOSITE))
    for source in np.flatnonzero(np.bincount(sources)):
        own = sources == source
        relative = given[own] / np.median(given[own])
        weights[own] = np.minimum(relative, np.sqrt(relative.clip(max=4))).clip(0.05)
        # A sense with many opposites has loose ones, such as arm and leg in ConceptNet.
        heads, tails = (knowledge.column(end)[own & opposite] for end in ("head", "tail"))
        rivals = np.bincount(heads)[heads] * np.bincount(tails)[tails]
        weights[own & opposite] /= rivals**settings.antonym_damping
    return weights


class _Edges:
    """The edges between words, weighed by their senses' priors and by their own weights."""

    def __init__(self, nodes: Nodes, settings: Layer3Settings, switched_off: set[str]) -> None:
        self._nodes, self._settings = nodes, settings
        knowledge = nodes.graph.knowledge
        self._codes, self._relations = knowledge.labels("relation")
        self._weights = _relative_weights(knowledge, settings)
        self._repeats = knowledge.repeats()
        used = [name for name in self._relations if name not in switched_off]
        self.factors = {name: settings.weight_of(name) for name in used}

    def weighed(self, factors: Mapping[str, float], *, reverse: bool = False) -> Links:
        """The edges of these relations, each times its factor."""
        graph, settings = self._nodes.graph, self._settings
        factor = np.array([factors.get(name, 0) for name in self._relations], np.float32)
        chosen = np.flatnonzero(factor[self._codes])
        ends = ("tail", "head") if reverse else ("head", "tail")
        heads, tails = (graph.knowledge.column(end)[chosen] for end in ends)
        commonness = graph.knowledge.column("prior")[heads] ** settings.sense_prior
        weights = factor[self._codes[chosen]] * self._weights[chosen] * commonness
        # What a second source repeats is no further evidence, but it counts if it weighs more.
        first, repeated = (
            links(graph.rows[heads], graph.rows[tails], weights * mask[chosen], graph.size)
            for mask in (~self._repeats, self._repeats)
        )
        return first.maximum(repeated) if repeated.nnz else first

    def of_kind(self, *kinds: Kind) -> Links:
        """Relations that do not attract count as 1 here."""
        names = set(of_kind(*kinds)) & self.factors.keys()
        return self.weighed({name: self.factors[name] or 1 for name in names})

    def attracting(self) -> Links:
        """A one-way edge also attracts its tail."""
        one_way = {n: factor for n, factor in self.factors.items() if not RELATIONS[n].symmetric}
        reverse = self.weighed(one_way, reverse=True)
        return self.weighed(self.factors) + self._settings.reverse * reverse


def _affix_opposites(nodes: Nodes) -> Links:
    words, find = nodes.vocabulary.words, nodes.vocabulary.find
    pairs = [
        (row, other)
        for row in np.flatnonzero(nodes.is_keyword).tolist()
        for word in nodes.graph.language.negated_words(words[row].lower())
        if (other := find(word)) is not None and nodes.is_keyword[other]
    ]
    heads, tails = np.array(pairs, np.int32).reshape(-1, 2).T
    found = links(heads, tails, 1, len(nodes))
    return (found + found.T > 0).astype(np.float32)


def _indirect_opposites(direct: Links, near: Links) -> Links:
    """A word opposes the antonyms of the words `near` it, and the words near those."""
    near = strongest(near, _MOST_LINKS)
    near = scaled(near, np.maximum(1, near.sum(axis=1)) ** -0.5)
    once = near @ strongest(direct, _MOST_INHERITED)
    twice = once @ strongest(near.T, _MOST_INHERITED)
    return strongest(once + once.T + twice, _MOST_LINKS)


def gather_evidence(nodes: Nodes, settings: Layer3Settings, switched_off: set[str]) -> Evidence:
    """The constraints of every relation but those `switched_off`, of definitions and of affixes."""
    edges = _Edges(nodes, settings, switched_off)
    linked, alike = edges.attracting(), edges.of_kind(Kind.SAME, Kind.SIMILAR)

    priors = nodes.graph.knowledge.column("prior")
    affirmed, denied = definition_links(nodes, priors**settings.sense_prior)
    affirmed = strongest(affirmed, _MOST_LINKS)
    defining = strongest(shared(affirmed.T), _MOST_LINKS)
    defined = settings.definitions * affirmed + settings.defining * defining

    affixes = settings.affixes * without(_affix_opposites(nodes), alike)
    direct = edges.of_kind(Kind.OPPOSITE).maximum(affixes)
    direct += settings.denials * without(denied + denied.T, alike)
    indirect = without(_indirect_opposites(direct, alike + edges.of_kind(Kind.DERIVED)), alike)

    opposed = direct > settings.denials
    repel = direct + settings.indirect * indirect
    return Evidence(without(linked + defined, opposed), without(linked, opposed), repel)
