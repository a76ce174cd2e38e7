"""Retrofitting's lexicons: a keyword and then its related words, between spaces or tabs.

A file without a header is read this way by the format `table` too, once that has found no column
of relations in it. So this format only has to be stated where the words mislead.
"""

from kbvec.files.input.reading import Format, Reading
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.collecting import Context, Edges


def read(reading: Reading, context: Context) -> KnowledgeBase:
    edges = Edges(reading)
    separator = "\t" if any("\t" in line.strip() for line in reading.lines) else None
    for line in reading.lines:
        words = [word.strip() for word in line.split(separator) if word.strip()]
        if words and words[0] != "#":
            edges.link(words[0], words[1:], "linked")
    return edges.build(context, underscores_are_spaces=True)


FORMAT = Format("lexicon", "a lexicon", lambda reading: False, read)
