"""From text to token ids on disk, and on to a vocabulary and co-occurrence counts.

Numba is slow to import, so each name loads its module on first use.
"""

from typing import TYPE_CHECKING

from kbvec.languages.tokens import tokenize
from kbvec.lazy import exports

if TYPE_CHECKING:
    from kbvec.corpus.cooccurrences import Cooccurrences, count_cooccurrences
    from kbvec.corpus.prepare import prepare_corpus
    from kbvec.corpus.stored import Corpus

__all__ = ["Cooccurrences", "Corpus", "count_cooccurrences", "prepare_corpus", "tokenize"]

__getattr__ = exports(
    __name__,
    {
        "cooccurrences": "Cooccurrences count_cooccurrences",
        "prepare": "prepare_corpus",
        "stored": "Corpus",
    },
)
