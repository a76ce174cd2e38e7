"""`load_knowledge`: one way in for WordNet, ConceptNet and users' files."""

import gc
import os
from collections.abc import Mapping
from functools import reduce
from pathlib import Path

from kbvec.errors import KbvecError
from kbvec.files import downloads
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.conceptnet import is_assertions, read_conceptnet
from kbvec.knowledge.names import RelationNames, UnknownRelations
from kbvec.knowledge.thesaurus import read_thesaurus
from kbvec.knowledge.wordnet import wordnet
from kbvec.progress import Progress, silent

__all__ = ["UnknownRelations", "load_knowledge"]

Source = str | os.PathLike[str] | KnowledgeBase


def load_knowledge(
    *sources: Source,
    relation_map: Mapping[str, str] | None = None,
    language: str = "en",
    progress: Progress = silent,
) -> KnowledgeBase:
    """Merge "wordnet" (the default), "conceptnet", knowledge bases and files, WordNet first.

    `relation_map` says what a file's own relation names mean, or "ignore". `language` chooses
    among ConceptNet's languages.
    """
    names = RelationNames(relation_map)
    located = sorted(dict.fromkeys(map(_locate, sources or ["wordnet"])), key=_lacks_wordnet)
    with_wordnet = not _lacks_wordnet(located[0])
    parts, unknown = [], []
    for source in located:
        try:
            parts.append(_read(source, names, language, with_wordnet, progress))
        except UnknownRelations as error:
            unknown.append(error)
    if unknown:
        every = dict.fromkeys(name for error in unknown for name in error.names)
        raise UnknownRelations(every, " and ".join(error.source for error in unknown))
    return reduce(KnowledgeBase.merge, parts)


def _read(
    source: KnowledgeBase | Path,
    names: RelationNames,
    language: str,
    with_wordnet: bool,
    progress: Progress,
) -> KnowledgeBase:
    if isinstance(source, KnowledgeBase):
        return source
    if is_assertions(source):
        return read_conceptnet(
            source, names, language, with_wordnet=with_wordnet, progress=progress
        )
    # Millions of new rows, none in a cycle, would set off collections that double the time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return read_thesaurus(source, names, progress).build(names, language)
    finally:
        if collecting:
            gc.enable()


def _locate(source: Source) -> KnowledgeBase | Path:
    if isinstance(source, KnowledgeBase):
        return source
    if isinstance(source, str) and source.lower() == "wordnet":
        return wordnet()
    if isinstance(source, str) and source.lower() == "conceptnet":
        return downloads.require("conceptnet", kind="knowledge")
    path = Path(source).expanduser()
    if not path.is_file():
        raise KbvecError(f"{source} is not a file. Name wordnet, conceptnet or a file of edges.")
    return path


def _lacks_wordnet(source: KnowledgeBase | Path) -> bool:
    return not (isinstance(source, KnowledgeBase) and "wordnet" in source.sources)
