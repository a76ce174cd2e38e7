"""Layer I: go on training, with each word's related words as its context."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kbvec import training
from kbvec.corpus import Cooccurrences
from kbvec.errors import KbvecError
from kbvec.knowledge.graph import Related
from kbvec.progress import Progress, renamed, silent
from kbvec.training import Embedding, GloveSettings
from kbvec.vectors.algebra import centred_unit, unit

# Imported vectors start at this length, which lets the objective tell near from far at once.
_START_LENGTH = 3.0
# Every word is drawn as a negative as often as a word with this many edges. Without it, the
# negatives of a small thesaurus would be the very words that it links.
_NOISE_FLOOR = 0.5
_SAMPLED_WORDS = 20_000
# Drawing pairs by frequency takes this many epochs' worth at a time.
_EPOCHS_A_DRAW = 8


@dataclass(frozen=True)
class Layer1Settings:
    """How layer I is trained. The paper's most literal reading is one way and by frequency.

    Args:
        epochs: Skip-gram's passes over the edges.
        negative: Its negative samples for each edge.
        learning_rate: Its first rate.
        both_ways: Whether skip-gram visits an edge from both ends.
        by_frequency: Whether it visits an edge by its word's corpus frequency, or all equally.
        count: What GloVe adds to a related pair's cell.

    >>> kbvec.Layer1Settings(both_ways=False, by_frequency=True).epochs
    30
    """

    epochs: int = 30
    negative: int = 5
    learning_rate: float = 0.06
    both_ways: bool = True
    by_frequency: bool = False
    count: float = 3000.0

    def __post_init__(self) -> None:
        training.SkipGramSettings(
            epochs=self.epochs, negative=self.negative, learning_rate=self.learning_rate
        )
        if not 0 < self.count < np.inf:
            raise KbvecError(f"count is {self.count!r}. Give a number above 0.")


# Imported vectors have no output matrix to bring into line first, so they need less.
ADAPTATION = Layer1Settings(learning_rate=0.025)


def _both_ways(related: Related) -> sparse.csr_array:
    return related.all + related.common.T


def continue_skipgram(
    start: Embedding,
    related: Related,
    settings: Layer1Settings,
    *,
    frequencies: np.ndarray | None = None,
    seed: int,
    threads: int | None = None,
    progress: Progress = silent,
) -> Embedding:
    """SG-KB-I: maximise Σ log p(a | w) over related words."""
    heads, tails = (_both_ways(related) if settings.both_ways else related.all).nonzero()
    noise = (np.bincount(tails, minlength=len(start.input)) + _NOISE_FLOOR) ** 0.75
    epochs = settings.epochs
    if settings.by_frequency and len(heads):
        if frequencies is None:
            raise KbvecError("by_frequency needs a corpus, and imported vectors have none.")
        draws = -(-epochs // _EPOCHS_A_DRAW)
        chances = frequencies[heads] / frequencies[heads].sum()
        drawn = np.random.default_rng(seed).choice(
            len(heads), len(heads) * epochs // draws, p=chances
        )
        heads, tails, epochs = heads[drawn], tails[drawn], draws
    return training.train_pairs(
        start,
        heads,
        tails,
        noise,
        epochs=epochs,
        negative=settings.negative,
        learning_rate=settings.learning_rate,
        seed=seed,
        threads=threads,
        progress=renamed(progress, "Layer I"),
    )


def retrain_glove(
    counts: Cooccurrences,
    related: Related,
    settings: Layer1Settings,
    glove: GloveSettings,
    *,
    frequencies: np.ndarray,
    threads: int | None = None,
    progress: Progress = silent,
) -> np.ndarray:
    """GloVe-KB-I: add `settings.count` to each related pair's cell, and run GloVe on that.

    GloVe leaves rare words bunched on one side, so their plain mean is a poor centre: a word
    weighs in it by the square root of its frequency.
    """
    extra = settings.count * _both_ways(related)
    step = renamed(progress, "Layer I")
    trained = training.train_glove(counts, glove, extra=extra, threads=threads, progress=step)
    return centred_unit(trained.input + trained.output, np.sqrt(frequencies))


def adapt(
    matrix: np.ndarray,
    related: Related,
    settings: Layer1Settings,
    *,
    seed: int,
    threads: int | None = None,
    progress: Progress = silent,
) -> np.ndarray:
    """Layer I for vectors with no output matrix: both matrices start from the vectors.

    A word with edges gets the sum of its two trained rows, and any other keeps its direction.
    """
    result = centred_unit(matrix)
    linked = np.diff(_both_ways(related).indptr) > 0
    # The other words serve only as negatives, so a sample of them is enough.
    sampled = np.random.default_rng(seed).random(len(result)) < _SAMPLED_WORDS / len(result)
    rows = np.flatnonzero(linked | sampled)
    start = _START_LENGTH * result[rows]
    among = Related(*(pairs[rows][:, rows] for pairs in related))
    trained = continue_skipgram(
        Embedding(start, start), among, settings, seed=seed, threads=threads, progress=progress
    )
    result[linked] = unit(trained.input + trained.output)[linked[rows]]
    return centred_unit(result)
