"""`train`: from a corpus to a model with all its stages."""

from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

from kbvec.corpus.cooccurrences import DEFAULT_MEMORY, count_cooccurrences
from kbvec.corpus.prepare import prepare_corpus
from kbvec.corpus.stored import Corpus
from kbvec.errors import KbvecError
from kbvec.layers.one import Layer1Settings, continue_skipgram, retrain_glove
from kbvec.layers.weights import Weights
from kbvec.model.manifest import Manifest
from kbvec.model.stages import Model, Names
from kbvec.pipeline import steps
from kbvec.progress import Progress, silent
from kbvec.training import GloveSettings, SkipGramSettings, train_glove, train_skipgram
from kbvec.vectors.algebra import centred_unit
from kbvec.vectors.store import Vectors
from kbvec.vectors.vocabulary import Vocabulary

METHODS: dict[str, type[SkipGramSettings | GloveSettings]] = {
    "skipgram": SkipGramSettings,
    "glove": GloveSettings,
}


def _trainer_settings(method: str, given: dict[str, Any]) -> SkipGramSettings | GloveSettings:
    if method not in METHODS:
        raise KbvecError(f"There is no method {method!r}. Choose {' or '.join(METHODS)}.")
    given = {name: value for name, value in given.items() if value is not None}
    known = [field.name for field in fields(METHODS[method])]
    if unknown := sorted(set(given) - set(known)):
        raise KbvecError(f"{method} has no setting {unknown[0]!r}. It has {', '.join(known)}.")
    return METHODS[method](**given)


def train(
    corpus: Any,
    method: str = "skipgram",
    knowledge: steps.Knowledge | None = "wordnet",
    *,
    out: str | Path | None = None,
    overwrite: bool = False,
    min_count: int = 5,
    max_words: int | None = None,
    words: Sequence[str] | None = None,
    join_phrases: bool = False,
    relations: Names = None,
    weights: Weights | None = None,
    layer1: Layer1Settings | None = None,
    layer3: bool = True,
    language: str = "en",
    threads: int | None = None,
    memory: int = DEFAULT_MEMORY,
    scheduler: str | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> Model:
    """Train skip-gram or GloVe, and enhance it unless `knowledge` is None.

    `corpus` is paths, or a restartable iterable of token lists. `settings` are the fields of
    `SkipGramSettings` or `GloveSettings`. `words` names the vocabulary outright, and
    `join_phrases` makes one token of each multi-word term of the knowledge base. With `out`, the
    model is saved. A call that was interrupted resumes when it is made again.
    """
    given = _trainer_settings(method, settings)
    layer1 = layer1 or Layer1Settings()
    if join_phrases and knowledge is None:
        raise KbvecError("Joining phrases needs a knowledge base to take the phrases from.")
    running: dict[str, Any] = {"threads": threads, "progress": progress}

    def build() -> Model:
        known = None if knowledge is None else steps.knowledge_base(knowledge, language, progress)
        chosen = () if known is None else steps.chosen_relations(known, relations)
        phrases = known.phrases if known and join_phrases else []
        text = corpus
        if not isinstance(text, Corpus):
            text = prepare_corpus(corpus, phrases=phrases, scheduler=scheduler, **running)
        text.check_lines()
        trainer = given.settled(text.tokens)
        vocabulary = Vocabulary(text.vocabulary(min_count, max_words) if words is None else words)
        graph = None if known is None else steps.matched_graph(known, vocabulary)
        if isinstance(trainer, SkipGramSettings):
            start = train_skipgram(text, vocabulary.words, trainer, **running)
            matrix = start.input
        else:
            counts = count_cooccurrences(
                text,
                vocabulary.words,
                window=trainer.window,
                memory=memory,
                scheduler=scheduler,
                **running,
            )
            start = train_glove(counts, trainer, **running)
            matrix = start.input + start.output
        chosen_by = {"min_count": min_count, "max_words": max_words} if words is None else {}
        recorded = {"base": asdict(trainer) | chosen_by | {"join_phrases": join_phrases}}
        sources = {"corpus": text.sources, "tokens": int(text.tokens), "corpus_key": text.key}
        manifest = Manifest(method, trainer.seed, recorded, sources, weights or Weights(), chosen)
        model = Model(method, manifest, Vectors(vocabulary, matrix, name=method))
        if graph is None:
            return model
        related, seen = graph.related(chosen), text.select(vocabulary.words)[1]
        if isinstance(trainer, SkipGramSettings):
            seed = trainer.seed
            more = continue_skipgram(start, related, layer1, frequencies=seen, seed=seed, **running)
            rows = centred_unit(more.input + more.output)
        else:
            rows = retrain_glove(counts, related, layer1, trainer, frequencies=seen, **running)
        recorded = recorded | {"layer1": asdict(layer1) | {"relations": chosen}}
        model = replace(model, manifest=replace(manifest, settings=recorded))
        return steps.with_layers(model, graph, rows, layer3=layer3, **running)

    return steps.saved(build, out, overwrite, progress)
