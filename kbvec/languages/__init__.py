"""All that depends on a language, and what a word is in any."""

import re

from kbvec.errors import KbvecError
from kbvec.languages.english import ENGLISH
from kbvec.languages.language import Language

__all__ = ["ENGLISH", "LANGUAGES", "Language", "language_for"]

LANGUAGES: list[Language] = [ENGLISH]

# Of these languages kbvec knows only that NLTK can stem them.
_SNOWBALL = {
    **{"ar": "arabic", "da": "danish", "de": "german", "es": "spanish", "fi": "finnish"},
    **{"fr": "french", "hu": "hungarian", "it": "italian", "nl": "dutch", "no": "norwegian"},
    **{"pt": "portuguese", "ro": "romanian", "ru": "russian", "sv": "swedish"},
}


def language_for(code: str) -> Language:
    """The registered language with this code, or else one with neutral rules.

    A region, as in en-GB, is dropped where kbvec has rules only for the whole language.
    """
    code = code.strip().lower().replace("_", "-")
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z]+)*", code):
        raise KbvecError(f"{code!r} is not a language code. Give one such as en, de or fr.")
    with_rules = {each: Language(each, stemmer) for each, stemmer in _SNOWBALL.items()}
    with_rules |= {language.code: language for language in LANGUAGES}
    return with_rules.get(code) or with_rules.get(code.partition("-")[0]) or Language(code)
