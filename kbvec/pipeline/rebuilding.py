"""`rebuild`: make a model again, with another knowledge base or another seed."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from kbvec.corpus.prepare import Sources, prepare_corpus
from kbvec.corpus.stored import Corpus
from kbvec.errors import KbvecError, Remedy, announce
from kbvec.files.cache import is_intact
from kbvec.files.input.file import InputFile
from kbvec.files.locations import cache_folder
from kbvec.knowledge.base import KnowledgeBase
from kbvec.layers.one import Layer1Settings
from kbvec.layers.three.settings import REVISION, Layer3Settings
from kbvec.model.stages import Model
from kbvec.pipeline.enhancing import enhance_by_recipe
from kbvec.pipeline.recipe import Recipe
from kbvec.pipeline.trainers import TRAINERS, Resources
from kbvec.pipeline.training import WordChoice, from_fields, train_by_recipe
from kbvec.progress import Progress, silent


def _as_first_read(corpus: Any, recorded: list[dict[str, Any]]) -> Any:
    """Each path with the settings that were stated for a file or folder of its name."""
    stated = {name: own for each in recorded for name, own in each.get("stated", {}).items()}
    if not stated:
        return corpus
    paths = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
    return [InputFile(path, **stated.get(Path(path).name, {})) for path in paths]


def _corpus(model: Model, corpus: Sources | None, progress: Progress) -> Corpus:
    """The model's tokenised corpus: from the text that is given, or else from the cache."""
    sources, graph = model.manifest.sources, model.graph
    names = ", ".join(list(dict.fromkeys(source["name"] for source in sources["corpus"]))[:12])
    if not corpus:
        cached = cache_folder() / "corpora" / Path(sources["corpus_key"]).name
        if not is_intact(cached):
            raise KbvecError(
                f"Training {model.name} again needs its text: {names}.",
                Remedy("To say where that is", "corpus", "PATH"),
            )
        return Corpus(cached, sources["corpus"])
    joined = graph and model.manifest.settings["base"]["join_phrases"]
    phrases = graph.knowledge.phrases if graph and joined else []
    text = prepare_corpus(
        _as_first_read(corpus, sources["corpus"]), phrases=phrases, progress=progress
    )
    if text.tokens != sources["tokens"]:
        raise KbvecError(f"That is not the text that {model.name} was trained on: {names}.")
    return text


def _recipe(model: Model) -> Recipe:
    manifest, layer3 = model.manifest, model.layer3
    of_layer1, of_layer3 = (manifest.settings.get(name, {}) for name in ("layer1", "layer3"))
    if layer3 and of_layer3.get("revision") != REVISION:
        announce([f"{model.name}'s layer III is from another release, so a new build will differ."])
    return Recipe(
        relations=of_layer1.get("relations"),
        weights=layer3.weights if layer3 else manifest.weights,
        layer1=from_fields(Layer1Settings, of_layer1),
        layer3=from_fields(Layer3Settings, of_layer3) if layer3 else False,
        language=manifest.language,
    )


def rebuild(
    model: Model,
    knowledge: KnowledgeBase | None = None,
    *,
    seed: int | None = None,
    corpus: Sources | None = None,
    progress: Progress = silent,
) -> Model:
    """Run the model's own recipe again. A trained model needs `corpus`, unless that is cached."""
    manifest, recipe = model.manifest, _recipe(model)
    seed = manifest.seed if seed is None else seed
    if knowledge is None and (model.graph or manifest.method == "imported"):
        knowledge = model.require_graph().knowledge
    if manifest.method == "imported" and knowledge is not None:
        again = enhance_by_recipe(model.base, knowledge, recipe, seed, None, progress)
    else:
        recorded = manifest.settings["base"] | {"seed": seed, "words": model.base.words}
        trainer = from_fields(TRAINERS[manifest.method], recorded)
        choice, resources = from_fields(WordChoice, recorded), Resources(progress=progress)
        text = _corpus(model, corpus, progress)
        again = train_by_recipe(text, knowledge, trainer, choice, recipe, resources)
    kept = replace(again.manifest, weights=manifest.weights, tuned_on=manifest.tuned_on)
    return replace(again, name=model.name, manifest=kept, tuned_items=model.tuned_items)
