"""Run a training's jobs on threads that share one table, with checkpoints."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from kbvec.corpus.cache import locked_entry, make_key
from kbvec.corpus.workers import open_workers, thread_count
from kbvec.errors import KbvecError
from kbvec.progress import Progress

CHECKPOINT_SECONDS = 300.0

_HEADER_BYTES = 8


class Checkpoint:
    """A table and the number of jobs that went into it, in one file that is replaced whole."""

    def __init__(self, path: Path, table: np.ndarray) -> None:
        self.path = path
        self._table = table

    def restore(self) -> int:
        """Load the table, if a whole one was saved, and return the jobs done."""
        if not self.path.exists() or self.path.stat().st_size != _HEADER_BYTES + self._table.nbytes:
            return 0
        with self.path.open("rb") as file:
            done = int.from_bytes(file.read(_HEADER_BYTES))
            file.readinto(self._table.data)
        return done

    def save(self, done: int) -> None:
        """Store the table as it is after `done` jobs."""
        partial = self.path.with_suffix(".partial")
        try:
            with partial.open("wb") as file:
                file.write(done.to_bytes(_HEADER_BYTES))
                file.write(self._table.data)
            partial.replace(self.path)
        finally:
            partial.unlink(missing_ok=True)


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
