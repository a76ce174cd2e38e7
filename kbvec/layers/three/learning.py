"""Learn layer III's correction: fit the linked words, map the others, and add the missing."""

from dataclasses import replace

import numpy as np

from kbvec.knowledge.graph import Graph
from kbvec.layers.blend import BlendedVectors
from kbvec.layers.correction import Correction
from kbvec.layers.three.additions import make_additions
from kbvec.layers.three.carrying import carry_over, confirmed
from kbvec.layers.three.evidence import gather_evidence
from kbvec.layers.three.fitting import fit
from kbvec.layers.three.forms import Form, word_forms
from kbvec.layers.three.links import Links
from kbvec.layers.three.nodes import gather_nodes
from kbvec.progress import Progress, silent
from kbvec.vectors.algebra import blocks, centred_unit, dots, unit
from kbvec.vectors.store import Vectors

# The strongest directions mostly carry frequency, so each is scaled by its variance to this power.
WHITENING = -0.15
# How much a lemma takes from its inflections, which saw other contexts.
POOLING = 0.7


def _evened(base: Vectors, layer1: Vectors) -> np.ndarray:
    """`base` partly whitened, and turned onto `layer1` so that δ moves words and not the space."""
    vectors = centred_unit(base.matrix)
    count, dim = vectors.shape
    variances, axes = np.linalg.eigh(vectors.T @ vectors * (dim / count))
    whitening = (axes * (variances.clip(0) + 0.01 + 10 * dim / count) ** WHITENING) @ axes.T
    left, _, right = np.linalg.svd(whitening @ (vectors.T @ layer1.matrix))
    for block in blocks(count):
        vectors[block] = unit(vectors[block] @ (whitening @ left @ right))
    return vectors


def _lemma_links(base: Vectors, vectors: np.ndarray, forms: dict[str, Form]) -> Links:
    """From each inflection that the corpus has to its lemma, if it has that too."""
    pairs = [
        (row, form.lemma)
        for word, form in forms.items()
        if form.lemma < len(base) and (row := base.vocabulary.find(word)) is not None
    ]
    return confirmed(vectors, np.array(pairs, np.int32).reshape(-1, 2))


def learn_correction(
    base: Vectors,
    layer2: BlendedVectors,
    graph: Graph,
    relations: tuple[str, ...],
    seed: int,
    progress: Progress = silent,
) -> Correction:
    """The shift that takes each of `layer2`'s vectors, at its weights, to layer III's direction."""
    progress("Layer III: weighing links", 0, 1)
    nodes = gather_nodes(graph, base.vocabulary)
    forms = word_forms(nodes)
    evidence = gather_evidence(
        nodes, forms, set(graph.knowledge.default_relations) - set(relations)
    )
    vectors = _evened(base, layer2.blend.layer1)
    lemmas = _lemma_links(base, vectors, forms)
    inflected = np.unique(lemmas.indices)
    vectors[inflected] = unit(vectors[inflected] + POOLING * (lemmas[:, inflected].T @ vectors))
    progress("Layer III: weighing links", 1, 1)
    linked, fitted = fit(vectors, layer2.blend.layer1, evidence, progress)
    weight = (evidence.pull + evidence.push).sum(axis=1)[linked]
    carry_over(vectors, base.words, linked, fitted, weight, lemmas, seed, progress)
    for block in blocks(len(base)):
        before = layer2.rows(block)
        vectors[block] = vectors[block] * np.sqrt(dots(before, before))[:, None] - before
    shift = Vectors(base.vocabulary, vectors)
    corrected = BlendedVectors(replace(layer2.blend, shift=shift), layer2.weights)
    additions = make_additions(nodes, evidence, forms, corrected)
    return Correction(shift, additions, layer2.weights, relations)
