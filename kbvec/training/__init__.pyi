from .embedding import Embedding
from .glove import train_glove
from .settings import GloveSettings, SkipGramSettings
from .skipgram import train_pairs, train_skipgram

__all__ = [
    "Embedding",
    "GloveSettings",
    "SkipGramSettings",
    "train_glove",
    "train_pairs",
    "train_skipgram",
]
