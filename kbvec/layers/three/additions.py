"""Vectors for words that the corpus lacks, each a weighted mean of words that it has."""

import numpy as np
from scipy import sparse

from kbvec.knowledge.english import phrase_words
from kbvec.knowledge.relations import Kind, of_kind
from kbvec.layers.correction import Additions, Origin
from kbvec.layers.three.evidence import Evidence
from kbvec.layers.three.forms import Form
from kbvec.layers.three.links import Links, links, strongest
from kbvec.layers.three.nodes import Nodes
from kbvec.layers.three.separation import random_directions, separate
from kbvec.vectors.algebra import divide, scaled
from kbvec.vectors.store import Vectors
from kbvec.vectors.vocabulary import fold, is_acronym

MOST_WORDS = 8
PHRASE = 0.3
_HOPS = 3
# A keyword with no corpus word beside it needs this chance that a short walk reaches one.
_REACH = 0.3
_LEVELS = 15


def _phrase_links(nodes: Nodes) -> Links:
    """From each unseen phrase whose words the corpus has all of, to those words."""
    found: list[tuple[int, int, float]] = []
    for row in range(nodes.known, len(nodes)):
        parts = [nodes.vocabulary.find(w) for w in phrase_words(nodes.vocabulary.words[row])]
        seen = [part for part in parts if part is not None and part < nodes.known]
        if len(seen) == len(parts):
            found += [(row, part, PHRASE / len(seen)) for part in seen]
    heads, tails, weights = np.array(found).reshape(-1, 3).T
    return links(heads, tails, weights, len(nodes))


def _keyword_mixes(nodes: Nodes, evidence: Evidence) -> tuple[Links, np.ndarray]:
    """Where a walk from each unseen keyword first meets the corpus, and whether by edges."""
    known, phrases = nodes.known, _phrase_links(nodes)
    steps = (evidence.pull + phrases)[known:]
    steps = scaled(steps, divide(1.0, steps.sum(axis=1)))
    direct, onward = steps[:, :known], strongest(steps[:, known:], 2 * MOST_WORDS)
    mix = direct
    for _ in range(_HOPS - 1):
        mix = direct + onward @ strongest(mix, MOST_WORDS)
    by_edges = (evidence.edges[known:, :known].sum(axis=1) > 0) | (mix.sum(axis=1) >= _REACH)
    kept = by_edges | (phrases[known:].sum(axis=1) > 0)
    has_edges = evidence.edges[known:].sum(axis=1) > 0
    return scaled(strongest(mix, MOST_WORDS), kept), by_edges & has_edges


def make_additions(
    nodes: Nodes, evidence: Evidence, forms: dict[str, Form], corpus: Vectors
) -> Additions:
    """Unseen keywords and phrases, and then the inflections and spellings of every word.

    `corpus` has the known words' layer III vectors.
    """
    known, words = nodes.known, nodes.vocabulary.words
    unseen, by_edges = _keyword_mixes(nodes, evidence)
    # Coarse shares store in a fraction of the space, and drop the words that hardly count.
    unseen = scaled(unseen, divide(_LEVELS, unseen.max(axis=1).toarray().ravel())).rint()
    unseen.eliminate_zeros()
    mixes = sparse.vstack([sparse.eye_array(known, format="csr"), unseen], format="csr")
    placed = np.diff(mixes.indptr) > 0
    added = {
        words[row]: (row, Origin.KEYWORD if by_edges[row - known] else Origin.PHRASE)
        for row in range(known, len(nodes))
        if placed[row]
    }
    # A keyword keeps its own meaning, unless all that is known of it is that it is a form.
    knowledge = nodes.knowledge
    meaningful = ~knowledge.mask("definition", [""])
    meaningful[knowledge.column("head")[~knowledge.mask("relation", of_kind(Kind.FORM))]] = True
    meaningful[knowledge.column("tail")] = True
    rows = np.unique(nodes.of_sense[meaningful & (nodes.of_sense >= known)])
    spelled = {fold(words[row]) for row in rows[placed[rows]] if not is_acronym(words[row])}
    for word, (lemma, origin) in forms.items():
        row = nodes.vocabulary.find(word)
        if placed[lemma] and word not in spelled and (row is None or row >= known):
            added[word] = lemma, origin
    order = sorted(added)
    rows = np.array([added[word][0] for word in order], np.int64)
    directions = random_directions(corpus.dim)
    offsets = separate(nodes, scaled(unseen, divide(1.0, unseen.sum(axis=1))), corpus, directions)
    offsets = sparse.vstack([Links((known, offsets.shape[1]), dtype=np.float32), offsets], "csr")
    origins = [added[word][1].value for word in order]
    return Additions(order, origins, mixes[rows].astype(np.uint8), offsets[rows], directions)
