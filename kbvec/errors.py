"""The one exception that front ends catch, and notices about input that loaded anyway."""

import logging
from collections.abc import Iterable


class KbvecError(Exception):
    """A mistake that the user can mend. The message says where, what was found and what to do."""


def announce(notices: Iterable[str]) -> tuple[str, ...]:
    """Log each notice as a warning, and return them all, to be kept with the result."""
    kept = tuple(notices)
    for notice in kept:
        logging.getLogger("kbvec").warning(notice)
    return kept
