"""What people type around their terms: comments, bullets, numbering and parts of speech."""

import re
from collections.abc import Iterator
from itertools import islice

from kbvec.files.input.reading import Reading

# A tab ends a number only where it is the line's last, and so not a table's separator.
_BULLET = re.compile(r"^\s*([•◦▪●‣]\s*|([-*+–—·]|\(?\d+[.)]|\(?[a-z]\))( +|\t(?!.*\t)))(?=\S)")
_PART_OF_SPEECH = re.compile(
    r"(?<=\w) +[(\[]([nv]|(?i:adj|adv|vb|prep|conj|pron|noun|verb|adjective|adverb))\.?[)\]]$"
)
_SAMPLE_LINES = 200


def content(reading: Reading) -> Iterator[tuple[int, str]]:
    """The numbered lines that are neither empty nor comments."""
    lines = enumerate(reading.lines, 1)
    return ((number, line) for number, line in lines if line.strip() and not line.startswith("#"))


def first_lines(reading: Reading) -> list[str]:
    """Enough of that content to tell its shape by."""
    return [line for _, line in islice(content(reading), _SAMPLE_LINES)]


def remove_bullets(reading: Reading) -> None:
    """Take them off the file's lines, if most have one."""
    sample = first_lines(reading)
    bullets = [match[0].strip() for match in map(_BULLET.match, sample) if match]
    if 2 * len(bullets) > len(sample) and set(bullets) != {"1."}:  # but 1. FC Köln
        reading.lines = [_BULLET.sub("", line) for line in reading.lines]
        reading.note("without bullets or numbering")


def untagged(term: str) -> str:
    """`big` for `big (adj)`. `Paris (city)` and `vanadium (V)` stay."""
    return _PART_OF_SPEECH.sub("", term)
