"""`enhance`: all three layers for vectors that were trained elsewhere."""

import hashlib
from functools import partial

from kbvec.files.input.file import PathName
from kbvec.layers.one import ADAPTATION, Layer1Settings, adapt
from kbvec.layers.three.settings import Layer3Settings
from kbvec.layers.weights import Weights
from kbvec.model.manifest import Manifest
from kbvec.model.opening import as_model, open_target
from kbvec.model.stages import Model, Names
from kbvec.pipeline.recipe import Knowledge, Recipe, saved
from kbvec.progress import Progress, silent
from kbvec.vectors.reading import VectorSource
from kbvec.vectors.store import Vectors


def enhance(
    vectors: "Model | VectorSource",
    knowledge: Knowledge = "wordnet",
    *,
    out: PathName | None = None,
    overwrite: bool = False,
    relations: Names = None,
    weights: Weights | None = None,
    layer1: Layer1Settings = ADAPTATION,
    layer3: Layer3Settings | bool = True,
    language: str = "en",
    seed: int = 1,
    threads: int | None = None,
    progress: Progress = silent,
) -> Model:
    """DOC"""
    recipe = Recipe(relations, weights, layer1, layer3, language)
    build = partial(enhance_by_recipe, vectors, knowledge, recipe, seed, threads, progress)
    return saved(build, out, overwrite, progress)


def enhance_by_recipe(
    vectors: "Model | VectorSource",
    sources: Knowledge,
    recipe: Recipe,
    seed: int,
    threads: int | None,
    progress: Progress,
) -> Model:
    knowledge = recipe.load(sources, progress)
    given = as_model(open_target(vectors, language=recipe.language, progress=progress)).base
    base = Vectors(given.vocabulary, given.matrix, name=given.name)
    base.readings, base.notices = given.readings, given.notices
    graph = recipe.match(knowledge, base.vocabulary)

    origin = {"name": base.name, "matrix_sha256": hashlib.sha256(base.matrix.data).hexdigest()}
    manifest = Manifest("imported", seed, sources={"vectors": origin})
    model = recipe.recorded_in(Model(base.name, manifest, base))
    related = graph.related(recipe.relations_of(knowledge))
    layer1 = adapt(
        base.matrix, related, recipe.layer1, seed=seed, threads=threads, progress=progress
    )
    return recipe.add_layers(model, graph, layer1, threads, progress)
