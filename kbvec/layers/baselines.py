"""Two published methods, each a function from vectors and a knowledge base to vectors."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.graph import Graph
from kbvec.vectors.algebra import blocks, divide, dots, unit
from kbvec.vectors.search import nearby
from kbvec.vectors.store import Vectors

Method = Callable[[Vectors, KnowledgeBase], Vectors]

_PRESERVED_NEIGHBORS = 20


def retrofit(vectors: Vectors, knowledge: KnowledgeBase, *, iterations: int = 10) -> Vectors:
    """Retrofitting (Faruqui et al. 2015), with their α = 1 and β = 1 / degree.

    Word by word, a vector becomes the mean of its unit-length original and of its related
    words' current mean.

    Args:
        vectors: The vectors to start from.
        knowledge: Its default relations say which words are related.
        iterations: Passes over the words.

    >>> vectors = kbvec.Vectors(["hot", "warm", "cold"], [[1, 0], [0, 1], [0.8, 0.6]])
    >>> alike = kbvec.KnowledgeBase.from_edges(["hot"], ["warm"], "synonym")
    >>> kbvec.retrofit(vectors, alike).similarity("hot", "warm") > 0.5
    True
    """
    related = Graph.match(knowledge, vectors.vocabulary).related().all
    return retrofit_lexicon(vectors, related, iterations)


def retrofit_lexicon(vectors: Vectors, related: sparse.csr_array, iterations: int) -> Vectors:
    """`retrofit`, given each row's related rows as a words × words matrix."""
    from kbvec.layers.kernels import retrofit_rows

    original, scales = vectors.matrix, divide(1.0, vectors.lengths)
    result = original * scales[:, None]
    retrofit_rows(result, original, scales, related.indptr, related.indices, iterations)
    return Vectors(vectors.vocabulary, result, name="retrofitting")


def counter_fit(
    vectors: Vectors,
    knowledge: KnowledgeBase,
    *,
    epochs: int = 20,
    radius: float = 0.2,
    rate: float = 0.05,
) -> Vectors:
    """Counter-fitting (Mrkšić et al. 2016), with their margins and equal weights for its terms.

    With distance 1 - cosine, it pushes antonyms to distance 1 and pulls synonyms (here the strong
    pairs) to 0. A word steps along the mean of its terms' gradients.

    Args:
        vectors: The vectors to start from.
        knowledge: The synonyms and antonyms.
        epochs: The number of steps.
        radius: A word is kept near the nearest 20 words within this distance, antonyms aside.
        rate: The size of a step.

    >>> vectors = kbvec.Vectors(["hot", "warm", "cold"], [[1, 0], [0, 1], [0.8, 0.6]])
    >>> opposed = kbvec.KnowledgeBase.from_edges(["hot"], ["cold"], "antonym")
    >>> kbvec.counter_fit(vectors, opposed).similarity("hot", "cold") < 0.5
    True
    """
    graph = Graph.match(knowledge, vectors.vocabulary)
    antonyms, strong = graph.opposites, graph.related().strong
    synonyms = strong - strong.multiply(antonyms)
    result = unit(vectors.matrix)
    constrained = np.flatnonzero(np.diff((synonyms + antonyms).indptr))
    rows, cosines = nearby(result[constrained], result, _PRESERVED_NEIGHBORS + 1)
    own, place = np.nonzero((cosines >= 1 - radius) & (rows != constrained[:, None]))
    ends = constrained[own], rows[own, place]
    close = sparse.csr_array((cosines[own, place], ends), shape=synonyms.shape)
    close = close.maximum(close.T)
    preserved = close - close.multiply(antonyms)
    # Each term has its pairs with the cosine to reach, and its direction.
    terms = [(synonyms, 1), (preserved, 1), (antonyms * 0, -1)]
    heads, tails, goals = map(np.concatenate, zip(*(_entries(m) for m, _ in terms), strict=True))
    signs = np.concatenate([np.full(matrix.nnz, sign, np.float32) for matrix, sign in terms])
    moving, places = np.unique([heads, tails], return_inverse=True)
    heads, tails = places.reshape(2, -1)
    current = result[moving]
    for _ in range(epochs if len(heads) else 0):
        now = np.concatenate(
            [dots(current[heads[b]], current[tails[b]]) for b in blocks(len(heads), 512)]
        )
        active = signs * (goals - now) > 0
        shape = len(moving), len(moving)
        pairs = sparse.csr_array((signs[active], (heads[active], tails[active])), shape=shape)
        step = pairs @ current
        step -= current * dots(step, current)[:, None]
        sizes = divide(rate, np.bincount(heads[active], minlength=len(moving)).astype(np.float32))
        current = unit(current + sizes[:, None] * step)
    result[moving] = current
    return Vectors(vectors.vocabulary, result, name="counter-fitting")


def _entries(matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    listed = matrix.tocoo()
    return listed.row, listed.col, listed.data


BASELINES: dict[str, Method] = {"retrofitting": retrofit, "counter-fitting": counter_fit}
