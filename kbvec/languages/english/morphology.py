"""English word forms: inflections, British spellings, negating affixes and stems."""

import re
from collections.abc import Iterator
from functools import cache

from kbvec.languages.english.lexicon import irregular_forms, parts_of_speech, senses

_NEGATING_PREFIXES = {
    "a": ("un", "non", "dis", "in", "im", "il", "ir"),
    "r": ("un", "non", "dis", "in", "im", "il", "ir"),
    "v": ("un", "dis"),
    "n": ("un", "non"),
}
_SUFFIX = re.compile(
    r"(?<=...)(?:ness|ment|ship|hood|ful|ous|ive|ity|ism|ist|ish|[ai]ble|[ae]nce|[ae]ncy|[ae]nt"
    r"|ation|ion|ate|i[sz]e|ing|est|al|ic|ly|ed|er|or|(?<!s)s|[eiy])$"
)
_SHORT_ENDING = re.compile(r"[^aeiou][aeiou][^aeiouwxy]$")
# Endings that differ between American and British spelling whatever the word.
_BRITISH_RULES = [
    (re.compile(r"(?<=\w{3})(?<![se])iz(?=(?:e[sdr]?|ers|ing|ations?|able)$)"), "is"),
    (re.compile(r"(?<=l)yz(?=(?:e[sdr]?|ers|ing)$)"), "ys"),
    (re.compile(r"^(\w*[aeiou][^aeiou]+[aeo]l)(?=(?:ed|ing)$)"), r"\1l"),
]
# Differences that hold only for some words, which WordNet then lists as synonyms.
_BRITISH_CHANGES = [("or", "our"), ("er", "re"), ("og", "ogue"), ("ense", "ence")]


def _with_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search(r"(?:[sxz]|[cs]h)$", word) else "s")


def _with_ending(word: str, ending: str) -> str:
    """`word` with -ed, -ing, -er or -est."""
    if ending == "ing":
        return re.sub(r"(?<=.[^eoy])e$", "", re.sub(r"ie$", "y", word)) + ending
    return re.sub(r"(?<=[^aeiou])y$", "i", word).removesuffix("e") + ending


def inflections(lemma: str) -> Iterator[str]:
    """The plural, verb forms and comparatives of a WordNet word, irregular ones included."""
    if len(lemma) < 2:
        return
    for pos in sorted(parts_of_speech().get(lemma, ())):
        irregular = irregular_forms().get((lemma, pos), [])
        yield from irregular
        if pos == "n" and not irregular and not re.search(r"(?:[^su]|nes)s$", lemma):
            yield _with_s(lemma)
            if lemma.endswith("man"):
                yield lemma[:-3] + "men"
        elif pos == "v":
            if not any(form.endswith("s") for form in irregular):
                yield _with_s(lemma)
            if not any(form.endswith("ing") for form in irregular):
                yield _with_ending(lemma, "ing")
            if all(form.endswith(("s", "ing", "n")) for form in irregular):
                yield _with_ending(lemma, "ed")
        elif pos == "a" and not irregular and _is_short(lemma):
            yield from (_with_ending(lemma, ending) for ending in ("er", "est"))


def _is_short(adjective: str) -> bool:
    """Whether it compares with -er and -est: one syllable, or two that end in -y, -le or -ow."""
    syllables = len(re.findall(r"i(?=[ao])|[aeiouy]+", adjective.removesuffix("e")))
    if adjective.endswith(("ed", "ing")) or _SHORT_ENDING.search(adjective):
        return False
    return syllables == 1 or (syllables == 2 and adjective.endswith(("y", "ow")))


@cache
def _british_stems() -> dict[str, str]:
    """Such as color -> colour: WordNet's synonyms that differ by one of `_BRITISH_CHANGES`."""
    listed = set(senses("term", "concept"))
    return {
        term: term.removesuffix(american) + british
        for term, concept in sorted(listed)
        for american, british in _BRITISH_CHANGES
        if term.endswith(american) and (term.removesuffix(american) + british, concept) in listed
    }


def british_spelling(word: str) -> str | None:
    """The British form of an American spelling, or None where they are the same."""
    spelled = word
    for pattern, replacement in _BRITISH_RULES:
        spelled = pattern.sub(replacement, spelled)
    for ending in ("", "s", "ed", "ing", "ful", "less", "able", "ably"):
        stem = _british_stems().get(word.removesuffix(ending)) if word.endswith(ending) else None
        if stem:
            spelled = (stem.removesuffix("e") if ending[:1] in ("e", "i", "a") else stem) + ending
            break
    return spelled if spelled != word else None


def negated_words(word: str) -> Iterator[str]:
    """The words that `word` seems to negate: happy for unhappy, and useful for useless."""
    parts = parts_of_speech()
    for pos in sorted(parts.get(word, ())):
        stems = [word[len(p) :] for p in _NEGATING_PREFIXES[pos] if word.startswith(p)]
        stems += [word[:-4] + "ful"] if word.endswith("less") else []
        yield from (stem for stem in stems if len(stem) > 2 and pos in parts.get(stem, ()))


def stem(word: str) -> str:
    """`word` less its suffixes, so that a family such as happy, happily and happiness shares it."""
    while (shorter := _SUFFIX.sub("", word, count=1)) != word:
        word = shorter
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word
