"""Count co-occurrences within a memory budget, spilling to disk."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from kbvec.corpus import counting
from kbvec.corpus.counting import SHARD_ROWS, Rows
from kbvec.corpus.stored import Corpus
from kbvec.errors import KbvecError
from kbvec.files.cache import cached_folder, make_key, read_slice
from kbvec.parallel.intrinsics import COMPARED
from kbvec.parallel.workers import Workers, open_workers
from kbvec.progress import Progress, silent

DEFAULT_MEMORY = 2 << 30
LEAST_MEMORY = 1 << 16
WIDEST_WINDOW = 1000

_TOTAL = "total"
_READ_TOKENS = 1 << 20
_CELL_BYTES = 12
_TASK_CELLS = 1 << 21


class _RowFiles:
    """Counted rows in a folder, in slot order.

    Sums that will be added to stay exact, and the total is rounded once, to float32.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._type = np.float32 if folder.name == _TOTAL else np.int64

    def write(self, parts: Iterable[Rows]) -> None:
        self.folder.mkdir()
        ends = [np.zeros(1, np.int64)]
        with (
            (self.folder / "columns").open("wb") as columns,
            (self.folder / "sums").open("wb") as sums,
        ):
            for part in parts:
                ends.append(ends[-1][-1] + np.cumsum(part.lengths))
                columns.write(part.columns.data)
                sums.write(part.sums.astype(self._type, copy=False).data)
        (self.folder / "starts").write_bytes(np.concatenate(ends).data)

    def starts(self, first: int, last: int) -> np.ndarray:
        """Where each slot from `first` to `last`, inclusive, starts."""
        return read_slice(self.folder / "starts", np.int64, first, last + 1)

    def read(self, first: int, last: int) -> Rows:
        starts = self.starts(first, last)
        return Rows(
            np.diff(starts),
            read_slice(self.folder / "columns", np.int32, starts[0], starts[-1]),
            read_slice(self.folder / "sums", self._type, starts[0], starts[-1]),
        )


class Cooccurrences:
    """The symmetric matrix X on disk: X[i, j] sums 1 / distance over `words[j]` near `words[i]`.

    Only the `cells` with column <= row are stored, in `shards` groups of whole rows.
    """

    def __init__(self, folder: Path, words: Sequence[str], window: int, tokens: int) -> None:
        self.key = folder.name
        self.tokens = tokens
        self.words = list(words)
        self.window = window
        self.shard_rows = counting.shard_rows(len(words))
        self.shards = len(self.shard_rows)
        self._files = _RowFiles(folder / _TOTAL)
        self.cells = int(self._files.starts(0, self.shard_rows.size)[-1])

    def shard(self, number: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A shard's cells: int32 rows, int32 columns and float32 counts."""
        part = self._files.read(number * SHARD_ROWS, (number + 1) * SHARD_ROWS)
        rows = np.repeat(self.shard_rows[number].astype(np.int32), part.lengths)
        return rows, part.columns, part.sums / counting.UNIT

    def to_sparse(self) -> Any:
        """The whole matrix in memory, as a SciPy CSR array."""
        from scipy import sparse

        shards = zip(*map(self.shard, range(self.shards)), strict=True)
        rows, columns, counts = map(np.concatenate, shards)
        lower = sparse.csr_array((counts, (rows, columns)), shape=(len(self.words),) * 2)
        return sparse.csr_array(lower + sparse.tril(lower, -1).T)


def count_cooccurrences(
    corpus: Corpus,
    words: Sequence[str],
    *,
    window: int = 10,
    memory: int = DEFAULT_MEMORY,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Cooccurrences:
    """Count how often words stand near each other, or find the counts in the cache.

    `memory`, `threads` and `scheduler` never change the result.

    Args:
        corpus: From `prepare_corpus`.
        words: The words to count. Others vanish before distances are taken.
        window: The greatest distance. A window stops at a line's end.
        memory: The budget in bytes for tokens and cells.
        threads: By default all cores.
        scheduler: The address of a Dask cluster to work on.
        progress: Called with a step's name, the units done and their total.

    >>> corpus = kbvec.prepare_corpus([["cats", "chase", "mice"]] * 50)
    >>> kbvec.count_cooccurrences(corpus, ["cats", "mice"], window=1).words
    ['cats', 'mice']
    """
    if not 1 <= window <= WIDEST_WINDOW:
        raise KbvecError(f"window is {window}. Give a whole number from 1 to {WIDEST_WINDOW}.")
    if memory < LEAST_MEMORY:
        raise KbvecError(f"A memory budget of {memory:,} bytes is too small. Give 100 MB or more.")
    rows, _ = corpus.select(words)
    slot_rows = counting.shard_rows(len(words)).ravel()

    def build(folder: Path) -> None:
        spills: list[_RowFiles] = []
        with open_workers(threads, scheduler) as workers:
            for chunk, start, stop in _chunks(corpus, rows, window, memory):
                whole = stop - start == corpus.length
                spills.append(_RowFiles(folder / (_TOTAL if whole else str(len(spills)))))
                parts = _count_chunk(chunk, window, slot_rows, workers, memory)
                span = (start, stop, corpus.length)
                spills[-1].write(_reporting(parts, len(slot_rows), progress, "Counting", *span))
        if len(spills) == 1:
            return
        with open_workers(threads) as workers:
            parts = _merge(spills, slot_rows, workers, memory)
            span = (0, len(words), len(words))
            total = _reporting(parts, len(slot_rows), progress, "Merging counts", *span)
            _RowFiles(folder / _TOTAL).write(total)
        for spill in spills:
            shutil.rmtree(spill.folder)

    folder = cached_folder("counts", make_key(corpus.key, rows, window, counting.UNIT), build)
    return Cooccurrences(folder, words, window, corpus.tokens)


def _chunks(
    corpus: Corpus, rows: np.ndarray, window: int, memory: int
) -> Iterator[tuple[np.ndarray, int, int]]:
    """Runs of rows with a margin of `window` at each end, and the part of the corpus each spans.

    `COMPARED` places of any content follow, since the kernel loads so many at once. A token
    costs 8 bytes with its index, and chunks take at most half of the budget.
    """
    size = min(memory // 16, 1 << 30) + 4 * window
    margins = np.full(window, counting.BLANK, np.int32)
    spare = window + COMPARED
    done = 0
    while done < corpus.length:
        start, filled = done, len(margins)
        chunk = np.empty(min(size, (corpus.length - done + 4) * window) + spare, np.int32)
        chunk[:filled] = margins
        while done < corpus.length and filled + window + spare <= len(chunk):
            ids = corpus.read(done, done + min(size, _READ_TOKENS))
            used, filled = counting.fill_chunk(ids, rows, window, chunk[:-spare], filled)
            done += used
        margins = chunk[filled - 2 * window : filled].copy()
        if done == corpus.length:
            chunk[filled : filled + window] = counting.BLANK
            filled += window
        yield chunk[: filled + COMPARED], start, done


def _count_chunk(
    chunk: np.ndarray, window: int, slot_rows: np.ndarray, workers: Workers, memory: int
) -> Iterator[Rows]:
    starts, positions = counting.index_positions(chunk, window, slot_rows)
    sizes = counting.most_cells(slot_rows, np.diff(starts) * 2 * window)
    shared = workers.share(chunk)
    tasks = (
        (shared, window, slot_rows[a:b], starts[a : b + 1], positions[starts[a] : starts[b]])
        for a, b in _batches(sizes, memory // (2 * _CELL_BYTES * workers.backlog))
    )
    return workers.map(counting.count_rows, tasks)


def _merge(
    spills: list[_RowFiles], slot_rows: np.ndarray, workers: Workers, memory: int
) -> Iterator[Rows]:
    def add(first: int, last: int) -> Rows:
        parts = [spill.read(first, last) for spill in spills]
        return counting.add_rows(slot_rows[first:last], parts)

    sizes = np.diff(sum(spill.starts(0, len(slot_rows)) for spill in spills))
    return workers.map(add, _batches(sizes, memory // (3 * _CELL_BYTES * workers.backlog)))


def _batches(sizes: np.ndarray, cells: int) -> Iterator[tuple[int, int]]:
    """Consecutive ranges of slots, each of at most `cells` cells or else a single slot."""
    ends = np.cumsum(sizes)
    first = 0
    while first < len(sizes):
        limit = ends[first] - sizes[first] + min(cells, _TASK_CELLS)
        last = max(first + 1, int(np.searchsorted(ends, limit, "right")))
        yield first, last
        first = last


def _reporting(
    parts: Iterable[Rows],
    slots: int,
    progress: Progress,
    step: str,
    start: int,
    stop: int,
    total: int,
) -> Iterator[Rows]:
    """Pass on `parts`, while progress moves from `start` to `stop` of `total`."""
    done = 0
    for part in parts:
        yield part
        done += len(part.lengths)
        progress(step, start + (stop - start) * done // slots, total)
