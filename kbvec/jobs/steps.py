"""A job's progress: the steps so far, in a file that other processes read."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from kbvec.files.atomic import atomic_file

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
    """A `Progress` that keeps its steps at `path`."""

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
        with atomic_file(self._path, overwrite=True) as stream:
            stream.write(json.dumps(self._steps).encode())
        self._written = now


def read_steps(path: Path) -> list[Step]:
    """What a `Recorder` has written so far."""
    return [Step(*fields) for fields in json.loads(path.read_bytes())] if path.exists() else []
