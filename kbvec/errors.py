"""The one exception that front ends catch, and notices about input that loaded anyway."""

import logging
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Remedy(NamedTuple):
    """A parameter's value that settles a mistake. With a `file`, it is a field of `InputFile`.

    `purpose` starts a sentence, as in "To replace it".
    """

    purpose: str
    parameter: str
    value: str | bool | dict[str, str]
    file: str = ""

    def in_python(self) -> str:
        argument = f"{self.parameter}={self.value!r}"
        return f"InputFile({self.file!r}, {argument})" if self.file else argument


class KbvecError(Exception):
    """A mistake that the user can mend. The message says where, what was found and what to do.

    Args:
        cause: The message, less its remedies.
        remedies: Settings that would settle it. Each front end spells them in its own way.

    >>> try:
    ...     kbvec.load("worst")
    ... except kbvec.KbvecError as error:
    ...     print(error)
    worst is not a folder. Name a model's folder or a starter model: skipgram, glove, best.
    """

    def __init__(self, cause: str, *remedies: Remedy) -> None:
        super().__init__(cause, *remedies)
        self.cause = cause
        self.remedies = remedies

    def worded(self, spell: Callable[[Remedy], str]) -> str:
        """The message, with each remedy's setting as `spell` writes it."""
        advice = [f"{remedy.purpose}, give {spell(remedy)}." for remedy in self.remedies]
        return " ".join([self.cause, *advice])

    def __str__(self) -> str:
        return self.worded(Remedy.in_python)


def announce(notices: Iterable[str]) -> tuple[str, ...]:
    """Log each notice as a warning, and return them all, to be kept with the result."""
    kept = tuple(notices)
    for notice in kept:
        logging.getLogger("kbvec").warning(notice)
    return kept
