from .blocks import tokenize
from .cooccurrences import Cooccurrences, count_cooccurrences
from .prepare import prepare_corpus
from .stored import Corpus

__all__ = ["Cooccurrences", "Corpus", "count_cooccurrences", "prepare_corpus", "tokenize"]
