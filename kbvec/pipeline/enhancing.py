"""`enhance`: all three layers for vectors that were trained elsewhere."""

import hashlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

from kbvec.layers.one import ADAPTATION, Layer1Settings, adapt
from kbvec.layers.weights import Weights
from kbvec.model.manifest import Manifest
from kbvec.model.opening import as_model, open_target
from kbvec.model.stages import Model, Names
from kbvec.pipeline import steps
from kbvec.progress import Progress, silent
from kbvec.vectors.store import Vectors


def enhance(
    vectors: Any,
    knowledge: steps.Knowledge = "wordnet",
    *,
    out: str | Path | None = None,
    overwrite: bool = False,
    relations: Names = None,
    weights: Weights | None = None,
    layer1: Layer1Settings = ADAPTATION,
    layer3: bool = True,
    language: str = "en",
    seed: int = 1,
    threads: int | None = None,
    progress: Progress = silent,
) -> Model:
    """Enhance `vectors`: anything that `read_vectors` takes, or a model's `base` stage.

    `knowledge` is one or more of what `load_knowledge` takes. With `out`, the model is saved.
    """

    def build() -> Model:
        known = steps.knowledge_base(knowledge, language, progress)
        chosen = steps.chosen_relations(known, relations)
        given = as_model(open_target(vectors, language=language, progress=progress)).base
        base = Vectors(given.vocabulary, given.matrix, name=given.name, notices=given.notices)
        base.readings = given.readings
        graph = steps.matched_graph(known, base.vocabulary)
        digest = hashlib.sha256(base.matrix.data).hexdigest()
        manifest = Manifest(
            "imported",
            seed,
            settings={"layer1": asdict(layer1) | {"relations": chosen}},
            sources={"vectors": {"name": base.name, "matrix_sha256": digest}},
            weights=weights or Weights(),
            relations=chosen,
        )
        related = graph.related(chosen)
        rows = adapt(base.matrix, related, layer1, seed=seed, threads=threads, progress=progress)
        model = Model(base.name, manifest, base)
        return steps.with_layers(
            model, graph, rows, layer3=layer3, threads=threads, progress=progress
        )

    return steps.saved(build, out, overwrite, progress)
