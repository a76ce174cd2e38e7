"""`enhance`: all three layers for vectors that were trained elsewhere."""

import hashlib
from functools import partial

from kbvec.files.input.file import PathName
from kbvec.languages import language_for
from kbvec.layers.one import ADAPTATION, Layer1Settings, adapt
from kbvec.layers.three.settings import Layer3Settings
from kbvec.layers.weights import Weights
from kbvec.model.manifest import Manifest
from kbvec.model.opening import as_model, language_of, open_if_model, open_target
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
    language: str | None = None,
    seed: int = 1,
    threads: int | None = None,
    progress: Progress = silent,
) -> Model:
    """Add all three layers to vectors that were trained elsewhere.

    Args:
        vectors: A model, whose `base` is used, or anything that `read_vectors` takes.
        knowledge: One source or several, as `load_knowledge` takes them.
        out: A folder to save the model in. It is checked before the work starts.
        overwrite: Whether to replace what is there.
        relations: The relations that count as related. By default the sources' own choice.
        weights: The model's default α, β, γ and δ, at which layer III is learned.
        layer1: Layer I's settings.
        layer3: Layer III's settings; True for the defaults, and False for the paper's two layers.
        language: The code of the words' language. By default a model's own, or else `en`.
        seed: Seeds every random choice.
        threads: By default all cores. With 1, a seed gives the same result every time.
        progress: Called with a step's name, the units done and their total.

    >>> vectors = kbvec.Vectors(["hot", "warm", "cold"], [[1, 0], [0, 1], [0.8, 0.6]])
    >>> own = kbvec.KnowledgeBase.from_edges(["hot", "hot"], ["warm", "scorching"])
    >>> kbvec.enhance(vectors, own).origin("scorching")
    'related words'
    """
    vectors = open_if_model(vectors)
    recipe = Recipe(relations, weights, layer1, layer3, language or language_of(vectors))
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
    language = language_for(recipe.language).code
    given = as_model(open_target(vectors, language=language, progress=progress)).base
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
