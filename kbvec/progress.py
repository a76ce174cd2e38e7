"""How long work reports its progress."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called on the caller's thread with a step's name, the units done and the units in all."""


def silent(step: str, done: int, total: int) -> None:
    """The default `Progress`: show nothing."""


def renamed(progress: Progress, step: str) -> Progress:
    """`progress`, with everything reported under the name `step`."""
    return lambda _, done, total: progress(step, done, total)
