"""Web pages and other markup: the text that a reader sees, a paragraph a line."""

import re
from collections.abc import Iterator
from functools import partial

from kbvec.corpus.blocks import Tokenized
from kbvec.corpus.formats.text import Task, tokenize_texts
from kbvec.files.input.reading import MAX_TEXT_BYTES, Format, Reading

_UNSEEN = "script style noscript template svg nav".split()
_INLINE = (
    "a abbr b bdi cite code em font i kbd mark q s small span strong sub sup time u var wbr".split()
)


def recognizes(reading: Reading) -> bool:
    named = reading.suffix in (".html", ".htm", ".xhtml", ".xml")
    return named or bool(re.match(rb"(?i)\s*<(!doctype html|html|\?xml)", reading.start))


def read(reading: Reading) -> Iterator[Task]:
    yield partial(_tokenize_page, b"".join(reading.text_blocks(MAX_TEXT_BYTES)).decode())


def _tokenize_page(markup: str) -> Tokenized:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(markup.replace("\r", " ").replace("\n", " "))
    page.strip_tags(_UNSEEN)
    page.unwrap_tags(_INLINE)
    page.merge_text_nodes()
    return tokenize_texts([page.text(separator="\n")])


FORMAT = Format("html", "HTML", recognizes, read)
