"""Plain text, and the tasks that every reader of a corpus yields."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from kbvec.corpus.blocks import Tokenized, tokenize_text
from kbvec.corpus.sources import cut_blocks
from kbvec.errors import Remedy
from kbvec.files.input.compressed import BLOCK_BYTES
from kbvec.files.input.reading import Format, Reading

MAX_BYTES = 1 << 40
GAPS = (b"\n", b" ", b"\r", b"\t")

Task = Callable[[], Tokenized]
"""Tokenises one piece of a file. It can be pickled, so that another process or machine runs it."""


def batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """`texts` in lists that are each worth a task."""
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        size += len(text)
        if size >= BLOCK_BYTES // 4:
            yield batch
            batch, size = [], 0
    yield batch


def tokenize_texts(texts: Iterable[str]) -> Tokenized:
    """Each text ends a line."""
    joined = "".join(f"{text}\n" for text in texts)
    return tokenize_text(joined.replace("\0", " ").encode(errors="replace"))


def as_plain_text(reading: Reading) -> Remedy:
    return reading.file.remedy("To read the file as it stands", "format", "text")


def read(reading: Reading) -> Iterator[Task]:
    for block in cut_blocks(reading.text_blocks(MAX_BYTES), str(reading), GAPS):
        yield partial(tokenize_text, block)


FORMAT = Format("text", "plain text", lambda reading: True, read)
