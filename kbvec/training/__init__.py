"""Skip-gram and GloVe.

Numba is slow to import, so each trainer loads its module on first use.
"""

from typing import TYPE_CHECKING

from kbvec.lazy import exports
from kbvec.training.embedding import Embedding
from kbvec.training.settings import GloveSettings, SkipGramSettings

if TYPE_CHECKING:
    from kbvec.training.glove import train_glove
    from kbvec.training.skipgram import train_pairs, train_skipgram

__all__ = [
    "Embedding",
    "GloveSettings",
    "SkipGramSettings",
    "train_glove",
    "train_pairs",
    "train_skipgram",
]

__getattr__ = exports(__name__, {"glove": "train_glove", "skipgram": "train_pairs train_skipgram"})
