"""`load_knowledge`: one way in for WordNet, ConceptNet and users' files."""

import gc
from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

from kbvec.errors import KbvecError
from kbvec.files import downloads
from kbvec.files.input.file import InputFile, PathName
from kbvec.files.input.reading import Reading
from kbvec.files.input.tables import is_workbook
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.collecting import Context
from kbvec.knowledge.formats import FORMATS, PUBLISHED_FORMATS
from kbvec.knowledge.formats.typed import remove_bullets
from kbvec.knowledge.formats.unsupported import refuse_unsupported
from kbvec.knowledge.names import RelationNames, UnknownRelations
from kbvec.knowledge.wordnet import wordnet
from kbvec.languages import language_for
from kbvec.progress import Progress, silent

__all__ = ["UnknownRelations", "load_knowledge"]

Source = PathName | KnowledgeBase

_RELATIONS_SHOWN = 6


def load_knowledge(
    *sources: Source,
    relation_map: Mapping[str, str] | None = None,
    language: str = "en",
    progress: Progress = silent,
) -> KnowledgeBase:
    """Read knowledge bases and merge them, WordNet first.

    Args:
        sources: "wordnet" (the default), "conceptnet", paths, `InputFile`s or knowledge bases.
        relation_map: What a file's own relation names mean, or "ignore".
        language: Chooses among ConceptNet's languages.
        progress: Called with a step's name, the units done and their total.

    >>> _ = Path("terms.csv").write_text("term,synonym\\nsofa,couch")
    >>> kbvec.load_knowledge("terms.csv").terms
    ['sofa', 'couch']
    """
    located = sorted(dict.fromkeys(map(_locate, sources or ["wordnet"])), key=_lacks_wordnet)
    context = Context(
        RelationNames(relation_map), language_for(language), not _lacks_wordnet(located[0])
    )
    parts, unknown = [], []
    for source in located:
        try:
            parts.append(_read(source, context, progress))
        except UnknownRelations as error:
            unknown.append(error)
    if unknown:
        every = dict.fromkeys(name for error in unknown for name in error.names)
        raise UnknownRelations(every, " and ".join(error.source for error in unknown))
    return reduce(KnowledgeBase.merge, parts)


def _read(source: KnowledgeBase | InputFile, context: Context, progress: Progress) -> KnowledgeBase:
    if isinstance(source, KnowledgeBase):
        return source
    reading = Reading(source, progress)
    if not _is_published(reading):
        if source.format is None:
            refuse_unsupported(reading)
        if not is_workbook(reading):
            remove_bullets(reading)
    # Millions of new rows, none in a cycle, would set off collections that double the time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        knowledge = reading.choose(FORMATS).read(reading, context)
    finally:
        if collecting:
            gc.enable()
    counts = [f"{count:,} {name}" for name, count in knowledge.relations.items()]
    shown = ", ".join(counts[:_RELATIONS_SHOWN]) + (", …" if counts[_RELATIONS_SHOWN:] else "")
    line, notices = reading.finish(f"{len(knowledge):,} edges ({shown})")
    return replace(knowledge, notices=notices, readings=(line,))


def _is_published(reading: Reading) -> bool:
    if stated := reading.file.format:
        return stated.lower() in [each.name for each in PUBLISHED_FORMATS]
    return any(each.recognizes(reading) for each in PUBLISHED_FORMATS)


def _locate(source: Source) -> KnowledgeBase | InputFile:
    if isinstance(source, KnowledgeBase):
        return source
    if isinstance(source, str) and source.lower() == "wordnet":
        return wordnet()
    if isinstance(source, str) and source.lower() == "conceptnet":
        return InputFile(downloads.require("conceptnet", kind="knowledge"))
    file = InputFile.of(source)
    if not file.path.is_file():
        raise KbvecError(f"{source} is not a file. Name wordnet, conceptnet or a file of edges.")
    return file


def _lacks_wordnet(source: KnowledgeBase | InputFile) -> bool:
    return not (isinstance(source, KnowledgeBase) and "wordnet" in source.sources)
