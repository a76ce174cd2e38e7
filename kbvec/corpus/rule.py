"""What a word is. `blocks` applies the same rule to bytes, fast."""

import unicodedata

import regex

# Joiners stay only between two parts: hyphens, apostrophes, the underscore, Catalan's middle dot,
# Hebrew's geresh and gershayim, and the zero-width joiners of Persian and the Indic scripts.
_PART = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*"
_WORD = regex.compile(rf"{_PART}(?:[-'_’\u2010\u2011\xad·׳״\u200c\u200d]{_PART})*")
_PLAIN_JOINERS = str.maketrans({"’": "'", "\u2010": "-", "\u2011": "-", "\xad": None})


def tokenize(text: str) -> list[str]:
    """The words of `text`, lower-cased and composed (NFC).

    A word is a run of letters, digits and combining marks in any script. A single hyphen,
    apostrophe or underscore between two such runs stays, in its ASCII form.
    """
    return [
        unicodedata.normalize("NFC", word.lower().translate(_PLAIN_JOINERS))
        for word in _WORD.findall(text)
    ]
