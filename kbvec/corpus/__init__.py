"""From text to token ids on disk, and on to a vocabulary and co-occurrence counts.

Numba is slow to import, so each name loads its module on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kbvec.corpus.cooccurrences import Cooccurrences, count_cooccurrences
    from kbvec.corpus.prepare import prepare_corpus
    from kbvec.corpus.rule import tokenize
    from kbvec.corpus.stored import Corpus

__all__ = ["Cooccurrences", "Corpus", "count_cooccurrences", "prepare_corpus", "tokenize"]

_MODULES = {
    "Cooccurrences": "cooccurrences",
    "Corpus": "stored",
    "count_cooccurrences": "cooccurrences",
    "prepare_corpus": "prepare",
    "tokenize": "rule",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
