"""English."""

from collections.abc import Iterable

from kbvec.languages.english import lexicon, morphology
from kbvec.languages.language import Language

_FUNCTION_WORDS = (
    "a about after against all also am among an and another any are as at be because been before "
    "being between both but by can could did do does during each either etc for from had has have "
    "having he her hers him his how i if in into is it its may me might more most much must my "
    "neither no nor not of off on one onto or other our out per shall she should since so some "
    "someone something such than that the their them then there these they this those through to "
    "too under until up upon us very was we were what when where whether which while who whom "
    "whose why will with within without would you your"
)
_NEGATIONS = "anti never no non nor not un without"
_DENIALS = (
    "not, no, never, without, lack, lacks, lacking, devoid, absence, deficient, fail, failure, "
    "unable, incapable, impossible, free from, free of"
)


class English(Language):
    def stem(self, word: str) -> str:
        """NLTK's Snowball stemmer makes worse families: see the ablation in docs/results.md."""
        return morphology.stem(word)

    def inflections(self, lemma: str) -> Iterable[str]:
        return morphology.inflections(lemma)

    def other_spellings(self, lemma: str) -> Iterable[str]:
        if lemma not in lexicon.parts_of_speech():
            return ()
        return filter(None, map(morphology.british_spelling, [lemma, *self.inflections(lemma)]))

    def negated_words(self, word: str) -> Iterable[str]:
        return morphology.negated_words(word)

    def is_ordinary(self, word: str) -> bool:
        stems = (word.removesuffix(ending) for ending in ("s", "es", "d", "ed"))
        candidates = {word, *(stem for stem in stems if len(stem) > 2)}
        return bool(candidates & self.function_words or candidates & lexicon.lower_case_terms())

    @property
    def antonyms(self) -> frozenset[tuple[str, str]]:
        return lexicon.antonyms()


ENGLISH = English(
    "en",
    function_words=frozenset(_FUNCTION_WORDS.split()),
    negations=frozenset(_NEGATIONS.split()),
    denials=frozenset(_DENIALS.split(", ")),
)
