"""Place each unseen term at a weighted mean of corpus words, and each form at its lemma."""

import numpy as np
from scipy import sparse

from kbvec.knowledge.relations import Kind, of_kind
from kbvec.layers.added import AddedWords, Origin
from kbvec.layers.three.evidence import Evidence
from kbvec.layers.three.links import Links, links, strongest
from kbvec.layers.three.nodes import Nodes
from kbvec.layers.three.settings import Layer3Settings
from kbvec.layers.three.unseen.separation import random_directions, separate
from kbvec.vectors.algebra import divide, row_shares, scaled
from kbvec.vectors.store import Vectors
from kbvec.vectors.vocabulary import fold, is_acronym

_MOST_WORDS, _HOPS = 8, 3
# A term with no corpus word beside it needs this chance that a short walk reaches one.
_LEAST_REACH = 0.3
# Coarse shares store in a fraction of the space, and drop the words that hardly count.
_LEVELS = 15


def _phrase_links(nodes: Nodes) -> Links:
    """From each unseen phrase whose words the corpus has all of, to those words."""
    found: list[tuple[int, int, float]] = []
    for row in range(nodes.corpus_size, len(nodes)):
        words = nodes.graph.language.phrase_words(nodes.vocabulary.words[row])
        parts = [nodes.vocabulary.find(word) for word in words]
        seen = [part for part in parts if part is not None and part < nodes.corpus_size]
        if len(seen) == len(parts):
            found += [(row, part, 1 / len(seen)) for part in seen]
    heads, tails, weights = np.array(found).reshape(-1, 3).T
    return links(heads, tails, weights, len(nodes))


def _means(nodes: Nodes, evidence: Evidence, phrase_weight: float) -> tuple[Links, np.ndarray]:
    """Where a random walk from each unseen term first meets the corpus, and whether by edges."""
    unseen, corpus = slice(nodes.corpus_size, None), slice(nodes.corpus_size)
    phrases = (phrase_weight * _phrase_links(nodes))[unseen]
    steps = row_shares(evidence.attract[unseen] + phrases)
    direct, onward = steps[:, corpus], strongest(steps[:, unseen], 2 * _MOST_WORDS)
    reached = direct
    for _ in range(_HOPS - 1):
        reached = direct + onward @ strongest(reached, _MOST_WORDS)

    edges = evidence.edges[unseen]
    is_reached = (edges[:, corpus].sum(axis=1) > 0) | (reached.sum(axis=1) >= _LEAST_REACH)
    is_placed = is_reached | (phrases.sum(axis=1) > 0)
    means = scaled(strongest(reached, _MOST_WORDS), is_placed)
    means = scaled(means, divide(_LEVELS, means.max(axis=1).toarray().ravel())).rint()
    means.eliminate_zeros()
    return means, is_reached & (edges.sum(axis=1) > 0)


def _terms_in_their_own_right(nodes: Nodes, is_placed: np.ndarray) -> set[str]:
    """The unseen terms of which more is known than that they are some word's form."""
    knowledge, rows = nodes.graph.knowledge, nodes.graph.rows
    meaningful = ~knowledge.mask("definition", [""])
    meaningful[knowledge.column("head")[~knowledge.mask("relation", of_kind(Kind.FORM))]] = True
    meaningful[knowledge.column("tail")] = True
    unseen = np.unique(rows[meaningful & (rows >= nodes.corpus_size)])
    words = (nodes.vocabulary.words[row] for row in unseen[is_placed[unseen]])
    return {fold(word) for word in words if not is_acronym(word)}


def place_unseen(
    nodes: Nodes, evidence: Evidence, corpus: Vectors, settings: Layer3Settings
) -> AddedWords:
    """Unseen terms, and then the forms of every word. `corpus` has layer III's other vectors."""
    size = nodes.corpus_size
    means, by_edges = _means(nodes, evidence, settings.phrase)
    directions = random_directions(corpus.dim)
    offsets = separate(nodes, row_shares(means), corpus, directions, settings.offset)
    # With rows for the corpus words too, a form can take its lemma's row, whichever kind that is.
    means = sparse.vstack([sparse.eye_array(size, format="csr"), means], format="csr")
    offsets = sparse.vstack([Links((size, offsets.shape[1]), dtype=np.float32), offsets], "csr")
    is_placed = np.diff(means.indptr) > 0

    added: dict[str, tuple[int, Origin]] = {}
    for at in np.flatnonzero(is_placed[size:]).tolist():
        origin = Origin.KEYWORD if by_edges[at] else Origin.PHRASE
        added[nodes.vocabulary.words[size + at]] = size + at, origin
    terms = _terms_in_their_own_right(nodes, is_placed)
    for word, form in nodes.forms.items():
        row = nodes.vocabulary.find(word)
        if is_placed[form.lemma] and word not in terms and (row is None or row >= size):
            added[word] = form

    words = sorted(added)
    rows = np.array([added[word][0] for word in words], np.int64)
    origins = [added[word][1].value for word in words]
    return AddedWords(words, origins, means[rows].astype(np.uint8), offsets[rows], directions)
