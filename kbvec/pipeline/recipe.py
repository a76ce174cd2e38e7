"""`Recipe`: how the layers are added to `base`, whether that is trained or imported."""

import logging
import os
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from kbvec.errors import KbvecError
from kbvec.files.input.file import PathName
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.graph import Graph
from kbvec.knowledge.relations import check_related
from kbvec.knowledge.sources import Source, load_knowledge
from kbvec.languages import language_for
from kbvec.layers.one import Layer1Settings
from kbvec.layers.three.learning import learn_layer3
from kbvec.layers.three.settings import REVISION, Layer3Settings
from kbvec.layers.weights import Weights
from kbvec.model.folder import claim
from kbvec.model.stages import Model, Names
from kbvec.model.storage import write_model
from kbvec.progress import Progress
from kbvec.vectors.store import Vectors
from kbvec.vectors.vocabulary import Vocabulary

Knowledge = Source | Iterable[Source]


@dataclass(frozen=True)
class Recipe:
    """The fields are the arguments of `enhance` and `train` that have these names."""

    relations: Names = None
    weights: Weights | None = None
    layer1: Layer1Settings = field(default_factory=Layer1Settings)
    layer3: Layer3Settings | bool = True
    language: str = "en"

    def load(self, knowledge: Knowledge, progress: Progress) -> KnowledgeBase:
        """One source or several, merged. The relations are checked too, before any long work."""
        sources = (
            [knowledge] if isinstance(knowledge, KnowledgeBase | str | os.PathLike) else knowledge
        )
        loaded = load_knowledge(*sources, language=self.language, progress=progress)
        self.relations_of(loaded)
        return loaded

    def relations_of(self, knowledge: KnowledgeBase) -> tuple[str, ...]:
        """The relations that count as related."""
        return (
            knowledge.default_relations if self.relations is None else check_related(self.relations)
        )

    def match(self, knowledge: KnowledgeBase, vocabulary: Vocabulary) -> Graph:
        """Match the terms and log how that went. A source that matches nothing is refused."""
        graph = Graph.match(knowledge, vocabulary, language_for(self.language))
        reports = graph.report()
        if not reports:
            raise KbvecError("The knowledge base has no edges.")
        for report in reports:
            if not report.matched_terms:
                raise KbvecError(
                    f"{report} The vocabulary starts with {', '.join(vocabulary.words[:3])}. "
                    "Check the language and the spelling, or choose another knowledge base."
                )
            logging.getLogger("kbvec").info(report)
        return graph

    def recorded_in(self, model: Model) -> Model:
        """A `base` model whose manifest has this recipe's language and weights."""
        language, weights = language_for(self.language).code, self.weights or Weights()
        return replace(model, manifest=replace(model.manifest, language=language, weights=weights))

    def add_layers(
        self,
        model: Model,
        graph: Graph,
        layer1: np.ndarray,
        threads: int | None,
        progress: Progress,
    ) -> Model:
        """A `base` model with layer I's matrix added, and layer III learned on top of that."""
        relations = self.relations_of(graph.knowledge)
        layer3 = Layer3Settings() if self.layer3 is True else self.layer3
        settings = {"layer1": asdict(self.layer1) | {"relations": relations}}
        if layer3:
            settings["layer3"] = asdict(layer3) | {"revision": REVISION}
        manifest = replace(
            model.manifest,
            settings=model.manifest.settings | settings,
            sources=model.manifest.sources | {"knowledge": graph.knowledge.sources},
            relations=relations,
        )
        vectors = Vectors(model.base.vocabulary, layer1, name=model.name)
        model = replace(model, manifest=manifest, layer1=vectors, graph=graph)
        if not layer3:
            return model
        with threadpool_limits(threads):
            layer2, seed = model.live("layer2"), manifest.seed
            learned = learn_layer3(model.base, layer2, graph, relations, layer3, seed, progress)
        return replace(model, layer3=learned)


def saved(
    build: Callable[[], Model], out: PathName | None, overwrite: bool, progress: Progress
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
