"""Train GloVe on counts that stay on disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from kbvec.corpus.cooccurrences import Cooccurrences
from kbvec.errors import KbvecError
from kbvec.parallel import sampling
from kbvec.parallel.lanes import LANES, aligned_zeros, padded
from kbvec.parallel.workers import open_workers
from kbvec.progress import Progress, silent
from kbvec.training import glove_kernels as kernels
from kbvec.training.descent import descend, epoch_orders, open_checkpoint
from kbvec.training.embedding import Embedding
from kbvec.training.settings import GloveSettings

if TYPE_CHECKING:
    from scipy import sparse
WEIGHT_EXPONENT = 0.75
# An epoch takes runs of cells in random order. Longer runs are faster, but mix the words less.
RUN_CELLS = 2048
JOB_RUNS = 32


def train_glove(
    counts: Cooccurrences,
    settings: GloveSettings,
    *,
    extra: "sparse.sparray | sparse.spmatrix | None" = None,
    threads: int | None = None,
    progress: Progress = silent,
) -> Embedding:
    """Fit W and W~ to `counts`, resuming from the cache if this call was made before.

    Args:
        counts: From `count_cooccurrences`.
        settings: GloVe's own.
        extra: A symmetric sparse matrix, words × words, that is added to the counts.
        threads: By default all cores. With 1, a seed gives the same result every time.
        progress: Called with a step's name, the units done and their total.

    >>> corpus = kbvec.prepare_corpus([["cats", "chase", "mice"]] * 50)
    >>> counts = kbvec.count_cooccurrences(corpus, ["cats", "mice"])
    >>> kbvec.train_glove(counts, kbvec.GloveSettings(dim=8)).input.shape
    (2, 8)
    """
    settings = settings.settled(counts.tokens)
    words, dim, width = len(counts.words), settings.dim, padded(settings.dim)
    if settings.window != counts.window:
        raise KbvecError(
            f"The counts have window {counts.window}, but the settings say {settings.window}. "
            "Count again with that window."
        )
    added = None if extra is None else _lower_triangle(extra, counts.shard_rows.size, words)
    if counts.cells == 0 and (added is None or added.nnz == 0):
        raise KbvecError("No two words share a line, so GloVe has nothing to fit. Give more text.")
    table = aligned_zeros(words, 2 * width + LANES)
    content = None if added is None else [added.indptr, added.indices, added.data]
    inputs = ("glove", RUN_CELLS, JOB_RUNS, counts.key, content, asdict(settings))
    with open_checkpoint(table, threads, *inputs) as checkpoint:
        # Jobs are sized without merging in the added cells, which a finished run thus never does.
        most_cells = counts.cells + (0 if added is None else added.nnz)
        epoch_jobs = -(-most_cells // (RUN_CELLS * JOB_RUNS))
        jobs = range(checkpoint.restore(), epoch_jobs * settings.epochs_for(counts.tokens))
        if jobs.start == 0:
            sampling.fill_uniform(table, dim, 0.5 / dim, settings.seed)
            sampling.fill_uniform(table[:, width:], dim, 0.5 / dim, ~settings.seed)
        if jobs:
            with _scratch(checkpoint.path.with_suffix(".cells")) as path:
                cells = _write_cells(path, counts, added, settings, threads, progress)
                order = epoch_orders(-(-cells // RUN_CELLS), settings.seed)

                def work(job: int) -> None:
                    runs = order(job // epoch_jobs)[job % epoch_jobs :: epoch_jobs]
                    kernels.train_cells(table, _read_runs(path, runs), dim, settings.learning_rate)

                descend(
                    table,
                    work,
                    jobs,
                    step="Training GloVe",
                    threads=threads,
                    progress=progress,
                    checkpoint=checkpoint,
                )
    return Embedding(table[:, :dim].copy(), table[:, width : width + dim].copy())


@contextmanager
def _scratch(path: Path) -> Iterator[Path]:
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


def _read_runs(path: Path, runs: np.ndarray) -> np.ndarray:
    cells = np.empty(len(runs) * RUN_CELLS, kernels.CELL)
    room, run_bytes, filled = cells.view(np.uint8).data, RUN_CELLS * cells.itemsize, 0
    with path.open("rb") as file:
        for run in runs.tolist():
            file.seek(run * run_bytes)
            filled += file.readinto(room[filled : filled + run_bytes])
    return cells[: filled // cells.itemsize]


def _lower_triangle(extra: Any, slots: int, words: int) -> Any:
    """The cells of `extra` with column <= row, as a CSR array with a row for every slot."""
    from scipy import sparse

    matrix = sparse.csr_array(extra, dtype=np.float64)
    if matrix.shape != (words, words):
        raise KbvecError(f"The added counts are {matrix.shape}, but there are {words} words.")
    if not (np.isfinite(matrix.data).all() and (matrix.data >= 0).all()):
        raise KbvecError("The added counts must be finite, and none negative.")
    if abs(matrix - matrix.T).max() > 1e-6 * matrix.max():
        raise KbvecError("The added counts must be symmetric. Add their transpose to them.")
    lower = sparse.tril(matrix, format="csr")
    lower.eliminate_zeros()
    lower.resize((slots, words))
    return lower


def _write_cells(
    path: Path,
    counts: Cooccurrences,
    added: Any,
    settings: GloveSettings,
    threads: int | None,
    progress: Progress,
) -> int:
    """Write each shard's cells in random order, ready for the step. Returns their number.

    A run of this file touches few rows, which stay in the cache, and columns of frequent words.
    """

    def prepare(shard: int) -> np.ndarray:
        rows, columns, values = shard_with(counts, added, shard)
        logs = np.log(values, dtype=np.float32)
        weights = np.exp(np.minimum(logs - np.float32(np.log(settings.x_max)), 0) * WEIGHT_EXPONENT)
        (state,) = sampling.streams(1, settings.seed, shard)
        return kernels.shuffle_cells(rows, columns, logs, weights, state)

    with path.open("wb") as file, open_workers(threads) as workers:
        for done, cells in enumerate(workers.map(prepare, zip(range(counts.shards))), 1):
            file.write(cells.data)
            progress("Shuffling counts", done, counts.shards)
        return file.tell() // kernels.CELL.itemsize


def shard_with(counts: Cooccurrences, added: Any, shard: int) -> tuple[np.ndarray, ...]:
    """The rows, columns and counts of a shard, with the lower triangle `added` added."""
    rows, columns, values = counts.shard(shard)
    if added is None:
        return rows, columns, values
    own = counts.shard_rows[shard].astype(np.int32)
    part = added[own]
    starts = np.append(np.searchsorted(rows, own), len(rows))
    total = (type(part)((values, columns, starts), shape=part.shape) + part).tocoo()
    return own[total.row], total.col.astype(np.int32), total.data
