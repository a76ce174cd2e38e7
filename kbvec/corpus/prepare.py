"""Turn files or token lists into a `Corpus`."""

import itertools
import json
import operator
import os
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from kbvec.corpus import sources as pieces
from kbvec.corpus.blocks import LINE_END, TOKEN_END, tokenize_given
from kbvec.corpus.documents import Document, file_tasks, summarize
from kbvec.corpus.formats import wikipedia
from kbvec.corpus.formats.text import Task
from kbvec.corpus.phrases import write_joined
from kbvec.corpus.stored import Corpus, write_corpus
from kbvec.errors import KbvecError
from kbvec.files.cache import cached_folder, make_key, writing_cache
from kbvec.files.input import compressed
from kbvec.files.input.file import InputFile, PathName
from kbvec.files.input.reading import Reading
from kbvec.languages.tokens import phrase_tokens
from kbvec.parallel.workers import open_workers
from kbvec.progress import Progress, silent

Sources = PathName | Iterable[PathName] | Iterable[Iterable[str]]

_DOCUMENTS = "documents.json"
_STEP = "Reading text"


def prepare_corpus(
    sources: Sources,
    *,
    phrases: Iterable[str] = (),
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Corpus:
    """Tokenise text into the cache, or find it there.

    Args:
        sources: A path, several (files, folders or `InputFile`s), or lists of tokens, which are
            kept as given.
        phrases: Terms that become one token, joined by "_", where they are several words.
        threads: By default all cores.
        scheduler: The address of a Dask cluster to work on.
        progress: Called with a step's name, the units done and their total.

    >>> _ = Path("text.txt").write_text("New York is large.")
    >>> int(kbvec.prepare_corpus("text.txt", phrases=["New York"]).tokens)
    3
    """
    items: Iterator[Any] = iter([sources] if isinstance(sources, str | os.PathLike) else sources)
    first = next(items, None)
    if first is None:
        raise KbvecError("The corpus is empty. Give at least one file of text.")
    items = itertools.chain([first], items)
    if isinstance(first, str | os.PathLike):
        corpus = _from_files(list(map(InputFile.of, items)), threads, scheduler, progress)
        terms = set(map(phrase_tokens, phrases))
    else:
        corpus = _from_token_lists(items, threads, scheduler, progress)
        terms = {tuple(phrase.replace("_", " ").split()) for phrase in phrases}
    if corpus.tokens == 0:
        names = ", ".join(source["name"] for source in corpus.sources[:5])
        raise KbvecError(f"There are no words in {names}. Give some text.")
    joinable = sorted(term for term in terms if len(term) > 1)
    if not joinable:
        return corpus
    build = partial(write_joined, corpus=corpus, phrases=joinable, progress=progress)
    joined = Corpus(cached_folder("corpora", make_key(corpus.key, joinable), build), corpus.sources)
    joined.readings, joined.notices = corpus.readings, corpus.notices
    return joined


def _from_files(
    named: list[InputFile], threads: int | None, scheduler: str | None, progress: Progress
) -> Corpus:
    groups = [pieces.find_files(source.path) for source in named]
    files = [(source, path) for source, paths in zip(named, groups, strict=True) for path in paths]
    with open_workers(threads) as workers:
        records = list(workers.map(pieces.describe_file, ((path,) for _, path in files)))
    for (source, _), record in zip(files, records, strict=True):
        if source.stated:
            record["stated"] = {source.path.name: source.stated}
    starts = [0, *itertools.accumulate(record["size"] for record in records)]

    def report(file: int, _: str, done: int, total: int) -> None:
        progress(_STEP, starts[file] + records[file]["size"] * done // max(total, 1), starts[-1])

    def build(folder: Path) -> None:
        documents: list[list[Document]] = [[] for _ in files]
        tasks: Iterator[Task] = itertools.chain.from_iterable(
            file_tasks(source, path, documents[number], partial(report, number))
            for number, (source, path) in enumerate(files)
        )
        processes = any(_is_large_dump(path) for _, path in files)
        with open_workers(threads, scheduler, processes=processes) as workers:
            write_corpus(folder, workers.map(operator.call, zip(tasks)))
        (folder / _DOCUMENTS).write_text(json.dumps(documents), encoding="utf-8")
        progress(_STEP, starts[-1], starts[-1])

    inputs = [
        (record["sha256"], path.suffixes[-2:], source.stated, path == source.path)
        for (source, path), record in zip(files, records, strict=True)
    ]
    folder = cached_folder("corpora", make_key("text", inputs), build)
    corpus = Corpus(folder, records)
    stored = iter(json.loads((folder / _DOCUMENTS).read_bytes()))
    for source, paths in zip(named, groups, strict=True):
        line, notices = summarize(source, {p: [Document(*d) for d in next(stored)] for p in paths})
        corpus.readings += (line,)
        corpus.notices += notices
    return corpus


def _is_large_dump(path: Path) -> bool:
    is_large = path.stat().st_size >= wikipedia.LARGE_DUMP_BYTES
    return is_large and not compressed.is_zip(path) and wikipedia.recognizes(Reading(path))


def _from_token_lists(
    lines: Iterable[Any], threads: int | None, scheduler: str | None, progress: Progress
) -> Corpus:
    """Read `lines` once, into a nameless file, since the key needs all of their content."""
    with writing_cache("corpora") as cache, tempfile.TemporaryFile(dir=cache) as spool:
        pieces.spool_token_lists(lines, spool)
        source = pieces.describe_stream("token lists", spool)

        def tasks() -> Iterator[tuple]:
            spool.seek(0)
            blocks = iter(partial(spool.read, compressed.BLOCK_BYTES), b"")
            for block in pieces.cut_blocks(blocks, "A token", (LINE_END, TOKEN_END)):
                progress(_STEP, spool.tell(), source["size"])
                yield (block,)

        def build(folder: Path) -> None:
            with open_workers(threads, scheduler) as workers:
                write_corpus(folder, workers.map(tokenize_given, tasks()))

        key = make_key("tokens", source["sha256"])
        return Corpus(cached_folder("corpora", key, build), [source])
