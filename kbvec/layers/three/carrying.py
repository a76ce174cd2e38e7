"""Carry the enhancement over to the corpus words that have no links."""

from collections import defaultdict

import numpy as np

from kbvec.knowledge.morphology import stem
from kbvec.layers.three.links import Links, links
from kbvec.layers.three.network import train_network
from kbvec.progress import Progress
from kbvec.vectors.algebra import blocks, dots, scaled, unit
from kbvec.vectors.search import nearby

# Beside the network's 1: the weights of a word's linked neighbours, family and lemma.
NEIGHBORS, FAMILY, LEMMA = 0.45, 2.0, 4.0
# Beside a linked word's own fit: the weights of the network and of its family.
LINKED_NETWORK, LINKED_FAMILY = 0.15, 0.25
NEIGHBOR_COUNT, SHARPNESS = 12, 12.0
# A neighbour at this cosine counts as much as having none, and a relative below it is not one.
NEAR, RELATIVE = 0.3, 0.2
# With fewer linked words than this, the map knows too little of the space to be trusted in full.
ENOUGH_WORDS = 10_000
_LARGEST_FAMILY = 30


def _neighbor_links(start: np.ndarray, linked: np.ndarray, others: np.ndarray) -> Links:
    rows, cosines = nearby(start[others], start[linked], NEIGHBOR_COUNT)
    weights = np.exp(SHARPNESS * (cosines - NEAR))
    weights /= 1 + weights.sum(axis=1, keepdims=True)
    return links(
        np.repeat(others, rows.shape[1]), linked[rows].ravel(), weights.ravel(), len(start)
    )


def _family_links(start: np.ndarray, words: list[str], linked: np.ndarray) -> Links:
    """From each word to the linked words with its stem, as far as their vectors bear that out."""
    stems = [stem(word.lower()) if word.isalpha() else word for word in words]
    families = defaultdict(list)
    for row in linked.tolist():
        families[stems[row]].append(row)
    pairs = [
        (row, relative)
        for row, shared in enumerate(stems)
        for relative in families.get(shared, [])[:_LARGEST_FAMILY]
    ]
    found = confirmed(start, np.array(pairs, np.int32).reshape(-1, 2))
    return scaled(found, 1 / (0.3 + found.sum(axis=1)))


def confirmed(start: np.ndarray, pairs: np.ndarray) -> Links:
    """Links for pairs of rows (k × 2) whose spelling relates them, weighed by their cosine."""
    cosines = [dots(*start[pairs[block].T]) for block in blocks(len(pairs))]
    excess = np.concatenate([np.empty(0, np.float32), *cosines]) - RELATIVE
    return links(pairs[:, 0], pairs[:, 1], excess / (1 - RELATIVE), len(start))


def carry_over(
    vectors: np.ndarray,
    words: list[str],
    linked: np.ndarray,
    fitted: np.ndarray,
    evidence: np.ndarray,
    lemmas: Links,
    seed: int,
    progress: Progress,
) -> None:
    """Overwrite the unit starting `vectors` with the `fitted` ones at `linked`, and map the rest.

    `evidence` is how much is known of each linked word; `lemmas` links inflections to lemmas.
    """
    if not len(linked):
        return
    others = np.setdiff1d(np.arange(len(vectors)), linked)
    trust = min(1.0, len(linked) / ENOUGH_WORDS)
    network = train_network(vectors[linked], fitted, np.sqrt(evidence, dtype=float), seed, progress)
    families = _family_links(vectors, words, linked)[:, linked]
    neighbors = _neighbor_links(vectors, linked, others)
    guides = (NEIGHBORS * neighbors + LEMMA * lemmas)[:, linked] + FAMILY * families
    guides = scaled(guides, 1 / (trust + (1 - trust) * np.maximum(1, guides.sum(axis=1))))
    # Where the map is not trusted, a word takes its guides' movement and not their place.
    targets = fitted - (1 - trust) * vectors[linked]
    for block in blocks(len(others)):
        rows = others[block]
        mapped = trust * network(vectors[rows]) + (1 - trust) * vectors[rows]
        vectors[rows] = unit(mapped + guides[rows] @ targets)
        progress("Layer III: mapping", int(block[-1]) + 1, len(others))
    for block in blocks(len(linked)):
        rows = linked[block]
        hints = LINKED_NETWORK * network(vectors[rows]) + LINKED_FAMILY * (families[rows] @ fitted)
        vectors[rows] = unit(fitted[block] + trust * hints)
