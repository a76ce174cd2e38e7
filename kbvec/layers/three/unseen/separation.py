"""Tell apart the unseen terms that the same words place: siblings, and antonyms."""

import zlib
from collections import defaultdict

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from kbvec.knowledge.graph import Graph
from kbvec.knowledge.relations import Kind, of_kind
from kbvec.layers.added import weighted_sums
from kbvec.layers.three.links import Links, strongest, without
from kbvec.layers.three.nodes import Nodes
from kbvec.vectors.algebra import blocks, divide, dots, scaled, unit
from kbvec.vectors.store import Vectors

# A term with a synonym in the corpus is known to belong there, and hardly leaves it.
_SYNONYM_OFFSET = 0.1
_DIRECTIONS, _DIRECTIONS_EACH = 256, 4
_MOST_ANTONYMS, _ROUNDS = 4, 3
_FAINT_SHARE = 0.25


def random_directions(dim: int) -> np.ndarray:
    """Unit rows, of which a few added up give each concept a direction of its own."""
    return unit(np.random.default_rng(0).standard_normal((_DIRECTIONS, dim), np.float32))


def separate(
    nodes: Nodes, means: Links, corpus: Vectors, directions: np.ndarray, offset: float
) -> Links:
    """What to add to each unseen term's row of `means`, as shares of `corpus` and `directions`.

    A concept's own direction is `offset` times as long as its mean.
    """
    corpus_size = nodes.corpus_size
    if len(nodes) == corpus_size:
        return Links((0, corpus_size + len(directions)), dtype=np.float32)
    graph = nodes.graph
    same = graph.adjacency(of_kind(Kind.SAME))
    same = same.maximum(same.T)
    concepts = connected_components(without(same, graph.opposites)[corpus_size:, corpus_size:])[1]
    has_synonym = np.bincount(concepts, same[corpus_size:, :corpus_size].sum(axis=1))[concepts] > 0
    sizes = np.where(has_synonym, min(offset, _SYNONYM_OFFSET), offset) * _has_twin(
        means, concepts, has_synonym
    )
    twins = np.flatnonzero(sizes)
    for block in blocks(len(twins)):
        sizes[twins[block]] *= np.linalg.norm(corpus.mixed(means[twins[block]]), axis=1)
    own = scaled(_codes(nodes.vocabulary.words[corpus_size:], concepts), sizes)
    placed = sparse.hstack([means, own], format="csr")
    antonyms = _antonyms(graph, corpus_size, concepts, np.diff(means.indptr) > 0)
    for _ in range(_ROUNDS if antonyms.nnz else 0):
        placed = placed - _overlap(placed, antonyms, corpus, directions)
    offsets = placed - sparse.hstack([means, Links(own.shape)], format="csr")
    offsets.eliminate_zeros()
    return Links(offsets, dtype=np.float32)


def _has_twin(means: Links, concepts: np.ndarray, has_synonym: np.ndarray) -> np.ndarray:
    """Whether the words that place a term's concept also place another, or are one non-synonym."""
    heaviest = np.repeat(means.max(axis=1).toarray().ravel(), np.diff(means.indptr))
    main = np.where(means.data >= _FAINT_SHARE * heaviest, means.indices, -1).tolist()
    placing = defaultdict(set)
    for row, concept in enumerate(concepts.tolist()):
        placing[frozenset(main[means.indptr[row] : means.indptr[row + 1]]) - {-1}].add(concept)
    with_synonym = set(concepts[has_synonym].tolist())
    twins: set[int] = set()
    for words, placed in placing.items():
        if words and len(placed) > 1:
            twins |= placed
        elif len(words) == 1:
            twins |= placed - with_synonym
    return np.isin(concepts, list(twins)) & (np.diff(means.indptr) > 0)


def _codes(words: list[str], concepts: np.ndarray) -> Links:
    """For each term, signed shares of a few directions, drawn by its concept's first spelling."""
    firsts = np.unique(concepts, return_index=True)[1]
    names = [words[row].encode(errors="replace") for row in firsts.tolist()]
    drawn = np.array([zlib.crc32(name) for name in names], "<u4").view(np.uint8)
    columns = drawn.reshape(-1, _DIRECTIONS_EACH)[concepts].ravel()
    signs = np.resize([0.5, -0.5], len(columns)).astype(np.float32)
    rows = np.repeat(np.arange(len(words)), _DIRECTIONS_EACH)
    return Links((signs, (rows, columns)), shape=(len(words), _DIRECTIONS))


def _antonyms(graph: Graph, corpus_size: int, concepts: np.ndarray, is_placed: np.ndarray) -> Links:
    """From each unseen term to a few of its own antonyms, and then of its unseen synonyms'."""
    own = scaled(graph.opposites[corpus_size:], is_placed)
    members = Links((np.ones(len(concepts), np.float32), (concepts, np.arange(len(concepts)))))
    shared = members.T @ strongest((members @ own > 0).astype(np.float32), _MOST_ANTONYMS)
    has_vector = np.concatenate([np.ones(corpus_size), is_placed])
    return strongest(scaled((own + shared).multiply(has_vector), is_placed), _MOST_ANTONYMS)


def _overlap(placed: Links, antonyms: Links, corpus: Vectors, directions: np.ndarray) -> Links:
    """The part of each term's vector without which it is at right angles to its antonyms.

    Two unseen antonyms both move, so each takes a smaller step.
    """
    corpus_size = len(corpus)
    everyone = sparse.vstack([sparse.eye_array(corpus_size, placed.shape[1]), placed], format="csr")
    terms, others = antonyms.nonzero()
    steps = np.empty(len(terms), np.float32)
    for block in blocks(len(terms)):
        own = weighted_sums(placed[terms[block]], corpus, directions)
        other = weighted_sums(everyone[others[block]], corpus, directions)
        cosines = dots(unit(own), unit(other)).clip(0, 0.999)
        halves = cosines / (1 + np.sqrt(1 - cosines**2))
        ratios = np.sqrt(divide(dots(own, own), dots(other, other)))
        steps[block] = np.where(others[block] < corpus_size, cosines, halves) * ratios
    steps /= np.bincount(terms, steps > 0).clip(1)[terms]
    return Links((steps, (terms, others)), shape=antonyms.shape) @ everyone
