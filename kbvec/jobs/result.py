"""`Result`: how a job's command ended."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kbvec.files.output.atomic import atomic_file


class Result(NamedTuple):
    """`ended` is a time, and `error` the message of a user's mistake, if one stopped the work."""

    ended: float
    notices: list[str]
    error: str | None

    def write(self, path: Path) -> None:
        with atomic_file(path) as stream:
            stream.write(json.dumps(self._asdict()).encode())


def read_result(path: Path) -> Result | None:
    with suppress(OSError, ValueError, TypeError):
        return Result(**json.loads(path.read_bytes()))
    return None
