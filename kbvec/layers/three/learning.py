"""Learn layer III: weigh the evidence, fit the linked words, map the others, add the unseen."""

from dataclasses import replace

import numpy as np

from kbvec.knowledge.graph import Graph
from kbvec.layers.blended import BlendedVectors
from kbvec.layers.three.evidence import gather_evidence
from kbvec.layers.three.fit import fit
from kbvec.layers.three.layer import Layer3
from kbvec.layers.three.mapper import Mapper
from kbvec.layers.three.nodes import gather_nodes
from kbvec.layers.three.propagation import lemma_links, propagate
from kbvec.layers.three.settings import Layer3Settings
from kbvec.layers.three.unseen.placing import place_unseen
from kbvec.progress import Progress, silent
from kbvec.vectors.algebra import blocks, unit
from kbvec.vectors.store import Vectors


def learn_layer3(
    base: Vectors,
    layer2: BlendedVectors,
    graph: Graph,
    relations: tuple[str, ...],
    settings: Layer3Settings,
    seed: int,
    progress: Progress = silent,
) -> Layer3:
    """The correction that turns each of `layer2`'s vectors to layer III's direction."""
    progress("Layer III: weighing links", 0, 1)
    nodes = gather_nodes(graph, base.vocabulary)
    switched_off = set(graph.knowledge.default_relations) - set(relations)
    evidence = gather_evidence(nodes, settings, switched_off)
    progress("Layer III: weighing links", 1, 1)

    # One matrix is changed in place throughout, since it may take gigabytes.
    layer1 = layer2.blend.layer1
    mapper = Mapper.aligning(base.matrix, layer1.matrix, settings)
    vectors = np.empty_like(base.matrix)
    for block in blocks(len(base)):
        vectors[block] = mapper.align(base.rows(block))
    lemmas = lemma_links(nodes, vectors)
    inflected = np.unique(lemmas.indices)
    vectors[inflected] = unit(
        vectors[inflected] + settings.pooling * (lemmas[:, inflected].T @ vectors)
    )

    fitted = fit(vectors, layer1, evidence, settings, progress)
    chances = np.sqrt(evidence.totals[fitted.rows], dtype=float)
    mapper = mapper.trained(vectors[fitted.rows], fitted.vectors, chances, settings, seed, progress)
    propagate(vectors, nodes, fitted, mapper, lemmas, settings, progress)

    for block in blocks(len(base)):
        before = layer2.rows(block)
        vectors[block] = vectors[block] * np.linalg.norm(before, axis=1, keepdims=True) - before
    correction = Vectors(base.vocabulary, vectors)
    corrected = BlendedVectors(replace(layer2.blend, correction=correction), layer2.weights)
    added = place_unseen(nodes, evidence, corrected, settings)
    return Layer3(correction, added, mapper, layer2.weights, relations)
