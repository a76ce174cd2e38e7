"""Run a training's jobs on threads that share one table, with checkpoints."""

import struct
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from kbvec.errors import KbvecError
from kbvec.files.cache import locked_entry, make_key, report_damage
from kbvec.files.output.drafts import remove
from kbvec.parallel.workers import open_workers, thread_count
from kbvec.progress import Progress

CHECKPOINT_SECONDS = 300.0

_HEADER = struct.Struct("<QI")  # The jobs done, and the CRC-32 of that number and the table.


class Checkpoint:
    """A table and the number of jobs that went into it, in one file that is replaced whole."""

    def __init__(self, path: Path, table: np.ndarray) -> None:
        self.path = path
        self._table = table

    def restore(self) -> int:
        """Load the table and return the jobs done. Without a sound checkpoint, both are zero."""
        if not self.path.exists():
            return 0
        with suppress(OSError, struct.error), self.path.open("rb") as file:
            done, checksum = _HEADER.unpack(file.read(_HEADER.size))
            whole = file.readinto(self._table.data) == self._table.nbytes
            if whole and checksum == self._checksum(done):
                return int(done)
        report_damage(self.path)
        remove(self.path)
        self._table[...] = 0
        return 0

    def save(self, done: int) -> None:
        """Store the table as it is after `done` jobs."""
        draft = self.path.with_suffix(".partial")
        try:
            with draft.open("wb") as file:
                file.write(_HEADER.pack(done, self._checksum(done)))
                file.write(self._table.data)
            draft.replace(self.path)
        finally:
            remove(draft)

    def _checksum(self, done: int) -> int:
        return zlib.crc32(self._table.data, zlib.crc32(done.to_bytes(8)))


@contextmanager
def open_checkpoint(table: np.ndarray, threads: int | None, *inputs: Any) -> Iterator[Checkpoint]:
    """The checkpoint of the training that `inputs` define, held against other runs."""
    # Several threads give a slightly different result each time, which one thread must not inherit.
    key = make_key(*inputs, thread_count(threads) == 1)
    with locked_entry("checkpoints", key) as path:
        yield Checkpoint(path, table)


def epoch_orders(pieces: int, seed: int) -> Callable[[int], np.ndarray]:
    """For each epoch, a new random order in which to take the data's pieces."""
    return lru_cache(2)(lambda epoch: np.random.default_rng([seed, epoch]).permutation(pieces))


def descend(
    table: np.ndarray,
    work: Callable[[int], None],
    jobs: range,
    *,
    step: str,
    threads: int | None,
    progress: Progress,
    checkpoint: Checkpoint | None = None,
) -> None:
    """Call `work` on each of `jobs`, which update `table` without locks (Hogwild).

    Jobs start in order, and a started job always finishes. Whenever the threads have stopped,
    the table thus holds exactly the first so many jobs, and can be saved.
    """
    done = jobs.start
    while done < jobs.stop:
        started: list[int] = []
        finished: list[int] = []

        def run(job: int, started: list[int] = started, finished: list[int] = finished) -> None:
            started.append(job)
            work(job)
            finished.append(job)

        try:
            with open_workers(threads) as workers:
                for count, _ in enumerate(workers.map(run, _until_due(done, jobs.stop)), done + 1):
                    progress(step, count, jobs.stop)
        finally:
            done += len(finished)
            _require_finite(table)
            if checkpoint and finished and len(started) == len(finished):
                checkpoint.save(done)


def _until_due(first: int, stop: int) -> Iterator[tuple[int]]:
    due = time.monotonic() + CHECKPOINT_SECONDS
    for job in range(first, stop):
        yield (job,)
        if time.monotonic() >= due:
            return


def _require_finite(table: np.ndarray) -> None:
    # Past this size a dot product overflows, and NaN fails the comparison too.
    if not -1e15 < table.min() <= table.max() < 1e15:
        raise KbvecError("Training diverged: the vectors overflowed. Lower the learning rate.")
