"""Signs that rows which name no relation are not the synonyms that their format makes them."""

import re
from collections.abc import Iterable

from kbvec.errors import KbvecError, Remedy
from kbvec.files.input.reading import Reading
from kbvec.languages import Language

_NAMED = {
    "synonym": r"s[yi]n[oóô]n[yi]|(?<![a-z])syns?(?![a-z])|синоним",
    "antonym": r"ant[oóô]n[yi]m|opposites?(?![a-z])|(?<![a-z])ants(?![a-z])|gegen(teil|s[aä]tz)"
    r"|contrai?r[ei]|антоним",
    "broader": r"hypernym|broader|(?<![a-z])(is.?a|parents?)(?![a-z ])|taxonomy|hierarchy",
    "narrower": r"hyponym|narrower",
    "part_of": r"meronym|holonym|(?<![a-z])part[_-]?of(?![a-z_-])",
}
_DENIED = re.compile(
    r"(?<![a-z])(no[nt]?|without|except|excl[a-z]*|minus|ohne|keine|sans|sin|senza|sem|zonder)"
    r"[\W_]*(ant[oóô]n|s[yi]n[oóô]n|opposite|gegen|contra)[a-z]*"
    r"|(antonym|opposite)s?[\W_]*(free|removed|excluded|dropped|filtered|stripped)"
)
# What a label such as `no_antonyms` names.
UNSAID = "unsaid"
_SAMPLE_ROWS = 2000
# Lists of associations hold a few antonyms too, so a doubt takes more than that.
_ANTONYM_SHARE = 0.25


def named_relations(*labels: str) -> set[str]:
    """The relations that are named by the first of these labels that names any."""
    for label in labels:
        affirmed, denials = _DENIED.subn(" ", label.lower())
        named = {name for name, word in _NAMED.items() if re.search(word, affirmed)}
        if named or denials:
            return named or {UNSAID}
    return set()


def file_labels(reading: Reading) -> list[str]:
    """What a text file says of itself: the comments that it starts with, and its name."""
    comments = re.match(rb"(?:\s*#.*)*", reading.start[:2000])
    return [comments[0].decode(errors="replace") if comments else "", reading.name.stem]


def check_synonyms(
    place: str, named: set[str], rows: Iterable[list[str]], language: Language, *remedies: Remedy
) -> None:
    """Refuse to take each row's terms for alike if the file's labels or WordNet say otherwise."""
    if others := sorted(named - {"synonym"}):
        topic = "what they are not" if UNSAID in others else f"the relation {others[0]}"
        raise KbvecError(
            f"{place} does not say what its rows mean, and its name or title speaks of {topic}.",
            *remedies,
        )
    pairs = [(row[0].lower(), row[1].lower()) for row in rows if len(row) > 1]
    pairs = pairs[:: 1 + len(pairs) // _SAMPLE_ROWS]
    opposed = [pair for pair in pairs if pair in language.antonyms]
    if len(opposed) > _ANTONYM_SHARE * len(pairs):
        raise KbvecError(
            f"{place} does not say what its rows mean, and WordNet lists many of them as "
            f"antonyms, such as {' and '.join(opposed[0])}.",
            *remedies,
        )
