"""Post-specialisation: give every corpus word its vector, from the mapper and its relatives."""

from collections import defaultdict

import numpy as np

from kbvec.layers.three.fit import Fitted
from kbvec.layers.three.links import Links, links
from kbvec.layers.three.mapper import Mapper
from kbvec.layers.three.nodes import Nodes
from kbvec.layers.three.settings import Layer3Settings
from kbvec.progress import Progress
from kbvec.vectors.algebra import blocks, dots, scaled, unit

# Words whose spelling relates them are taken for relatives only above this cosine.
_LEAST_COSINE = 0.2
_LARGEST_FAMILY = 30
_SMOOTHING = 0.3


def _confirmed(aligned: np.ndarray, pairs: list[tuple[int, int]]) -> Links:
    """Links between rows that spelling relates, as far as their cosine bears that out."""
    heads, tails = np.array(pairs, np.int32).reshape(-1, 2).T
    cosines = np.empty(len(pairs), np.float32)
    for block in blocks(len(pairs)):
        cosines[block] = dots(aligned[heads[block]], aligned[tails[block]])
    return links(heads, tails, (cosines - _LEAST_COSINE) / (1 - _LEAST_COSINE), len(aligned))


def lemma_links(nodes: Nodes, aligned: np.ndarray) -> Links:
    """From each inflection that the corpus has to its lemma, if it has that too."""
    rows = nodes.vocabulary.find_all(nodes.forms).tolist()
    pairs = zip(rows, (form.lemma for form in nodes.forms.values()), strict=True)
    return _confirmed(
        aligned, [pair for pair in pairs if max(pair) < nodes.corpus_size and pair[0] >= 0]
    )


def family_links(nodes: Nodes, aligned: np.ndarray, linked: np.ndarray) -> Links:
    """From each word to the `linked` words with its stem."""
    stem, words = nodes.graph.language.stem, nodes.vocabulary.words[: nodes.corpus_size]
    stems = [stem(word.lower()) if word.isalpha() else word for word in words]
    families = defaultdict(list)
    for row in linked.tolist():
        families[stems[row]].append(row)
    pairs = [
        (row, relative)
        for row, shared in enumerate(stems)
        for relative in families.get(shared, [])[:_LARGEST_FAMILY]
    ]
    found = _confirmed(aligned, pairs)
    return scaled(found, 1 / (_SMOOTHING + found.sum(axis=1)))


def propagate(
    vectors: np.ndarray,
    nodes: Nodes,
    fitted: Fitted,
    mapper: Mapper,
    lemmas: Links,
    settings: Layer3Settings,
    progress: Progress,
) -> None:
    """Overwrite each aligned row of `vectors` with its word's unit vector in layer III."""
    if not len(fitted.rows):
        return
    others = np.setdiff1d(np.arange(len(vectors)), fitted.rows)
    families = family_links(nodes, vectors, fitted.rows)
    relatives = settings.lemma * lemmas + settings.family * families
    _place_unlinked(vectors, others, relatives[:, fitted.rows], fitted, mapper, progress)
    _smooth_linked(vectors, families[:, fitted.rows], fitted, mapper, settings)


def _place_unlinked(
    vectors: np.ndarray,
    others: np.ndarray,
    relatives: Links,
    fitted: Fitted,
    mapper: Mapper,
    progress: Progress,
) -> None:
    """The mapper's result plus the relatives' places; where it is not trusted, their moves."""
    distrust = 1 - mapper.trust
    moves = fitted.vectors - distrust * vectors[fitted.rows]
    # Moves must not add up to more than one whole.
    relatives = scaled(relatives, 1 / (mapper.trust + distrust * relatives.sum(axis=1).clip(1)))
    for block in blocks(len(others)):
        rows = others[block]
        vectors[rows] = unit(mapper.specialize(vectors[rows]) + relatives[rows] @ moves)
        progress("Layer III: mapping", int(block[-1]) + 1, len(others))


def _smooth_linked(
    vectors: np.ndarray, families: Links, fitted: Fitted, mapper: Mapper, settings: Layer3Settings
) -> None:
    """A fitted word takes a little from the network and its family, which saw other constraints."""
    for block in blocks(len(fitted.rows)):
        rows = fitted.rows[block]
        mapped = settings.linked_network * mapper.network(vectors[rows])
        related = settings.linked_family * (families[rows] @ fitted.vectors)
        vectors[rows] = unit(fitted.vectors[block] + mapper.trust * (mapped + related))
