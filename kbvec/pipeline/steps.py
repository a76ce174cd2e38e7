"""The steps that training and enhancing share: before layer I, and after it."""

import logging
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from kbvec.errors import KbvecError
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.graph import Graph
from kbvec.knowledge.relations import check_related
from kbvec.knowledge.sources import Source, load_knowledge
from kbvec.layers.three.learning import learn_correction
from kbvec.model.folder import claim
from kbvec.model.stages import Model, Names
from kbvec.model.storage import write_model
from kbvec.progress import Progress
from kbvec.vectors.store import Vectors
from kbvec.vectors.vocabulary import Vocabulary

Knowledge = Source | Iterable[Source]


def saved(
    build: Callable[[], Model], out: str | Path | None, overwrite: bool, progress: Progress
) -> Model:
    """Build a model and write it to `out`, which is checked and held before the work starts."""
    if out is None:
        return build()
    with claim(Path(out), overwrite=overwrite) as folder:
        model = replace(build(), name=folder.resolve().name)
        progress("Saving", 0, 1)
        write_model(model, folder, overwrite=overwrite)
        progress("Saving", 1, 1)
    return model


def knowledge_base(knowledge: Knowledge, language: str, progress: Progress) -> KnowledgeBase:
    """One source or several, merged."""
    if isinstance(knowledge, KnowledgeBase | str | os.PathLike):
        knowledge = [knowledge]
    return load_knowledge(*knowledge, language=language, progress=progress)


def matched_graph(knowledge: KnowledgeBase, vocabulary: Vocabulary) -> Graph:
    """Match the terms and log how that went. A source that matches nothing is refused."""
    graph = Graph.match(knowledge, vocabulary)
    reports = graph.report()
    if not reports:
        raise KbvecError("The knowledge base has no edges.")
    for report in reports:
        if not report.matched_terms:
            raise KbvecError(
                f"{report} The vocabulary starts with {', '.join(vocabulary.words[:3])}. "
                "Check the language and the spelling, or choose another knowledge base with --kb."
            )
        logging.getLogger("kbvec").info(report)
    return graph


def chosen_relations(knowledge: KnowledgeBase, relations: Names) -> tuple[str, ...]:
    """The relations that layers I and II use."""
    return knowledge.default_relations if relations is None else check_related(relations)


def with_layers(
    model: Model,
    graph: Graph,
    layer1: np.ndarray,
    *,
    layer3: bool,
    threads: int | None,
    progress: Progress,
) -> Model:
    """A `base` model with layer I's matrix added, and layer III learned on top of that."""
    vectors = Vectors(model.base.vocabulary, layer1, name=model.name)
    sources = model.manifest.sources | {"knowledge": graph.knowledge.sources}
    manifest = replace(model.manifest, sources=sources)
    model = replace(model, manifest=manifest, layer1=vectors, graph=graph)
    if not layer3:
        return model
    with threadpool_limits(threads):
        correction = learn_correction(
            model.base, model.live("layer2"), graph, manifest.relations, manifest.seed, progress
        )
    return replace(model, correction=correction)
