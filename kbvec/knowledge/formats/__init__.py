"""A module for each format of knowledge base. A file gets the first that recognizes it."""

from collections.abc import Callable

from kbvec.files.input.reading import Format, Reading
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.collecting import Context
from kbvec.knowledge.formats import aligned, conceptnet, lexicon, lists, solr, table

FORMATS: list[Format[Callable[[Reading, Context], KnowledgeBase]]] = [
    conceptnet.FORMAT,
    solr.FORMAT,
    lists.FORMAT,
    aligned.FORMAT,
    lexicon.FORMAT,
    table.FORMAT,
]
