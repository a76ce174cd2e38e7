"""What people type around their terms: bullets, numbering and parts of speech."""

import re
from itertools import islice

from kbvec.files.input.reading import Reading

# A tab ends a number only where it is the line's last, and so not a table's separator.
_BULLET = re.compile(r"^\s*([•◦▪●‣]\s*|([-*+–—·]|\(?\d+[.)]|\(?[a-z]\))( +|\t(?!.*\t)))(?=\S)")
_PART_OF_SPEECH = re.compile(
    r"(?<=\w) +[(\[]([nv]|(?i:adj|adv|vb|prep|conj|pron|noun|verb|adjective|adverb))\.?[)\]]$"
)
_SAMPLE_LINES = 200


def remove_bullets(reading: Reading) -> None:
    """Take them off the file's lines, if most have one."""
    content = (line for line in reading.lines if line.strip() and not line.startswith("#"))
    sample = list(islice(content, _SAMPLE_LINES))
    bullets = [match[0].strip() for match in map(_BULLET.match, sample) if match]
    if 2 * len(bullets) > len(sample) and set(bullets) != {"1."}:  # but 1. FC Köln
        reading.lines = [_BULLET.sub("", line) for line in reading.lines]
        reading.note("without bullets or numbering")


def untagged(term: str) -> str:
    """`big` for `big (adj)`. `Paris (city)` and `vanadium (V)` stay."""
    return _PART_OF_SPEECH.sub("", term)
