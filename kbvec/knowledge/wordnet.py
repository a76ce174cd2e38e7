"""The copy of WordNet 3.0 that ships with kbvec. `recipes/wordnet.py` extracts it."""

from functools import cache

from kbvec.files.locations import DATA
from kbvec.knowledge.base import KnowledgeBase

WORDNET = DATA / "wordnet"


@cache
def wordnet() -> KnowledgeBase:
    """All of WordNet 3.0, with its definitions and its irregular forms."""
    return KnowledgeBase.read(WORDNET / "senses.parquet", WORDNET / "edges.parquet")
