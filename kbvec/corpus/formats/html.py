"""Web pages and other markup: the text that a reader sees, a paragraph a line."""

import html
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
_TAG = re.compile(
    r"<(?:/[a-z][\w:]*|(?:br|hr|p|li) ?/?|[a-z]+ [a-z-]+=[\"'][^<>]*)>", re.IGNORECASE
)
_ENTITY = re.compile(r"&#?\w+;")
# XML's own forms. HTML takes the first for a comment, and the second for a start without an end.
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_EMPTY_ELEMENT = re.compile(r"<(?:title|script|style|textarea|iframe|template|nav)\b[^<>]*/>")


def recognizes(reading: Reading) -> bool:
    named = reading.suffix in (".html", ".htm", ".xhtml", ".xml")
    return named or bool(re.match(rb"(?i)\s*<(!doctype html|html|\?xml)", reading.start))


def read(reading: Reading) -> Iterator[Task]:
    markup = b"".join(reading.text_blocks(MAX_TEXT_BYTES)).decode()
    is_xml = reading.suffix == ".xml" or reading.start.lstrip().startswith(b"<?xml")
    yield partial(_tokenize_xml if is_xml else _tokenize_page, markup)


def _tokenize_page(markup: str) -> Tokenized:
    return tokenize_texts([_visible(markup)])


def _tokenize_xml(markup: str) -> Tokenized:
    """An element's text may be HTML in its turn, as in a news feed."""
    return tokenize_fields(_visible(markup).split("\n"))


def tokenize_fields(texts: list[str]) -> Tokenized:
    """Each text is plain, or a piece of a web page."""
    return tokenize_texts(map(_without_markup, texts))


def _without_markup(text: str) -> str:
    if "<" in text and _TAG.search(text):
        return _visible(text)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _visible(markup: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    markup = _EMPTY_ELEMENT.sub("", _CDATA.sub(lambda data: html.escape(data[1]), markup))
    page = LexborHTMLParser(markup.replace("\r", " ").replace("\n", " "))
    page.strip_tags(_UNSEEN)
    page.unwrap_tags(_INLINE)
    page.merge_text_nodes()
    return page.text(separator="\n")


FORMAT = Format("html", "HTML", recognizes, read)
