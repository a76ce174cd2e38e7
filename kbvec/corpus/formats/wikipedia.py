"""The articles of a MediaWiki XML dump."""

import html
import io
import re
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import ParseError, iterparse

from kbvec.corpus.blocks import Tokenized
from kbvec.corpus.formats.text import MAX_BYTES, Task, batches, tokenize_texts
from kbvec.files.input.compressed import BlockStream, damaged
from kbvec.files.input.reading import Format, Reading

# Stripping markup is plain Python. From this size on, that repays starting a process a core.
LARGE_DUMP_BYTES = 1 << 23

_HIDDEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(ref|math|nowiki|gallery|timeline|score)\b[^<>]*(?<!/)>.*?(?:</\1>|\Z)",
    re.DOTALL | re.IGNORECASE,
)
_BRACES = re.compile(r"(\{\{|\}\})")
_INNERMOST_LINK = re.compile(r"\[\[([^\[\]]*)\]\]")
_DEEPEST_LINKS = 3
_REPLACEMENTS = [
    (re.compile(r"\[?\b\w+://[^\s\]|]*"), ""),
    (re.compile(r"</?[a-zA-Z][^<>]*>|__[A-Z]+__|'{2,}"), ""),
    # A table's frame and attributes go, and each of its cells becomes a line.
    (re.compile(r"(?m)^ *(\{\||\|-|\|\}).*"), ""),
    (re.compile(r"(?m)(^ *[|!]\+?|\|\||!!)([^|\n=]*=[^|\n]*\|(?!\|))?"), "\n"),
]


def recognizes(reading: Reading) -> bool:
    """Names do not tell: the parts of a dump end in `.xml-p1p41242.bz2`."""
    start = reading.start[:1024]
    return start.lstrip().startswith(b"<") and b"<mediawiki" in start


def read(reading: Reading) -> Iterator[Task]:
    for articles in batches(_articles(reading)):
        yield partial(_tokenize_articles, articles)


def _articles(reading: Reading) -> Iterator[str]:
    """The markup of each article's last revision. Redirects and other namespaces are left out."""
    try:
        events = iterparse(
            io.BufferedReader(BlockStream(reading.blocks(MAX_BYTES))), ("start", "end")
        )
        _, root = next(events)
        for event, page in events:
            if event != "end" or not page.tag.endswith("page"):
                continue
            if page.findtext("{*}ns", "0") == "0" and page.find("{*}redirect") is None:
                yield from (text.text or "" for text in page.findall("{*}revision/{*}text")[-1:])
            root.clear()
    except ParseError as error:
        raise damaged(str(reading), error) from error


def _tokenize_articles(articles: list[str]) -> Tokenized:
    return tokenize_texts(map(plain_text, articles))


def plain_text(markup: str) -> str:
    """An article less its templates, references and formatting, with each link as its label."""
    text = _without_templates(_HIDDEN.sub("", markup))
    for _ in range(_DEEPEST_LINKS):  # A picture's caption holds links of its own.
        text = _INNERMOST_LINK.sub(_label, text)
    for pattern, replacement in _REPLACEMENTS:
        text = pattern.sub(replacement, text)
    return html.unescape(text)


def _without_templates(markup: str) -> str:
    kept, depth = [], 0
    for piece in _BRACES.split(markup):
        if piece in ("{{", "}}"):
            depth = max(0, depth + (1 if piece == "{{" else -1))
        elif depth == 0:
            kept.append(piece)
    return "".join(kept)


def _label(link: re.Match[str]) -> str:
    """What a link shows. One to a category, another language or a bare picture shows nothing."""
    target, *options = link[1].split("|")
    if re.match(r"\w+:\S", target) and (len(options) < 2 or options[-1].endswith("px")):
        return ""
    return options[-1] if options else target


FORMAT = Format("wikipedia", "a Wikipedia dump", recognizes, read, settings=())
