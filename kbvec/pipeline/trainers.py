"""Skip-gram and GloVe as a model needs them: `base`, and then their own form of layer I."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from kbvec.corpus.cooccurrences import DEFAULT_MEMORY, count_cooccurrences
from kbvec.corpus.stored import Corpus
from kbvec.knowledge.graph import Related
from kbvec.layers.one import Layer1Settings, continue_skipgram, retrain_glove
from kbvec.progress import Progress, silent
from kbvec.training import GloveSettings, SkipGramSettings, train_glove, train_skipgram
from kbvec.vectors.algebra import centred_unit

TrainerSettings = SkipGramSettings | GloveSettings
TRAINERS: dict[str, type[TrainerSettings]] = {"skipgram": SkipGramSettings, "glove": GloveSettings}


@dataclass(frozen=True)
class Resources:
    """What a training may use, and where it reports."""

    threads: int | None = None
    memory: int = DEFAULT_MEMORY
    scheduler: str | None = None
    progress: Progress = silent

    @property
    def local(self) -> dict[str, Any]:
        """The arguments of work that stays on this machine."""
        return {"threads": self.threads, "progress": self.progress}


class Trained(NamedTuple):
    """The matrix of `base`, and the function that goes on to that of layer I."""

    base: np.ndarray
    layer1: Callable[[Related, Layer1Settings], np.ndarray]


def run_trainer(
    corpus: Corpus, words: list[str], settings: TrainerSettings, resources: Resources
) -> Trained:
    if isinstance(settings, SkipGramSettings):
        return _skipgram(corpus, words, settings, resources)
    return _glove(corpus, words, settings, resources)


def _skipgram(
    corpus: Corpus, words: list[str], settings: SkipGramSettings, resources: Resources
) -> Trained:
    start = train_skipgram(corpus, words, settings, **resources.local)

    def layer1(related: Related, own: Layer1Settings) -> np.ndarray:
        _, frequencies = corpus.select(words)
        more = continue_skipgram(
            start, related, own, frequencies=frequencies, seed=settings.seed, **resources.local
        )
        return centred_unit(more.input + more.output)

    return Trained(start.input, layer1)


def _glove(
    corpus: Corpus, words: list[str], settings: GloveSettings, resources: Resources
) -> Trained:
    counts = count_cooccurrences(corpus, words, window=settings.window, **vars(resources))
    start = train_glove(counts, settings, **resources.local)

    def layer1(related: Related, own: Layer1Settings) -> np.ndarray:
        _, frequencies = corpus.select(words)
        return retrain_glove(
            counts, related, own, settings, frequencies=frequencies, **resources.local
        )

    return Trained(start.input + start.output, layer1)
