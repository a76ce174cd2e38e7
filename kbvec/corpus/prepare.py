"""Turn files or token lists into a `Corpus`."""

import itertools
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from kbvec.corpus import sources as reading
from kbvec.corpus import wikipedia
from kbvec.corpus.blocks import LINE_END, TOKEN_END, Tokenized, tokenize_given, tokenize_text
from kbvec.corpus.cache import cached_folder, make_key, writing_cache
from kbvec.corpus.phrases import write_joined
from kbvec.corpus.rule import tokenize
from kbvec.corpus.stored import Corpus, write_corpus
from kbvec.corpus.workers import open_workers
from kbvec.errors import KbvecError
from kbvec.files.compressed import open_bytes
from kbvec.progress import Progress, silent

Sources = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | Iterable[Iterable[str]]

_STEP = "Reading text"


def prepare_corpus(
    sources: Sources,
    *,
    phrases: Iterable[str] = (),
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Corpus:
    """Tokenise `sources` into the cache, or find them there.

    `sources` is a path, several paths (files or folders, compressed or not, text or Wikipedia
    dumps), or lists of tokens, which are kept as given. Each of `phrases`, written with spaces or
    underscores, becomes one token joined by "_". `scheduler` is the address of a Dask cluster.
    """
    items: Iterator[Any] = iter([sources] if isinstance(sources, str | os.PathLike) else sources)
    first = next(items, None)
    if first is None:
        raise KbvecError("The corpus is empty. Give at least one file of text.")
    items = itertools.chain([first], items)
    split: Callable[[str], list[str]]
    if isinstance(first, str | os.PathLike):
        corpus, split = _from_files(map(Path, items), threads, scheduler, progress), tokenize
    else:
        corpus, split = _from_token_lists(items, threads, scheduler, progress), str.split
    if corpus.tokens == 0:
        names = ", ".join(source["name"] for source in corpus.sources[:5])
        raise KbvecError(f"There are no words in {names}. Give some text.")
    terms = {tuple(split(phrase.replace("_", " "))) for phrase in phrases}
    joinable = sorted(term for term in terms if len(term) > 1)
    if not joinable:
        return corpus
    build = partial(write_joined, corpus=corpus, phrases=joinable, progress=progress)
    return Corpus(cached_folder("corpora", make_key(corpus.key, joinable), build), corpus.sources)


def _from_files(
    paths: Iterable[Path], threads: int | None, scheduler: str | None, progress: Progress
) -> Corpus:
    files = reading.find_files(paths)
    with open_workers(threads) as workers:
        sources = list(workers.map(reading.describe_file, zip(files)))
    total = sum(source["size"] for source in sources)

    def tasks(dumps: set[Path]) -> Iterator[tuple]:
        before = 0
        for file, source in zip(files, sources, strict=True):
            for task, position in _file_tasks(file, file in dumps):
                progress(_STEP, before + min(position, source["size"]), total)
                yield task
            before += source["size"]

    def build(folder: Path) -> None:
        dumps = set(filter(wikipedia.is_dump, files))
        large = sum(dump.stat().st_size for dump in dumps) >= wikipedia.LARGE_DUMP_BYTES
        with open_workers(threads, scheduler, processes=large) as workers:
            write_corpus(folder, workers.map(_run, tasks(dumps)))
        progress(_STEP, total, total)

    key = make_key("text", [source["sha256"] for source in sources])
    return Corpus(cached_folder("corpora", key, build), sources)


def _file_tasks(file: Path, is_dump: bool) -> Iterator[tuple[tuple, int]]:
    """A function and its arguments for each block, with the bytes of `file` used so far."""
    name = str(file)
    with open_bytes(file) as stream:
        if is_dump:
            for articles in wikipedia.article_batches(stream, name):
                yield (wikipedia.tokenize_articles, articles, name), _position(stream)
        else:
            for block, offset in reading.cut_blocks(stream, name, reading.TEXT_GAPS):
                yield (tokenize_text, block, name, offset), _position(stream)


def _position(stream: Any) -> int:
    """How far into the file on disk, compressed or not, `stream` has read."""
    try:
        return os.lseek(stream.fileno(), 0, os.SEEK_CUR)
    except OSError:  # A member of a zip archive has no descriptor.
        return stream.tell()


def _run(function: Callable[..., Tokenized], *arguments: Any) -> Tokenized:
    return function(*arguments)


def _from_token_lists(
    lines: Iterable[Any], threads: int | None, scheduler: str | None, progress: Progress
) -> Corpus:
    """Read `lines` once, into a nameless file, since the key needs all of their content."""
    with writing_cache("corpora") as cache, tempfile.TemporaryFile(dir=cache) as spool:
        reading.spool_token_lists(lines, spool)
        source = reading.describe_stream("token lists", spool)

        def tasks() -> Iterator[tuple]:
            spool.seek(0)
            for block, offset in reading.cut_blocks(spool, "A token", (LINE_END, TOKEN_END)):
                progress(_STEP, offset + len(block) - 1, source["size"])
                yield (block,)

        def build(folder: Path) -> None:
            with open_workers(threads, scheduler) as workers:
                write_corpus(folder, workers.map(tokenize_given, tasks()))

        key = make_key("tokens", source["sha256"])
        return Corpus(cached_folder("corpora", key, build), [source])
