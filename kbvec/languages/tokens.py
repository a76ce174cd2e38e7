"""What a word is, for text and for terms alike. `corpus.blocks` applies the rule to bytes, fast."""

import unicodedata

import regex

# Joiners stay only between two parts: hyphens, apostrophes, the underscore, Catalan's middle dot,
# Hebrew's geresh and gershayim, and the zero-width joiners of Persian and the Indic scripts.
_PART = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*"
_JOINED = rf"{_PART}(?:[-'_’\u2010\u2011\xad·׳״\u200c\u200d]{_PART})*"
# c++, c# and cd4+ are not c and cd4, but a+b is a sum.
_SIGN = r"(?<=[A-Za-z0-9])(?>\+\+|[+#])(?![\p{L}\p{N}])"
_WORD = regex.compile(rf"{_JOINED}(?:{_SIGN})?")
# A term with any other symbol, as in `age > 65`, would lose its meaning with it.
_PLAIN_GAP = regex.compile(r"[\s.,:/&'’\"“”()\[\]!?\p{Pd}]*")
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


def phrase_tokens(term: str) -> tuple[str, ...]:
    """The words that a term such as `St. Louis` or `node.js` is in a text; none unless several."""
    spaced = term.replace("_", " ")
    tokens = tokenize(spaced)
    return tuple(tokens) if len(tokens) > 1 and _PLAIN_GAP.fullmatch(_WORD.sub("", spaced)) else ()
