"""A module for each format of corpus. A file gets the first that recognizes it."""

from collections.abc import Callable, Iterator

from kbvec.corpus.formats import html, records, text, wikipedia
from kbvec.corpus.formats.text import Task
from kbvec.files.input.reading import Format, Reading

FORMATS: list[Format[Callable[[Reading], Iterator[Task]]]] = [
    wikipedia.FORMAT,
    html.FORMAT,
    records.JSON,
    records.PARQUET,
    records.TABLE,
    text.FORMAT,
]
