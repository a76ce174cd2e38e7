"""Train skip-gram with negative sampling, on a corpus or on listed pairs."""

import threading
from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache

import numpy as np

from kbvec.corpus.stored import Corpus
from kbvec.errors import KbvecError
from kbvec.parallel import sampling
from kbvec.parallel.lanes import LANES, aligned_zeros, padded
from kbvec.progress import Progress, silent
from kbvec.training import skipgram_kernels as kernels
from kbvec.training.descent import descend, epoch_orders, open_checkpoint
from kbvec.training.embedding import Embedding
from kbvec.training.settings import SkipGramSettings

NOISE_EXPONENT = 0.75
# Like the words of one window, a few pairs share their negatives, which then stay in the cache.
PAIRS_PER_DRAW = 4

_LAST_RATE_SHARE = 1e-4


def train_skipgram(
    corpus: Corpus,
    words: Sequence[str],
    settings: SkipGramSettings,
    *,
    threads: int | None = None,
    progress: Progress = silent,
) -> Embedding:
    """Train skip-gram, resuming from the cache if this call was made before.

    Args:
        corpus: From `prepare_corpus`.
        words: The words that get a row.
        settings: Skip-gram's own.
        threads: By default all cores. With 1, a seed gives the same result every time.
        progress: Called with a step's name, the units done and their total.

    >>> corpus = kbvec.prepare_corpus([["cats", "chase", "mice"]] * 50)
    >>> kbvec.train_skipgram(corpus, ["cats", "mice"], kbvec.SkipGramSettings(dim=8)).input.shape
    (2, 8)
    """
    corpus.check_lines()
    settings = settings.settled(corpus.tokens)
    rows, counts = corpus.select(words)
    keep = keep_thresholds(rows, counts, settings.sample_for(corpus.tokens))
    noise = sampling.alias_table(counts**NOISE_EXPONENT)
    size = _job_size(corpus.length, settings)
    pieces = -(-corpus.length // size)
    jobs = pieces * settings.epochs_for(corpus.tokens)
    order = epoch_orders(pieces, settings.seed)
    table = aligned_zeros(2, len(words), padded(settings.dim))
    window = settings.window

    def work(job: int) -> None:
        thinning, negatives, reaches = sampling.streams(3, settings.seed, job)
        start = int(order(job // pieces)[job % pieces]) * size
        kept, ends = kernels.thin_out(corpus.read(start, start + size), rows, keep, thinning)
        newcomers = np.roll(kept, -window)
        plan = kernels.plan_tiles(table, kept, newcomers, noise, settings.negative, 1, negatives)
        room = np.empty(2 * window, np.int64), aligned_zeros(window, LANES)
        rates = _rates(settings, job, jobs)
        kernels.train_lines(table, kept, ends, *plan, window, rates, *room, reaches)

    inputs = ("skipgram", corpus.key, rows, asdict(settings))
    with open_checkpoint(table, threads, *inputs) as checkpoint:
        done = checkpoint.restore()
        if done == 0:
            sampling.fill_uniform(table[0], settings.dim, 1 / settings.dim, settings.seed)
        descend(
            table,
            work,
            range(done, jobs),
            step="Training skip-gram",
            threads=threads,
            progress=progress,
            checkpoint=checkpoint,
        )
    return Embedding(*np.ascontiguousarray(table[:, :, : settings.dim]))


def train_pairs(
    start: Embedding,
    heads: np.ndarray,
    tails: np.ndarray,
    noise: np.ndarray,
    *,
    epochs: int,
    negative: int,
    learning_rate: float,
    seed: int,
    threads: int | None = None,
    progress: Progress = silent,
) -> Embedding:
    """Go on from `start`, with input row `heads[i]` predicting output row `tails[i]`.

    The pairs are shuffled every epoch, the rate falls linearly, and negatives are drawn in
    proportion to `noise`, which has a weight for each row. `start` is left unchanged.
    """
    words, dim = start.input.shape
    settings = SkipGramSettings(
        dim=dim, epochs=epochs, negative=negative, learning_rate=learning_rate, seed=seed
    )
    heads, tails, noise = np.asarray(heads), np.asarray(tails), np.asarray(noise, np.float64)
    if len(heads) == len(tails) == 0:
        return Embedding(start.input.astype(np.float32), start.output.astype(np.float32))
    _check_pairs(words, heads, tails, noise)
    table = aligned_zeros(2, words, padded(dim))
    table[0, :, :dim], table[1, :, :dim] = start.input, start.output
    aliases = sampling.alias_table(noise)
    packed = np.stack([heads, tails], axis=1).astype(np.int32, order="C").view(np.int64).ravel()
    size = _job_size(len(packed), settings)
    pieces = -(-len(packed) // size)
    jobs = pieces * epochs
    shuffling = threading.Lock()

    @lru_cache(maxsize=2)
    def shuffled(epoch: int) -> np.ndarray:
        pairs = packed.copy()
        sampling.shuffle(pairs, *sampling.streams(1, seed, jobs + epoch))
        return pairs.view(np.int32).reshape(-1, 2)

    def work(job: int) -> None:
        epoch, piece = divmod(job, pieces)
        with shuffling:
            pairs = shuffled(epoch)
        sources, targets = pairs[piece * size : (piece + 1) * size].T.copy()
        (state,) = sampling.streams(1, seed, job)
        plan = kernels.plan_tiles(table, targets, sources, aliases, negative, PAIRS_PER_DRAW, state)
        kernels.train_listed(table, *plan, _rates(settings, job, jobs), aligned_zeros(LANES))

    step = "Training on related words"
    descend(table, work, range(jobs), step=step, threads=threads, progress=progress)
    return Embedding(*np.ascontiguousarray(table[:, :, :dim]))


def keep_thresholds(rows: np.ndarray, counts: np.ndarray, sample: float) -> np.ndarray:
    """Each id's chance to stay, times 2³²: word2vec's `sqrt(r) + r`, for `r = sample / share`."""
    ratio = (sample or 1) * counts.sum() / counts
    chances = np.minimum(np.sqrt(ratio) + ratio, 1)
    return np.where(rows >= 0, chances[rows.clip(0)] * (2**32 - 1), 0).astype(np.uint32)


def _job_size(items: int, settings: SkipGramSettings) -> int:
    """Enough jobs for every thread, each long enough to outweigh its start, with a small plan."""
    most = (1 << 16) // (settings.negative // kernels.TILE + 1)
    return max(min(items // 64, most), 2048)


def _rates(settings: SkipGramSettings, job: int, jobs: int) -> tuple[float, float]:
    """The learning rate at the start and at the end of `job`."""
    first, last = (max(1 - at / jobs, _LAST_RATE_SHARE) for at in (job, job + 1))
    return settings.learning_rate * first, settings.learning_rate * last


def _check_pairs(words: int, heads: np.ndarray, tails: np.ndarray, noise: np.ndarray) -> None:
    """The kernels check no bounds."""
    if heads.ndim != 1 or heads.shape != tails.shape:
        raise KbvecError(f"heads {heads.shape} and tails {tails.shape} must be equally long lists.")
    if not all(0 <= rows.min() <= rows.max() < words for rows in (heads, tails)):
        raise KbvecError(f"heads and tails must be rows from 0 to {words - 1}.")
    if noise.shape != (words,) or not (noise.min() >= 0 and 0 < noise.sum() < np.inf):
        raise KbvecError(f"noise must be {words} finite weights, none negative and not all zero.")
