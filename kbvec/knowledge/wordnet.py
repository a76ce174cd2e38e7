"""WordNet as a knowledge base."""

from functools import cache

from kbvec.files.wordnet import wordnet_tables
from kbvec.knowledge.base import KnowledgeBase


@cache
def wordnet() -> KnowledgeBase:
    """All of WordNet 3.0, with its definitions and its irregular forms."""
    return KnowledgeBase.from_tables(*wordnet_tables())
