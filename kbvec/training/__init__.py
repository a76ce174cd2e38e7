"""Skip-gram and GloVe.

Numba is slow to import, so each trainer loads its module on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(name)
    module = "glove" if name == "train_glove" else "skipgram"
    return getattr(import_module(f"{__name__}.{module}"), name)
