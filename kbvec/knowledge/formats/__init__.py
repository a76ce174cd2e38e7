"""A module for each format of knowledge base. A file gets the first that recognizes it."""

from collections.abc import Callable

from kbvec.files.input.reading import Format, Reading
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.collecting import Context
from kbvec.knowledge.formats import aligned, conceptnet, lexicon, lists, solr, table

KnowledgeFormat = Format[Callable[[Reading, Context], KnowledgeBase]]

# Formats that a signature or an ending identifies. Their readers get the file as it is.
PUBLISHED_FORMATS: list[KnowledgeFormat] = [
    conceptnet.FORMAT,
]
# What people type or export, which only its shape tells apart.
TYPED_FORMATS: list[KnowledgeFormat] = [
    solr.FORMAT,
    lists.FORMAT,
    aligned.FORMAT,
    lexicon.FORMAT,
    table.FORMAT,
]
FORMATS = PUBLISHED_FORMATS + TYPED_FORMATS
