"""Run shard functions on this machine's threads or on a Dask cluster."""

import os
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from kbvec.errors import KbvecError

Result = TypeVar("Result")


def thread_count(threads: int | None) -> int:
    """`threads`, or by default the number of cores that this process may use."""
    if threads is None:
        affinity = getattr(os, "sched_getaffinity", None)
        return len(affinity(0)) if affinity else os.cpu_count() or 1
    if threads < 1:
        raise KbvecError(f"threads is {threads}. Give 1 or more.")
    return threads


@dataclass(frozen=True)
class Workers:
    """A pool. `share` wraps a large argument of many tasks, so that it travels once."""

    submit: Callable[..., Any]
    size: int
    share: Callable[[Any], Any] = lambda value: value

    @property
    def backlog(self) -> int:
        """The most tasks that are under way, or finished and not yet collected."""
        return 2 * self.size

    def map(self, function: Callable[..., Result], tasks: Iterable[tuple]) -> Iterator[Result]:
        """`function(*task)` for each task, in order, reading only `backlog` tasks ahead."""
        pending: deque[Any] = deque()
        for task in tasks:
            pending.append(self.submit(function, *task))
            if len(pending) >= self.backlog:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def open_workers(
    threads: int | None, scheduler: str | None = None, *, processes: bool = False
) -> Iterator[Workers]:
    """Local threads, or the cluster at `scheduler`. Leaving waits for all local tasks.

    Work that holds the interpreter's lock asks for local `processes` instead of threads.
    """
    if scheduler is not None:
        with _open_cluster(scheduler) as workers:
            yield workers
        return
    size = thread_count(threads)
    if processes and size > 1:
        # Unlike the standard pool, this one never runs the user's script again in its workers.
        from joblib.externals.loky import ProcessPoolExecutor

        with ProcessPoolExecutor(size) as executor:
            yield Workers(executor.submit, size)
        return
    with ThreadPoolExecutor(size) as pool:
        yield Workers(pool.submit, size)


@contextmanager
def _open_cluster(scheduler: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError as error:
        raise KbvecError("A scheduler needs Dask: pip install 'kbvec[cluster]'.") from error
    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise KbvecError(
            f"No Dask scheduler answers at {scheduler} ({error}). Check the address."
        ) from error

    def submit(function: Callable[..., Any], *arguments: Any) -> Any:
        # Data goes inside tasks, which Dask warns of, because scattered data dies with its worker.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return client.submit(function, *arguments, key=f"kbvec-{uuid.uuid4().hex}")

    with client:
        size = sum(client.nthreads().values())
        if size == 0:
            raise KbvecError(f"The Dask cluster at {scheduler} has no workers. Start some.")
        yield Workers(submit, size, lambda value: submit(_identity, value))


def _identity(value: Any) -> Any:
    return value
