"""What kbvec knows of English beyond WordNet: function words, inflections, British spellings."""

import re

FUNCTION_WORDS = frozenset(
    "a about after against all also am among an and another any are as at be because been before "
    "being between both but by can could did do does during each either etc for from had has have "
    "having he her hers him his how i if in into is it its may me might more most much must my "
    "neither no nor not of off on one onto or other our out per shall she should since so some "
    "someone something such than that the their them then there these they this those through to "
    "too under until up upon us very was we were what when where whether which while who whom "
    "whose why will with within without would you your".split()
)
NEGATIONS = frozenset({"anti", "never", "no", "non", "nor", "not", "un", "without"})


def phrase_words(phrase: str) -> list[str]:
    """The words whose mean can stand for a phrase; none for a single word or a negation."""
    words = re.split(r"[\s_-]+", phrase.strip(" _-"))
    if len(words) < 2 or any(word.lower() in NEGATIONS for word in words):
        return []
    return [word for word in words if word.lower() not in FUNCTION_WORDS] or words
