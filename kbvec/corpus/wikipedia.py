"""Read the articles of a MediaWiki XML dump."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import ParseError, iterparse

from kbvec.corpus.blocks import Tokenized, tokenize_text
from kbvec.errors import KbvecError
from kbvec.files.compressed import open_bytes

BATCH_CHARACTERS = 1 << 20
# Stripping markup is plain Python. From this size on, that repays starting a process a core.
LARGE_DUMP_BYTES = 1 << 23


def is_dump(path: Path) -> bool:
    """Whether a file is a dump. Names do not tell: the parts of one end in `.xml-p1p41242.bz2`."""
    with open_bytes(path) as stream:
        start = stream.read(1024)
    return start.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<") and b"<mediawiki" in start


def article_batches(stream: IO[bytes], name: str) -> Iterator[list[str]]:
    """The markup of each article's last revision. Redirects and other namespaces are left out."""
    batch: list[str] = []
    size = 0
    try:
        events = iterparse(stream, ("start", "end"))
        _, root = next(events)
        for event, page in events:
            if event != "end" or not page.tag.endswith("page"):
                continue
            if page.findtext("{*}ns", "0") == "0" and page.find("{*}redirect") is None:
                for text in page.findall("{*}revision/{*}text")[-1:]:
                    batch.append(text.text or "")
                    size += len(batch[-1])
            root.clear()
            if size >= BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    except ParseError as error:
        raise KbvecError(f"{name} is damaged or cut off ({error}). Get a whole copy.") from error
    yield batch


def tokenize_articles(articles: list[str], name: str) -> Tokenized:
    """Strip the markup, and tokenise what is left."""
    from gensim.corpora.wikicorpus import filter_wiki

    text = "".join(f"{filter_wiki(article)}\n" for article in articles)
    return tokenize_text(text.replace("\0", " ").encode(errors="replace"), name, 0)
