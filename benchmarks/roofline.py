"""How near skip-gram's kernel comes to one core's arithmetic and memory limits.

The arithmetic limit is a loop of nothing but multiply-adds. The memory limit is a loop that reads
and writes the rows that the kernel does, in the same order, with next to no arithmetic.
"""

import os
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit, types

from benchmarks import harness
from kbvec.corpus import Corpus, prepare_corpus
from kbvec.parallel import sampling
from kbvec.parallel.intrinsics import intrinsic
from kbvec.parallel.lanes import LANES, Row, Total, aligned_zeros, each_vector, padded, rows_at
from kbvec.training import skipgram
from kbvec.training import skipgram_kernels as kernels

WINDOW, NEGATIVE, SAMPLE = 5, 5, 1e-3
CHAINS, ROUNDS = 12, 1_000_000
PIECE_TOKENS = 1 << 16


@intrinsic
def _multiply_add(typing: Any, address: Any, rounds: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        row, totals = Row(builder, values[0]), [Total(builder) for _ in range(CHAINS)]
        for chain, total in enumerate(totals):
            total.add(row[chain])
        factor = row[CHAINS]
        with each_vector(builder, values[1]):
            for total in totals:
                total.add(total.value * factor)
        for chain, total in enumerate(totals):
            row[chain] = total.value

    return types.void(types.int64, types.int64), emit


@intrinsic
def _touch(typing: Any, tile: Any, upcoming: Any, vectors: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        rows, later = (rows_at(builder, address, kernels.TILE + 1) for address in values[:2])
        with each_vector(builder, values[2]) as at:
            for row, next_row in zip(rows, later, strict=True):
                next_row.prefetch(at)
                row[at] = row[at] * -1

    return types.void(types.int64, types.int64, types.int64), emit


@njit
def only_arithmetic(room: np.ndarray) -> None:
    _multiply_add(room.ctypes.data, ROUNDS)


@njit
def only_memory(plan: np.ndarray, targets: int, vectors: int) -> None:
    start, size = np.int64(plan.ctypes.data), plan.strides[0]
    for target in range(targets):
        _touch(start + target * size, start + (target + 3) * size, vectors)


def seconds(function: Callable[..., None], *arguments: Any) -> float:
    start = time.thread_time()
    function(*arguments)
    return time.thread_time() - start


def context_words(ends: np.ndarray) -> float:
    """The expected number of context words, over all centres of lines that end at `ends`."""
    lengths = np.diff(ends, prepend=0)
    return sum(
        2 * (lengths - d).clip(0).sum() * (1 - (d - 1) / WINDOW) for d in range(1, WINDOW + 1)
    )


def measure(corpus: Corpus, dim: int, pieces: int) -> list[str]:
    """Medians over pieces of the corpus. The loops take turns, so all meet the same noise."""
    rows, counts = corpus.select(corpus.vocabulary(harness.MIN_COUNT))
    keep = skipgram.keep_thresholds(rows, counts, SAMPLE)
    noise = sampling.alias_table(counts**skipgram.NOISE_EXPONENT)
    table = aligned_zeros(2, len(counts), padded(dim))
    sampling.fill_uniform(table.reshape(-1, padded(dim)), dim, 0.1, 1)
    room = np.empty(2 * WINDOW, np.int64), aligned_zeros(WINDOW, LANES)
    results = []
    for piece in range(pieces):
        thinning, negatives, others, reaches = sampling.streams(4, 1, piece)
        start = piece * PIECE_TOKENS % corpus.length
        ids = corpus.read(start, start + PIECE_TOKENS)
        kept, ends = kernels.thin_out(ids, rows, keep, thinning)
        plan, other = (
            kernels.plan_tiles(table, kept, np.roll(kept, -WINDOW), noise, NEGATIVE, 1, state)
            for state in (negatives, others)
        )
        rates = (0.025, 0.025)
        taken = seconds(
            kernels.train_lines, table, kept, ends, *plan, WINDOW, rates, *room, reaches
        )
        moving = seconds(only_memory, other[0], len(kept), padded(dim) // LANES)
        peak = (
            2 * LANES * CHAINS * ROUNDS / seconds(only_arithmetic, aligned_zeros(CHAINS + 1, LANES))
        )
        # A dot product and two updates for each input and output, without the padding.
        rate = 6 * dim * (NEGATIVE + 1) * context_words(ends) / taken
        traffic = len(kept) * (kernels.TILE + 1) * table.strides[1]
        results.append([taken / len(kept), rate, peak, traffic / taken, traffic / moving])
    taken, rate, peak, traffic, most = np.median(results, axis=0)
    arithmetic = [f"{rate / 1e9:.0f}", f"{peak / 1e9:.0f}", f"{rate / peak:.0%}"]
    memory = [f"{traffic / 1e9:.1f}", f"{most / 1e9:.1f}", f"{traffic / most:.0%}"]
    return [f"{taken * 1e9:.0f}", *arithmetic, *memory]


def main() -> None:
    parser = harness.parser_for(__doc__)
    parser.add_argument("--dims", nargs="+", type=int, default=[100, 300])
    parser.add_argument("--pieces", type=int, default=41)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.scratch) as cache:
        os.environ["KBVEC_CACHE"] = cache
        corpus = prepare_corpus(options.corpus, threads=options.threads)
        print(f"Skip-gram's kernel on one core: window {WINDOW}, {NEGATIVE} negatives\n")
        harness.print_header(
            "Dimensions", "ns a word", "GFLOP/s", "Limit", "Share", "Rows, GB/s", "Limit", "Share"
        )
        for dim in options.dims:
            harness.print_row([dim, *measure(corpus, dim, options.pieces)])


if __name__ == "__main__":
    main()
