"""`rebuild`: make a model again, with another knowledge base or another seed."""

import os
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from kbvec.corpus.prepare import prepare_corpus
from kbvec.corpus.stored import Corpus
from kbvec.errors import KbvecError
from kbvec.files.cache import is_intact
from kbvec.files.input_file import InputFile
from kbvec.files.locations import cache_folder
from kbvec.knowledge.base import KnowledgeBase
from kbvec.layers.one import Layer1Settings
from kbvec.model.stages import Model
from kbvec.pipeline.enhancing import enhance
from kbvec.pipeline.training import METHODS, train
from kbvec.progress import Progress, silent


def _fields(kind: type, recorded: dict[str, Any]) -> dict[str, Any]:
    return {field.name: recorded[field.name] for field in fields(kind) if field.name in recorded}


def _as_first_read(corpus: Any, recorded: list[dict[str, Any]]) -> Any:
    """Each path with the settings that were stated for a file or folder of its name."""
    stated = {name: own for each in recorded for name, own in each.get("stated", {}).items()}
    if not stated:
        return corpus
    paths = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
    return [InputFile(path, **stated.get(Path(path).name, {})) for path in paths]


def _corpus(model: Model, corpus: Any, progress: Progress) -> Corpus:
    """The model's tokenised corpus: from the text that is given, or else from the cache."""
    sources, graph = model.manifest.sources, model.graph
    names = ", ".join(list(dict.fromkeys(source["name"] for source in sources["corpus"]))[:12])
    if not corpus:
        cached = cache_folder() / "corpora" / Path(sources["corpus_key"]).name
        if not is_intact(cached):
            raise KbvecError(f"Training {model.name} again needs its text. Give --corpus: {names}.")
        return Corpus(cached, sources["corpus"])
    joined = graph and model.manifest.settings["base"]["join_phrases"]
    phrases = graph.knowledge.phrases if graph and joined else []
    text = prepare_corpus(
        _as_first_read(corpus, sources["corpus"]), phrases=phrases, progress=progress
    )
    if text.tokens != sources["tokens"]:
        raise KbvecError(f"That is not the text that {model.name} was trained on: {names}.")
    return text


def rebuild(
    model: Model,
    knowledge: KnowledgeBase | None = None,
    *,
    seed: int | None = None,
    corpus: Any = None,
    progress: Progress = silent,
) -> Model:
    """Run the model's own recipe again. A trained model needs `corpus`, unless that is cached."""
    manifest, own = model.manifest, model.graph and model.graph.knowledge
    recorded = manifest.settings.get("layer1", {})
    shared: dict[str, Any] = {
        "knowledge": own if knowledge is None else knowledge,
        "relations": recorded.get("relations"),
        "weights": model.correction.weights if model.correction else manifest.weights,
        "layer1": Layer1Settings(**_fields(Layer1Settings, recorded)),
        "layer3": model.correction is not None,
        "seed": manifest.seed if seed is None else seed,
        "progress": progress,
    }
    if manifest.method == "imported":
        again = enhance(model.base, **shared)
    else:
        base, text = manifest.settings["base"], _corpus(model, corpus, progress)
        settings = _fields(METHODS[manifest.method], base) | shared
        again = train(text, manifest.method, words=model.base.words, **settings)
    kept = replace(again.manifest, weights=manifest.weights, tuned_on=manifest.tuned_on)
    return replace(again, name=model.name, manifest=kept, tuned_items=model.tuned_items)
