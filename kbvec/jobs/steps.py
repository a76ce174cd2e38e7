"""A job's progress: the steps so far, in a file that other processes read."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_SECONDS_BETWEEN_WRITES = 0.3


class Step(NamedTuple):
    """`first` units were done at the time `began`, and `done` of `total` at the time `updated`."""

    name: str
    first: int
    done: int
    total: int
    began: float
    updated: float

    @property
    def share(self) -> float:
        return min(1.0, self.done / self.total) if self.total else 0.0

    @property
    def seconds_left(self) -> float | None:
        """At the pace so far; None until there is a pace. Units from a checkpoint set none."""
        if not self.first < self.done < self.total:
            return None
        return (self.updated - self.began) * (self.total - self.done) / (self.done - self.first)


class Recorder:
    """A `Progress` that appends each update to the file at `path`.

    Windows cannot replace a file that the page has open, but it can append to one.
    """

    def __init__(self, path: Path, clock: Callable[[], float] = time.time) -> None:
        self._path, self._clock = path, clock
        self._steps: list[Step] = []
        self._written = 0.0

    def __call__(self, name: str, done: int, total: int) -> None:
        now, done, total = self._clock(), int(done), int(total)
        last = self._steps[-1] if self._steps else None
        if last and last.name == name and done >= last.done:
            self._steps[-1] = last._replace(done=done, total=total, updated=now)
            finished = last.done < done == total == last.total
            if not finished and now - self._written < _SECONDS_BETWEEN_WRITES:
                return
        else:
            self._steps.append(Step(name, done, done, total, now, now))
        # A lost update must not end the work.
        with suppress(OSError), self._path.open("a", encoding="utf-8") as stream:
            stream.write(json.dumps([len(self._steps), *self._steps[-1]]) + "\n")
        self._written = now


def read_steps(path: Path) -> list[Step]:
    """What a `Recorder` has written so far."""
    steps = {}
    with suppress(OSError, ValueError, TypeError):  # The last line may be half written.
        for line in path.read_bytes().splitlines():
            number, *fields = json.loads(line)
            steps[number] = Step(*fields)
    return list(steps.values())
